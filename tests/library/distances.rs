//! Distances through the public API.

use std::sync::mpsc;
use std::time::Duration;

use dtdsim::{
    Cancellation, Costs, Diagnostics, Engine, ErrorKind, Lineup, NamedTree, Ops, Pairs, Pricing, Reader,
    Result, Score, Shard, Tabular, Training, Tree, TreeBuilder, Wanted,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

fn named(tree: Tree) -> NamedTree {
    NamedTree { name: format!("{} nodes", tree.len()), class: None, tree }
}

/// A root with `children`, each of which holds up to `most_leaves`.
fn random_tree(seed: u64, children: usize, most_leaves: usize) -> NamedTree {
    let (mut random, mut builder) = (Pcg64::seed_from_u64(seed), TreeBuilder::default());
    builder.open("root".into(), 0);
    for _ in 0..children {
        builder.open(random.random_range(0..50).to_string().as_str().into(), 0);
        for _ in 0..random.random_range(0..=most_leaves) {
            builder.open(random.random_range(0..50).to_string().as_str().into(), 0);
            builder.close();
        }
        builder.close();
    }
    named(builder.close().unwrap())
}

/// Cancels `work`, which would take minutes, once it is under way.
#[track_caller]
fn assert_stops<T>(work: impl FnOnce(&Diagnostics) -> Result<T> + Send + 'static) {
    let (diagnostics, (sender, receiver)) = (Diagnostics::default(), mpsc::channel());
    let cancellation = diagnostics.cancellation().clone();
    std::thread::spawn(move || {
        sender.send((work(&diagnostics).err().map(|e| e.kind()), diagnostics.take_broken().len()))
    });
    std::thread::sleep(Duration::from_millis(500));
    cancellation.cancel();
    assert_eq!(receiver.recv_timeout(Duration::from_secs(20)), Ok((Some(ErrorKind::Cancelled), 0)));
}

#[test]
fn another_thread_cancels_one_huge_pair() {
    for (ops, children, most_leaves) in [(Ops::Node, 100_000, 6), (Ops::Subtree, 300_000, 0)] {
        let lineup =
            Lineup::among(vec![random_tree(1, children, most_leaves), random_tree(2, children, most_leaves)]);
        let pricing = Pricing::default().with_ops(Some(ops)).with_memory(Some(u64::MAX));
        assert_stops(move |diagnostics| pricing.distances(&lineup, diagnostics)?.table().map(drop));
    }
}

#[test]
fn another_thread_cancels_many_pairs_a_score_and_training() {
    let many = || Lineup::among((0..5000).map(|seed| random_tree(seed, 100, 3)).collect());
    for count in [None, Some(3)] {
        let (lineup, wanted) = (many(), Wanted { count, within: None });
        assert_stops(move |diagnostics| {
            Pricing::default().distances(&lineup, diagnostics)?.each_pair(wanted, None, |_| Ok(()))
        });
    }
    let small = [random_tree(1, 50, 3), random_tree(2, 50, 3)];
    let model =
        Training::default().on_pairs(&small, &[(0, 1)], &Diagnostics::default(), |_, _| Ok(())).unwrap();
    let lineup = Lineup::among(vec![random_tree(1, 300_000, 0), random_tree(2, 300_000, 0)]);
    let pricing = Pricing::of_model(model).unwrap().with_score(Some(Score::Joint));
    assert_stops(move |diagnostics| pricing.distances(&lineup, diagnostics)?.table().map(drop));

    let endless = Training { passes: usize::MAX, tolerance: f64::NEG_INFINITY, ..Training::default() };
    assert_stops(move |diagnostics| endless.on_pairs(&small, &[(0, 1)], diagnostics, |_, _| Ok(())));
}

#[test]
fn a_cancelled_engine_gives_no_distance() {
    let (trees, cancellation) =
        (["{a}".parse::<Tree>().unwrap(), "{b}".parse().unwrap()], Cancellation::default());
    let engine = Engine::new(&trees, &Costs::default(), Ops::Node).with_cancellation(&cancellation);
    cancellation.cancel();
    assert_eq!(engine.distance(0, 1).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(engine.all_pairs()[0][0].is_nan());
}

#[test]
fn tables_pairs_shards_and_scripts_agree() {
    let reader = Reader::default();
    let (diagnostics, pricing) = (reader.diagnostics(), Pricing::default());
    let lineup = Lineup::read(&reader, &["corpora/essays".into(), "corpora/letters".into()], &[]).unwrap();
    let distances = pricing.distances(&lineup, diagnostics).unwrap();
    let table = distances.table().unwrap();
    let upper = Vec::from_iter(table.values.iter().zip(1..).flat_map(|(row, first)| row[first..].to_vec()));

    let shards =
        (1..=3).map(|part| distances.pairs(Wanted::default(), Some(Shard { part, parts: 3 })).unwrap());
    assert_eq!(Vec::from_iter(shards.flat_map(|pairs| pairs.0).map(|pair| pair.distance)), upper);

    let list = Pairs { trees: lineup.rows().into(), pairs: vec![(0, 5)] };
    let listed = pricing.listed(&list, diagnostics).unwrap().pairs(None, None).unwrap();
    let diff = pricing.diff([list.trees[0].clone(), list.trees[5].clone()], diagnostics).unwrap();
    assert_eq!([listed.0[0].distance, diff.distance], [table.values[0][5]; 2]);
    assert_eq!(diff.rows().count(), diff.edits.len());

    let clustered = table.clone().clustered().unwrap();
    let place = |row: usize| clustered.rows.iter().position(|&name| name == table.rows[row]).unwrap();
    assert_eq!(clustered.values[place(0)][place(5)], table.values[0][5]);
}

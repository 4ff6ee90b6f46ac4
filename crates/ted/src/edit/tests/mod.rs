//! A ladder of tests: the definition checks the plain algorithms, and they check every method.

mod reference;
mod samples;

use dtdsim_core::tree::{Packer, Tree, TreeBuilder, Visit};
use fearless_simd::Level;

use self::samples::Samples;
use super::band::{self, Banded};
use super::dense::{PlannedPair, Route};
use super::diagonal::{Diagonals, Found};
use super::gains::Affordable;
use super::simd::{Kernels, Width};
use super::*;

const BOTH_OPS: [Ops; 2] = [Ops::Node, Ops::Subtree];

#[track_caller]
fn assert_close(found: f64, expected: f64, seed: u64) {
    assert!((found - expected).abs() < 1e-9, "seed {seed}: {found} for {expected}");
}

/// Every instruction set that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lesser = [
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().filter(|_| best.as_avx512().is_some()).map(Level::Avx2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let lesser = [None];
    [best, Level::baseline()].into_iter().chain(lesser.into_iter().flatten()).collect()
}

/// Carries a mapping out, one operation at a time, and gives what that cost.
fn apply([a, b]: &[Tree; 2], mapping: &[(usize, usize)], costs: &Costs, ops: Ops) -> f64 {
    let partner = |node| mapping.iter().find(|pair| pair.0 == node).map(|pair| pair.1);
    let is_target = |node| mapping.iter().any(|pair| pair.1 == node);
    // Deleting from the first tree must leave just what inserting into it starts from.
    let kept = |tree: &Tree, rename: &dyn Fn(usize) -> Option<usize>| -> Vec<Visit> {
        let visits = tree.walk(tree.root()).filter_map(|visit| match visit {
            Visit::Open(node) => rename(node).map(Visit::Open),
            Visit::Close(node) => rename(node).map(Visit::Close),
        });
        visits.collect()
    };
    assert_eq!(kept(a, &partner), kept(b, &|node| is_target(node).then_some(node)));
    if ops == Ops::Subtree {
        assert!((0..a.len()).all(|i| partner(i).is_some() || a.children_reversed(i).all(|child| partner(child).is_none())));
        assert!((0..b.len()).all(|j| is_target(j) || !b.children_reversed(j).any(is_target)));
    }
    let changes = (0..a.len()).map(|i| (Some(a.label(i)), partner(i).map(|j| b.label(j))));
    let insertions = (0..b.len()).filter(|&j| !is_target(j)).map(|j| (None, Some(b.label(j))));
    changes.chain(insertions).map(|(from, to)| costs.between(from, to)).sum()
}

#[test]
fn the_plain_algorithms_follow_the_definition() {
    for seed in 0..300 {
        let mut samples = Samples::new(seed);
        let ([a, b], costs) = ([samples.tree_up_to(6), samples.tree_up_to(6)], samples.costs());
        for ops in BOTH_OPS {
            let defined = reference::by_definition(&a, 0..a.len(), &b, 0..b.len(), &costs, ops);
            assert_close(reference::distance(&a, &b, &costs, ops), defined, seed);
        }
    }
}

#[test]
fn every_route_lane_and_instruction_set_gives_the_plain_distance() {
    let sizes = [1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129];
    let mut widths = std::collections::BTreeSet::new();
    for seed in 0..72 {
        let mut samples = Samples::new(seed);
        let other = sizes[samples.below(sizes.len() - 3)];
        let (trees, costs) =
            ([samples.tree(sizes[seed as usize % sizes.len()]), samples.tree(other)], samples.costs());
        let expected = reference::distance(&trees[0], &trees[1], &costs, Ops::Node);
        let engine = Engine::new(&trees, &costs, Ops::Node);
        let forests = [&engine.trees[0].forest, &engine.trees[1].forest];
        let gain = dense::unplanned(forests, &engine.gains[0], engine.kernels, &engine.cancellation).unwrap();
        assert_close(engine.value(0, 1, engine.replacing(0, 1) - gain), expected, seed);
        for route in [None, Some(Route::Left), Some(Route::Right), Some(Route::Heavy)] {
            let mut pair = PlannedPair::new(forests, &engine.gains, 1 + samples.below(3), route);
            pair.width = pair.width.max([Width::U8, Width::U16][samples.below(2)]);
            widths.insert(pair.width);
            for level in levels() {
                assert_close(
                    engine.value(
                        0,
                        1,
                        engine.replacing(0, 1) - pair.solve(Kernels(level), &engine.cancellation).unwrap().0,
                    ),
                    expected,
                    seed,
                );
            }
            pair.keep_everything();
            let (gain, below) = pair.solve(engine.kernels, &engine.cancellation).unwrap();
            assert_close(
                apply(
                    &trees,
                    &band::trace(forests, &engine.gains[0], gain, below, &engine.cancellation).unwrap(),
                    &costs,
                    Ops::Node,
                ),
                expected,
                seed,
            );
        }
    }
    assert_eq!(widths.len(), 4);
}

#[test]
fn tiny_trees_get_the_plain_distance() {
    for seed in 0..1000 {
        let mut samples = Samples::new(seed);
        let most = if seed % 8 == 0 { tiny::NODES } else { 20 };
        let (trees, costs) = ([(); 2].map(|()| samples.tree_up_to(most)), samples.costs());
        let engine = Engine::new(&trees, &costs, Ops::Node);
        let expected = reference::distance(&trees[0], &trees[1], &costs, Ops::Node);
        for level in levels() {
            match tiny::solve(
                [&engine.trees[0].forest, &engine.trees[1].forest],
                &engine.gains[0],
                Kernels(level),
            ) {
                Some(gain) => assert_close(engine.value(0, 1, engine.replacing(0, 1) - gain), expected, seed),
                None => assert_eq!(most, tiny::NODES),
            }
        }
    }
}

#[test]
fn packed_pairs_give_what_single_pairs_do() {
    for seed in 0..40 {
        let mut samples = Samples::new(seed);
        let (costs, ops) = (samples.costs(), BOTH_OPS[usize::from(seed % 4 == 3)]);
        let trees = Vec::from_iter((0..20).flat_map(|row| samples.pair(if row % 5 == 0 { 90 } else { 12 })));
        let mut packer = Packer::default();
        trees.iter().for_each(|tree| packer.add(&tree.to_string()).unwrap());
        let engine = Engine::new(&trees, &costs, ops).normalised(seed % 3 == 0);
        let expected = Vec::from_iter((2..19).map(|row| engine.distance(2 * row, 2 * row + 1).unwrap()));
        let packed = Engine::for_packed(packer.trees(), &costs, ops).normalised(seed % 3 == 0);
        assert_eq!(packed.packed_distances(packer.trees(), 2..19, &()).unwrap(), expected, "seed {seed}");
    }
}

#[test]
fn lanes_hold_gains_on_both_sides_of_their_limits() {
    let star = |leaves: usize| format!("{{a{}}}", "{a}".repeat(leaves)).parse::<Tree>().unwrap();
    for (nodes, cost, width) in [
        (127, 1.0, Width::U8),
        (128, 1.0, Width::U16),
        (327, 100.0, Width::U16),
        (328, 100.0, Width::U32),
        (214, 1e7, Width::U32),
        (215, 1e7, Width::F64),
    ] {
        let costs =
            Costs::with_unlisted(Unlisted { delete: cost, insert: cost, ..Unlisted::default() }).unwrap();
        let engine = Engine::new(&[star(nodes - 1), star(nodes + 2)], &costs, Ops::Node);
        for route in [Route::Left, Route::Heavy] {
            let pair = PlannedPair::new(
                [&engine.trees[0].forest, &engine.trees[1].forest],
                &engine.gains,
                1,
                Some(route),
            );
            assert_eq!(
                (pair.width, pair.solve(engine.kernels, &engine.cancellation).unwrap().0),
                (width, 2 * nodes as u64 * cost as u64)
            );
        }
    }
}

#[test]
fn diagonals_give_the_plain_distance_and_a_script_for_it() {
    for seed in 0..1000 {
        let (trees, costs) = (Samples::new(seed).pair(40), Costs::default());
        let expected = reference::distance(&trees[0], &trees[1], &costs, Ops::Node);
        let engine = Engine::new(&trees, &costs, Ops::Node);
        let mut diagonals = Diagonals::new([&engine.trees[0].forest, &engine.trees[1].forest]);
        if expected > 0.0 {
            assert_eq!(
                diagonals.search(expected as u64 - 1, u64::MAX, &engine.cancellation),
                Found::Beyond,
                "seed {seed}"
            );
        }
        assert_eq!(
            diagonals.search(u64::MAX, u64::MAX, &engine.cancellation),
            Found::Distance(expected as u64),
            "seed {seed}"
        );
        assert_close(apply(&trees, &diagonals.mapping(), &costs, Ops::Node), expected, seed);
    }
}

#[test]
fn diagonals_pass_over_the_equal_levels_of_a_comb() {
    for seed in 0..300 {
        let (mut samples, costs) = (Samples::new(seed), Costs::default());
        let (comb, edits) = (samples.comb(30), samples.below(7));
        let trees = [samples.edited(&comb, edits / 3), samples.edited(&comb, edits)];
        let engine = Engine::new(&trees, &costs, Ops::Node);
        let forests = [&engine.trees[0].forest, &engine.trees[1].forest];
        let pair = PlannedPair::new(forests, &engine.gains, 1, None);
        let expected = engine.replacing(0, 1) - pair.solve(engine.kernels, &engine.cancellation).unwrap().0;
        let mut diagonals = Diagonals::new(forests);
        let found = diagonals.search(u64::MAX, u64::MAX, &engine.cancellation);
        assert_eq!(found, Found::Distance(expected), "seed {seed}");
        assert_close(apply(&trees, &diagonals.mapping(), &costs, Ops::Node), expected as f64, seed);
    }
}

#[test]
fn close_versions_of_a_comb_take_steps_in_proportion_to_its_depth() {
    const LEVELS: usize = 10_000;
    for seed in 0..6 {
        let mut samples = Samples::new(seed);
        let comb = samples.comb(LEVELS);
        let engine = Engine::new(&[samples.edited(&comb, 8), comb], &Costs::default(), Ops::Node);
        let mut diagonals = Diagonals::new([&engine.trees[0].forest, &engine.trees[1].forest]);
        let found = diagonals.search(u64::MAX, 200 * LEVELS as u64, &engine.cancellation);
        assert!(matches!(found, Found::Distance(0..=8)), "seed {seed}: {found:?}");
    }
}

#[test]
fn the_narrowest_band_that_is_safe_gives_the_plain_distance() {
    for seed in 0..1000 {
        let mut samples = Samples::new(seed);
        let (mut trees, costs) = (samples.pair(40), samples.costs());
        if seed % 3 == 0 {
            let comb = samples.comb(12);
            trees = [samples.edited(&comb, 1), samples.edited(&comb, seed as usize % 4)];
        }
        let expected = reference::distance(&trees[0], &trees[1], &costs, Ops::Node);
        let engine = Engine::new(&trees, &costs, Ops::Node);
        let (forests, gains) = ([&engine.trees[0].forest, &engine.trees[1].forest], &engine.gains[0]);
        let best = PlannedPair::new(forests, &engine.gains, 1, None)
            .solve(engine.kernels, &engine.cancellation)
            .unwrap()
            .0;
        let gaps = Affordable::new(gains, forests[0], forests[1]).gaps(engine.replacing(0, 1) - best);
        let (gain, banded) =
            Banded::solve(forests, gains, gaps, u64::MAX, &engine.cancellation).unwrap().unwrap();
        assert_eq!(gain, best, "seed {seed}");
        let mapping =
            band::trace(forests, gains, gain, |i, j| banded.gain_below(i, j), &engine.cancellation).unwrap();
        assert_close(apply(&trees, &mapping, &costs, Ops::Node), expected, seed);
    }
}

#[test]
fn a_script_turns_one_tree_into_the_other_at_exactly_the_distance() {
    for seed in 0..300 {
        let mut samples = Samples::new(seed);
        let ops = BOTH_OPS[seed as usize % 2];
        let (trees, costs) = (samples.pair(if ops == Ops::Node { 80 } else { 400 }), samples.costs());
        let expected = reference::distance(&trees[0], &trees[1], &costs, ops);
        let engine = Engine::new(&trees, &costs, ops);
        let script = engine.script(0, 1).unwrap();
        assert_eq!(engine.distance(0, 1).unwrap(), script.distance);
        assert_close(script.distance, expected, seed);
        assert_close(apply(&trees, &script.mapping, &costs, ops), expected, seed);
        assert_close(
            script.edits([&trees[0], &trees[1]], &costs).iter().map(|edit| edit.cost).sum(),
            expected,
            seed,
        );
    }
}

/// Trees of very different sizes, some of them close to others.
fn collection(samples: &mut Samples) -> Vec<Tree> {
    let mut trees: Vec<Tree> = Vec::new();
    for index in 0..60 {
        let tree = match index % 20 {
            7 => samples.tree(300),
            2 | 8 | 11 | 12 | 17 => samples.edited(&trees[index - 1], index % 4),
            _ => samples.tree_up_to(40),
        };
        trees.push(tree);
    }
    trees
}

#[test]
fn tables_and_searches_give_what_single_pairs_do() {
    for seed in 0..12 {
        let mut samples = Samples::new(seed);
        let (trees, costs) = (collection(&mut samples), samples.costs());
        let mut engine =
            Engine::new(&trees, &costs, BOTH_OPS[usize::from(seed % 4 == 3)]).normalised(seed % 3 == 0);
        engine.kernels = Kernels(levels()[usize::from(seed == 1)]);
        let targets = Vec::from_iter((0..trees.len()).rev());
        let queries = Vec::from_iter(
            (0..40).map(|tree| Query { tree, among: samples.below(30)..30 + samples.below(31) }),
        );
        let table = engine.table(&queries, &targets, &());
        for (query, row) in queries.iter().zip(&table).step_by(4) {
            let singly =
                query.among.clone().map(|column| engine.distance(query.tree, targets[column]).unwrap());
            assert_eq!(*row, Vec::from_iter(singly), "seed {seed}");
        }
        let within = Some(table[3][0]);
        for wanted in [
            Wanted { count: Some(1), within: None },
            Wanted { count: Some(5), within },
            Wanted { count: None, within },
        ] {
            for ((query, row), found) in
                queries.iter().zip(&table).zip(engine.search(&queries, &targets, wanted, &()))
            {
                let all = query.among.clone().zip(row).map(|(column, &distance)| Neighbour {
                    tree: targets[column],
                    column,
                    distance,
                });
                let mut expected = Vec::from_iter(
                    all.filter(|n| n.tree != query.tree && wanted.within.is_none_or(|d| n.distance <= d)),
                );
                if let Some(count) = wanted.count {
                    expected.sort_by(|a, b| a.distance.total_cmp(&b.distance));
                    expected.truncate(count);
                }
                assert_eq!(found, expected, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_batch_spares_only_the_cells_that_anchored_roots_cannot_need() {
    for seed in 0..60 {
        let mut samples = Samples::new(seed);
        let rooted = |label: &str, children: &[&Tree]| -> Tree {
            format!("{{{label}{}}}", String::from_iter(children.iter().map(|tree| tree.to_string())))
                .parse()
                .unwrap()
        };
        let parts = [(); 4].map(|()| samples.tree_up_to(90));
        let mut trees = Vec::from_iter((0..4).map(|at| {
            rooted(
                ["r", "r", "s", "0"][samples.below(2 + seed as usize % 3)],
                &[&parts[at], &parts[(at + 1) % 4]],
            )
        }));
        trees.insert(samples.below(5), rooted("r", &[&parts[2], &trees[0]]));
        let costs = samples.costs();
        let engine = Engine::new(&trees, &costs, Ops::Node);
        let (all, visitor) = (Vec::from_iter(0..trees.len()), samples.below(trees.len()));
        let table = engine.table(&Query::whole_rows(&[visitor], &all), &all, &());
        for (tree, &found) in trees.iter().zip(&table[0]) {
            assert_close(found, reference::distance(&trees[visitor], tree, &costs, Ops::Node), seed);
        }
    }
}

#[test]
fn of_equally_cheap_scripts_the_one_on_whole_subtrees_is_chosen() {
    let trees: [Tree; 2] = ["{s{t}{p}{note{t}{p}}}", "{s{t}{p}}"].map(|text| text.parse().unwrap());
    let engine = Engine::new(&trees, &Costs::default(), Ops::Node);
    for (from, to, expected) in [(0, 1, [(0, 0), (1, 1), (5, 2)]), (1, 0, [(0, 0), (1, 1), (2, 5)])] {
        let mut diagonals = Diagonals::new([&engine.trees[from].forest, &engine.trees[to].forest]);
        assert_eq!(diagonals.search(u64::MAX, u64::MAX, &engine.cancellation), Found::Distance(3));
        assert_eq!(Script::new(3.0, diagonals.mapping()).mapping, expected);
        assert_eq!(engine.script(from, to).unwrap().mapping, expected);
    }
}

#[test]
fn depth_does_not_overflow_the_stack() {
    let comb = |last: &str| {
        let mut builder = TreeBuilder::default();
        for level in 0..3000 {
            builder.open(if level == 2999 { last } else { "spine" }.into(), 0);
            builder.open("leaf".into(), 0);
            builder.close();
        }
        std::iter::repeat_with(|| builder.close()).flatten().next().unwrap()
    };
    let trees = [comb("a"), comb("b")];
    let run = move || BOTH_OPS.map(|ops| Engine::new(&trees, &Costs::default(), ops).distance(0, 1).unwrap());
    assert_eq!(
        std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap(),
        [1.0; 2]
    );
}

#[test]
fn repeated_subtrees_need_no_second_keyroot() {
    let index = Index::new(&"{r{x{b{c}}}{b{c}}{b{c}}{x{b{c}}}}".parse().unwrap());
    // The first `b` is on the root's path, whose table comes last, so the second needs its own.
    assert_eq!(index.keyroots(), [4, 9, 10]);
}

//! C(A, B) under a grammar against its definition, on random grammars.

#[path = "../../crates/schema/src/relaxng/matching/tests/samples.rs"]
#[allow(dead_code, reason = "the grammar's own tests use the rest")]
mod samples;

use std::collections::BTreeMap;
use std::path::Path;

use dtdsim::{Comparison, Measure, Reader, Resolver, Schema, Strays, View};
use rand::SeedableRng;
use rand_pcg::Pcg64;

use self::samples::{Model, Node, Sample, tag};

/// A random grammar that meets the restrictions.
fn loaded(folder: &Path, mut sample: impl FnMut() -> Sample) -> (Sample, Schema) {
    let file = folder.join("grammar.rnc");
    loop {
        let sample = sample();
        std::fs::write(&file, sample.to_string()).unwrap();
        if let Ok(grammar) = Schema::load(&Resolver::default(), &file) {
            return (sample, grammar);
        }
    }
}

/// How often each child, or the end, follows each child, or the start, under each parent or at the root.
#[derive(Default)]
struct Tally(BTreeMap<[Option<usize>; 2], BTreeMap<Option<usize>, f64>>);

impl Tally {
    fn add(&mut self, parent: Option<usize>, children: &[Node], states: &mut impl Iterator<Item = usize>) {
        let mut previous = None;
        for child in children.iter().filter(|child| child.tag != 't').map(Some).chain([None]) {
            let state = child.and_then(|_| states.next());
            *self.0.entry([parent, previous]).or_default().entry(state).or_default() += 1.0;
            child.into_iter().for_each(|child| self.add(state, &child.children, states));
            previous = state;
        }
    }

    /// The probability of each sequence of trees that can follow, summed over their states.
    fn enumerate(&self, parent: Option<usize>, previous: Option<usize>) -> BTreeMap<String, f64> {
        let (choices, mut found) = (&self.0[&[parent, previous]], BTreeMap::new());
        for (&next, count) in choices {
            let chance = count / choices.values().sum::<f64>();
            let Some(state) = next else {
                found.insert(String::new(), chance);
                continue;
            };
            let rests = self.enumerate(parent, next);
            for (children, p) in self.enumerate(next, None) {
                for (rest, q) in &rests {
                    *found.entry(format!("{}({children}){rest}", tag(state))).or_default() += chance * p * q;
                }
            }
        }
        found
    }
}

#[test]
fn coemission_is_the_sum_over_trees() {
    // Each model names later states only, once each, so that the trees are few and a position is a state.
    let is_finite = |state: usize, model: &Model| {
        let children = model.states();
        !model.to_string().contains(['*', '&'])
            && (state > 1 || children.len() > 1)
            && children
                .iter()
                .enumerate()
                .all(|(at, child)| *child > state && !children[..at].contains(child))
    };
    let mut informative = 0;
    for seed in 0..40 {
        let (folder, random) = (tempfile::tempdir().unwrap(), &mut Pcg64::seed_from_u64(seed));
        let (sample, grammar) = loaded(folder.path(), || Sample::random(random, is_finite));
        let collections = ["a", "b"].map(|name| folder.path().join(name));
        let [a, b] = collections.each_ref().map(|collection| {
            std::fs::create_dir(collection).unwrap();
            let mut tally = Tally::default();
            let documents = std::iter::repeat_with(|| sample.document(random)).take(200);
            let valid = documents.filter_map(|root| Some((sample.assign(&root)?, root)));
            for (number, (states, root)) in valid.take(6).enumerate() {
                std::fs::write(collection.join(format!("{number}.xml")), root.to_string()).unwrap();
                tally.add(None, &[root], &mut states.into_iter());
            }
            (!tally.0.is_empty()).then(|| tally.enumerate(None, None))
        });
        let (Some(a), Some(b)) = (a, b) else { continue };
        let expected: f64 = a.iter().filter_map(|(tree, p)| Some(p * b.get(tree)?)).sum();
        let differs = |schema| {
            let reader = Reader::new(Resolver::default(), View::default(), schema);
            let counts =
                dtdsim::count(&reader, &reader.collections(&collections).unwrap(), Strays { keep: true })
                    .unwrap();
            let comparison = Comparison::new(&[&counts[0], &counts[1]], Measure::Coemission, None).unwrap();
            (comparison.between(0, 1).unwrap().to_f64() - expected).abs() > 1e-12
        };
        assert!(!differs(grammar), "seed {seed}\n{sample}");
        informative += usize::from(differs(Schema::None));
    }
    assert!(informative >= 10, "the states mattered in only {informative} cases");
}

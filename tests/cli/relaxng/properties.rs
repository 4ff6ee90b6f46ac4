//! States, validity and C(A, B) against their definitions, on random grammars.

use std::collections::BTreeMap;
use std::sync::Arc;

use dtdsim::Reader;
use dtdsim::Schema;
use dtdsim::internals::Grammar;
use dtdsim::internals::Resource;
use dtdsim::internals::{Element, Handler, Place};
use dtdsim::internals::{Event, GrammarTyper};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::samples::{Model, Node, Sample, tag};
use super::{measure, reader};
use crate::common::Folder;

/// A random grammar that meets the restrictions, saved as `name`.
fn loaded(folder: &Folder, name: &str, mut sample: impl FnMut() -> Sample) -> (Sample, Reader) {
    loop {
        let sample = sample();
        folder.write(name, sample.to_string());
        if let Ok(reader) = reader(&folder.path().join(name)) {
            return (sample, reader);
        }
    }
}

/// Numbers a document's tags, and keeps what the typer hands back.
struct Recorder {
    typer: GrammarTyper<usize>,
    tags: usize,
    events: Vec<Event<usize>>,
}

impl Recorder {
    fn new(typer: GrammarTyper<usize>) -> Self {
        Self { typer, tags: 0, events: Vec::new() }
    }

    fn record(&mut self, reader: &Reader, grammar: &Arc<Grammar>, document: &Resource) {
        self.typer.begin(grammar);
        (self.tags, self.events) = (0, Vec::new());
        reader.parser().parse(document, self).unwrap();
        let tokens = self.events.iter().map(|&(Event::Start(token, _) | Event::End(token))| token);
        assert!(tokens.eq(1..=self.tags), "every tag comes back, in order");
    }

    /// The number in the name of each element's definition.
    fn states(&self, grammar: &Grammar) -> Vec<usize> {
        let state = |declaration| {
            let (_, element) =
                grammar.elements().find(|&(id, _)| grammar.fingerprint_of(Some(id)) == declaration)?;
            element.definition?.as_str()[1..].parse::<usize>().ok()
        };
        let starts = self.events.iter().filter_map(|event| match event {
            Event::Start(_, placement) => state(placement.declaration),
            Event::End(_) => None,
        });
        starts.collect()
    }
}

impl Handler for Recorder {
    fn start(&mut self, element: &Element) -> dtdsim::Result<()> {
        self.tags += 1;
        self.typer.start(element, self.tags, &mut |event| self.events.push(event));
        Ok(())
    }

    fn end(&mut self) -> dtdsim::Result<()> {
        self.tags += 1;
        self.typer.end(self.tags, &mut |event| self.events.push(event));
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, place: Place) {
        self.typer.text(text, place);
    }
}

#[test]
fn states_and_validity_are_those_of_the_definition() {
    let (folder, mut valid, mut invalid) = (Folder::with(&[]), 0, 0);
    let document = Resource::named(&folder.path().join("d.xml"));
    let [mut checking, mut counting] =
        [GrammarTyper::validating(), GrammarTyper::default()].map(Recorder::new);
    for seed in 0..250 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let (sample, reader) = loaded(&folder, "s.rnc", || Sample::random(random, |_, _| true));
        let Schema::RelaxNg(grammar) = reader.schema() else { panic!("seed {seed} is no grammar") };
        for _ in 0..10 {
            let mut root = sample.document(random);
            (0..random.random_range(0..4) / 3).for_each(|_| root.damage(random));
            folder.write("d.xml", root.to_string());
            checking.record(&reader, grammar, &document);
            counting.record(&reader, grammar, &document);
            let case = format!("seed {seed}\n{sample}\n{root}\n{:?}", checking.typer.violations());
            let found = checking.typer.violations().is_empty().then(|| checking.states(grammar));
            assert_eq!(found, sample.assign(&root), "{case}");
            assert_eq!(counting.events, checking.events, "{case}");
            *(if found.is_some() { &mut valid } else { &mut invalid }) += 1;
        }
    }
    assert!(valid > 500 && invalid > 500, "{valid} valid and {invalid} invalid");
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
        let (folder, random) = (Folder::with(&[]), &mut Pcg64::seed_from_u64(seed));
        let (sample, _) = loaded(&folder, "s.rnc", || Sample::random(random, is_finite));
        let [a, b] = ["a", "b"].map(|collection| {
            let mut tally = Tally::default();
            let documents = std::iter::repeat_with(|| sample.document(random)).take(200);
            let valid = documents.filter_map(|root| Some((sample.assign(&root)?, root)));
            for (number, (states, root)) in valid.take(6).enumerate() {
                folder.write(&format!("{collection}/{number}.xml"), root.to_string());
                tally.add(None, &[root], &mut states.into_iter());
            }
            (!tally.0.is_empty()).then(|| tally.enumerate(None, None))
        });
        let (Some(a), Some(b)) = (a, b) else { continue };
        let expected: f64 = a.iter().filter_map(|(tree, p)| Some(p * b.get(tree)?)).sum();
        let differs = |schema| {
            (measure(&folder, &format!("a b --measure coemission --schema {schema}")) - expected).abs()
                > 1e-12
        };
        assert!(!differs("s.rnc"), "seed {seed}\n{sample}");
        informative += usize::from(differs("none"));
    }
    assert!(informative >= 10, "the states mattered in only {informative} cases");
}

//! States, validity, differences and C(A, B) against their definitions, on random grammars.

mod samples;

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use self::samples::{Item, Model, Node, Sample, tag};
use super::{Difference, Event, GrammarTyper, Side, differences};
use crate::resource::{Resolver, Resource};
use crate::schema::relaxng::Grammar;
use crate::schema::{Models, Schema};
use crate::xml::{Element, Handler, Place};
use crate::{Comparison, Measure, Reader, Result, Strays, View};

fn parsed(text: &str) -> Option<Arc<Grammar>> {
    Grammar::parse(&Resolver::default(), &Resource::named("s".as_ref()), text).ok().map(Arc::new)
}

/// A random grammar that meets the restrictions.
fn loaded(mut sample: impl FnMut() -> Sample) -> (Sample, Arc<Grammar>) {
    loop {
        let sample = sample();
        if let Some(grammar) = parsed(&sample.to_string()) {
            return (sample, grammar);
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

    fn record(&mut self, grammar: &Arc<Grammar>, document: &Resource) {
        self.typer.begin(grammar);
        (self.tags, self.events) = (0, Vec::new());
        Reader::default().parser().parse(document, self).unwrap();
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
    fn start(&mut self, element: &Element) -> Result<()> {
        self.tags += 1;
        self.typer.start(element, self.tags, &mut |event| self.events.push(event));
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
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
    let (folder, mut valid, mut invalid) = (tempfile::tempdir().unwrap(), 0, 0);
    let document = Resource::named(&folder.path().join("d.xml"));
    let [mut checking, mut counting] =
        [GrammarTyper::validating(), GrammarTyper::default()].map(Recorder::new);
    for seed in 0..250 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let (sample, grammar) = loaded(|| Sample::random(random, |_, _| true));
        for _ in 0..10 {
            let mut root = sample.document(random);
            (0..random.random_range(0..4) / 3).for_each(|_| root.damage(random));
            std::fs::write(document.path(), root.to_string()).unwrap();
            checking.record(&grammar, &document);
            counting.record(&grammar, &document);
            let case = format!("seed {seed}\n{sample}\n{root}\n{:?}", checking.typer.violations());
            let found = checking.typer.violations().is_empty().then(|| checking.states(&grammar));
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
        let (folder, random) = (tempfile::tempdir().unwrap(), &mut Pcg64::seed_from_u64(seed));
        let (sample, grammar) = loaded(|| Sample::random(random, is_finite));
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
                crate::count(&reader, &reader.collections(&collections).unwrap(), Strays { keep: true })
                    .unwrap();
            let comparison = Comparison::new(&[&counts[0], &counts[1]], Measure::Coemission, None).unwrap();
            (comparison.between(0, 1).unwrap().to_f64() - expected).abs() > 1e-12
        };
        assert!(!differs(Schema::RelaxNg(grammar)), "seed {seed}\n{sample}");
        informative += usize::from(differs(Schema::None));
    }
    assert!(informative >= 10, "the states mattered in only {informative} cases");
}

#[test]
fn examples_are_the_shortest_that_enumeration_finds() {
    const LONGEST: u32 = 4;
    let words: Vec<Vec<Item>> = (0..=LONGEST)
        .flat_map(|length| {
            (0..3_usize.pow(length))
                .map(move |code| (0..length).map(|at| Some(code / 3_usize.pow(at) % 3)).collect())
        })
        .collect();
    let random = &mut Pcg64::seed_from_u64(8);
    let mut models = std::iter::repeat_with(|| Model::random(random, 3)).filter_map(|model| {
        let is_plain = model.states().iter().all(|&state| state < 3)
            && !["text", "attribute"].iter().any(|word| model.to_string().contains(word));
        let children: String =
            (0..3).map(|state| format!("s{state} = element e{state} {{ empty }} ")).collect();
        let text = is_plain.then(|| format!("start = element r {{ {model} }} {children}"))?;
        Some((model, Models::RelaxNg(parsed(&text)?)))
    });
    for _ in 0..600 {
        let [old, new] = [(); 2].map(|()| models.next().unwrap());
        let found = differences(&old.1, &new.1).unwrap();
        for (side, own, other) in [(Side::Old, &old.0, &new.0), (Side::New, &new.0, &old.0)] {
            let tells_apart = |word: &[Item]| own.matches(None, word) && !other.matches(None, word);
            let example: Option<Vec<Item>> = found.iter().find_map(|(_, difference)| match difference {
                Difference::Children(only, names) if *only == side => {
                    Some(names.iter().map(|name| name.as_str()[1..].parse().ok()).collect())
                }
                _ => None,
            });
            assert!(example.as_deref().is_none_or(tells_apart), "{own} against {other}: {example:?}");
            let length = example.map(|word| word.len()).filter(|&length| length <= LONGEST as usize);
            assert_eq!(
                length,
                words.iter().find(|word| tells_apart(word)).map(Vec::len),
                "{own} against {other}"
            );
        }
    }
}

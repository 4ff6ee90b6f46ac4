//! States, validity and differences against their definitions, on random grammars.

mod samples;

use std::sync::Arc;

use dtdsim_core::Result;
use dtdsim_files::{Resolver, Resource};
use dtdsim_xml::dtd::DtdLibrary;
use dtdsim_xml::{Element, Handler, Parser, Place, Prolog};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use self::samples::{Item, Model, Sample};
use crate::relaxng::Grammar;
use crate::{Difference, Event, Models, Typing, Validation, Version, Violation, differences};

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

/// Numbers a document's tags, keeps what the typer hands back, and validates it.
#[derive(Default)]
struct Recorder {
    typer: Typing<usize>,
    validation: Validation,
    models: Option<Models>,
    tags: usize,
    events: Vec<Event<usize>>,
}

impl Recorder {
    fn record(&mut self, grammar: &Arc<Grammar>, document: String) -> Vec<Violation> {
        (self.models, self.tags, self.events) = (Some(grammar.clone() as Models), 0, Vec::new());
        let resolver = Resolver::default();
        let document = resolver.named(&resolver.hold("d.xml", document));
        Parser::new(&resolver, &DtdLibrary::default()).parse(&document, self).unwrap();
        let tokens = self.events.iter().map(|&(Event::Start(token, _) | Event::End(token))| token);
        assert!(tokens.eq(1..=self.tags), "every tag comes back, in order");
        self.validation.report.take_violations()
    }

    /// The number in the name of each element's definition.
    fn states(&self, grammar: &Grammar) -> Vec<usize> {
        let state = |declaration| {
            let (_, element) =
                grammar.elements().find(|&(id, _)| grammar.fingerprint_of(Some(id)) == declaration)?;
            element.definition.as_ref()?.as_str()[1..].parse::<usize>().ok()
        };
        let starts = self.events.iter().filter_map(|event| match event {
            Event::Start(_, placement) => state(placement.declaration),
            Event::End(_) => None,
        });
        starts.collect()
    }

    fn pass_or_hold(&mut self, event: Event<usize>, is_settled: bool) {
        let mut pass = |event| self.events.push(event);
        if is_settled { pass(event) } else { self.typer.hold(event, &mut pass) }
    }
}

impl Handler for Recorder {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.validation.begin(self.models.iter(), prolog)?;
        self.typer.begin(self.models.as_ref(), prolog)
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        self.tags += 1;
        self.validation.start(element)?;
        let placement = self.typer.place(element)?;
        self.pass_or_hold(Event::Start(self.tags, placement.unwrap_or_default()), placement.is_some());
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        self.tags += 1;
        self.validation.end();
        let is_settled = self.typer.close();
        self.pass_or_hold(Event::End(self.tags), is_settled);
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, place: Place) {
        self.validation.text(text, place);
        self.typer.text(text, place);
    }
}

#[test]
fn states_and_validity_are_those_of_the_definition() {
    let (mut recorder, mut valid, mut invalid) = (Recorder::default(), 0, 0);
    for seed in 0..250 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let (sample, grammar) = loaded(|| Sample::random(random, |_, _| true));
        for _ in 0..10 {
            let mut root = sample.document(random);
            (0..random.random_range(0..4) / 3).for_each(|_| root.damage(random));
            let violations = recorder.record(&grammar, root.to_string());
            let found = violations.is_empty().then(|| recorder.states(&grammar));
            assert_eq!(found, sample.assign(&root), "seed {seed}\n{sample}\n{root}\n{violations:?}");
            *(if found.is_some() { &mut valid } else { &mut invalid }) += 1;
        }
    }
    assert!(valid > 500 && invalid > 500, "{valid} valid and {invalid} invalid");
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
        Some((model, parsed(&text)? as Models))
    });
    for _ in 0..600 {
        let [old, new] = [(); 2].map(|()| models.next().unwrap());
        let found = differences(&old.1, &new.1).unwrap();
        for (side, own, other) in [(Version::Old, &old.0, &new.0), (Version::New, &new.0, &old.0)] {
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

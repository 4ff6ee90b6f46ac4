//! What it takes to explain any pair, as `page/collection.js` reads it.

use std::cmp::Reverse;

use dtdsim_core::{Label, Result};
use dtdsim_corpus::automaton::{Point, TreeAutomaton};
use dtdsim_corpus::choice::{Choice, Occasion};
use dtdsim_corpus::counts::Event;
use dtdsim_corpus::similarity::Evidence;
use dtdsim_read::Collection;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::clips::Focus;
use super::numbering::Numbering;
use super::sources::{Place, Sources};
use super::{Page, shown, write_block};
use crate::dossier::{Sighting, Sightings};

/// Besides the clashes, the collections share so many quoted places, at some 200 bytes each.
const QUOTED_EVENTS: usize = 12_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Portrait {
    documents: u64,
    lacks_attributes: bool,
    /// The automaton from its start: whether each point may end, and each move's label, inside and after.
    points: Vec<(bool, Vec<[usize; 3]>)>,
    /// Each by its label, with how many documents have it.
    roots: Vec<Use>,
    /// Each with how often it occurs.
    events: Vec<Use>,
    /// Attributes, values and formats, each with how many documents have it.
    choices: Vec<Use>,
}

/// A thing's number, how much a collection has it, and where.
type Use = (usize, u64, Option<Place>);

/// What the numbers in a [`Portrait`] stand for.
#[derive(Serialize)]
struct Index {
    /// Each collection's name, and its path if it has just one.
    collections: Vec<(String, Option<String>)>,
    pooled: Option<usize>,
    labels: Vec<String>,
    /// The words, and the labels of the parent, the previous child and the next.
    events: Vec<(String, [Option<usize>; 3])>,
    /// The words, the kind, the element's label, and a number that it shares with its alternatives.
    choices: Vec<(String, &'static str, usize, usize)>,
}

#[derive(Default)]
struct Numbers<'c> {
    labels: Numbering<Label>,
    events: Numbering<Event>,
    choices: Numbering<Choice<'c>>,
}

/// The events of one collection that share a parent and a previous child, each with its count.
type Options = Vec<(usize, u64)>;

impl Page<'_> {
    /// Adds the rows of the matrices. `pooled` is the one that holds all the others, if any does.
    pub fn add_collections(
        &mut self,
        collections: &[Collection],
        evidence: &[Evidence],
        sightings: &[Sightings],
        pooled: Option<usize>,
    ) -> Result<()> {
        let mut numbers = Numbers::default();
        let options = Vec::from_iter(evidence.iter().map(|evidence| numbers.options(evidence)));
        let clashing = clashing(&options, numbers.events.things());
        let choices = Vec::from_iter(sightings.iter().map(Sightings::choices));
        let recurring = recurring(&choices, pooled);
        for (row, own) in sightings.iter().enumerate() {
            self.reader.diagnostics().cancellation().check()?;
            let sources = &mut self.sources;
            let quoted = quoted(&options[row], &clashing, QUOTED_EVENTS / collections.len());
            let events = options[row].iter().flatten().map(|&(number, count)| {
                let event = &numbers.events.things()[number];
                let focus = quoted.contains(&number).then(|| Focus::Event(event.clone()));
                (
                    number,
                    count,
                    evidence[row].example(event).map(|at| sources.place(&at.file, at.line, focus)),
                )
            });
            let events = events.collect();
            let telling = choices[row].iter().filter(|(choice, _)| recurring.contains(choice));
            let choices =
                telling.map(|(choice, seen)| used(numbers.choices.number(choice), seen, None, sources));
            let portrait = Portrait {
                documents: own.documents,
                lacks_attributes: own.lacks_attributes,
                choices: choices.collect(),
                points: numbers.points(&TreeAutomaton::estimate(&evidence[row].counts)),
                roots: numbers.roots(own, sources),
                events,
            };
            write_block(self.out, &format!("collection-{row}"), &portrait)?;
        }
        write_block(self.out, "index", &numbers.into_index(collections, pooled))
    }
}

impl Numbers<'_> {
    fn options(&mut self, evidence: &Evidence) -> Vec<Options> {
        let events = evidence.counts.events();
        let runs = events.chunk_by(|(a, _), (b, _)| (&a.parent, &a.previous) == (&b.parent, &b.previous));
        runs.map(|run| run.iter().map(|(event, count)| (self.events.number(event), *count)).collect())
            .collect()
    }

    fn points(&mut self, automaton: &TreeAutomaton) -> Vec<(bool, Vec<[usize; 3]>)> {
        let (mut met, mut points) = (Numbering::default(), Vec::new());
        met.number(&Point::START);
        while let Some(&point) = met.things().get(points.len()) {
            let moves = automaton.moves(point).iter();
            let moves = moves
                .map(|one| [self.labels.number(&one.label), met.number(&one.inside), met.number(&one.after)]);
            points.push((automaton.end(point).is_some(), moves.collect()));
        }
        points
    }

    fn roots(&mut self, sightings: &Sightings, sources: &mut Sources) -> Vec<Use> {
        let mut roots = Vec::from_iter(&sightings.roots);
        roots.sort_unstable_by_key(|&(root, _)| root);
        let root = |(root, seen): (&Label, _)| {
            used(self.labels.number(root), seen, Some(Focus::Element(root.clone())), sources)
        };
        roots.into_iter().map(root).collect()
    }

    fn into_index(mut self, collections: &[Collection], pooled: Option<usize>) -> Index {
        let events = Vec::from_iter(self.events.things().iter().map(|event| {
            let labels = [Some(&event.parent), event.previous.as_ref(), event.next.as_ref()];
            (shown(&event.to_string()), labels.map(|label| Some(self.labels.number(label?))))
        }));
        let mut occasions = Numbering::default();
        let choices = Vec::from_iter(self.choices.things().iter().map(|choice| {
            let kind = match choice.occasion {
                Occasion::Values(..) => "value",
                Occasion::Formats(..) => "format",
                _ => "attribute",
            };
            let element = self.labels.number(&Label::new(choice.element()));
            (shown(&choice.words()), kind, element, occasions.number(&choice.occasion))
        }));
        let named = |Collection { name, sources }: &Collection| match &sources[..] {
            [source] => (shown(name), Some(shown(&source.path().to_string_lossy()))),
            _ => (shown(name), None),
        };
        let labels = self.labels.things().iter().map(|label| shown(label.as_str())).collect();
        Index { collections: collections.iter().map(named).collect(), pooled, labels, events, choices }
    }
}

fn used(number: usize, seen: &Sighting, focus: Option<Focus>, sources: &mut Sources) -> Use {
    let place = seen.place.as_ref().map(|(file, line)| sources.place(file, *line, focus));
    (number, seen.documents.count(), place)
}

/// The choices but for values that only one document has, which are identifiers and say nothing of habits.
fn recurring<'c>(choices: &[Vec<(Choice<'c>, &Sighting)>], pooled: Option<usize>) -> FxHashSet<Choice<'c>> {
    let mut documents = FxHashMap::<Choice, u64>::default();
    for (_, own) in choices.iter().enumerate().filter(|&(row, _)| Some(row) != pooled) {
        own.iter()
            .for_each(|(choice, seen)| *documents.entry(*choice).or_default() += seen.documents.count());
    }
    documents.retain(|choice, count| *count > 1 || !matches!(choice.occasion, Occasion::Values(..)));
    documents.into_keys().collect()
}

fn numbers_of(options: &Options) -> Vec<usize> {
    options.iter().map(|&(number, _)| number).collect()
}

/// The sets of options with which one collection has nothing in common with some other, at the same point.
fn clashing(collections: &[Vec<Options>], events: &[Event]) -> FxHashSet<Vec<usize>> {
    let mut by_point = FxHashMap::<_, FxHashSet<Vec<usize>>>::default();
    for options in collections.iter().flatten() {
        let Event { parent, previous, .. } = &events[options[0].0];
        by_point.entry((parent, previous)).or_default().insert(numbers_of(options));
    }
    let are_disjoint = |a: &[usize], b: &[usize]| !a.iter().any(|event| b.contains(event));
    let mut clashing = FxHashSet::default();
    for sets in by_point.values() {
        clashing.extend(sets.iter().filter(|own| sets.iter().any(|other| are_disjoint(own, other))).cloned());
    }
    clashing
}

/// The events whose source the page holds: the likeliest of each clash, and the `commonest` of all.
fn quoted(all: &[Options], clashing: &FxHashSet<Vec<usize>>, commonest: usize) -> FxHashSet<usize> {
    let in_clash = all.iter().filter(|options| clashing.contains(&numbers_of(options)));
    let likeliest = in_clash.filter_map(|options| options.iter().min_by_key(|&&(_, count)| Reverse(count)));
    let mut by_count = Vec::from_iter(all.iter().flatten());
    by_count.sort_by_key(|&&(_, count)| Reverse(count));
    likeliest.chain(by_count.into_iter().take(commonest)).map(|&(number, _)| number).collect()
}

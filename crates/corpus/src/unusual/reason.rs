//! What sets a document apart, in words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dtdsim_core::Label;

use crate::counts::Event;
use crate::documents::Index;

const MOST_CLAUSES: usize = 3;

/// Something that a document may have. An element says more than the events that it brings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feature<'d> {
    Element(&'d Label),
    Event(&'d Event),
}

/// A feature that one document has or lacks. The more telling come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Clause<'d> {
    /// How many other documents are like it in this.
    agreeing: u64,
    is_event: bool,
    /// How often it has it, which is 0 if it lacks it.
    count: Reverse<u64>,
    line: u64,
    feature: Feature<'d>,
}

pub struct Reasons<'i> {
    index: &'i Index<'i>,
    /// The features of most documents, and how many have each.
    usual: Vec<(Feature<'i>, u64)>,
    others: u64,
}

impl<'i> Reasons<'i> {
    pub fn new(index: &'i Index) -> Self {
        let elements = index.elements.iter().map(|(&element, &holders)| (Feature::Element(element), holders));
        let events = index.events.iter().map(|&(event, holders)| (Feature::Event(event), holders));
        let others = index.len() as u64 - 1;
        Self {
            index,
            usual: elements.chain(events).filter(|&(_, holders)| 2 * holders > others).collect(),
            others,
        }
    }

    /// The reason, and the line of the first thing in it that the document has.
    pub fn of(&self, document: usize) -> (String, Option<u64>) {
        let mut candidates = self.clauses(document);
        candidates.sort_unstable();
        let mut chosen = vec![candidates[0]];
        for clause in candidates.into_iter().skip(1).take_while(|clause| 2 * clause.agreeing < self.others) {
            // The last word goes to the other side of the story, if there is one.
            let alike = chosen.iter().filter(|said| said.has() == clause.has()).count();
            let is_news = !chosen.iter().any(|said| said.feature.implies(clause.feature));
            if chosen.len() < MOST_CLAUSES && alike < MOST_CLAUSES - 1 && is_news {
                chosen.push(clause);
            }
        }
        let line = chosen.iter().find(|clause| clause.has() && clause.line > 0).map(|clause| clause.line);
        (Vec::from_iter(chosen.iter().map(|clause| clause.words(self.others))).join("; "), line)
    }

    fn clauses(&self, document: usize) -> Vec<Clause<'i>> {
        let mut own = BTreeMap::new();
        for used in self.index.uses(document) {
            let (event, holders) = self.index.events[used.event as usize];
            // An element's end stands for the element, and carries the line of its start.
            let element = event
                .next
                .is_none()
                .then(|| (Feature::Element(&event.parent), self.index.elements[&event.parent]));
            for (feature, holders) in element.into_iter().chain([(Feature::Event(event), holders)]) {
                let clause = own.entry(feature).or_insert(Clause::new(feature, holders - 1, used.line));
                clause.count.0 += used.count;
                clause.line = clause.line.min(used.line);
            }
        }
        let lacked = self.usual.iter().filter(|(feature, _)| !own.contains_key(feature));
        let lacked = lacked.map(|&(feature, holders)| Clause::new(feature, self.others - holders, 0));
        lacked.chain(own.values().copied()).collect()
    }
}

impl Feature<'_> {
    /// Whether `other` is an event that goes without saying once this is said.
    fn implies(self, other: Self) -> bool {
        let Self::Event(event) = other else { return false };
        match self {
            Self::Element(element) => {
                [Some(&event.parent), event.previous.as_ref(), event.next.as_ref()].contains(&Some(element))
            }
            Self::Event(said) => said.parent == event.parent,
        }
    }
}

impl<'d> Clause<'d> {
    fn new(feature: Feature<'d>, agreeing: u64, line: u64) -> Self {
        Self { agreeing, is_event: matches!(feature, Feature::Event(_)), count: Reverse(0), line, feature }
    }

    fn has(&self) -> bool {
        self.count.0 > 0
    }

    fn words(&self, others: u64) -> String {
        let holders = if self.has() { self.agreeing } else { others - self.agreeing };
        let claim = match (self.feature, self.has()) {
            (Feature::Element(element), true) => format!("has `{element}`"),
            (Feature::Element(element), false) => format!("lacks `{element}`"),
            (Feature::Event(event), true) => event.to_string(),
            (Feature::Event(event), false) => format!("never: {event}"),
        };
        format!("{claim} (in {holders} of {others} others)")
    }
}

//! The result of a review, in places and words.

use std::cmp::Reverse;

use dtdsim_core::Label;
use dtdsim_core::tree::Tree;
use dtdsim_ted::edit::{Places, Site};

use crate::events::{Event, TextChange};
use crate::observe::{Observation, Partners};

/// Lost text is the error that matters most, so its surprise grows by this times the log of its words.
const WEIGHT_OF_LOST_WORDS: f64 = 1.5;

/// How a conversion compares with those that a model was trained on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    /// The unusual edits, most surprising first.
    pub oddities: Vec<Oddity>,
    /// The usual edits in words, each with its count, commonest first.
    pub usual: Vec<(String, usize)>,
}

/// One kind of unusual edit.
#[derive(Clone, Debug, PartialEq)]
pub struct Oddity {
    /// The name of an [`Action`](dtdsim_ted::edit::Action), or `move`, `text` or `attribute`.
    pub edit: &'static str,
    /// What happens to the text or attribute, if it is about one.
    pub detail: String,
    /// Minus the log of its probability, and more if words are lost.
    pub surprise: f64,
    /// Where it happens first or, if it takes words, where it takes most.
    pub sites: [Site; 2],
    /// How many nodes it takes there.
    pub nodes: usize,
    /// Every line on which it happens: of the first tree or, for new nodes, of the second.
    pub lines: Vec<u32>,
}

impl Review {
    /// How oddly the whole was converted: the sum of the surprises, with repeats counting less and less.
    pub fn oddness(&self) -> f64 {
        let weighed = |oddity: &Oddity| oddity.surprise * (1.0 + (oddity.lines.len() as f64).ln());
        self.oddities.iter().map(weighed).fold(0.0, |sum, surprise| sum + surprise)
    }

    /// Whether there is no edit at all.
    pub fn is_empty(&self) -> bool {
        self.oddities.is_empty() && self.usual.is_empty()
    }
}

impl Oddity {
    /// The edit in words, such as `relabel div1 → p` or `attribute l @n dropped`.
    pub fn description(&self) -> String {
        describe(self.edit, self.sites.each_ref().map(|site| site.label.as_ref()), &self.detail)
    }
}

/// The observations that give one unlikely answer.
pub(crate) struct Finding {
    pub edit: &'static str,
    pub probability: f64,
    pub places: Vec<usize>,
}

/// All that it takes to say where something happened.
pub(crate) struct Scene<'a> {
    pub trees: [&'a Tree; 2],
    pub places: [Places<'a>; 2],
    pub partners: Partners,
    pub observations: Vec<Observation>,
}

impl Scene<'_> {
    pub fn oddity(&self, finding: &Finding) -> Oddity {
        let all = || finding.places.iter().map(|&place| &self.observations[place]);
        let line =
            |found: &Observation| own_node(found).map_or(0, |(side, node)| self.trees[side].line(node));
        let shown =
            all().min_by_key(|found| (Reverse(found.words), line(found))).expect("an answer was given");
        let is_loss = matches!(shown.event, Event::Deleted | Event::Text(TextChange::Cut));
        let for_lost_words = if is_loss { WEIGHT_OF_LOST_WORDS * (shown.words as f64).ln_1p() } else { 0.0 };
        let is_whole = matches!(shown.event, Event::Deleted | Event::Inserted);
        let mut lines = Vec::from_iter(all().map(line));
        lines.sort_unstable();
        Oddity {
            edit: finding.edit,
            detail: detail(&shown.event),
            surprise: for_lost_words - finding.probability.ln(),
            sites: [0, 1].map(|side| self.site(side, shown)),
            nodes: own_node(shown).filter(|_| is_whole).map_or(1, |(side, node)| self.trees[side].size(node)),
            lines,
        }
    }

    fn site(&self, side: usize, observation: &Observation) -> Site {
        if let Some(node) = observation.nodes[side] {
            return self.places[side].site(node);
        }
        let (other, node) = (1 - side, observation.nodes[1 - side].unwrap_or(0));
        let partner = |node: usize| self.partners[other][node];
        let container = self.places[other].ancestors(node).skip(1).find_map(partner);
        let earlier = (0..self.trees[other].first_descendant(node)).rev().find_map(partner);
        let last_kept = earlier.into_iter().chain(container).max_by_key(|&kept| self.trees[side].line(kept));
        self.places[side].vacancy(container, last_kept.unwrap_or(self.trees[side].root()))
    }
}

/// Its node in the first tree or, if it has none, in the second; with the side.
fn own_node(observation: &Observation) -> Option<(usize, usize)> {
    (0..2).find_map(|side| Some((side, observation.nodes[side]?)))
}

pub(crate) fn detail(event: &Event) -> String {
    match event {
        Event::Text(change) => change.name().into(),
        Event::Attribute(name, change) => format!("@{name} {}", change.name()),
        _ => String::new(),
    }
}

pub(crate) fn describe(edit: &str, labels: [Option<&Label>; 2], detail: &str) -> String {
    let mut labels = Vec::from_iter(labels.into_iter().flatten().map(Label::as_str));
    labels.dedup();
    format!("{edit} {} {detail}", labels.join(" → ")).trim_end().into()
}

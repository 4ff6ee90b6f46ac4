//! Events as answers to questions, and counting those over many conversions.
//!
//! Editors work file by file, so a change that one file has 6,000 times is no rule. Each file therefore
//! gives a question one vote, split among the answers that it has there.

use std::collections::BTreeMap;

use dtdsim_core::Label;
use dtdsim_core::tree::Tree;
use dtdsim_ted::learn::{Answers, Habits, Question};
use rustc_hash::FxHashMap;

use crate::events::{AttributeChange, Event};
use crate::observe::Observation;

/// What becomes of a node of the first tree?
pub(crate) const FATE: &str = "fate";
/// Where does a node of the second tree come from?
pub(crate) const ORIGIN: &str = "origin";
/// Does a node stay in its place?
const PLACE: &str = "place";
/// What becomes of its text?
const TEXT: &str = "text";
/// Which attributes does it gain? It may gain several, or none. Each old attribute is a topic of its own.
const ADDITIONS: &str = "additions";

/// The answer of a node that keeps its label.
pub(crate) const KEPT: &str = "kept";
/// How the answers start that go on to name a label or an attribute.
pub(crate) const BECOMES: &str = "becomes ";
pub(crate) const GAINS: &str = "gains @";

/// A change of attribute is remarked on if at least this share of a substitution's nodes has it.
const LEAST_REMARKED: f64 = 0.25;

/// The answers that one conversion gives to one question.
#[derive(Default)]
pub(crate) struct Poll {
    /// How often the question arose.
    pub asked: usize,
    /// The places among the observations of those that gave each answer.
    pub answers: BTreeMap<Label, Vec<usize>>,
}

/// Every question that `observations` of these `trees` answer.
pub(crate) fn poll(trees: [&Tree; 2], observations: &[Observation]) -> FxHashMap<Question, Poll> {
    let zones = trees.map(zones);
    let mut polls: FxHashMap<Question, Poll> = FxHashMap::default();
    for (place, Observation { event, nodes, words }) in observations.iter().enumerate() {
        let [from, to] = [0, 1].map(|side| nodes[side].map(|node| trees[side].label(node)));
        let question = |topic: &str, from: Option<&Label>, to: Option<&Label>| {
            let side = usize::from(from.is_none());
            let zone = nodes[side].map(|node| zones[side][node].clone()).unwrap_or_default();
            Question { topic: Label::new(topic), from: from.cloned(), to: to.cloned(), zone }
        };
        let mut answer = |question: Question, answer: &str| {
            // The question of additions arises once for a node, whatever the number of answers.
            let is_addition = answer.starts_with(GAINS);
            let poll = polls.entry(question).or_default();
            poll.asked += usize::from(!is_addition);
            poll.answers.entry(Label::new(answer)).or_default().push(place);
        };
        let whole = |with_words, without| if *words > 0 { with_words } else { without };
        match event {
            Event::Stays | Event::Moves => {
                let renamed = to.filter(|_| from != to).map(|to| format!("{BECOMES}{to}"));
                answer(question(FATE, from, None), renamed.as_deref().unwrap_or(KEPT));
                answer(question(ORIGIN, None, to), KEPT);
                answer(question(PLACE, from, None), if *event == Event::Moves { "moves" } else { KEPT });
                answer(question(ADDITIONS, from, to), KEPT);
            }
            Event::Unwrapped => answer(question(FATE, from, None), "unwrapped"),
            Event::Deleted => answer(question(FATE, from, None), whole("deleted", "deleted empty")),
            Event::Wraps => answer(question(ORIGIN, None, to), "wraps"),
            Event::Inserted => answer(question(ORIGIN, None, to), whole("inserted", "inserted empty")),
            Event::Text(change) => answer(question(TEXT, from, None), change.name()),
            Event::Attribute(name, AttributeChange::Added) => {
                answer(question(ADDITIONS, from, to), &format!("{GAINS}{name}"))
            }
            Event::Attribute(name, change) => answer(question(&format!("@{name}"), from, to), &change.name()),
        }
    }
    polls
}

/// For each node, the label of the child of the root that it lies in, such as a header or a body.
fn zones(tree: &Tree) -> Vec<&Label> {
    let mut zones = vec![tree.label(tree.root()); tree.len()];
    for child in tree.children_reversed(tree.root()) {
        zones[tree.first_descendant(child)..=child].fill(tree.label(child));
    }
    zones
}

/// What one conversion adds to the habits: how often each question arose, and got each answer.
pub(crate) struct Ballot(Vec<(Question, usize, Counts)>);

/// Answers, each with how often it was given.
type Counts = Vec<(Label, usize)>;

impl Ballot {
    pub fn new(polls: FxHashMap<Question, Poll>) -> Self {
        let counted = |(question, Poll { asked, answers })| {
            (question, asked, answers.into_iter().map(|(answer, places)| (answer, places.len())).collect())
        };
        Self(polls.into_iter().map(counted).collect())
    }
}

pub(crate) fn count(ballots: &[Ballot]) -> Habits {
    let mut questions: BTreeMap<&Question, (u32, BTreeMap<&Label, f64>)> = BTreeMap::new();
    for (question, asked, answers) in ballots.iter().flat_map(|ballot| &ballot.0) {
        let (pairs, shares) = questions.entry(question).or_default();
        *pairs += 1;
        answers
            .iter()
            .for_each(|(answer, count)| *shares.entry(answer).or_default() += *count as f64 / *asked as f64);
    }
    let owned = |(question, (pairs, shares)): (&Question, (u32, BTreeMap<&Label, f64>))| {
        let shares = shares.into_iter().map(|(answer, share)| (answer.clone(), share)).collect();
        (question.clone(), Answers { pairs, shares })
    };
    Habits { questions: questions.into_iter().map(owned).collect(), remarks: remarks(ballots) }
}

/// The common changes of attributes under each substitution, with their counts: `@type becomes @subtype (696)`.
fn remarks(ballots: &[Ballot]) -> Vec<(Label, Label, String)> {
    type Changes = BTreeMap<String, usize>;
    let mut substitutions: BTreeMap<(&Label, &Label), (usize, Changes)> = BTreeMap::new();
    for (question, asked, answers) in ballots.iter().flat_map(|ballot| &ballot.0) {
        let Some(labels) = question.from.as_ref().zip(question.to.as_ref()) else { continue };
        let (nodes, changes) = substitutions.entry(labels).or_default();
        let is_additions = question.topic.as_str() == ADDITIONS;
        *nodes += if is_additions { *asked } else { 0 };
        for (answer, count) in answers.iter().filter(|(answer, _)| answer.as_str() != KEPT) {
            let change =
                if is_additions { answer.to_string() } else { format!("{} {answer}", question.topic) };
            *changes.entry(change).or_default() += count;
        }
    }
    let mut remarks = Vec::new();
    for ((from, to), (nodes, changes)) in substitutions {
        let mut common = Vec::from_iter(
            changes.into_iter().filter(|&(_, count)| count as f64 >= LEAST_REMARKED * nodes as f64),
        );
        common.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let phrases = Vec::from_iter(common.iter().map(|(change, count)| format!("{change} ({count})")));
        remarks.extend((!phrases.is_empty()).then(|| (from.clone(), to.clone(), phrases.join(", "))));
    }
    remarks
}

//! What in one conversion did not go the usual way.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dtdsim_core::progress::Cancellation;
use dtdsim_core::tree::Tree;
use dtdsim_core::{Label, Result};
use dtdsim_ted::edit::{Action, Places};
use dtdsim_ted::learn::{Mapper, Model, Question};
use rustc_hash::FxHashSet;

use crate::Content;
use crate::conversion::Conversion;
use crate::events::{AttributeChange, Event, TextChange};
use crate::habits::{self, FATE, GAINS, KEPT, Poll};
use crate::observe::{Observation, Partners, observe};
use crate::oddity::{Finding, Review, Scene, describe, detail};
use crate::odds::Odds;

/// An event is unusual if it befalls fewer nodes of its kind than this.
const LEAST_USUAL: f64 = 0.05;

/// Holds conversions against a model.
pub struct Reviewer<'m> {
    model: &'m Model,
    mapper: Mapper,
    odds: Odds<'m>,
}

impl<'m> Reviewer<'m> {
    /// One whose tables keep within `memory`, and whose work `cancellation` stops.
    pub fn new(model: &'m Model, memory: Option<u64>, cancellation: &Cancellation) -> Result<Self> {
        Ok(Self { model, mapper: Mapper::new(model, memory, cancellation)?, odds: Odds::new(model) })
    }

    /// Reviews the conversion of one tree into another. Text and attributes count only if both have
    /// `contents`, and the model has habits.
    pub fn review(&self, trees: [&Tree; 2], contents: [Option<&Content>; 2]) -> Result<Review> {
        let conversion = Conversion::new(trees, contents)?;
        let (mut observations, partners) = self.observe(&conversion)?;
        if !observations.iter().any(|observation| is_edit(trees, observation)) {
            return Ok(Review::default());
        }
        let mut findings = Vec::new();
        let mut usual = BTreeMap::new();
        for (question, poll) in BTreeMap::from_iter(habits::poll(trees, &observations)) {
            findings.extend(self.missing_attributes(&question, &poll, &mut observations));
            for (answer, places) in poll.answers {
                let first = &observations[places[0]];
                // That a node stays is for its fate to judge.
                if answer.as_str() == KEPT
                    && matches!(first.event, Event::Stays | Event::Moves)
                    && question.topic.as_str() != FATE
                {
                    continue;
                }
                let (probability, edit) =
                    (self.odds.of(&question, &answer), edit_name(&question, first, trees));
                let is_foreseen =
                    self.odds.known_answers(&question).next().is_some() || self.model.habits().is_none();
                if probability < LEAST_USUAL && (answer.as_str() != KEPT || is_foreseen) {
                    findings.push(Finding { edit, probability, places });
                } else if answer.as_str() != KEPT {
                    *usual.entry(describe(edit, labels(trees, first), &detail(&first.event))).or_default() +=
                        places.len();
                }
            }
        }
        let scene = Scene { trees, places: trees.map(Places::new), partners, observations };
        let mut review = Review {
            oddities: findings.iter().map(|finding| scene.oddity(finding)).collect(),
            usual: Vec::from_iter(usual),
        };
        review.oddities.sort_by(|a, b| b.surprise.total_cmp(&a.surprise).then_with(|| a.lines.cmp(&b.lines)));
        review.usual.sort_by_key(|&(_, count)| Reverse(count));
        Ok(review)
    }

    fn observe(&self, conversion: &Conversion) -> Result<(Vec<Observation>, Partners)> {
        let [a, b] = conversion.trees;
        let has_habits = self.model.habits().is_some();
        // Equal trees must have no edits, even if the model would sooner rename every node.
        let in_place = Vec::from_iter((0..a.len()).map(|node| (node, node)));
        let is_in_place = a == b && (!has_habits || conversion.anchors.iter().all(|(i, j)| i == j));
        let mapping = if is_in_place { in_place } else { conversion.mapping(&self.mapper, self.model)? };
        let (mut observations, partners) = observe(conversion, &mapping);
        observations
            .retain(|found| has_habits || !matches!(found.event, Event::Text(_) | Event::Attribute(..)));
        Ok((observations, partners))
    }

    /// The attributes that the nodes of `poll` nearly always gain, and some here do not.
    fn missing_attributes(
        &self,
        question: &Question,
        poll: &Poll,
        observations: &mut Vec<Observation>,
    ) -> Vec<Finding> {
        let of = |answer: &Label| {
            poll.answers.get(answer).into_iter().flatten().map(|&place| observations[place].nodes)
        };
        let mut missing = Vec::new();
        for answer in self.odds.known_answers(question) {
            let probability = 1.0 - self.odds.of(question, answer);
            if let Some(name) = answer.as_str().strip_prefix(GAINS).filter(|_| probability < LEAST_USUAL) {
                let gaining = FxHashSet::from_iter(of(answer));
                let others = Vec::from_iter(of(&KEPT.into()).filter(|nodes| !gaining.contains(nodes)));
                missing.push((Event::Attribute(name.into(), AttributeChange::Missing), probability, others));
            }
        }
        let record = |(event, probability, nodes): (Event, f64, Vec<_>)| {
            let first = observations.len();
            observations.extend(nodes.into_iter().map(|nodes| Observation {
                event: event.clone(),
                nodes,
                words: 0,
            }));
            (first < observations.len()).then(|| Finding {
                edit: "attribute",
                probability,
                places: (first..observations.len()).collect(),
            })
        };
        missing.into_iter().filter_map(record).collect()
    }
}

fn labels<'t>(trees: [&'t Tree; 2], observation: &Observation) -> [Option<&'t Label>; 2] {
    [0, 1].map(|side| observation.nodes[side].map(|node| trees[side].label(node)))
}

fn is_edit(trees: [&Tree; 2], observation: &Observation) -> bool {
    let [from, to] = labels(trees, observation);
    let is_kept = matches!(
        observation.event,
        Event::Stays | Event::Text(TextChange::Kept) | Event::Attribute(_, AttributeChange::Kept)
    );
    from != to || !is_kept
}

fn edit_name(question: &Question, observation: &Observation, trees: [&Tree; 2]) -> &'static str {
    let [from, to] = labels(trees, observation);
    match observation.event {
        Event::Moves if question.topic.as_str() != FATE => "move",
        Event::Stays | Event::Moves if from == to => Action::Keep.name(),
        Event::Stays | Event::Moves => Action::Relabel.name(),
        Event::Unwrapped => Action::Unwrap.name(),
        Event::Deleted => Action::Delete.name(),
        Event::Wraps => Action::Wrap.name(),
        Event::Inserted => Action::Insert.name(),
        Event::Text(_) => "text",
        Event::Attribute(..) => "attribute",
    }
}

//! How likely an answer is.
//!
//! It has the votes that the examples gave it, and its part of one further vote. That is split as the
//! votes on all questions of the same topic in the same zone are, so a label that was seldom seen is expected
//! to behave like its neighbours: a header is often rewritten, and a body seldom.

use dtdsim_core::Label;
use dtdsim_ted::learn::{Answers, Model, Question};
use rustc_hash::FxHashMap;

use crate::habits::{BECOMES, FATE, GAINS, KEPT, ORIGIN};

/// Roughly how many labels a node could be renamed to, and how many attributes it could get.
const LABELS: f64 = 100.0;
const ATTRIBUTES: f64 = 10.0;
/// The part of a vote that each kind of answer has before any is seen.
const PRIOR: f64 = 0.2;
/// What a table without habits gives to an edit of a label that it has not seen, and to a move.
const UNFORESEEN: f64 = 0.01;
/// Such a table may hold zeros.
const LEAST: f64 = 1e-9;

/// Questions of one topic, whichever attribute it names, in one zone.
type Family<'m> = (&'m str, &'m Label);

pub(crate) struct Odds<'m> {
    model: &'m Model,
    answers: FxHashMap<&'m Question, &'m Answers>,
    /// How many questions each family has, and the shares of each kind of answer in them.
    families: FxHashMap<Family<'m>, (f64, FxHashMap<&'m str, f64>)>,
}

impl<'m> Odds<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut odds = Self { model, answers: FxHashMap::default(), families: FxHashMap::default() };
        for (question, answers) in model.habits().iter().flat_map(|habits| &habits.questions) {
            odds.answers.insert(question, answers);
            let (questions, kinds) = odds.families.entry(family(question)).or_default();
            *questions += 1.0;
            for (answer, share) in &answers.shares {
                *kinds.entry(kind(answer.as_str())).or_default() += share / f64::from(answers.pairs.max(1));
            }
        }
        odds
    }

    pub fn of(&self, question: &Question, answer: &Label) -> f64 {
        if self.model.habits().is_none() {
            return self.by_table(question, answer.as_str()).max(LEAST);
        }
        let (pairs, votes) = self.answers.get(question).map_or((0, 0.0), |Answers { pairs, shares }| {
            (*pairs, shares.iter().find(|(known, _)| known == answer).map_or(0.0, |&(_, share)| share))
        });
        ((votes + self.in_family(question, answer.as_str())) / (f64::from(pairs) + 1.0)).clamp(LEAST, 1.0)
    }

    /// The answers that `question` has ever had.
    pub fn known_answers(&self, question: &Question) -> impl Iterator<Item = &'m Label> + use<'m> {
        self.answers
            .get(question)
            .copied()
            .into_iter()
            .flat_map(|answers| &answers.shares)
            .map(|(answer, _)| answer)
    }

    fn in_family(&self, question: &Question, answer: &str) -> f64 {
        let (questions, votes) =
            self.families.get(&family(question)).map_or((0.0, 0.0), |(questions, kinds)| {
                (*questions, kinds.get(kind(answer)).copied().unwrap_or(0.0))
            });
        let names = match (kind(answer), question.topic.as_str()) {
            (BECOMES, FATE) => LABELS,
            (BECOMES | GAINS, _) => ATTRIBUTES,
            _ => 1.0,
        };
        (votes + PRIOR) / (questions + 1.0) / names
    }

    fn by_table(&self, question: &Question, answer: &str) -> f64 {
        let (from, to) = (question.from.as_ref(), question.to.as_ref());
        let share = match (question.topic.as_str(), answer.strip_prefix(BECOMES)) {
            (FATE, _) if answer == KEPT => self.model.share(from, from),
            (FATE, renamed) => self.model.share(from, renamed.map(Label::new).as_ref()),
            (ORIGIN, _) if answer != KEPT => self.model.share(None, to),
            _ => None,
        };
        share.unwrap_or(if answer == KEPT { 1.0 } else { UNFORESEEN })
    }
}

fn family(question: &Question) -> Family<'_> {
    let topic = question.topic.as_str();
    (if topic.starts_with('@') { "@" } else { topic }, &question.zone)
}

/// An answer without the name in it.
fn kind(answer: &str) -> &str {
    [BECOMES, GAINS].into_iter().find(|start| answer.starts_with(start)).unwrap_or(answer)
}

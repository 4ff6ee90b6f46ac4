//! What sets a document apart, in words.

use std::cmp::Reverse;

use crate::choice::{Choice, Occasion};
use crate::documents::{Index, Use};

const MOST_CLAUSES: usize = 3;

/// A choice that one document makes or does not. The more telling come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Clause<'d> {
    /// How many other documents are like it in this.
    agreeing: u64,
    /// An element says more than the events and attributes that it brings, and those more than their values.
    generality: u8,
    /// How often it makes it, which may be 0.
    count: Reverse<u64>,
    line: u64,
    choice: Choice<'d>,
}

pub struct Reasons<'i> {
    index: &'i Index<'i>,
    /// Whether each choice is worth a word.
    is_telling: Vec<bool>,
    /// The places of the telling choices that most documents make.
    usual: Vec<u32>,
    others: u64,
}

impl<'i> Reasons<'i> {
    /// Choices with a weight of 0 are passed over, but for elements.
    pub fn new(index: &'i Index, weights: &[f64]) -> Self {
        let others = index.len() as u64 - 1;
        let mut is_telling = Vec::with_capacity(weights.len());
        for run in index.choices.chunk_by(|(a, _), (b, _)| a.occasion == b.occasion) {
            // A rare value is odd only where the other documents agree on one.
            let has_custom = run.iter().any(|&(_, holders)| 2 * holders > others);
            let occasion = run[0].0.occasion;
            let weighed = weights[is_telling.len()..][..run.len()].iter().map(|&weight| weight > 0.0);
            is_telling
                .extend(weighed.map(|has_weight| occasion.is_structural() || (has_weight && has_custom)));
        }
        let is_usual =
            |&place: &u32| is_telling[place as usize] && 2 * index.choices[place as usize].1 > others;
        Self { index, usual: (0..weights.len() as u32).filter(is_usual).collect(), is_telling, others }
    }

    /// The reason, and the line of the first thing in it that the document has.
    pub fn of(&self, document: usize) -> (String, Option<u64>) {
        let mut candidates = self.clauses(document);
        candidates.sort_unstable();
        let mut chosen = vec![candidates[0]];
        for clause in candidates.into_iter().skip(1).take_while(|clause| 2 * clause.agreeing < self.others) {
            // The last word goes to the other side of the story, if there is one.
            let alike = chosen.iter().filter(|said| said.has() == clause.has()).count();
            let is_news = !chosen.iter().any(|said| said.implies(&clause));
            if chosen.len() < MOST_CLAUSES && alike < MOST_CLAUSES - 1 && is_news {
                chosen.push(clause);
            }
        }
        let line = chosen.iter().find(|clause| clause.has() && clause.line > 0).map(|clause| clause.line);
        (Vec::from_iter(chosen.iter().map(|clause| clause.words(self.others))).join("; "), line)
    }

    fn clauses(&self, document: usize) -> Vec<Clause<'i>> {
        let uses = self.index.uses(document);
        let made = uses.iter().filter(|used| self.is_telling[used.choice as usize]).map(|used| {
            let (choice, holders) = self.index.choices[used.choice as usize];
            Clause::new(choice, holders - 1, used.count, used.line)
        });
        let lacked = self.usual.iter().filter_map(|&place| {
            let (choice, holders) = self.index.choices[place as usize];
            let is_made = uses.binary_search_by_key(&place, |used| used.choice).is_ok();
            let occasion = self.index.occasions[place as usize];
            let had_the_chance = uses.binary_search_by_key(&occasion, |used: &Use| used.occasion).is_ok();
            (!is_made && had_the_chance).then(|| Clause::new(choice, self.others - holders, 0, 0))
        });
        made.chain(lacked).collect()
    }
}

impl<'d> Clause<'d> {
    fn new(choice: Choice<'d>, agreeing: u64, count: u64, line: u64) -> Self {
        let generality = match choice.occasion {
            Occasion::Vocabulary => 0,
            Occasion::Children(..) | Occasion::Attributes(_) => 1,
            Occasion::Formats(..) => 2,
            Occasion::Values(..) => 3,
        };
        Self { agreeing, generality, count: Reverse(count), line, choice }
    }

    fn has(&self) -> bool {
        self.count.0 > 0
    }

    /// Whether `other` goes without saying once this is said.
    fn implies(&self, other: &Self) -> bool {
        let (element, Choice { occasion, option }) = (self.choice.element(), other.choice);
        match (self.choice.occasion, occasion) {
            (_, Occasion::Vocabulary) => false,
            (Occasion::Vocabulary, Occasion::Children(parent, previous)) => {
                [Some(parent.as_str()), previous.map(|label| label.as_str()), Some(option)]
                    .contains(&Some(element))
            }
            // What it has in place of the usual attribute or value is worth knowing.
            (own, _) if own == occasion && !own.is_structural() && self.has() != other.has() => false,
            _ => other.choice.element() == element,
        }
    }

    /// Such as "has no `head`, which all 29 other documents have".
    fn words(&self, others: u64) -> String {
        let holders = if self.has() { self.agreeing } else { others - self.agreeing };
        let company = match holders {
            0 => format!("none of the {others} other documents has"),
            1 => format!("1 of the {others} other documents has"),
            _ if holders == others => format!("all {others} other documents have"),
            _ => format!("{holders} of the {others} other documents have"),
        };
        format!("has {}{}, which {company}", if self.has() { "" } else { "no " }, self.choice.words())
    }
}

//! Which markup makes two collections differ, in words.

mod elements;
mod habits;
#[cfg(test)]
mod tests;
mod zero;

use std::cmp::Reverse;

use dtdsim_core::prose::counted;
use dtdsim_core::{Label, Result};
use rustc_hash::FxHashMap;

use super::Scratch;
use crate::model::{Counts, Event, TreeAutomaton};
use crate::solve::Wide;
use habits::Habits;
use zero::Clash;

pub use habits::Difference;

/// A collection, made ready to be explained beside any other.
pub struct Side<'a> {
    counts: &'a Counts,
    habits: Habits,
    automaton: TreeAutomaton,
}

impl<'a> Side<'a> {
    /// Prepares `counts`.
    pub fn new(counts: &'a Counts) -> Self {
        Self { counts, habits: Habits::of(counts), automaton: TreeAutomaton::estimate(counts) }
    }
}

/// One thing to say about two collections.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What sort of thing.
    pub kind: Kind,
    /// The element concerned.
    pub element: Option<Label>,
    /// The finding in words.
    pub detail: String,
    /// A side, 0 or 1, and an event of that side which shows it.
    pub example: Option<(usize, Event)>,
}

/// The sorts of [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An event, with its term of the Jensen-Shannon divergence.
    Habit(f64),
    /// The events not listed, with the sum of their terms.
    Rest(f64),
    /// An element that both use, with the cosines of its child tags and of its subtrees.
    Element([Wide; 2]),
    /// A cause of a cosine of 0.
    Zero,
    /// An element that just one side uses.
    Only,
    /// Whether one side's markup is part of the other's.
    Subset,
}

impl Kind {
    /// The word for it in a table.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Habit(_) => "habit",
            Kind::Rest(_) => "rest",
            Kind::Element(_) => "element",
            Kind::Zero => "zero",
            Kind::Only => "only",
            Kind::Subset => "subset",
        }
    }
}

impl Finding {
    fn general(kind: Kind, detail: String) -> Self {
        Self { kind, element: None, detail, example: None }
    }
}

/// Two collections side by side.
pub struct Explanation<'a> {
    /// What to call them.
    pub names: [&'a str; 2],
    /// The collections.
    pub sides: [&'a Side<'a>; 2],
}

impl Explanation<'_> {
    /// The `top` events that add most to the divergence, each with its habit and its figures in words.
    pub fn differences(&self, top: usize) -> impl Iterator<Item = (Difference, [String; 2])> {
        self.ranked(top).into_iter().map(|one| (one, [one.habit(self.usage()), one.figures(self.usage())]))
    }

    /// The `top` habits and then the rest as one, so that the terms add up to the divergence.
    pub fn habits(&self, top: usize) -> Vec<Finding> {
        let ranked = self.ranked(usize::MAX);
        let (shown, rest) = ranked.split_at(top.min(ranked.len()));
        let mut findings: Vec<_> =
            shown.iter().map(|one| self.habit(Kind::Habit(one.divergence), one)).collect();
        if !rest.is_empty() {
            let divergence = rest.iter().rev().map(|difference| difference.divergence).sum();
            findings.push(Finding::general(Kind::Rest(divergence), counted(rest.len(), "lesser habit")));
        }
        findings
    }

    /// The `top` least alike of the elements that both use, each with its most telling habit.
    pub fn elements(&self, top: usize) -> Result<Vec<Finding>> {
        let ranked = self.ranked(usize::MAX);
        let telling =
            ranked.iter().rev().filter(|difference| difference.telling_rates(self.usage()).is_some());
        let telling: FxHashMap<_, _> =
            ranked.iter().rev().chain(telling).map(|one| (one.event.parent, one)).collect();
        let likenesses = elements::likenesses(self.sides.map(|side| side.counts), self.automata())?;
        let finding = |elements::Likeness { element, own, subtree }| {
            let kind = Kind::Element([own, subtree]);
            match telling.get(&element).filter(|_| own.to_f64() < 1.0 - 1e-12) {
                Some(difference) => self.habit(kind, difference),
                None => Finding {
                    element: Some(element),
                    ..Finding::general(kind, format!("both use `{element}` at the same rates"))
                },
            }
        };
        Ok(likenesses.into_iter().take(top).map(finding).collect())
    }

    /// Up to `top` findings on what makes the cosine 0, simplest first. There are none unless it is.
    pub fn zeros(&self, top: usize, scratch: &mut Scratch) -> Result<Vec<Finding>> {
        const MOST_CAUSES: usize = 25;
        let causes = zero::causes(self.automata(), top.min(MOST_CAUSES), scratch)?;
        let clashes = causes.iter().flat_map(|cause| cause.iter().map(|clash| self.zero(clash, cause.len())));
        Ok(clashes.take(top).collect())
    }

    /// For each side, the `top` commonest elements that the other never uses.
    pub fn only(&self, top: usize) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (side, name) in self.names.into_iter().enumerate() {
            let (own, sightings) = (self.own_elements(side), self.sides[side].habits.sightings());
            findings.extend(own.iter().take(top).map(|&(element, count)| Finding {
                kind: Kind::Only,
                element: Some(element),
                detail: format!("only {name} uses `{element}`: {}", counted(count, "time")),
                example: sightings.get(&element).map(|&event| (side, event)),
            }));
            if own.len() > top {
                let others = counted(own.len() - top, "rarer element");
                findings.push(Finding::general(Kind::Only, format!("only {name} uses {others}")));
            }
        }
        findings
    }

    /// Whether either side's events, or failing that its elements, all occur in the other.
    pub fn subset(&self) -> Finding {
        let own_habits = [1, 0]
            .map(|other| habits::differences(self.usage()).filter(|one| one.counts[other] == 0).count());
        let has_own_elements = [0, 1].map(|side| !self.own_elements(side).is_empty());
        let [a, b] = self.names;
        let part = |part, whole, what| format!("the {what} of {part} is a subset of that of {whole}");
        let neither =
            format!("{a} has {} of its own and {b} has {}", counted(own_habits[0], "habit"), own_habits[1]);
        let detail = match (own_habits, has_own_elements) {
            ([0, 0], _) => format!("{a} and {b} use the same markup"),
            ([0, _], _) => part(a, b, "markup"),
            ([_, 0], _) => part(b, a, "markup"),
            (_, [false, false]) => format!("both use the same elements, but {neither}"),
            (_, [false, true]) => format!("{}, but {neither}", part(a, b, "vocabulary")),
            (_, [true, false]) => format!("{}, but {neither}", part(b, a, "vocabulary")),
            (_, [true, true]) => format!("neither is a subset of the other: {neither}"),
        };
        Finding::general(Kind::Subset, detail)
    }

    fn usage(&self) -> [&Habits; 2] {
        self.sides.map(|side| &side.habits)
    }

    fn automata(&self) -> [&TreeAutomaton; 2] {
        self.sides.map(|side| &side.automaton)
    }

    fn ranked(&self, top: usize) -> Vec<Difference> {
        let mut differences = habits::differences(self.usage()).collect();
        habits::rank(&mut differences, top);
        differences
    }

    fn habit(&self, kind: Kind, difference: &Difference) -> Finding {
        Finding {
            kind,
            element: Some(difference.event.parent),
            detail: format!("{}: {}", difference.habit(self.usage()), difference.figures(self.usage())),
            example: Some((difference.side, difference.event)),
        }
    }

    fn zero(&self, clash: &Clash, joint: usize) -> Finding {
        let mut detail = clash.describe(self.names, self.usage());
        if joint > 1 {
            detail += &format!(" (one of {joint} clashes that force the 0 together)");
        }
        let (side, next) = clash.witness();
        let event = clash.event(next).or_else(|| self.sides[side].habits.sightings().remove(&next?));
        Finding {
            kind: Kind::Zero,
            element: clash.parent.or(next),
            detail,
            example: event.map(|event| (side, event)),
        }
    }

    /// The elements that only `side` uses, commonest first.
    fn own_elements(&self, side: usize) -> Vec<(Label, u64)> {
        let [own, other] = [side, 1 - side].map(|side| self.sides[side].habits.elements());
        let only = own.iter().filter(|(element, _)| !other.contains_key(element));
        let mut only: Vec<_> = only.map(|(&element, &count)| (element, count)).collect();
        only.sort_by_key(|&(_, count)| Reverse(count));
        only
    }
}

//! Two collections side by side.

use std::cmp::Reverse;

use dtdsim_core::prose::counted;
use dtdsim_core::{Label, Result};
use rustc_hash::FxHashMap;

use super::elements;
use super::habits::{self, Difference, Habits};
use super::zero::{self, Clash};
use crate::automaton::TreeAutomaton;
use crate::counts::{Counts, Event};
use crate::similarity::Scratch;
use crate::solve::Wide;

/// A collection, made ready to be explained beside any other.
pub struct Portrait<'a> {
    counts: &'a Counts,
    habits: Habits,
    automaton: TreeAutomaton,
}

impl<'a> Portrait<'a> {
    /// Prepares `counts`.
    pub fn new(counts: &'a Counts) -> Self {
        Self { counts, habits: Habits::of(counts), automaton: TreeAutomaton::estimate(counts) }
    }
}

/// One thing to say about two collections.
#[derive(Clone, Debug)]
pub struct Remark {
    /// What it is about.
    pub topic: Topic,
    /// The element concerned.
    pub element: Option<Label>,
    /// The remark in words.
    pub detail: String,
    /// A side, 0 or 1, and an event of that side which shows it.
    pub example: Option<(usize, Event)>,
}

/// What a [`Remark`] is about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Topic {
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

impl Topic {
    /// The word for it in a table.
    pub fn name(self) -> &'static str {
        match self {
            Topic::Habit(_) => "habit",
            Topic::Rest(_) => "rest",
            Topic::Element(_) => "element",
            Topic::Zero => "zero",
            Topic::Only => "only",
            Topic::Subset => "subset",
        }
    }
}

impl Remark {
    fn general(topic: Topic, detail: String) -> Self {
        Self { topic, element: None, detail, example: None }
    }
}

/// Two collections side by side.
pub struct Contrast<'a> {
    /// What to call them.
    pub names: [&'a str; 2],
    /// The collections.
    pub sides: [&'a Portrait<'a>; 2],
}

impl Contrast<'_> {
    /// The `top` events that add most to the divergence, each with its habit and its figures in words.
    pub fn differences(&self, top: usize) -> impl Iterator<Item = (Difference<'_>, [String; 2])> {
        self.ranked(top)
            .into_iter()
            .map(|one| (one, [one.habit(self.habits_of_both()), one.figures(self.habits_of_both())]))
    }

    /// The `top` habits and then the rest as one, so that the terms add up to the divergence.
    pub fn habits(&self, top: usize) -> Vec<Remark> {
        let ranked = self.ranked(usize::MAX);
        let (shown, rest) = ranked.split_at(top.min(ranked.len()));
        let mut remarks: Vec<_> =
            shown.iter().map(|one| self.habit(Topic::Habit(one.divergence), one)).collect();
        if !rest.is_empty() {
            let divergence = rest.iter().rev().map(|difference| difference.divergence).sum();
            remarks.push(Remark::general(Topic::Rest(divergence), counted(rest.len(), "lesser habit")));
        }
        remarks
    }

    /// The `top` least alike of the elements that both use, each with its most telling habit.
    pub fn elements(&self, top: usize) -> Result<Vec<Remark>> {
        let ranked = self.ranked(usize::MAX);
        let telling = ranked
            .iter()
            .rev()
            .filter(|difference| difference.telling_rates(self.habits_of_both()).is_some());
        let telling: FxHashMap<_, _> =
            ranked.iter().rev().chain(telling).map(|one| (&one.event.parent, one)).collect();
        let likenesses = elements::likenesses(self.sides.map(|side| side.counts), self.automata())?;
        let remark = |elements::Likeness { element, own, subtree }| {
            let topic = Topic::Element([own, subtree]);
            match telling.get(&element).filter(|_| own.to_f64() < 1.0 - 1e-12) {
                Some(difference) => self.habit(topic, difference),
                None => Remark {
                    element: Some(element.clone()),
                    ..Remark::general(topic, format!("both use `{element}` at the same rates"))
                },
            }
        };
        Ok(likenesses.into_iter().take(top).map(remark).collect())
    }

    /// Up to `top` remarks on what makes the cosine 0, simplest first. There are none unless it is.
    pub fn zeros(&self, top: usize, scratch: &mut Scratch) -> Result<Vec<Remark>> {
        const MOST_CAUSES: usize = 25;
        let causes = zero::causes(self.automata(), top.min(MOST_CAUSES), scratch)?;
        let clashes = causes.iter().flat_map(|cause| cause.iter().map(|clash| self.zero(clash, cause.len())));
        Ok(clashes.take(top).collect())
    }

    /// For each side, the `top` commonest elements that the other never uses.
    pub fn only(&self, top: usize) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for (side, name) in self.names.into_iter().enumerate() {
            let (own, sightings) = (self.own_elements(side), self.sides[side].habits.sightings());
            remarks.extend(own.iter().take(top).map(|&(element, count)| Remark {
                topic: Topic::Only,
                element: Some(element.clone()),
                detail: format!("only {name} uses `{element}`: {}", counted(count, "time")),
                example: sightings.get(element).map(|&event| (side, event.clone())),
            }));
            if own.len() > top {
                let others = counted(own.len() - top, "rarer element");
                remarks.push(Remark::general(Topic::Only, format!("only {name} uses {others}")));
            }
        }
        remarks
    }

    /// Whether either side's events, or failing that its elements, all occur in the other.
    pub fn subset(&self) -> Remark {
        let own_habits = [1, 0].map(|other| {
            habits::differences(self.habits_of_both()).filter(|one| one.counts[other] == 0).count()
        });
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
        Remark::general(Topic::Subset, detail)
    }

    fn habits_of_both(&self) -> [&Habits; 2] {
        self.sides.map(|side| &side.habits)
    }

    fn automata(&self) -> [&TreeAutomaton; 2] {
        self.sides.map(|side| &side.automaton)
    }

    fn ranked(&self, top: usize) -> Vec<Difference<'_>> {
        let mut differences = habits::differences(self.habits_of_both()).collect();
        habits::rank(&mut differences, top);
        differences
    }

    fn habit(&self, topic: Topic, difference: &Difference) -> Remark {
        Remark {
            topic,
            element: Some(difference.event.parent.clone()),
            detail: format!(
                "{}: {}",
                difference.habit(self.habits_of_both()),
                difference.figures(self.habits_of_both())
            ),
            example: Some((difference.side, difference.event.clone())),
        }
    }

    fn zero(&self, clash: &Clash, joint: usize) -> Remark {
        let mut detail = clash.describe(self.names, self.habits_of_both());
        if joint > 1 {
            detail += &format!(" (one of {joint} clashes that force the 0 together)");
        }
        let (side, next) = clash.witness();
        let event = clash.event(next).or_else(|| self.sides[side].habits.sightings().remove(next?).cloned());
        Remark {
            topic: Topic::Zero,
            element: clash.parent.or(next).cloned(),
            detail,
            example: event.map(|event| (side, event)),
        }
    }

    /// The elements that only `side` uses, commonest first.
    fn own_elements(&self, side: usize) -> Vec<(&Label, u64)> {
        let [own, other] = [side, 1 - side].map(|side| self.sides[side].habits.elements());
        let only = own.iter().filter(|(element, _)| !other.contains_key(element));
        let mut only: Vec<_> = only.map(|(element, &count)| (element, count)).collect();
        only.sort_by_key(|&(_, count)| Reverse(count));
        only
    }
}

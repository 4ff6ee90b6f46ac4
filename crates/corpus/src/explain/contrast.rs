//! Two collections side by side.

use std::cmp::Reverse;

use dtdsim_core::prose::counted;
use dtdsim_core::{Label, Result};
use rustc_hash::FxHashMap;

use super::habits::{self, Difference, Habits};
use super::zero::{self, Clash};
use super::{Rates, Topic, Whole, elements};
use crate::automaton::TreeAutomaton;
use crate::counts::{Counts, Event};
use crate::similarity::Scratch;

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
    /// Its figures.
    pub rates: Option<Rates>,
}

/// What each side has that the other never does, beyond elements and their order.
#[derive(Clone, Copy, Debug, Default)]
pub struct OwnFields {
    /// How many attributes, namespaces and empty elements.
    pub markup: [usize; 2],
    /// Whether any value or format.
    pub has_values: [bool; 2],
    /// How many fields have too many values or formats to tell.
    pub uncompared: usize,
}

impl Remark {
    fn general(topic: Topic, detail: String) -> Self {
        Self { topic, element: None, detail, example: None, rates: None }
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
            .map(|one| (one, [one.habit(self.habits_of_both()), self.rates(&one).words()]))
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
                    ..Remark::general(
                        topic,
                        format!("both give `{element}` the same children at the same rates"),
                    )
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
            remarks.extend(
                own.iter().take(top).map(|&(element, count)| Remark {
                    topic: Topic::Only,
                    element: Some(element.clone()),
                    detail: format!("only {name} uses `{element}`: {}", counted(count, "time")),
                    example: sightings.get(element).map(|&event| (side, event.clone())),
                    rates: Some(Rates {
                        shares: [0, 1]
                            .map(|one| if one == side { self.sides[side].habits.share(count) } else { 0.0 }),
                        of: Whole::Elements,
                    }),
                }),
            );
            if own.len() > top {
                let others = counted(own.len() - top, "rarer element");
                remarks.push(Remark::general(Topic::Only, format!("only {name} uses {others}")));
            }
        }
        remarks
    }

    /// Whether either side's markup, or failing that its elements, all occur in the other.
    ///
    /// Without `fields`, it speaks of elements and their order alone.
    pub fn subset(&self, fields: Option<OwnFields>) -> Remark {
        let OwnFields { markup, has_values, uncompared } = fields.unwrap_or_default();
        let own_events = |other: usize| {
            habits::differences(self.habits_of_both()).filter(|one| one.counts[other] == 0).count()
        };
        let own_habits = [0, 1].map(|side| own_events(1 - side) + markup[side]);
        let has_own_elements = [0, 1].map(|side| !self.own_elements(side).is_empty());
        let [a, b] = self.names;
        let part = |side: usize, what| {
            format!("the {what} of {} is a subset of that of {}", self.names[side], self.names[1 - side])
        };
        let whole_part = |side: usize| match fields {
            None => part(side, "element structure"),
            Some(_) if has_values[side] => part(side, "markup") + ", apart from values and formats",
            Some(_) => part(side, "markup"),
        };
        let neither =
            format!("{a} has {} of its own and {b} has {}", counted(own_habits[0], "habit"), own_habits[1]);
        let same = format!("{a} and {b} use the same elements, nesting");
        let mut detail = match (own_habits, has_own_elements) {
            ([0, 0], _) if fields.is_none() => format!("{same} and order"),
            ([0, 0], _) if has_values.contains(&true) => {
                format!("{same}, attributes and namespaces, but other values or formats")
            }
            ([0, 0], _) => format!("{same}, attributes, namespaces, attribute values and formats"),
            ([0, _], _) => whole_part(0),
            ([_, 0], _) => whole_part(1),
            (_, [false, false]) => format!("both use the same elements, but {neither}"),
            (_, [false, true]) => format!("{}, but {neither}", part(0, "vocabulary")),
            (_, [true, false]) => format!("{}, but {neither}", part(1, "vocabulary")),
            (_, [true, true]) => format!("neither is a subset of the other: {neither}"),
        };
        if fields.is_none() {
            detail +=
                "; attributes and namespaces were not compared, as a profile of format version 1 has none";
        } else if uncompared > 0 && own_habits.contains(&0) {
            detail += &format!("; {} had too many values to compare", counted(uncompared, "field"));
        }
        Remark::general(Topic::Subset, detail)
    }

    /// How often each side has the event of `difference`.
    pub fn rates(&self, difference: &Difference) -> Rates {
        let of_elements = [0, 1].map(|side| self.sides[side].habits.share(difference.counts[side]));
        match difference.telling_rates(self.habits_of_both()) {
            Some(shares) => Rates { shares, of: Whole::Chances },
            None => Rates { shares: of_elements, of: Whole::Elements },
        }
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
                self.rates(difference).words()
            ),
            example: Some((difference.side, difference.event.clone())),
            rates: Some(self.rates(difference)),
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
            rates: None,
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

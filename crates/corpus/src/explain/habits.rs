//! The events that two collections use at different rates.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use dtdsim_core::Label;

use crate::counts::{Counts, Event};
use crate::similarity::js::divergence_term;

/// How often one collection uses each event.
pub struct Habits {
    /// In order of events.
    events: Vec<(Event, u64)>,
    /// For each event, how often its parent and previous child are followed by anything, the end included.
    occasions: Vec<u64>,
    total: u64,
    nodes: u64,
    elements: BTreeMap<Label, u64>,
}

/// One event in two collections.
#[derive(Clone, Copy, Debug)]
pub struct Difference<'h> {
    /// The event.
    pub event: &'h Event,
    /// How often each collection has it.
    pub counts: [u64; 2],
    /// Its term of the Jensen-Shannon divergence, in bits.
    pub divergence: f64,
    /// The collection where its share is greater: 0 or 1.
    pub side: usize,
}

impl Habits {
    /// The habits of one collection.
    pub fn of(counts: &Counts) -> Self {
        let events = counts.events();
        let mut elements = BTreeMap::new();
        for (event, count) in events.iter().filter(|(event, _)| event.next.is_none()) {
            *elements.entry(event.parent.clone()).or_default() += count;
        }
        let runs = events.chunk_by(|(a, _), (b, _)| a.occasion() == b.occasion());
        let occasions = runs.flat_map(|run| std::iter::repeat_n(total(run), run.len())).collect();
        Self { total: total(&events), nodes: elements.values().sum(), events, occasions, elements }
    }

    /// How often each element occurs.
    pub(super) fn elements(&self) -> &BTreeMap<Label, u64> {
        &self.elements
    }

    /// `count` as a share of all its elements.
    pub(super) fn share(&self, count: u64) -> f64 {
        count as f64 / self.nodes as f64
    }

    /// For each element, an event that shows where one starts.
    pub(super) fn sightings(&self) -> BTreeMap<&Label, &Event> {
        let events = || self.events.iter().rev().map(|(event, _)| event);
        let as_parent = events().map(|event| (&event.parent, event));
        as_parent.chain(events().filter_map(|event| Some((event.next.as_ref()?, event)))).collect()
    }

    /// Whether nothing but `event` ever happens at its point.
    pub(super) fn is_certain(&self, event: &Event) -> bool {
        let found = self.events.binary_search_by_key(&event, |(other, _)| other);
        found.map_or(0, |index| self.events[index].1) == self.occasions(event)
    }

    fn occasions(&self, event: &Event) -> u64 {
        let found = self.events.binary_search_by_key(&event.occasion(), |(other, _)| other.occasion());
        found.map_or(0, |index| self.occasions[index])
    }
}

fn total(events: &[(Event, u64)]) -> u64 {
    events.iter().map(|(_, count)| count).sum()
}

/// Every event of either collection, in order of events. Their terms add up to the divergence.
pub fn differences(sides: [&Habits; 2]) -> impl Iterator<Item = Difference<'_>> {
    let mut rest = sides.map(|side| side.events.iter().peekable());
    std::iter::from_fn(move || {
        let event = match rest.each_mut().map(|side| side.peek().map(|&(event, _)| event)) {
            [Some(a), Some(b)] if a != b => a.min(b),
            [a, b] => a.or(b)?,
        };
        let counts =
            rest.each_mut().map(|side| side.next_if(|next| next.0 == *event).map_or(0, |next| next.1));
        let shares = [0, 1].map(|side| counts[side] as f64 / sides[side].total as f64);
        let side = usize::from(shares[1] > shares[0]);
        Some(Difference { event, counts, divergence: divergence_term(shares), side })
    })
}

/// Keeps the `top` differences that add most to the divergence, greatest first.
pub fn rank(differences: &mut Vec<Difference>, top: usize) {
    // A new element brings several equal terms, of which its arrival is the most telling.
    let tie = |event: &Event| (event.next.is_none(), event.previous.is_some());
    let order = |a: &Difference, b: &Difference| -> Ordering {
        b.divergence
            .total_cmp(&a.divergence)
            .then_with(|| (tie(a.event), a.event).cmp(&(tie(b.event), b.event)))
    };
    differences.retain(|difference| difference.divergence > 0.0);
    if top < differences.len() {
        differences.select_nth_unstable_by(top, order);
        differences.truncate(top);
    }
    differences.sort_unstable_by(order);
}

impl Difference<'_> {
    /// The habit in words, such as "in `div`, `head` comes first".
    pub fn habit(&self, sides: [&Habits; 2]) -> String {
        let Event { parent, previous, next } = self.event;
        let is_always_leaf =
            previous.is_none() && next.is_none() && sides.iter().all(|side| side.is_certain(self.event));
        if is_always_leaf { format!("`{parent}` occurs") } else { self.event.to_string() }
    }

    /// How often each side takes its chance of the event, unless the shares differ mostly
    /// because one side has more chances.
    pub(super) fn telling_rates(&self, sides: [&Habits; 2]) -> Option<[f64; 2]> {
        let occasions = sides.map(|side| side.occasions(self.event) as f64);
        let rates = [0, 1].map(|side| self.counts[side] as f64 / occasions[side]);
        let chances = [0, 1].map(|side| occasions[side] / sides[side].total as f64);
        let lead = |values: [f64; 2]| values[self.side] / values[1 - self.side];
        (lead(rates) >= lead(chances)).then_some(rates)
    }
}

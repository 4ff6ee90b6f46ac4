//! How often each transition of each content model was taken.

mod event;
#[cfg(test)]
pub(crate) mod samples;

use std::hash::Hash;

use dtdsim_core::Label;
use dtdsim_read::Total;
use rustc_hash::FxHashMap;

pub use event::Event;

/// A fingerprint of one element declaration in one schema.
///
/// It depends on what the schema says and not on where it lies, so counts made anywhere add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Declaration(pub u64);

impl Declaration {
    /// Stands for every element of a document that has no schema.
    pub const NONE: Self = Self(0);
}

/// A state of the tree automaton. Several states may carry the same label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State {
    /// The tag that the state generates.
    pub label: Label,
    /// The declaration that governs its children.
    pub declaration: Declaration,
}

/// A state of a parent's hidden Markov model: a place in its content model, which emits one child.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The child emitted.
    pub child: State,
    /// Tells apart the places where the content model names that child; 0 is the first.
    pub occurrence: u64,
}

/// One step along the children of an element.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transition {
    /// The element's state.
    pub parent: State,
    /// The previous child, or `None` at the start.
    pub from: Option<Position>,
    /// The next child, or `None` at the end.
    pub to: Option<Position>,
}

/// Everything that a collection's model is estimated from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    // The maps' order depends on how work fell to threads: sort before any floating-point sum.
    /// How many trees have each state at their root.
    pub(crate) roots: FxHashMap<State, u64>,
    /// How often each transition was taken.
    pub(crate) transitions: FxHashMap<Transition, u64>,
}

impl Counts {
    /// Pools `other` into these counts.
    pub fn add(&mut self, other: &Counts) {
        other.roots.iter().for_each(|(root, &count)| add_to(&mut self.roots, root, count));
        for (transition, &count) in &other.transitions {
            add_to(&mut self.transitions, transition, count);
        }
    }

    /// Takes out `part`, which was added before.
    pub(crate) fn subtract(&mut self, part: &Counts) {
        subtract(&mut self.roots, &part.roots);
        subtract(&mut self.transitions, &part.transitions);
    }

    /// The counts that the same documents give with no schema: a state for each label.
    #[must_use]
    pub(crate) fn without_schema(&self) -> Counts {
        let state = |state: &State| State { label: state.label.clone(), declaration: Declaration::NONE };
        let position =
            |at: &Option<Position>| at.as_ref().map(|at| Position { child: state(&at.child), occurrence: 0 });
        let mut merged = Counts::default();
        for (root, count) in &self.roots {
            *merged.roots.entry(state(root)).or_default() += count;
        }
        for (Transition { parent, from, to }, count) in &self.transitions {
            let transition = Transition { parent: state(parent), from: position(from), to: position(to) };
            *merged.transitions.entry(transition).or_default() += count;
        }
        merged
    }

    /// The number of trees counted.
    pub fn trees(&self) -> u64 {
        self.roots.values().sum()
    }

    /// The number of nodes counted: each ends its children once.
    pub fn nodes(&self) -> u64 {
        self.transitions
            .iter()
            .filter(|(transition, _)| transition.to.is_none())
            .map(|(_, count)| count)
            .sum()
    }
}

impl Total for Counts {
    fn merge(&mut self, other: Self) {
        if self.transitions.is_empty() { *self = other } else { self.add(&other) }
    }
}

/// Adds `count` to that of `key`, which is cloned only if it is new.
pub(crate) fn add_to<K: Clone + Hash + Eq>(all: &mut FxHashMap<K, u64>, key: &K, count: u64) {
    match all.get_mut(key) {
        Some(total) => *total += count,
        None => _ = all.insert(key.clone(), count),
    }
}

/// Takes the counts in `part` from `all`, and drops those that reach 0.
fn subtract<K: Hash + Eq>(all: &mut FxHashMap<K, u64>, part: &FxHashMap<K, u64>) {
    all.retain(|key, count| {
        *count = count.saturating_sub(part.get(key).copied().unwrap_or(0));
        *count > 0
    });
}

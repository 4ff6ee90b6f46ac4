//! Counting the transitions of one document, at one hash look-up a node.

use std::hash::{Hash, Hasher};

use dtdsim_core::Label;
use dtdsim_core::memo::Memo;
use dtdsim_read::view::TextLeaf;
use dtdsim_schema::Placement;
use rustc_hash::FxHashMap;

use super::document::choice_of_child;
use crate::counts::{Counts, Declaration, Position, State, Transition, add_to};

/// Numbers the transitions that one thread meets, and counts them for the document in hand.
#[derive(Default)]
pub struct Counter {
    slots: Vec<Slot>,
    slot_ids: FxHashMap<(State, Option<Position>), u32>,
    hops: Memo<Departure, Hop>,
    transitions: Vec<Transition>,
    /// For each, the hash of the choice that it stands for, which would take long to work out for each document.
    event_hashes: Vec<u64>,
    /// For each transition, how often this document took it.
    counts: Vec<u64>,
    /// The transitions that this document took, and the line on which it first did.
    taken: Vec<(u32, u64)>,
    roots: FxHashMap<State, u64>,
    nodes: u64,
    /// The slot and line of each open node.
    open: Vec<(u32, u64)>,
}

/// A state of one parent's hidden Markov model.
#[derive(Clone)]
struct Slot {
    parent: State,
    position: Option<Position>,
    /// The transition that ends the parent here.
    end: u32,
}

/// A slot, and the child that comes next.
#[derive(Clone, PartialEq, Eq)]
struct Departure(u32, Position);

/// Without the child's placement, which the rest nearly always decides. A look-up need not wait for it then.
impl Hash for Departure {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0, &self.1.child.label).hash(state);
    }
}

/// What one more child does.
#[derive(Clone, Copy)]
struct Hop {
    transition: u32,
    /// The parent's slot afterwards.
    next: u32,
    /// The child's first slot.
    inside: u32,
}

/// A transition that a document took.
#[derive(Clone, Copy, Debug)]
pub struct Taken<'c> {
    /// The transition.
    pub transition: &'c Transition,
    /// How often.
    pub count: u64,
    /// If lines were asked for, the first: the child's, or the parent's for a transition to the end.
    pub line: u64,
}

impl Counter {
    /// Starts a document.
    pub fn reset(&mut self) {
        self.taken.drain(..).for_each(|(transition, _)| self.counts[transition as usize] = 0);
        self.roots.clear();
        self.open.clear();
        self.nodes = 0;
    }

    /// A node starts.
    #[inline(always)]
    pub fn open(&mut self, label: &Label, placement: Placement, line: u64) {
        self.nodes += 1;
        let Placement { declaration, occurrence } = placement;
        let Some(&(slot, _)) = self.open.last() else {
            return self.open_root(label, declaration, line);
        };
        let is_key = |Departure(own_slot, own): &Departure| {
            (*own_slot, own.child.declaration.0, own.occurrence) == (slot, declaration, occurrence)
                && own.child.label == *label
        };
        let hop = match self.hops.recent(&(slot, label), is_key) {
            Some(&hop) => hop,
            None => self.hop(slot, label, declaration, occurrence),
        };
        self.take(hop.transition, line);
        self.open.last_mut().into_iter().for_each(|(slot, _)| *slot = hop.next);
        self.open.push((hop.inside, line));
    }

    /// A text leaf starts and ends.
    pub fn text(&mut self, leaf: &TextLeaf) {
        self.open(&leaf.label, Placement::default(), leaf.line);
        self.close();
    }

    /// The innermost open node ends.
    #[inline(always)]
    pub fn close(&mut self) {
        if let Some((slot, line)) = self.open.pop() {
            self.take(self.slots[slot as usize].end, line);
        }
    }

    /// How many nodes have started since the reset.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Whether a tree has ended, and no other started.
    #[inline(always)]
    pub fn is_between_trees(&self) -> bool {
        self.open.is_empty() && self.nodes > 0
    }

    /// Each transition taken since the reset, in order of first use.
    pub fn transitions(&self) -> impl Iterator<Item = Taken<'_>> {
        self.taken.iter().map(|&(number, line)| Taken {
            transition: &self.transitions[number as usize],
            count: self.counts[number as usize],
            line,
        })
    }

    /// The hash of the choice that each of those stands for.
    pub fn event_hashes(&self) -> impl Iterator<Item = u64> {
        self.taken.iter().map(|&(number, _)| self.event_hashes[number as usize])
    }

    /// Adds what was counted since the reset to `total`.
    pub fn add_to(&self, total: &mut Counts) {
        self.roots.iter().for_each(|(root, &count)| add_to(&mut total.roots, root, count));
        self.transitions().for_each(|taken| add_to(&mut total.transitions, taken.transition, taken.count));
    }

    #[inline(always)]
    fn take(&mut self, transition: u32, line: u64) {
        let count = &mut self.counts[transition as usize];
        if *count == 0 {
            self.taken.push((transition, line));
        }
        *count += 1;
    }

    #[cold]
    fn open_root(&mut self, label: &Label, declaration: u64, line: u64) {
        let root = state(label, declaration);
        add_to(&mut self.roots, &root, 1);
        let slot = self.slot(root, None);
        self.open.push((slot, line));
    }

    #[cold]
    fn hop(&mut self, slot: u32, label: &Label, declaration: u64, occurrence: u64) -> Hop {
        let key = Departure(slot, Position { child: state(label, declaration), occurrence });
        self.hops.get(&key).copied().unwrap_or_else(|| self.learn_hop(&key))
    }

    fn learn_hop(&mut self, key @ Departure(slot, to): &Departure) -> Hop {
        let Slot { parent, position: from, .. } = self.slots[*slot as usize].clone();
        let transition = self.number(Transition { parent: parent.clone(), from, to: Some(to.clone()) });
        let (next, inside) = (self.slot(parent, Some(to.clone())), self.slot(to.child.clone(), None));
        let hop = Hop { transition, next, inside };
        self.hops.insert(key.clone(), hop);
        hop
    }

    fn slot(&mut self, parent: State, position: Option<Position>) -> u32 {
        let key = (parent, position);
        if let Some(&slot) = self.slot_ids.get(&key) {
            return slot;
        }
        let (parent, position) = key.clone();
        let end = self.number(Transition { parent: parent.clone(), from: position.clone(), to: None });
        self.slot_ids.insert(key, self.slots.len() as u32);
        self.slots.push(Slot { parent, position, end });
        self.slots.len() as u32 - 1
    }

    fn number(&mut self, transition: Transition) -> u32 {
        self.event_hashes.push(choice_of_child(&transition).hashes().1);
        self.transitions.push(transition);
        self.counts.push(0);
        self.transitions.len() as u32 - 1
    }
}

fn state(label: &Label, declaration: u64) -> State {
    State { label: label.clone(), declaration: Declaration(declaration) }
}

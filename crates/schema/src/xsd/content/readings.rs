//! Matching children where a state alone is not enough: under counts, in `all`, and in ambiguous models.
//!
//! Even a deterministic model can leave counts in doubt, as `(a{1,2}){2}` does after two `a`. So a counter
//! holds the range of rounds that may still come, and readings whose ranges touch are made one.

use smallvec::SmallVec;

use super::{Model, Move, State, Turn};
use crate::xsd::components::UNBOUNDED;
use crate::xsd::limits;

/// How many more rounds of a particle must come, and how many may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Rounds {
    needed: u64,
    allowed: u64,
}

impl Rounds {
    fn after_one(self) -> Self {
        let allowed = if self.allowed == UNBOUNDED { UNBOUNDED } else { self.allowed - 1 };
        Self { needed: self.needed.saturating_sub(1), allowed }
    }

    fn holds(self, other: Self) -> bool {
        self.needed <= other.needed && other.allowed <= self.allowed
    }
}

#[derive(Clone, Debug)]
struct Reading {
    state: State,
    counters: SmallVec<[Rounds; 2]>,
}

impl Reading {
    fn permits(&self, turn: Turn) -> bool {
        let (kept, ended) = self.counters.split_at(turn.kept.into());
        ended.iter().all(|rounds| rounds.needed == 0) && !(turn.counts && kept[kept.len() - 1].allowed == 0)
    }

    /// Widens it to stand for `other` too, if one reading can.
    fn absorb(&mut self, other: &Self) -> bool {
        if self.state != other.state {
            return false;
        }
        let pairs = || self.counters.iter().zip(&other.counters);
        if pairs().all(|(own, other)| own.holds(*other)) {
            return true;
        }
        let touch =
            |a: &Rounds, b: &Rounds| a.needed.max(b.needed) <= a.allowed.min(b.allowed).saturating_add(1);
        let is_one_range = pairs().filter(|(a, b)| a != b).count() == 1 && pairs().all(|(a, b)| touch(a, b));
        if !is_one_range && !pairs().all(|(own, other)| other.holds(*own)) {
            return false;
        }
        for (own, other) in self.counters.iter_mut().zip(&other.counters) {
            *own = Rounds { needed: own.needed.min(other.needed), allowed: own.allowed.max(other.allowed) };
        }
        true
    }
}

/// There are more readings than the limit.
#[derive(Debug)]
pub struct TooAmbiguous;

/// The ways in which an element's children so far can be matched.
#[derive(Debug, Default)]
pub struct Readings {
    current: Vec<Reading>,
    next: Vec<Reading>,
    /// In an `all`, whether each position is taken.
    is_taken: Vec<bool>,
}

impl Readings {
    /// Starts from a state that has no counters.
    pub fn begin(&mut self, model: &Model, state: State) {
        self.current.clear();
        self.current.push(Reading { state, counters: SmallVec::new() });
        self.is_taken.clear();
        self.is_taken.resize(if model.is_all { model.nodes.len() } else { 0 }, false);
    }

    /// The state, if there is nothing else to know.
    pub fn plain_state(&self) -> Option<State> {
        match self.current.as_slice() {
            [only] if only.counters.is_empty() && self.is_taken.is_empty() => Some(only.state),
            _ => None,
        }
    }

    pub fn count(&self) -> usize {
        self.current.len()
    }

    pub fn state(&self, reading: usize) -> State {
        self.current[reading].state
    }

    fn is_free(&self, position: u32) -> bool {
        self.is_taken.get(position as usize) != Some(&true)
    }

    /// Tries a move from one reading. It takes effect with [`Self::commit`].
    pub fn offer(&mut self, model: &Model, reading: usize, Move { position, turn }: Move) -> bool {
        let from = &self.current[reading];
        if !from.permits(turn) || !self.is_free(position) {
            return false;
        }
        let mut counters = SmallVec::from_slice(&from.counters[..turn.kept.into()]);
        if let Some(last) = counters.last_mut().filter(|_| turn.counts) {
            *last = Rounds::after_one(*last);
        }
        self.add(entered(model, position, counters));
        true
    }

    fn add(&mut self, mut reading: Reading) {
        while let Some(at) = self.next.iter().position(|other| reading.absorb(other)) {
            self.next.swap_remove(at);
        }
        self.next.push(reading);
    }

    /// Goes on with the moves that were offered, the first of which led to `position`.
    pub fn commit(&mut self, position: u32) -> Result<(), TooAmbiguous> {
        std::mem::swap(&mut self.current, &mut self.next);
        self.next.clear();
        self.is_taken.get_mut(position as usize).into_iter().for_each(|is_taken| *is_taken = true);
        if self.current.len() > limits::READINGS { Err(TooAmbiguous) } else { Ok(()) }
    }

    /// After a child that was out of place: the next may follow either it, or the one before it.
    pub fn also_after(&mut self, model: &Model, position: u32) -> Result<(), TooAmbiguous> {
        std::mem::swap(&mut self.current, &mut self.next);
        self.current.clear();
        let mut reading = entered(model, position, SmallVec::new());
        reading.counters.iter_mut().for_each(|rounds| rounds.needed = 0);
        self.add(reading);
        self.commit(position)
    }

    pub fn may_end(&self, model: &Model) -> bool {
        let is_complete = |reading: &Reading| {
            let has_all = reading.state == State::START || self.lacking(model).next().is_none();
            has_all && model.may_end(reading.state) && reading.permits(Turn { kept: 0, counts: false })
        };
        self.current.iter().any(is_complete)
    }

    /// The required members of an `all` that have not come.
    fn lacking(&self, model: &Model) -> impl Iterator<Item = u32> {
        let members = (1..self.is_taken.len()).filter(|&member| !self.is_taken[member]);
        members.filter(|&member| model.nodes[member].min > 0).map(|member| member as u32)
    }

    /// The positions that may come next, in order.
    pub fn expected(&self, model: &Model) -> Vec<u32> {
        let open = |reading: &Reading| {
            model.spans(reading.state).filter(|span| reading.permits(span.turn)).collect::<Vec<_>>()
        };
        let reached = self.current.iter().flat_map(open).flat_map(|span| model.reached(span));
        let mut positions: Vec<_> = reached.filter(|&position| self.is_free(position)).collect();
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}

/// The reading at `position`, where the particles past the `counters` that go on are in their first round.
fn entered(model: &Model, position: u32, mut counters: SmallVec<[Rounds; 2]>) -> Reading {
    let kept = counters.len();
    let fresh = model.outwards(position).take_while(|(_, node)| usize::from(node.counters) > kept);
    let counted = fresh.filter(|(_, node)| node.has_counter());
    counters.extend(counted.map(|(_, node)| Rounds { needed: node.min, allowed: node.max }.after_one()));
    counters[kept..].reverse();
    Reading { state: model.after(position), counters }
}

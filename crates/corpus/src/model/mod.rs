//! Probabilistic tree automata, and the counts that they are estimated from.

mod automaton;
mod counts;
mod event;
#[cfg(test)]
pub(crate) mod samples;

pub use automaton::{Chance, Estimator, Move, Place, TreeAutomaton};
pub(crate) use counts::subtract;
pub use counts::{Counts, Declaration, Position, State, Transition};
pub use event::Event;

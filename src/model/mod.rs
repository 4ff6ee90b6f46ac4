//! Probabilistic tree automata, and the counts that they are estimated from.

mod counts;

pub use counts::{Counts, Declaration, Position, State, Transition};

//! Automata over the children of an element.

mod diagram;
mod dot;
mod dtd;
mod glushkov;
mod relaxng;
mod shelf;
mod validator;
mod violation;

pub use diagram::{Diagram, diagrams};
pub use dot::write_dot;
pub use dtd::DtdTyper;
pub use glushkov::{Glushkov, Successors};
pub use relaxng::{Difference, Event, GrammarTyper, Side, differences};
pub use validator::Validator;
pub use violation::Violation;

/// What a schema makes of one element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// A fingerprint of the declaration that governs it, or 0 without a schema.
    pub declaration: u64,
    /// Which of the places that its parent's content model has for it, it takes.
    pub occurrence: u64,
}

/// One number for a sorted set of occurrences, which has several where a content model is not
/// deterministic. An element that the model does not name counts as the first occurrence.
pub(crate) fn occurrence_number(occurrences: &[u32]) -> u64 {
    match *occurrences {
        [] => 0,
        [only] => only.into(),
        _ => {
            let bytes: Vec<u8> = occurrences.iter().flat_map(|number| number.to_le_bytes()).collect();
            xxhash_rust::xxh3::xxh3_64(&bytes) | 1 << 63
        }
    }
}

//! Running a document through a RELAX NG grammar, in which one tag may have several states.
//!
//! Content models become `terms`, whose derivatives are the states of an automaton. `steps` remembers
//! those that documents reach, `runs` follows the readings that are still open, and `typer` feeds it.

mod content;
mod differences;
mod expected;
mod follow;
mod runs;
mod steps;
mod terms;
#[cfg(test)]
mod tests;
mod typer;
mod witness;

pub use differences::{Difference, Side, differences};
pub(crate) use follow::diagrams;
pub use runs::Event;
pub use typer::GrammarTyper;

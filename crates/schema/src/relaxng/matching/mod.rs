//! Running a document through a RELAX NG grammar, in which one tag may have several states.
//!
//! Content models become terms, whose derivatives are the states of an automaton. `steps` remembers
//! those that documents reach, `runs` follows the readings that are still open,
//! and `matcher` feeds it for `typer` and `validator`.

mod comparable;
mod content;
mod expected;
mod follow;
mod leaves;
mod matcher;
mod runs;
mod steps;
#[cfg(test)]
mod tests;
mod typer;
mod validator;

pub use follow::diagrams;
pub use typer::GrammarTyper;
pub use validator::GrammarValidator;

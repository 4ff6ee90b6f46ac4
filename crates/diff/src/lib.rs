//! Comparing and patching whole XML documents.
//!
//! A [`Document`] holds all that a file says. An [`Alignment`] pairs the nodes of two documents by their
//! content, and from it come the [`Change`]s that a reviewer reads and the [`patch`] that a program applies.

pub mod align;
pub mod change;
pub mod document;
mod hash;
pub mod patch;
pub mod render;
mod sequence;
#[cfg(test)]
mod tests;
pub mod words;

pub use align::{Alignment, Fate, Side};
pub use change::{Change, ChangeKind, Group, Row, Summary};
pub use document::{Document, Node, Notation, Spot};

//! Automata over the children of an element.

pub mod relaxng;

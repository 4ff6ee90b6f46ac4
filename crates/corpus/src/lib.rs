//! Questions about collections: their counts and profiles, how alike they are, and what they use.
//!
//! A document goes one way. [`counting`] turns its events into [`counts`], and [`gathering`] adds those
//! up by collection or group, beside any saved [`profile`]. Each command then has a module of its own.

pub mod automaton;
pub mod bounded;
pub mod choice;
pub mod classify;
pub mod counting;
pub mod counts;
pub mod documents;
pub mod explain;
pub mod gathering;
pub mod holders;
pub mod inventory;
pub mod profile;
pub mod similarity;
pub mod solve;
pub mod stats;
pub mod unusual;
pub mod usage;

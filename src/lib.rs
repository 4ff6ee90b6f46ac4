//! Structural similarity of XML collections, and exact or learned tree edit distance.

// A module imports only from the groups above its own.
mod error;
mod label;

pub mod diagnostics;
mod limits;
pub mod solve;
pub mod syntax;
pub mod table;
pub mod tree;

pub mod resource;

pub mod schema;

pub mod xml;

pub mod image;
pub mod view;

pub mod input;

pub mod automaton;
pub mod edit;
pub mod model;

pub mod corpus;
pub mod learn;

pub mod similarity;
pub mod survey;

pub mod report;

#[doc(hidden)]
pub mod cli;

pub use error::{Error, ErrorKind, Location, Result};
pub use label::Label;

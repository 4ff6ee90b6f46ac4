//! What a model remembers of its examples besides its table.
//!
//! Whoever reads the examples decides what is counted. Here it is only kept.

use dtdsim_core::Label;
use serde::{Deserialize, Serialize};

/// How the nodes of the examples fared, in more detail than a table of operations can say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// Every question that arose, with its answers.
    pub questions: Vec<(Question, Answers)>,
    /// For some substitutions, what else usually changes, in words. They are in order.
    pub remarks: Vec<(Label, Label, String)>,
}

/// Something that can be asked about each node of some kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Question {
    /// What is asked.
    pub topic: Label,
    /// The node's label in the first tree, if that matters.
    pub from: Option<Label>,
    /// Its label in the second, likewise.
    pub to: Option<Label>,
    /// The part of its tree that it lies in.
    pub zone: Label,
}

/// The answers to a [`Question`]. Each pair of trees counts once, however often it arose there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answers {
    /// In how many pairs it arose.
    pub pairs: u32,
    /// Each answer, with its share in each of those pairs added up.
    pub shares: Vec<(Label, f64)>,
}

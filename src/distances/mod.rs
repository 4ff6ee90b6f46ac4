//! Distances between documents.

pub use dtdsim_read::Pairs;
pub use dtdsim_ted::edit::{Action, Costs, Edit, Engine, Neighbour, Operation, Ops, Script, Site, Wanted};
pub use dtdsim_ted::learn::{Model, Objective, Pairing, Progress, Score, Scorer, Settings, Start, Training};

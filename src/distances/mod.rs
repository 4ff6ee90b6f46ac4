//! Distances between documents.

mod lesson;
mod lineup;
mod listed;
mod pricing;
mod results;
mod tree_diff;
mod votes;

pub use dtdsim_read::Pairs;
pub use dtdsim_ted::edit::{
    Action, Costs, Edit, Engine, Neighbour, Operation, Ops, Script, Site, Unlisted, Wanted,
};
pub use dtdsim_ted::learn::{
    Fate, Fates, Model, Objective, Pairing, Progress, Score, Scorer, Settings, Start, Training,
};
pub use lesson::{Examples, Lesson};
pub use lineup::{Distances, Lineup};
pub use listed::ListedDistances;
pub use pricing::Pricing;
pub use results::{PairDistance, PairDistances};
pub use tree_diff::TreeDiff;
pub use votes::Vote;

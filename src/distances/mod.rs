//! Distances between documents.

mod lesson;
mod lineup;
mod listed;
mod pricing;
mod results;
mod streamed;
mod tree_diff;
mod unusual;
mod votes;

pub use dtdsim_migration::{Oddity, Review};
pub use dtdsim_read::{Pairs, PairsInput};
pub use dtdsim_ted::edit::{
    Action, Costs, Edit, Engine, Neighbour, Operation, Ops, Script, Site, Unlisted, Wanted,
};
pub use dtdsim_ted::learn::{
    Anchor, Fate, Fates, Model, Objective, Pairing, Progress, Score, Scorer, Settings, Start, Training,
    Trial, Voting,
};
pub use lesson::{Examples, Lesson};
pub use lineup::{Distances, Lineup};
pub use listed::ListedDistances;
pub use pricing::Pricing;
pub use results::{PairDistance, PairDistances};
pub use streamed::StreamedDistances;
pub use tree_diff::TreeDiff;
pub use unusual::{ModelDiff, RankedPair, Ranking};
pub use votes::Vote;

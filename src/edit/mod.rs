//! Exact tree edit distance.
//!
//! [`Engine`] picks a method for each pair. Close trees go to `diagonal` and, under costs of their
//! own, to `band`; all others to the vectorised programme in `dense`. `table` and `search` deal
//! with many pairs at once.

mod band;
mod bounds;
mod costs;
mod dense;
mod diagonal;
mod engine;
mod files;
mod forest;
mod gains;
mod index;
mod memory;
mod profiles;
mod script;
mod search;
mod selkow;
mod simd;
mod table;
#[cfg(test)]
mod tests;

pub use costs::{Costs, Operation, Unlisted};
pub use engine::{Engine, Ops};
pub use files::{OperationTable, Pairs, operation_cell};
pub use index::Index;
pub(crate) use memory::Memory;
pub use script::{Action, Edit, Script, Site};
pub use search::{Neighbour, Wanted};
pub use table::{Observer, Query};

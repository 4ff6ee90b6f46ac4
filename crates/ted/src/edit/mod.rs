//! Exact tree edit distance.
//!
//! [`Engine`] picks a method for each pair. Close trees go to `diagonal` and, under costs of their
//! own, to `band`; the smallest to `tiny`; all others to the vectorised programme in `dense`.
//! `table`, `search` and `packed` deal with many pairs at once.

mod band;
mod bits;
mod bounds;
mod costs;
mod dense;
mod diagonal;
mod engine;
mod estimate;
mod forest;
mod gains;
mod headroom;
mod index;
mod memory;
mod operations;
mod packed;
mod places;
mod profiles;
mod script;
mod search;
mod selkow;
mod simd;
mod spine;
mod subject;
mod table;
#[cfg(test)]
mod tests;
mod tiny;
mod watch;

pub use costs::{Costs, Operation, Ops, Unlisted};
pub use engine::Engine;
pub use index::Index;
pub(crate) use index::path_tops;
pub(crate) use memory::Memory;
pub use operations::{OperationTable, operation_cell};
pub use places::Places;
pub use script::{Action, Edit, Script, Site};
pub use search::{Neighbour, Wanted};
pub use table::Query;
pub use watch::{Observer, Watch};

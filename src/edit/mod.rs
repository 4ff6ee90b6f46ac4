//! Exact tree edit distance.

mod costs;
mod files;
mod index;

pub use costs::{Costs, Operation, Unlisted};
pub use files::{OperationRow, OperationTable, Pairs, operation_cell};
pub use index::Index;

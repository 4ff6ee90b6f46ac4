//! The tables that users write: pairs of trees, and a value for each edit operation.

mod operations;
mod pairs;

pub use operations::{OperationTable, operation_cell};
pub use pairs::Pairs;

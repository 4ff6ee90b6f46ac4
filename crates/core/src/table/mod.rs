//! Tables: the cells of a result, and the delimited text that users write.

mod cell;
mod escape;
pub mod sheet;

pub use cell::{Cell, Precision};
pub use escape::{looks_like_formula, printable, push_markdown};

/// A result that can be shown as a table. The command line prints these, in any format.
pub trait Tabular {
    /// The names of the columns.
    fn header(&self) -> Vec<String>;

    /// The rows, each with a cell for each column.
    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>>;
}

//! TEDS: the similarity of two HTML tables by tree edit distance, as PubTabNet defines it.
//!
//! The values are those of PubTabNet's `metric.py`, which parses with libxml2. So HTML goes through
//! an HTML5 tokenizer (`tokens`) and then libxml2's rules of nesting (`nesting`), which add no `tbody`,
//! to a flat `table`. `distance` compares two of those, and `levenshtein` their cells.

mod distance;
mod levenshtein;
mod nesting;
mod table;
mod tags;
#[cfg(test)]
mod tests;
mod tokens;

use std::fmt;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

use crate::table::{Table, Vocabulary};

/// How tables are scored. By default, by their structure and the content of their cells.
///
/// ```
/// let truth = "<table><tr><td>12</td><td>34</td></tr></table>";
/// let predicted = "<table><tr><td>12<td>3</table>";
/// let score = dtdsim_teds::Teds::default().score(predicted, truth)?;
/// assert_eq!(score.value, 1.0 - 0.5 / 3.0);
/// # Ok::<(), dtdsim_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Teds {
    /// Whether to leave out the content of cells.
    pub structure_only: bool,
    /// The elements to drop while their content stays.
    pub unwrap: Vec<String>,
    /// Stops the work, even within one pair.
    pub cancellation: Cancellation,
}

/// How alike a predicted table and the true one are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableScore {
    /// 1 for equal tables, and 0 if either has a flaw. Very unlike tables can score below 0.
    pub value: f64,
    /// What keeps the prediction from being a table.
    pub flaw_in_prediction: Option<TableFlaw>,
    /// What keeps the truth from being one.
    pub flaw_in_truth: Option<TableFlaw>,
}

/// Why some HTML cannot be scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFlaw {
    /// No `table` stands by itself or directly in the `body`.
    NoTable,
    /// A cell's `colspan` or `rowspan` is no integer.
    Span,
}

impl fmt::Display for TableFlaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoTable => "there is no table by itself or directly in the body",
            Self::Span => "a colspan or rowspan is no integer",
        })
    }
}

impl Teds {
    /// The score of the first table in `predicted` against the first in `truth`.
    ///
    /// No text makes it fail, but for two very large tables that are far apart.
    pub fn score(&self, predicted: &str, truth: &str) -> Result<TableScore> {
        self.cancellation.check()?;
        let mut vocabulary = Vocabulary::default();
        let [predicted, truth] = [predicted, truth].map(|html| Table::parse(html, self, &mut vocabulary));
        let value = match (&predicted, &truth) {
            (Ok(predicted), Ok(truth)) => {
                let distance = distance::between(predicted, truth, vocabulary.symbols(), &self.cancellation)?;
                let elements = predicted.elements.max(truth.elements).max(1);
                1.0 - distance / elements as f64
            }
            _ => 0.0,
        };
        Ok(TableScore { value, flaw_in_prediction: predicted.err(), flaw_in_truth: truth.err() })
    }
}

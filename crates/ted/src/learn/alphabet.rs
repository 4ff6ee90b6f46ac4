//! Labels numbered as the rows or columns of a table of operations.

use dtdsim_core::Label;
use rustc_hash::{FxHashMap, FxHashSet};

/// The code of "no node": the missing side of an insertion or deletion.
pub(super) const NO_NODE: usize = 0;

/// Labels in alphabetical order, with codes from 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Alphabet {
    labels: Vec<Label>,
    codes: FxHashMap<Label, usize>,
}

impl Alphabet {
    /// The number of codes, [`NO_NODE`] among them.
    pub fn codes(&self) -> usize {
        self.labels.len() + 1
    }

    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The code of a label in the alphabet, or of no node.
    pub fn code(&self, label: Option<&Label>) -> Option<usize> {
        label.map_or(Some(NO_NODE), |label| self.codes.get(label).copied())
    }

    pub fn label(&self, code: usize) -> Option<&Label> {
        code.checked_sub(1).map(|index| &self.labels[index])
    }
}

impl<'a> FromIterator<&'a Label> for Alphabet {
    fn from_iter<I: IntoIterator<Item = &'a Label>>(labels: I) -> Self {
        let mut labels = Vec::from_iter(FxHashSet::from_iter(labels).into_iter().cloned());
        labels.sort_unstable();
        Self { codes: labels.iter().cloned().zip(1..).collect(), labels }
    }
}

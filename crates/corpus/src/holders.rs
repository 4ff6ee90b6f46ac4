//! Counting the documents that have something, each once however often it has it.

use std::ops::{AddAssign, Sub};

use serde::{Deserialize, Serialize};

/// How many documents have something.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Holders {
    count: u64,
    #[serde(skip)]
    latest: Option<u32>,
}

impl Holders {
    /// No document has it.
    pub const NONE: Self = Self { count: 0, latest: None };
    /// One document has it.
    pub const ONE: Self = Self { count: 1, latest: None };

    /// Records that the document with this number has it, and says whether that is news.
    ///
    /// Documents must come one after another.
    #[inline]
    pub fn meet(&mut self, document: u32) -> bool {
        let is_news = self.latest.replace(document) != Some(document);
        self.count += u64::from(is_news);
        is_news
    }

    /// How many they are.
    pub fn count(self) -> u64 {
        self.count
    }
}

impl PartialEq for Holders {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count
    }
}

impl Eq for Holders {}

/// Adds other documents, which were numbered by themselves.
impl AddAssign for Holders {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
    }
}

impl Sub for Holders {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { count: self.count.saturating_sub(other.count), latest: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_counts_once_and_other_numberings_add_up() {
        let (mut holders, mut others) = (Holders::default(), Holders::default());
        assert_eq!([0, 0, 3, 3].map(|document| holders.meet(document)), [true, false, true, false]);
        others.meet(3);
        holders += others;
        assert_eq!((holders.count(), (holders - others).count()), (3, 2));
    }
}

//! Interned names.

use std::fmt;

use serde::{Deserialize, Serialize};
use ustr::Ustr;

/// A name that is one word in size, and compares for equality and hashes in constant time.
///
/// Labels order and hash by their text, so nothing depends on which thread met one first.
/// The text lives until the process ends.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Label(Ustr);

impl Label {
    /// Interns `text`.
    pub fn new(text: &str) -> Self {
        Self(Ustr::from(text))
    }

    /// The label's text.
    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

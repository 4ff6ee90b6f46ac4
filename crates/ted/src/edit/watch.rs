//! Following a long computation.

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::progress::Meter;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, ErrorKind};

/// Hears how a long computation is going, from any thread.
pub trait Observer: Sync {
    /// This many more pairs are dealt with.
    fn advanced(&self, _pairs: usize) {}
    /// A pair did not fit in memory or was cancelled, and is left without a value.
    fn failed(&self, _a: usize, _b: usize, _error: Error) {}
}

impl Observer for () {}

/// Shows progress, and reports the pairs that fail.
pub struct Watch<'a> {
    /// The trees, for their names.
    pub trees: &'a [NamedTree],
    /// Where failures go.
    pub diagnostics: &'a Diagnostics,
    /// Counts pairs.
    pub meter: Meter,
}

impl Observer for Watch<'_> {
    fn advanced(&self, pairs: usize) {
        self.meter.advance(pairs as u64);
    }

    fn failed(&self, a: usize, b: usize, error: Error) {
        if error.kind() == ErrorKind::Cancelled {
            return;
        }
        let pair = format!("{} and {}", self.trees[a].name, self.trees[b].name);
        self.diagnostics.broken(error.in_file(pair));
    }
}

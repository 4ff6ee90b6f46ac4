//! Distances, held in memory.

use crate::grid::Value;
use crate::{Cell, NamedTree, Result, Tabular};

/// The heading of every column of distances.
pub(super) const DISTANCE: &str = "distance";

/// The distance from one tree to another.
#[derive(Clone, Copy, Debug)]
pub struct PairDistance<'t> {
    /// The tree that is edited.
    pub a: &'t NamedTree,
    /// The tree that it becomes.
    pub b: &'t NamedTree,
    /// NaN if the pair did not fit in memory, which the diagnostics then report.
    pub distance: f64,
}

impl<'t> PairDistance<'t> {
    /// The columns of [`PairDistance::cells`].
    pub const HEADER: [&'static str; 3] = ["a", "b", DISTANCE];

    /// The pair as a row of a table.
    pub fn cells(&self) -> [Cell<'t>; 3] {
        [(&self.a.name).into(), (&self.b.name).into(), self.distance.cell()]
    }
}

/// A list of pairs with their distances.
#[derive(Clone, Debug, Default)]
pub struct PairDistances<'t>(pub Vec<PairDistance<'t>>);

impl<'t> PairDistances<'t> {
    pub(super) fn gathered(
        stream: impl FnOnce(&mut dyn FnMut(PairDistance<'t>) -> Result<()>) -> Result<()>,
    ) -> Result<Self> {
        let mut pairs = Vec::new();
        stream(&mut |pair| {
            pairs.push(pair);
            Ok(())
        })?;
        Ok(Self(pairs))
    }
}

impl Tabular for PairDistances<'_> {
    fn header(&self) -> Vec<String> {
        PairDistance::HEADER.map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.0.iter().map(|pair| pair.cells().into())
    }
}

//! Every tree against every other, or against each of a second set.

use std::path::PathBuf;

use dtdsim_core::progress::Meter;
use dtdsim_core::tree::tell_texts_from_tags;
use dtdsim_report::Matrix;
use dtdsim_ted::edit::{Query, Watch};
use dtdsim_ted::learn::Metric;

use super::results::DISTANCE;
use crate::grid::{Axis, Grid, Selection, Sense, Strip};
use crate::{
    Diagnostics, Error, NamedTree, PairDistance, PairDistances, Pricing, Reader, Result, Shard, Wanted,
};

pub(super) const NO_PAIR: &str = "there is no pair of trees to compare";

/// The trees to compare: with one another, or each with each of a second set.
#[derive(Clone, Debug)]
pub struct Lineup {
    trees: Vec<NamedTree>,
    /// Where the second set starts.
    against_from: Option<usize>,
}

impl Lineup {
    /// `trees`, to be compared with one another.
    pub fn among(trees: Vec<NamedTree>) -> Self {
        Self { trees, against_from: None }
    }

    /// `trees`, each to be compared with each of `others`.
    pub fn against(mut trees: Vec<NamedTree>, others: Vec<NamedTree>) -> Self {
        let against_from = Some(trees.len());
        trees.extend(others);
        tell_texts_from_tags(&mut trees);
        Self { trees, against_from }
    }

    /// The trees of `inputs`, and those of `against` unless that is empty. To have no pair is an error.
    pub fn read(reader: &Reader, inputs: &[PathBuf], against: &[PathBuf]) -> Result<Self> {
        let trees = reader.trees(inputs)?;
        let lineup = if against.is_empty() {
            Self::among(trees)
        } else {
            Self::against(trees, reader.trees(against)?)
        };
        if lineup.trees.len() < 2 || lineup.rows().is_empty() || lineup.columns().is_empty() {
            return Err(Error::usage(NO_PAIR));
        }
        Ok(lineup)
    }

    /// The trees that are edited.
    pub fn rows(&self) -> &[NamedTree] {
        &self.trees[..self.against_from.unwrap_or(self.trees.len())]
    }

    /// The trees that they become.
    pub fn columns(&self) -> &[NamedTree] {
        &self.trees[self.against_from.unwrap_or(0)..]
    }
}

/// The distances of a [`Lineup`], computed when they are asked for.
///
/// ```
/// use dtdsim::{Lineup, Pricing, Reader, Wanted};
///
/// let reader = Reader::default();
/// let lineup = Lineup::read(&reader, &["corpora/essays".into()], &["corpora/letters".into()])?;
/// let distances = Pricing::default().distances(&lineup, reader.diagnostics())?;
/// let nearest = distances.pairs(Wanted { count: Some(1), within: None }, None)?;
/// assert_eq!(nearest.0.len(), lineup.rows().len());
/// # Ok::<(), dtdsim::Error>(())
/// ```
#[derive(Debug)]
pub struct Distances<'t> {
    lineup: &'t Lineup,
    metric: Metric<'t>,
    /// The columns' places among all the trees.
    targets: Vec<usize>,
    pub(crate) grid: Grid<'t>,
}

impl Pricing {
    /// Prepares the trees of `lineup` for comparison.
    pub fn distances<'t>(&self, lineup: &'t Lineup, diagnostics: &'t Diagnostics) -> Result<Distances<'t>> {
        let metric = self.metric(&lineup.trees, diagnostics)?;
        let axis = |trees: &'t [NamedTree]| {
            Axis::from_iter(trees.iter().map(|named| (named.name.as_str(), named.tree.len() as u64)))
        };
        let grid = Grid {
            diagnostics,
            rows: axis(lineup.rows()),
            against: lineup.against_from.map(|_| axis(lineup.columns())),
            measure: DISTANCE,
            sense: Sense::Distance,
            is_symmetric: metric.is_symmetric(),
        };
        let targets = Vec::from_iter(lineup.against_from.unwrap_or(0)..lineup.trees.len());
        Ok(Distances { lineup, metric, targets, grid })
    }
}

impl<'t> Distances<'t> {
    /// Every distance. NaN stands for a pair that did not fit in memory.
    pub fn table(&self) -> Result<Matrix<'t, f64>> {
        self.grid.whole(|strips, meter| self.values(strips, meter))
    }

    /// Hands `take` each row of the table with its number, and holds no more of the table than it must.
    pub fn each_row(&self, take: impl FnMut(usize, Vec<f64>) -> Result<()>) -> Result<()> {
        self.grid.each_row(|strips, meter| self.values(strips, meter), take)
    }

    /// The `wanted` pairs, or one `shard` of that list.
    ///
    /// A count gives each tree's nearest. Otherwise two trees of one set are listed once, in their order.
    pub fn pairs(&self, wanted: Wanted, shard: Option<Shard>) -> Result<PairDistances<'t>> {
        PairDistances::gathered(|take| self.each_pair(wanted, shard, take))
    }

    /// Hands `take` each of [`Distances::pairs`] as it is found.
    pub fn each_pair(
        &self,
        wanted: Wanted,
        shard: Option<Shard>,
        mut take: impl FnMut(PairDistance<'t>) -> Result<()>,
    ) -> Result<()> {
        let (rows, columns) = (self.lineup.rows(), self.lineup.columns());
        let take = |row: usize, column: usize, distance| {
            take(PairDistance { a: &rows[row], b: &columns[column], distance })
        };
        let selection = Selection { top: wanted.count, shard };
        if wanted.count.is_none() && wanted.within.is_none() {
            return self.grid.each_pair(selection, |strips, meter| self.values(strips, meter), take);
        }
        let search = |strips: &[Strip], meter: &Meter| {
            let rows = self.metric.search(&queries(strips), &self.targets, wanted, &self.watch(meter))?;
            Ok(rows.into_iter().map(|row| row.into_iter().map(|near| (near.column, near.distance))).collect())
        };
        self.grid.each_found(selection, search, take)
    }

    pub(crate) fn values(&self, strips: &[Strip], meter: &Meter) -> Result<Vec<Vec<f64>>> {
        self.metric.table(&queries(strips), &self.targets, &self.watch(meter))
    }

    fn watch(&self, meter: &Meter) -> Watch<'t> {
        Watch { trees: &self.lineup.trees, diagnostics: self.grid.diagnostics, meter: meter.clone() }
    }
}

fn queries(strips: &[Strip]) -> Vec<Query> {
    strips.iter().map(|strip| Query { tree: strip.row, among: strip.columns.clone() }).collect()
}

//! Algorithm 1 for long, close pairs, in about linear time.
//!
//! Let point `(x, y)` stand for the first `x` nodes of one tree and the first `y` of the other, in
//! postorder. Every script is a path from `(0, 0)` to the far corner: a step down deletes, a step right
//! inserts, and a diagonal step substitutes. Between close trees nearly all probability lies on paths
//! within a narrow *corridor*, and only its points are computed.
//!
//! *Anchors* are pairs of nodes that are known to belong together. They pinch the corridor shut, and
//! set its outer limits. Within those it starts around a guess, and is widened until hardly any
//! probability touches its walls. It then shrinks to where the probability lay, for the next pass.

mod guess;
mod lattice;
mod shape;
#[cfg(test)]
mod tests;

use dtdsim_core::Result;
use dtdsim_core::tree::Tree;

use self::lattice::{Lattice, Paths};
use self::shape::Shape;
use super::kernel::{Expectation, Pair, Weights, Workspace};

/// The most probability that may touch the walls. Paths beyond them must pass there first.
const MOST_ON_WALLS: f64 = 1e-4;
/// A point that paths reach with less probability than this is dropped for the next pass.
const UNVISITED: f32 = 1e-8;
/// The rows and columns that are added around a guess, or around the points that are kept.
const MARGIN: usize = 6;
/// A point of a corridor takes about as long as this many of the whole recurrence, on vectors.
const SLOWNESS: usize = 8;

/// Two nodes that belong together: one of the first tree, and one of the second.
pub type Anchor = (usize, usize);

/// Where the scripts between two trees run.
pub(super) struct Corridor<'a> {
    trees: [&'a Tree; 2],
    pair: Pair<'a>,
    /// All that the anchors leave open.
    limits: Shape,
    shape: Shape,
    is_anchored: bool,
    /// Whether it always reaches its limits.
    is_full: bool,
}

impl<'a> Corridor<'a> {
    /// The corridor through as many `anchors` as one script can have.
    pub fn new(trees: [&'a Tree; 2], pair: Pair<'a>, anchors: &[Anchor], is_full: bool) -> Self {
        let anchors = guess::compatible(trees, anchors);
        let limits = Shape::through(trees, &anchors);
        let shape = if is_full { limits.clone() } else { guess::first_shape(trees, &anchors, &limits) };
        Self { trees, pair, limits, shape, is_anchored: !anchors.is_empty(), is_full }
    }

    /// The expected counts, unless the corridor has grown so wide that the whole recurrence is quicker.
    pub fn expectation(
        &mut self,
        weights: &Weights,
        workspace: &Workspace,
    ) -> Result<Option<Expectation<'a>>> {
        let whole = self.trees[0].len() * self.trees[1].len();
        let most_points = if self.is_anchored { usize::MAX } else { whole / SLOWNESS };
        if self.shape.points() > most_points {
            return Ok(None);
        }
        self.widen_until_safe(weights, workspace, most_points)
    }

    /// The pairs of nodes that the likeliest script keeps, in postorder.
    pub fn likeliest(mut self, weights: &Weights, workspace: &Workspace) -> Result<Vec<(usize, usize)>> {
        self.widen_until_safe(weights, workspace, usize::MAX)?;
        let _claim = workspace.memory.claim(Lattice::bytes(&self.shape))?;
        let mut lattice = Lattice::new(self.trees, self.pair, &self.shape, weights);
        lattice.solve(Paths::Likeliest, &workspace.cancellation)?;
        Ok(lattice.substitutions().map(|(nodes, _)| nodes).collect())
    }

    fn widen_until_safe(
        &mut self,
        weights: &Weights,
        workspace: &Workspace,
        most_points: usize,
    ) -> Result<Option<Expectation<'a>>> {
        let mut margin = MARGIN;
        loop {
            if !self.is_full {
                self.shape = self.shape.widened(margin, &self.limits);
            }
            if self.shape.points() > most_points {
                return Ok(None);
            }
            let _claim = workspace.memory.claim(Lattice::bytes(&self.shape))?;
            let mut lattice = Lattice::new(self.trees, self.pair, &self.shape, weights);
            let ln_cell = lattice.solve(Paths::All, &workspace.cancellation)?;
            let on_walls: f64 =
                self.shape.walls(&self.limits).map(|point| f64::from(lattice.visits(point))).sum();
            if on_walls <= MOST_ON_WALLS {
                let expectation = lattice.expectation(ln_cell);
                if !self.is_full {
                    self.shape = self.shape.around(|point| lattice.visits(point) > UNVISITED);
                }
                return Ok(Some(expectation));
            }
            margin *= 2;
        }
    }
}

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

/// A corridor that is not yet safe keeps only the points with this much probability, so that it stays narrow.
const SELDOM_VISITED: f32 = 1e-3;
/// The first tables are vague, and spread their probability far for no gain. After these passes, a corridor
/// that is not safe starts afresh from what has been learned about the labels.
const ROUGH_PASSES: usize = 2;
/// A rough pass widens a corridor up to this many points for each node, or up to so few that it does not matter.
const ROUGH_POINTS_PER_NODE: usize = 24;
const FEW_POINTS: usize = 500_000;
/// With fewer cells than this for each node, the whole recurrence is quicker than finding a corridor.
const CELLS_PER_NODE_WORTH_FINDING: usize = 2000;

/// Two nodes that belong together: one of the first tree, and one of the second.
pub type Anchor = (usize, usize);

/// Where the scripts between two trees run.
pub(super) struct Corridor<'a> {
    trees: [&'a Tree; 2],
    pair: Pair<'a>,
    /// All that the anchors leave open.
    limits: Shape,
    shape: Shape,
    anchors: Vec<Anchor>,
    passes: usize,
    /// Whether it always reaches its limits.
    is_full: bool,
    is_safe: bool,
}

impl<'a> Corridor<'a> {
    /// Whether `pair` is so long that a corridor may pay even without anchors.
    pub fn suits(pair: Pair) -> bool {
        pair.cells() > CELLS_PER_NODE_WORTH_FINDING * (pair.x.nodes + pair.y.nodes) as usize
    }

    /// The corridor through as many `anchors` as one script can have.
    pub fn new(trees: [&'a Tree; 2], pair: Pair<'a>, anchors: &[Anchor], is_full: bool) -> Self {
        let anchors = guess::compatible(trees, anchors);
        let limits = Shape::through(trees, &anchors);
        let shape = if is_full {
            limits.clone()
        } else {
            guess::shape(trees, trees.map(Tree::labels), &anchors, &limits)
        };
        Self { trees, pair, limits, shape, anchors, passes: 0, is_full, is_safe: false }
    }

    /// Whether hardly any probability touched its walls in the last pass.
    pub fn is_safe(&self) -> bool {
        self.is_safe
    }

    /// The expected counts, unless the corridor has grown so wide that the whole recurrence is quicker.
    pub fn expectation(
        &mut self,
        weights: &Weights,
        workspace: &Workspace,
    ) -> Result<Option<Expectation<'a>>> {
        let [a, b] = self.trees.map(Tree::len);
        let most_points =
            if !self.anchors.is_empty() || self.is_full { usize::MAX } else { a * b / SLOWNESS };
        let is_rough = self.passes < ROUGH_PASSES;
        let enough_points =
            if is_rough { FEW_POINTS.max(ROUGH_POINTS_PER_NODE * (a + b)) } else { usize::MAX };
        self.passes += 1;
        // A guess can be off by more than its walls show, so one that is cheap to widen starts wide.
        let is_guess = self.passes == 1 || !self.is_safe;
        let mut margin =
            if is_guess { (FEW_POINTS / (4 * (a + b))).clamp(MARGIN, 4 * MARGIN) } else { MARGIN };
        self.shape = self.shape.widened(margin, &self.limits);
        while self.shape.points() <= most_points {
            let _claim = workspace.memory.claim(Lattice::bytes(&self.shape))?;
            let mut lattice = Lattice::new(self.trees, self.pair, &self.shape, weights);
            let ln_cell = lattice.solve(Paths::All, &workspace.cancellation)?;
            let crowded = self.crowded_rows(&lattice);
            self.is_safe = crowded.is_empty();
            margin *= 2;
            let wider = (!self.is_safe).then(|| self.shape.widened_at(&crowded, margin, &self.limits));
            if let Some(wider) = wider.filter(|wider| wider.points() <= enough_points) {
                self.shape = wider;
                continue;
            }
            let expectation = lattice.expectation(ln_cell);
            if !self.is_safe && self.passes == ROUGH_PASSES {
                let [from, to] = &lattice.translated_labels();
                self.shape = guess::shape(self.trees, [from, to], &self.anchors, &self.limits);
            } else if !self.is_full {
                let least_visits = if self.is_safe { UNVISITED } else { SELDOM_VISITED };
                self.shape = self.shape.around(|point| lattice.visits(point) > least_visits);
            }
            return Ok(Some(expectation));
        }
        Ok(None)
    }

    /// The rows where probability presses on the walls, unless there is too little in all to matter.
    fn crowded_rows(&self, lattice: &Lattice) -> Vec<usize> {
        let walls = Vec::from_iter(
            self.shape.walls(&self.limits).map(|point| (point.0, f64::from(lattice.visits(point)))),
        );
        if walls.iter().map(|&(_, visits)| visits).sum::<f64>() <= MOST_ON_WALLS {
            return Vec::new();
        }
        let fair_share = MOST_ON_WALLS / walls.len() as f64;
        walls.iter().filter(|&&(_, visits)| visits > fair_share).map(|&(row, _)| row).collect()
    }

    /// The pairs of nodes that the likeliest script keeps, in postorder, unless the corridor grows too wide.
    pub fn likeliest(
        mut self,
        weights: &Weights,
        workspace: &Workspace,
    ) -> Result<Option<Vec<(usize, usize)>>> {
        self.passes = ROUGH_PASSES - 1;
        while !self.is_safe {
            if self.expectation(weights, workspace)?.is_none() {
                return Ok(None);
            }
        }
        let shape = self.shape.widened(MARGIN, &self.limits);
        let _claim = workspace.memory.claim(Lattice::bytes(&shape))?;
        let mut lattice = Lattice::new(self.trees, self.pair, &shape, weights);
        lattice.solve(Paths::Likeliest, &workspace.cancellation)?;
        Ok(Some(lattice.substitutions().map(|(nodes, _)| nodes).collect()))
    }
}

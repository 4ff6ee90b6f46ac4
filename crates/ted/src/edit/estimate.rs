//! What a pair of trees will cost to compare.
//!
//! The times are rough measurements on one core. They choose among methods, and never change a distance.

use super::subject::Subject;

/// Filling one cell of the whole programme, on vectors.
const NANOSECONDS_PER_CELL: f64 = 0.05;
/// Indexing, planning and laying out, for each node.
const NANOSECONDS_PER_NODE: f64 = 70.0;
/// What the search of diagonals is charged for a step. That is several times what a step takes, so a
/// search that gives up has wasted only a part of the time of the whole programme.
const NANOSECONDS_PER_DIAGONAL_STEP: f64 = 40.0;
/// A gigabyte of reaches.
const MOST_DIAGONAL_STEPS: f64 = (1 << 26) as f64;
/// Filling one cell of a band, without vectors.
const NANOSECONDS_PER_BAND_CELL: f64 = 2.0;
/// With fewer cells for each node than this, the whole table takes less time than planning it.
const CELLS_PER_NODE_WORTH_PLANNING: f64 = 1000.0;
/// In a larger pair, repeated subtrees are worth finding however few the cells.
const MOST_UNPLANNED_NODES: f64 = 2000.0;

/// Bands and traces follow leftmost paths, so trees that lean far to the right are mirrored.
pub(super) fn is_best_mirrored(a: &Subject, b: &Subject) -> bool {
    let [as_they_stand, mirrored] = [0, 1].map(|direction| a.spans[direction] + b.spans[direction]);
    2 * mirrored <= as_they_stand
}

/// What the whole programme would take on a pair.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub nanoseconds: f64,
    /// Whether planning would take longer than it could save.
    pub is_slight: bool,
}

impl Estimate {
    pub fn of(a: &Subject, b: &Subject) -> Self {
        let [a_nodes, b_nodes] = [a, b].map(|tree| tree.forest.len() as f64);
        let [by_leftmost_paths, by_rightmost_paths] =
            [0, 1].map(|direction| a.spans[direction] as f64 * b.spans[direction] as f64);
        let by_heavy_paths = a_nodes * b_nodes * a_nodes.min(b_nodes);
        let planned_cells = by_leftmost_paths.min(by_rightmost_paths).min(by_heavy_paths);
        let unplanned_cells = if is_best_mirrored(a, b) { by_rightmost_paths } else { by_leftmost_paths };
        let nodes = a_nodes + b_nodes;
        Self {
            nanoseconds: NANOSECONDS_PER_CELL * planned_cells + NANOSECONDS_PER_NODE * nodes,
            is_slight: unplanned_cells < CELLS_PER_NODE_WORTH_PLANNING * nodes
                && nodes < MOST_UNPLANNED_NODES,
        }
    }

    /// How many steps a search of diagonals may take before the whole programme is the better bet.
    pub fn diagonal_steps(self) -> u64 {
        (self.nanoseconds / NANOSECONDS_PER_DIAGONAL_STEP).min(MOST_DIAGONAL_STEPS) as u64
    }

    /// How many cells a band may have, likewise.
    pub fn band_cells(self) -> u64 {
        (self.nanoseconds / NANOSECONDS_PER_BAND_CELL) as u64
    }
}

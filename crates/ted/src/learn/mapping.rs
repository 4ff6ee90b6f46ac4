//! Which node becomes which under a model, given some that are known to belong together.

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use dtdsim_core::tree::Tree;

use super::corridor::{Anchor, Corridor};
use super::kernel::{Layout, Pair, Weights, Workspace};
use super::model::Model;
use super::square::Square;
use crate::edit::{Costs, Engine, Ops, Script};

/// Finds the likeliest scripts of a model.
#[derive(Debug)]
pub struct Mapper {
    square: Square,
    weights: Weights,
    costs: Costs,
    ops: Ops,
    memory: Option<u64>,
    workspace: Workspace,
}

impl Mapper {
    /// One whose tables keep within `memory`, and whose work `cancellation` stops.
    pub fn new(model: &Model, memory: Option<u64>, cancellation: &Cancellation) -> Result<Self> {
        let square = Square::new(model);
        Ok(Self {
            weights: square.weights(model.settings.shape_weight),
            square,
            costs: model.costs()?,
            ops: model.settings.ops,
            memory,
            workspace: Workspace::new(memory, cancellation),
        })
    }

    /// The [mapping](Script::mapping) of the likeliest script that substitutes `anchors`.
    pub fn mapping(&self, trees: [&Tree; 2], anchors: &[Anchor]) -> Result<Vec<(usize, usize)>> {
        if self.ops == Ops::Node
            && let Some(mapping) = self.in_corridor(trees, anchors)?
        {
            return Ok(mapping);
        }
        let engine = Engine::new(&trees, &self.costs, self.ops)
            .with_memory(self.memory)
            .with_cancellation(&self.workspace.cancellation);
        engine.script(0, 1).map(|Script { mapping, .. }| mapping)
    }

    fn in_corridor(&self, trees: [&Tree; 2], anchors: &[Anchor]) -> Result<Option<Vec<(usize, usize)>>> {
        // A tree that is too deep for a layout is no trouble to the exact distance.
        let [Ok(x), Ok(y)] = &trees.map(|tree| Layout::new(tree, self.ops, |label| self.square.code(label)))
        else {
            return Ok(None);
        };
        let pair = Pair { x, y };
        if anchors.is_empty() && !Corridor::suits(pair) {
            return Ok(None);
        }
        Corridor::new(trees, pair, anchors, false).likeliest(&self.weights, &self.workspace)
    }
}

//! Filling the table of a heavy path, which grows on both sides, against every subforest.
//!
//! Subforest `(x, y)` holds the nodes that are among the first `x` in one direction and the first
//! `y` in the other. Adding nodes on one side leaves `y` alone, so `y` runs across the lanes; the
//! table is transposed when the side changes.

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

use super::indexed::{Direction, Indexed, LEAF, Reading};
use super::kept::Kept;
use super::plan::Stage;
use crate::edit::gains::Gains;
use crate::edit::simd::{Kernels, LINE, Lane, Pool, Row, StripStep};

/// The subforests for one line's worth of `y`.
struct Strip {
    /// The nodes that any of them holds.
    steps: Vec<StripStep>,
    /// The line for each `x`.
    lines: Vec<u32>,
    /// The same where `x` is the first to reach its line, and otherwise a line to spare.
    targets: Vec<u32>,
    /// For each inner node whose descendants are a subforest here: the node and that cell.
    descendants: Vec<(u32, u32)>,
}

impl Strip {
    fn new<L: Lane>(reading: &Reading, first_y: usize) -> Self {
        let nodes = reading.forest.len();
        let padded = (nodes + 1).next_multiple_of(L::PER_LINE);
        let spare = nodes as u32 + 1;
        let mut strip =
            Self { steps: Vec::new(), lines: vec![0], targets: vec![spare; padded], descendants: Vec::new() };
        for (node, &across) in reading.across.iter().enumerate() {
            let lane = (across as usize).checked_sub(first_y);
            if let Some(lane) = lane.filter(|&lane| lane < L::PER_LINE && reading.classes[node] != LEAF) {
                strip.descendants.push((node as u32, (strip.steps.len() * L::PER_LINE + lane) as u32));
            }
            let lane = lane.map_or(0, |lane| lane + 1);
            if lane < L::PER_LINE {
                let far = strip.lines[reading.forest.first(node)];
                strip.steps.push(StripStep { node: node as u32, far, lane: lane as u32 });
                strip.targets[node + 1] = strip.steps.len() as u32;
            }
            strip.lines.push(strip.steps.len() as u32);
        }
        strip.lines.resize(padded, strip.steps.len() as u32);
        strip
    }
}

/// Every subforest of the second tree, in strips for each side.
pub struct Subforests<'a> {
    tree: &'a Indexed,
    strips: [Vec<Strip>; 2],
}

impl<'a> Subforests<'a> {
    pub fn new<L: Lane>(tree: &'a Indexed) -> Self {
        let strips =
            |reading| (0..=tree.len()).step_by(L::PER_LINE).map(|y| Strip::new::<L>(reading, y)).collect();
        Self { tree, strips: tree.readings.each_ref().map(strips) }
    }

    /// The memory that one path of `stages` takes against `nodes` nodes.
    pub fn bytes<L: Lane>(nodes: usize, stages: &[Stage]) -> u64 {
        let longest = stages.iter().map(|stage| stage.steps.len()).max().unwrap_or(0);
        let per_line = LINE + size_of::<StripStep>() + 2 * size_of::<u32>();
        (2 * (nodes / L::PER_LINE + 2) * per_line + longest * (LINE + size_of::<L>())) as u64 * nodes as u64
    }

    /// Runs one path, stores in `kept` what later jobs need, and gives the gain of the whole.
    pub fn run<L: Lane>(
        &self,
        stages: &[Stage],
        gains: &Gains,
        kept: &Kept<L>,
        kernels: Kernels,
        cancellation: &Cancellation,
    ) -> Result<u64> {
        let mut pool = Pool::new((self.tree.len() + 2) * L::PER_LINE);
        let table = self.strips[0].iter().map(|_| pool.take()).collect();
        let zeros = pool.take();
        let mut climb =
            Climb { subforests: self, gains, kernels, cancellation, pool, zeros, table, direction: 0 };
        stages.iter().try_for_each(|stage| climb.run(stage, kept))?;
        let (nodes, strip) = (self.tree.len(), self.tree.len() / L::PER_LINE);
        let line = self.strips[climb.direction][strip].lines[nodes] as usize;
        Ok(climb.table[strip][line * L::PER_LINE + nodes % L::PER_LINE].units())
    }
}

/// The table of one path, on its way up.
struct Climb<'a, L> {
    subforests: &'a Subforests<'a>,
    gains: &'a Gains,
    kernels: Kernels,
    cancellation: &'a Cancellation,
    /// Line 0 of these rows is never written.
    pool: Pool<L>,
    zeros: Row<L>,
    table: Vec<Row<L>>,
    direction: Direction,
}

impl<L: Lane> Climb<'_, L> {
    fn run(&mut self, stage: &Stage, kept: &Kept<L>) -> Result<()> {
        let reading = &self.subforests.tree.readings[stage.direction];
        let by_node = |label, below: Option<&[L]>| -> Vec<L> {
            let gain = |(&other, &class): (&u32, &u32)| {
                L::from_units(self.gains.of(label, other))
                    + below.map_or(L::default(), |below| below[class as usize])
            };
            reading.forest.labels.iter().zip(&reading.classes).map(gain).collect()
        };
        let mut rows = Vec::with_capacity(stage.steps.len());
        for step in &stage.steps {
            self.cancellation.check()?;
            let below = if step.class == LEAF { None } else { Some(kept.wait(step.class)?) };
            rows.push(by_node(step.label, below));
        }
        let mut parent = stage.parent.map(|(label, _)| by_node(label, None));
        let mut below = vec![L::default(); self.subforests.tree.class_count];

        let mut old = std::mem::take(&mut self.table);
        for (index, strip) in self.subforests.strips[stage.direction].iter().enumerate() {
            self.cancellation.check()?;
            let start = if stage.direction == self.direction {
                std::mem::take(&mut old[index])
            } else {
                self.transposed(&old, index)
            };
            let mut cells = self.add_subtrees(start, strip, stage, &rows);
            if let Some(parent) = &mut parent {
                // A node's descendants lie in the first strip that holds the node, or the one before.
                for &(node, cell) in &strip.descendants {
                    parent[node as usize] += cells[cell as usize];
                    below[reading.classes[node as usize] as usize] = cells[cell as usize];
                }
                let mut next = self.pool.take();
                self.kernels.advance_strip(&mut next, [&cells, &self.zeros], parent, &strip.steps);
                self.pool.give([std::mem::replace(&mut cells, next)]);
            }
            self.table.push(cells);
        }
        self.pool.give(old.into_iter().filter(|row| !row.is_empty()));
        self.direction = stage.direction;
        if let Some((_, class)) = stage.parent {
            kept.offer(class, |by_class| by_class[..below.len()].copy_from_slice(&below));
        }
        Ok(())
    }

    fn add_subtrees(&mut self, mut cells: Row<L>, strip: &Strip, stage: &Stage, rows: &[Vec<L>]) -> Row<L> {
        let mut far = Vec::new();
        for (step, gains) in stage.steps.iter().zip(rows) {
            let last = std::mem::replace(&mut cells, self.pool.take());
            let before = if step.class == LEAF { &last } else { far.last().unwrap_or(&last) };
            self.kernels.advance_strip(&mut cells, [&last, before], gains, &strip.steps);
            if step.class == LEAF {
                far.push(last)
            } else {
                self.pool.give([last])
            }
            self.pool.give(far.pop_if(|_| step.ends_path));
        }
        cells
    }

    /// Strip `index` of the other side's table.
    fn transposed(&mut self, table: &[Row<L>], index: usize) -> Row<L> {
        let (from, to) =
            (&self.subforests.strips[self.direction], &self.subforests.strips[1 - self.direction][index]);
        let mut cells = self.pool.take();
        for ((strip, source), targets) in from.iter().zip(table).zip(to.targets.chunks_exact(L::PER_LINE)) {
            if targets.iter().any(|&line| line as usize <= to.steps.len()) {
                let lines = &strip.lines[index * L::PER_LINE..][..L::PER_LINE];
                self.kernels.transpose(&mut cells, targets, source, lines);
            }
        }
        cells
    }
}

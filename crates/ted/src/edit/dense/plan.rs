//! The first tree as a program: which rows to fill, in which tables, on which thread.

use std::ops::Range;

use super::indexed::{Direction, Indexed, LEAF};
use super::strategy::{Path, Route, Strategy};
use crate::edit::forest::{Forest, LabelId};
use crate::edit::index::path_tops;

/// How many tables one sweep may have open. It bounds the rows held at once.
const MOST_NESTED: usize = 8;

/// A node, as a row of every table that is open.
#[derive(Clone, Copy, Debug)]
pub struct SweepStep {
    pub label: LabelId,
    pub class: u32,
    /// For a leaf, that a new table starts here. For an inner node, that it lies on the path of
    /// the innermost table, which therefore holds what its descendants gain.
    pub is_on_path: bool,
    /// Whether no ancestor in the job has the same first leaf.
    pub ends_path: bool,
}

impl SweepStep {
    /// The one sweep that does a whole tree, if no subtree is taken for a repeat.
    pub fn plain(tree: &Forest) -> Vec<Self> {
        let tops = path_tops(&tree.sizes);
        let step = |node: usize| {
            let (is_inner, ends_path) = (tree.size(node) > 1, tops[tree.first(node)] as usize == node);
            let class = if is_inner { node as u32 } else { LEAF };
            Self {
                label: tree.labels[node],
                class,
                is_on_path: is_inner || !ends_path || node == 0,
                ends_path,
            }
        };
        (0..tree.len()).map(step).collect()
    }
}

/// Part of a heavy path: the subtrees on one side of it at one node, and then perhaps that node.
#[derive(Debug)]
pub struct Stage {
    pub direction: Direction,
    pub steps: Vec<SweepStep>,
    pub parent: Option<(LabelId, u32)>,
}

#[derive(Debug)]
pub enum Job {
    /// One pass over a subtree, which fills the tables of its leftmost paths side by side.
    Sweep(Direction, Vec<SweepStep>),
    Heavy(Vec<Stage>),
}

#[derive(Debug)]
pub struct Plan {
    /// Each job with its thread. A job needs only what earlier ones make, and the last is the root's.
    pub jobs: Vec<(usize, Job)>,
    /// For each class, whether what its descendants gain is needed again later.
    pub is_kept: Vec<bool>,
}

impl Plan {
    pub fn new(tree: &Indexed, strategy: &Strategy, threads: usize) -> Self {
        let paths = strategy.paths();
        let threads = share_out(tree, strategy, &paths, threads);
        let mut nesting = vec![0; paths.len()];
        let mut starts = Vec::new();
        for (index, path) in paths.iter().enumerate() {
            let can_join = |&parent: &usize| {
                let is_alike = (paths[parent].route, threads[parent]) == (path.route, threads[index]);
                is_alike && path.route != Route::Heavy && nesting[parent] + 1 < MOST_NESTED
            };
            match path.parent.filter(can_join) {
                Some(parent) => nesting[index] = nesting[parent] + 1,
                None => starts.push(index),
            }
        }
        // Threads keep pace best when inner jobs come in the order in which the root's job reads.
        starts.sort_unstable_by_key(|&index| tree.place(paths[index].top, paths[0].route.direction()));

        let mut writer = Writer::new(tree);
        let jobs = starts
            .into_iter()
            .filter_map(|index| Some((threads[index], writer.job(paths[index])?)))
            .collect();
        Self { jobs, is_kept: writer.is_kept }
    }

    /// The most rows that a job in `direction` holds at once.
    pub fn most_rows(&self, direction: Direction) -> usize {
        let held = |steps: &[SweepStep]| {
            let depths = steps.iter().scan(0, |depth, step| {
                let held = *depth + usize::from(step.class == LEAF);
                *depth = held - usize::from(step.ends_path);
                Some(held)
            });
            depths.max().unwrap_or(0) + 2
        };
        let rows = self.jobs.iter().map(|(_, job)| match job {
            Job::Sweep(own, steps) if *own == direction => held(steps) * held(steps).min(MOST_NESTED),
            _ => 0,
        });
        rows.max().unwrap_or(0)
    }
}

/// Gives each path a thread: equal shares of the work, by size of table.
///
/// The threads then form a pipeline, since a table needs only smaller ones.
fn share_out(tree: &Indexed, strategy: &Strategy, paths: &[Path], threads: usize) -> Vec<usize> {
    if threads == 1 {
        return vec![0; paths.len()];
    }
    let reading = &tree.readings[0];
    let mut distinct = paths.to_vec();
    distinct
        .sort_by_key(|path| std::cmp::Reverse((reading.forest.size(path.top), reading.classes[path.top])));
    distinct.dedup_by_key(|path| reading.classes[path.top]);
    let work = |path: &Path| reading.forest.size(path.top) as f64 * strategy.row_work.0[path.route as usize];
    let share = distinct.iter().map(work).sum::<f64>() / threads as f64;
    let mut by_class = vec![0; tree.class_count];
    let mut before = 0.0;
    for path in &distinct {
        by_class[reading.classes[path.top] as usize] =
            (((before + work(path) / 2.0) / share) as usize).min(threads - 1);
        before += work(path);
    }
    paths.iter().map(|path| by_class[reading.classes[path.top] as usize]).collect()
}

/// Writes jobs in the order in which one thread would run them.
struct Writer<'a> {
    tree: &'a Indexed,
    tops: [Vec<u32>; 2],
    is_known: Vec<bool>,
    is_kept: Vec<bool>,
}

impl<'a> Writer<'a> {
    fn new(tree: &'a Indexed) -> Self {
        let tops = tree.readings.each_ref().map(|direction| path_tops(&direction.forest.sizes));
        Self { tree, tops, is_known: vec![false; tree.class_count], is_kept: vec![false; tree.class_count] }
    }

    /// The job that starts at `path`, unless an equal subtree has had one.
    fn job(&mut self, Path { top, route, .. }: Path) -> Option<Job> {
        if self.is_known[self.tree.readings[0].classes[top] as usize] {
            return None;
        }
        if route == Route::Heavy {
            return Some(Job::Heavy(self.stages(top)));
        }
        let (direction, top) = (route.direction(), self.tree.place(top, route.direction()));
        Some(Job::Sweep(
            direction,
            self.steps(direction, self.tree.readings[direction].forest.first(top)..top + 1),
        ))
    }

    /// The steps for `nodes`, which are whole subtrees.
    fn steps(&mut self, direction: Direction, nodes: Range<usize>) -> Vec<SweepStep> {
        let reading = &self.tree.readings[direction];
        let is_whole_tree = nodes.len() == self.tree.len();
        let mut open_firsts = Vec::new();
        let step = |node: usize| {
            let (first, class) = (reading.forest.first(node), reading.classes[node]);
            let top = (self.tops[direction][first] as usize).min(nodes.end - 1);
            if class == LEAF
                && (top != node || is_whole_tree && node == 0)
                && !self.is_known[reading.classes[top] as usize]
            {
                open_firsts.push(first);
            }
            let is_on_path = open_firsts.last() == Some(&first);
            if class != LEAF {
                self.is_known[class as usize] = true;
                self.is_kept[class as usize] |= !is_on_path;
            }
            open_firsts.pop_if(|_| is_on_path && node == top);
            SweepStep { label: reading.forest.labels[node], class, is_on_path, ends_path: node == top }
        };
        nodes.clone().map(step).collect()
    }

    /// The stages of the heavy path from `top`, from its leaf upwards.
    fn stages(&mut self, top: usize) -> Vec<Stage> {
        let tree = self.tree;
        let (forest, classes) = (&tree.readings[0].forest, &tree.readings[0].classes);
        let path: Vec<usize> =
            std::iter::successors(Some(top), |&node| Route::Heavy.child(forest, node)).collect();
        let mut stages: Vec<Stage> = Vec::new();
        for (depth, &node) in path.iter().enumerate().rev() {
            // Changing sides costs a transposition, so the side in use goes first.
            let in_use = stages.last().map_or(0, |stage| stage.direction);
            let mut stage = Stage { direction: in_use, steps: Vec::new(), parent: None };
            for direction in [in_use, 1 - in_use] {
                let beside = path
                    .get(depth + 1)
                    .map_or(0..0, |&child| tree.place(child, direction) + 1..tree.place(node, direction));
                if !beside.is_empty() {
                    let next = Stage { direction, steps: self.steps(direction, beside), parent: None };
                    stages.extend(
                        Some(std::mem::replace(&mut stage, next)).filter(|done| !done.steps.is_empty()),
                    );
                }
            }
            self.is_known[classes[node] as usize] = classes[node] != LEAF;
            stages.push(Stage { parent: Some((forest.labels[node], classes[node])), ..stage });
        }
        stages
    }
}

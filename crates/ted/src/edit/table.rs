//! Many distances at once.

use std::cmp::Reverse;
use std::ops::Range;

use dtdsim_core::Result;
use rayon::prelude::*;

use super::dense::Batch;
use super::engine::{Engine, Request};
use super::estimate::Estimate;
use super::{Observer, Ops};

/// A tree with no more columns than this shares a row with others.
const MOST_COLUMNS_OF_ONE: u64 = 1200;
/// With more columns than this for each node, a tree may need heavy paths.
const MOST_COLUMNS_PER_NODE: u64 = 24;

/// A pair that takes less, in nanoseconds, is not worth queueing.
const LEAST_QUEUED: f64 = 20_000.0;
/// Threads on one pair lose about a third of their speed to waiting for each other.
const SHARING_OVERHEAD: f64 = 1.5;
/// Enough jobs to even out their lengths.
const JOBS_PER_FURTHER_THREAD: usize = 4;

/// One row of a table of distances.
#[derive(Clone, Debug)]
pub struct Query {
    /// The tree that the distances are from.
    pub tree: usize,
    /// The part of the list of targets that they are to.
    pub among: Range<usize>,
}

impl Query {
    /// For each of `trees`, the row of all `targets`.
    pub fn whole_rows(trees: &[usize], targets: &[usize]) -> Vec<Self> {
        trees.iter().map(|&tree| Self { tree, among: 0..targets.len() }).collect()
    }
}

/// A distance, with its query's row and its target's column.
struct Entry {
    row: usize,
    column: usize,
    distance: f64,
}

impl Engine {
    /// For each tree, its distance to each later one, or NaN where the pair does not fit in memory.
    ///
    /// On small trees this is several times faster than asking pair by pair.
    ///
    /// ```
    /// # mod dtdsim { pub use {dtdsim_core::{Error, tree::Tree}, dtdsim_ted::edit::*}; }
    /// use dtdsim::{Costs, Engine, Ops, Tree};
    /// let trees: [Tree; 3] = ["{a}".parse()?, "{a{b}}".parse()?, "{c{b}}".parse()?];
    /// let distances = Engine::new(&trees, &Costs::default(), Ops::Node).all_pairs();
    /// assert_eq!(distances, [vec![1.0, 2.0], vec![1.0], vec![]]);
    /// # Ok::<(), dtdsim::Error>(())
    /// ```
    pub fn all_pairs(&self) -> Vec<Vec<f64>> {
        let all = 0..self.trees.len();
        let queries = Vec::from_iter(all.clone().map(|tree| Query { tree, among: tree + 1..all.end }));
        self.table(&queries, &Vec::from_iter(all), &())
    }

    /// The distance of each pair, or NaN where it does not fit in memory.
    pub(crate) fn distances(&self, pairs: &[(usize, usize)], observer: &impl Observer) -> Vec<f64> {
        let time =
            |index: usize| Estimate::of(&self.trees[pairs[index].0], &self.trees[pairs[index].1]).nanoseconds;
        let threads = rayon::current_num_threads();
        let distance = |index: usize, threads| {
            let (a, b) = pairs[index];
            let value = self.observed(a, b, Request::distance(threads), observer);
            observer.advanced(1);
            (index, value)
        };
        // The longest go first. One that would outlast all the rest has every thread to itself.
        let mut rest: f64 = (0..pairs.len()).map(time).sum();
        let (brief, mut order): (Vec<_>, Vec<_>) =
            (0..pairs.len()).partition(|&index| time(index) < LEAST_QUEUED);
        order.sort_by_cached_key(|&index| Reverse(time(index) as u64));
        let outlasts = |&&index: &&usize| {
            rest -= time(index);
            time(index) * (threads - 1) as f64 > SHARING_OVERHEAD * rest.max(0.0)
        };
        let (alone, shared) = order.split_at(order.iter().take_while(outlasts).count());
        let mut found: Vec<_> = alone.iter().map(|&index| distance(index, threads)).collect();
        found.par_extend(shared.iter().par_bridge().map(|&index| distance(index, 1)));
        found.par_extend(brief.into_par_iter().map(|index| distance(index, 1)));
        let mut distances = vec![f64::NAN; pairs.len()];
        found.into_iter().for_each(|(index, value)| distances[index] = value);
        distances
    }

    pub(super) fn observed(&self, a: usize, b: usize, request: Request, observer: &impl Observer) -> f64 {
        if self.cancellation.is_cancelled() {
            return f64::NAN;
        }
        let answer = self.compare(a, b, request).map_err(|error| observer.failed(a, b, error));
        answer.map_or(f64::NAN, |(units, _)| self.value(a, b, units))
    }

    /// For each query, its distances to its part of `targets`; NaN where they do not fit in memory.
    pub(crate) fn table(
        &self,
        queries: &[Query],
        targets: &[usize],
        observer: &impl Observer,
    ) -> Vec<Vec<f64>> {
        let start = queries.iter().map(|query| query.among.start).min().unwrap_or(0);
        let end = queries.iter().map(|query| query.among.end).max().unwrap_or(0);
        let filling = Filling { engine: self, queries, targets, observer };

        let mut table: Vec<_> = queries.iter().map(|query| vec![f64::NAN; query.among.len()]).collect();
        let mut enter =
            |Entry { row, column, distance }| table[row][column - queries[row].among.start] = distance;
        let rows = |belongs: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..queries.len()).filter(|&row| belongs(queries[row].tree)))
        };
        let columns = |belongs: &dyn Fn(usize) -> bool| {
            Vec::from_iter((start..end).filter(|&column| belongs(targets[column])))
        };
        let (is_small, is_tame) = (|tree| self.is_small(tree), |tree| self.is_tame(tree));
        filling.in_batches(Batched::Columns, &columns(&is_small), &rows(&is_tame)).for_each(&mut enter);
        let middling_columns = columns(&|tree| is_tame(tree) && !is_small(tree));
        filling.in_batches(Batched::Rows, &rows(&is_small), &middling_columns).for_each(&mut enter);
        if self.cancellation.is_cancelled() {
            return table;
        }

        let left_over = |row: usize| {
            let cells = queries[row].among.clone().zip(&table[row]);
            cells.filter(|(_, value)| value.is_nan()).map(move |(column, _)| (row, column))
        };
        let cells: Vec<_> = (0..queries.len()).flat_map(left_over).collect();
        let pairs: Vec<_> = cells.iter().map(|&(row, column)| (queries[row].tree, targets[column])).collect();
        for (&(row, column), value) in cells.iter().zip(self.distances(&pairs, observer)) {
            table[row][column - queries[row].among.start] = value;
        }
        table
    }

    /// Whether `tree` goes into batches.
    pub(super) fn is_small(&self, tree: usize) -> bool {
        self.ops == Ops::Node && self.columns(tree) <= MOST_COLUMNS_OF_ONE
    }

    /// Whether leftmost or rightmost paths suit `tree`, so that it can meet batches.
    pub(super) fn is_tame(&self, tree: usize) -> bool {
        let most = MOST_COLUMNS_OF_ONE.max(MOST_COLUMNS_PER_NODE * self.trees[tree].forest.len() as u64);
        self.ops == Ops::Node && self.columns(tree) <= most
    }

    fn columns(&self, tree: usize) -> u64 {
        self.trees[tree].spans.into_iter().min().unwrap_or(0)
    }

    /// A batch of `trees`, as the targets of edits or, if `is_reversed`, as their sources.
    pub(super) fn batch(&self, trees: &[usize], is_reversed: bool) -> Batch<'_> {
        let forests: Vec<_> = trees.iter().map(|&tree| &self.trees[tree].forest).collect();
        Batch::new(&forests, &self.gains[usize::from(is_reversed)], self.kernels, &self.cancellation)
    }
}

/// Which trees of a table lie in batches, for the others to meet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Batched {
    Rows,
    Columns,
}

impl Batched {
    /// Where a member of a batch and a visitor meet, as a row and a column.
    fn place(self, member: usize, visitor: usize) -> (usize, usize) {
        match self {
            Self::Rows => (member, visitor),
            Self::Columns => (visitor, member),
        }
    }
}

/// A table that is being filled.
struct Filling<'a, O> {
    engine: &'a Engine,
    queries: &'a [Query],
    targets: &'a [usize],
    observer: &'a O,
}

impl<O: Observer> Filling<'_, O> {
    /// The entries where the `members` of batches meet `visitors`: rows and columns, or the reverse.
    fn in_batches(
        &self,
        batched: Batched,
        members: &[usize],
        visitors: &[usize],
    ) -> impl Iterator<Item = Entry> + use<O> {
        let batches = self.cut_into_batches(batched, members);
        // Laying a batch out is worth sharing, so the visitors are split only to give every thread work.
        let jobs_wanted = JOBS_PER_FURTHER_THREAD * (rayon::current_num_threads() - 1);
        let jobs_per_batch = jobs_wanted.div_ceil(batches.len().max(1)).max(1);
        let parties = visitors.chunks(visitors.len().div_ceil(jobs_per_batch).max(1));
        let jobs = Vec::from_iter(
            batches.iter().flat_map(|&batch| parties.clone().map(move |party| (batch, party))),
        );
        // A job fails only when it is cancelled, which the caller looks into.
        let run = |&(batch, party)| self.meet(batched, batch, party).unwrap_or_default();
        let entries: Vec<_> = jobs.par_iter().with_max_len(1).map(run).collect();
        entries.into_iter().flatten()
    }

    fn cut_into_batches<'m>(&self, batched: Batched, members: &'m [usize]) -> Vec<&'m [usize]> {
        let enough_columns = Batch::best_columns(&self.engine.gains[0]);
        let mut columns = 0;
        let fills_a_batch = |&member: &usize| {
            columns += self.engine.columns(self.member_tree(batched, member));
            let is_full = columns >= enough_columns;
            if is_full {
                columns = 0;
            }
            is_full
        };
        members.split_inclusive(fills_a_batch).collect()
    }

    fn member_tree(&self, batched: Batched, member: usize) -> usize {
        if batched == Batched::Rows { self.queries[member].tree } else { self.targets[member] }
    }

    fn visitor_tree(&self, batched: Batched, visitor: usize) -> usize {
        if batched == Batched::Rows { self.targets[visitor] } else { self.queries[visitor].tree }
    }

    fn meet(&self, batched: Batched, batch: &[usize], visitors: &[usize]) -> Result<Vec<Entry>> {
        let engine = self.engine;
        engine.cancellation.check()?;
        let is_asked = |&(row, column): &(usize, usize)| self.queries[row].among.contains(&column);
        let is_needed =
            |&&visitor: &&usize| batch.iter().any(|&member| is_asked(&batched.place(member, visitor)));
        let trees = Vec::from_iter(batch.iter().map(|&member| self.member_tree(batched, member)));

        let (mut entries, mut gains) = (Vec::new(), Vec::new());
        engine.batch(&trees, batched == Batched::Rows).open(|meet| -> Result<()> {
            for &visitor in visitors.iter().filter(is_needed) {
                meet(engine.trees[self.visitor_tree(batched, visitor)].visitor(), &mut gains)?;
                entries.extend(batch.iter().zip(&gains).filter_map(|(&member, gain)| {
                    let (row, column) = Some(batched.place(member, visitor)).filter(is_asked)?;
                    let (a, b) = (self.queries[row].tree, self.targets[column]);
                    Some(Entry { row, column, distance: engine.value(a, b, engine.replacing(a, b) - gain) })
                }));
            }
            Ok(())
        })?;
        self.observer.advanced(entries.len());
        Ok(entries)
    }
}

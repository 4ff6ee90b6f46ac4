//! The nearest trees, or those within a distance, without computing most distances.
//!
//! Each query's targets are bounded by their labels' counts, and the few with the lowest bounds are
//! measured. That rules most of the others out. Those left are bounded as strings, many queries at
//! a time, and then measured in order of their bounds until none can be wanted. Where the bounds
//! leave much of a row open, the whole row is computed, which costs far less for each distance.

use std::collections::BinaryHeap;
use std::sync::Mutex;

use dtdsim_core::sync::lock;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bits::members;
use super::bounds::Strings;
use super::engine::{Engine, Request};
use super::simd::Lane;
use super::{Observer, Query};

/// Past this size, rounding makes the bound from strings weak.
const LONGEST_STRING: usize = 8000;
/// Aligning a target with a line of queries costs about as much as measuring this many of them,
/// if they are small and if they are large.
const WORTH_ALIGNING: [usize; 2] = [2, 10];

/// A whole row costs about as much as measuring one in so many of its targets singly.
const WORTH_A_ROW: usize = 3;

/// Which of a tree's neighbours a search is for. By default, all of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// Only this many, the nearest; of equally near ones, the earlier among the targets.
    pub count: Option<usize>,
    /// Only those at this distance or less.
    pub within: Option<f64>,
}

/// A tree that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its place among the engine's trees.
    pub tree: usize,
    /// Its place among the targets.
    pub column: usize,
    /// The distance to it.
    pub distance: f64,
}

/// A distance or a bound on one, then a column. Distances are never negative, so their bits order them.
type Rank = (u64, usize);

impl Engine {
    /// For each of `queries`, the `wanted` ones of `targets`.
    pub fn nearest(&self, queries: &[usize], targets: &[usize], wanted: Wanted) -> Vec<Vec<Neighbour>> {
        self.search(&Query::whole_rows(queries, targets), targets, wanted, &())
    }

    /// For each query, the `wanted` ones of its targets, exactly as a whole table would give them:
    /// nearest first if they are counted, and otherwise in order. A tree is not its own neighbour.
    pub(crate) fn search(
        &self,
        queries: &[Query],
        targets: &[usize],
        wanted: Wanted,
        observer: &impl Observer,
    ) -> Vec<Vec<Neighbour>> {
        let measured = self.is_symmetric().then(Mutex::default);
        let search = Search { engine: self, targets, wanted, observer, measured };
        // Lanes are best filled with strings of like length.
        let mut rows = Vec::from_iter(0..queries.len());
        rows.sort_by_key(|&row| self.trees[queries[row].tree].forest.len());
        let groups = rows.par_chunks(u8::PER_LINE).with_max_len(1);
        let found = groups.flat_map(|rows| search.run(rows.par_iter().map(|&row| &queries[row])));
        let mut found: Vec<_> = rows.iter().zip(found.collect::<Vec<_>>()).collect();
        found.sort_unstable_by_key(|&(row, _)| row);
        let broad = Vec::from_iter(
            found.iter().filter(|(_, found)| found.is_none()).map(|&(&row, _)| queries[row].clone()),
        );
        let mut broad = search.by_whole_rows(&broad).into_iter();
        found.into_iter().filter_map(|(_, neighbours)| neighbours.or_else(|| broad.next())).collect()
    }
}

/// One query's search.
struct Hunt<'a> {
    query: &'a Query,
    /// The targets that are neither measured nor ruled out, by their bounds.
    open: Vec<Rank>,
    found: BinaryHeap<Rank>,
    /// Only what ranks before this is wanted.
    worst: Rank,
    count: usize,
}

impl Hunt<'_> {
    /// Measures the `most` open targets with the lowest bounds. `distances` is given `at_once` of
    /// them, and the distance past which it need not be exact.
    fn measure(&mut self, most: usize, at_once: usize, mut distances: impl FnMut(&[Rank], f64) -> Vec<f64>) {
        if most < self.open.len() {
            self.open.select_nth_unstable(most);
        }
        let mut lowest: Vec<Rank> = self.open.drain(..most.min(self.open.len())).collect();
        lowest.sort_unstable();
        for ranks in lowest.chunks(at_once) {
            let ranks = &ranks[..ranks.partition_point(|&rank| rank < self.worst)];
            if ranks.is_empty() {
                break;
            }
            for (&(_, column), distance) in ranks.iter().zip(distances(ranks, f64::from_bits(self.worst.0))) {
                self.offer((distance.to_bits(), column));
            }
        }
        self.open.retain(|&rank| rank < self.worst);
    }

    fn offer(&mut self, rank: Rank) {
        self.found.extend(Some(rank).filter(|&rank| rank < self.worst));
        if self.found.len() > self.count {
            self.found.pop();
        }
        self.worst =
            self.found.peek().filter(|_| self.found.len() == self.count).copied().unwrap_or(self.worst);
    }
}

struct Search<'a, O> {
    engine: &'a Engine,
    targets: &'a [usize],
    wanted: Wanted,
    observer: &'a O,
    /// Distances between large trees, if they will serve again in the other direction.
    measured: Option<Mutex<FxHashMap<(usize, usize), f64>>>,
}

impl<O: Observer> Search<'_, O> {
    /// `None` for a query that is best answered by its whole row.
    fn run<'q>(
        &self,
        queries: impl IndexedParallelIterator<Item = &'q Query>,
    ) -> Vec<Option<Vec<Neighbour>>> {
        if self.engine.cancellation.is_cancelled() {
            return queries.map(|_| Some(Vec::new())).collect();
        }
        let mut hunts: Vec<Hunt> = queries.map(|query| self.begin(query)).collect();
        let size = |hunt: &Hunt| self.engine.trees[hunt.query.tree].forest.len();
        let short = hunts.partition_point(|hunt| size(hunt) <= LONGEST_STRING);
        let most_gain =
            self.engine.gains[0].largest.max(1).saturating_mul(hunts.last().map_or(0, size) as u64);
        if most_gain <= u8::LARGEST {
            self.tighten::<u8>(&mut hunts);
        } else {
            hunts[..short].par_chunks_mut(u16::PER_LINE).for_each(|hunts| self.tighten::<u16>(hunts));
        }
        hunts
            .into_par_iter()
            .with_max_len(1)
            .map(|hunt| (!self.is_broad(&hunt)).then(|| self.finish(hunt)))
            .collect()
    }

    /// A large tree's distances are cut short at the limit, so its row is never worth it.
    fn is_broad(&self, Hunt { query, open, .. }: &Hunt) -> bool {
        let size = |column: usize| self.engine.trees[self.targets[column]].forest.len();
        self.wanted.count.is_none()
            && self.engine.is_small(query.tree)
            && WORTH_A_ROW * open.len() > query.among.len()
            && WORTH_A_ROW * open.iter().map(|&(_, column)| size(column)).sum::<usize>()
                > query.among.clone().map(size).sum()
    }

    fn by_whole_rows(&self, queries: &[Query]) -> Vec<Vec<Neighbour>> {
        let within = self.wanted.within.unwrap_or(f64::MAX).abs();
        let wanted = |(query, row): (&Query, Vec<f64>)| {
            let all = query.among.clone().zip(row).map(|(column, distance)| Neighbour {
                tree: self.targets[column],
                column,
                distance,
            });
            all.filter(|near| near.tree != query.tree && near.distance <= within).collect()
        };
        queries.iter().zip(self.engine.table(queries, self.targets, self.observer)).map(wanted).collect()
    }

    fn begin<'q>(&self, query: &'q Query) -> Hunt<'q> {
        let (engine, a) = (self.engine, query.tree);
        let edits = engine.census().fewest_edits(&engine.trees[a].forest);
        let worst = (self.wanted.within.unwrap_or(f64::INFINITY).abs().to_bits(), usize::MAX);
        let bound = |(column, &b): (usize, &usize)| {
            let rank =
                (engine.value(a, b, u64::from(edits[b]) * engine.gains[0].cheapest_edit).to_bits(), column);
            (a != b && rank < worst).then_some(rank)
        };
        let mut open = Vec::with_capacity(query.among.len());
        open.extend(query.among.clone().zip(&self.targets[query.among.clone()]).filter_map(bound));
        let count = self.wanted.count.unwrap_or(usize::MAX);
        let mut hunt = Hunt { query, open, found: BinaryHeap::new(), worst, count };
        if self.wanted.count.is_some() {
            // Once a small tree is laid out, a few more distances cost little and set a better bar.
            self.measure(&mut hunt, count.saturating_add(if engine.is_small(a) { 8 } else { 0 }));
        }
        hunt.open.shrink_to_fit();
        hunt
    }

    /// Raises the bounds of the open targets to those that their strings give.
    fn tighten<L: Lane>(&self, hunts: &mut [Hunt]) {
        let engine = self.engine;
        let worth = WORTH_ALIGNING[usize::from(!hunts.iter().all(|hunt| engine.is_small(hunt.query.tree)))];
        for is_mirrored in [false, true] {
            if hunts.iter().filter(|hunt| !hunt.open.is_empty()).count() < worth {
                return;
            }
            let strings =
                Vec::from_iter(hunts.iter().map(|hunt| engine.trees[hunt.query.tree].labels(is_mirrored)));
            let strings = Strings::<L>::new(&strings);
            let mut aligner = strings.aligner(&engine.gains[1], engine.kernels);
            let mut lanes_of = vec![0_u64; self.targets.len()];
            for (lane, hunt) in hunts.iter_mut().enumerate() {
                hunt.open.sort_unstable_by_key(|&(_, column)| column);
                hunt.open.iter().for_each(|&(_, column)| lanes_of[column] |= 1 << lane);
            }
            let mut passed = vec![0; hunts.len()];
            for (&b, lanes) in self.targets.iter().zip(lanes_of) {
                let is_aligned = lanes.count_ones() as usize >= worth
                    && engine.trees[b].forest.len() <= 4 * LONGEST_STRING
                    && !engine.cancellation.is_cancelled();
                if is_aligned {
                    aligner.align(engine.trees[b].labels(is_mirrored));
                }
                for lane in members(lanes) {
                    let (a, bound) = (hunts[lane].query.tree, &mut hunts[lane].open[passed[lane]].0);
                    if is_aligned {
                        let units = engine.replacing(a, b).saturating_sub(aligner.most_gain(lane));
                        *bound = engine.value(a, b, units).to_bits().max(*bound);
                    }
                    passed[lane] += 1;
                }
            }
            for hunt in hunts.iter_mut() {
                hunt.open.retain(|&rank| rank < hunt.worst);
            }
        }
    }

    fn finish(&self, mut hunt: Hunt) -> Vec<Neighbour> {
        self.measure(&mut hunt, usize::MAX);
        let mut found = hunt.found.into_sorted_vec();
        if self.wanted.count.is_none() {
            found.sort_unstable_by_key(|&(_, column)| column);
        }
        self.observer.advanced(hunt.query.among.len());
        let neighbour = |(bits, column): Rank| Neighbour {
            tree: self.targets[column],
            column,
            distance: f64::from_bits(bits),
        };
        found.into_iter().map(neighbour).collect()
    }

    fn measure(&self, hunt: &mut Hunt, most: usize) {
        let (engine, a) = (self.engine, hunt.query.tree);
        if !engine.is_small(a) || hunt.open.len() < 2 {
            let at_once = if self.wanted.count.is_some() { rayon::current_num_threads() } else { usize::MAX };
            return hunt.measure(most, at_once, |ranks, limit| {
                ranks
                    .par_iter()
                    .with_max_len(1)
                    .map(|&(_, column)| self.distance(a, self.targets[column], limit))
                    .collect()
            });
        }
        engine.batch(&[a], true).open(|meet| {
            let mut gains = Vec::new();
            let mut distance = |b: usize, limit| {
                if !engine.is_tame(b) {
                    return self.distance(a, b, limit);
                }
                let met = meet(engine.trees[b].visitor(), &mut gains);
                met.map_or(f64::NAN, |()| engine.value(a, b, engine.replacing(a, b) - gains[0]))
            };
            hunt.measure(most, 1, |ranks, limit| {
                ranks.iter().map(|&(_, column)| distance(self.targets[column], limit)).collect()
            });
        });
    }

    /// The distance from `a` to `b`, or some value over `limit` if it is.
    fn distance(&self, a: usize, b: usize, limit: f64) -> f64 {
        let measured = self.measured.as_ref().filter(|_| self.wanted.count.is_some());
        if let Some(distance) = measured.and_then(|measured| lock(measured).remove(&(b, a))) {
            return distance;
        }
        let request = Request { limit: self.units_within(a, b, limit), ..Request::distance(1) };
        let distance = self.engine.observed(a, b, request, self.observer);
        // A search that stops at its limit answers with the largest distance that there can be.
        if let Some(measured) =
            measured.filter(|_| distance < self.engine.value(a, b, self.engine.replacing(a, b)))
        {
            lock(measured).insert((a, b), distance);
        }
        distance
    }

    /// The most units between two trees that make a distance of `limit` or less.
    fn units_within(&self, a: usize, b: usize, limit: f64) -> u64 {
        let (mut enough, mut too_many) = (0, self.engine.replacing(a, b) + 1);
        while too_many - enough > 1 {
            let tried = u64::midpoint(enough, too_many);
            if self.engine.value(a, b, tried) <= limit { enough = tried } else { too_many = tried }
        }
        enough
    }
}

//! The nearest trees, or those within a distance, without computing most distances.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::bounds::{Census, LONGEST_STRING, STRINGS_AT_ONCE, Strings};
use super::engine::{Engine, Request};
use super::forest::LabelId;
use super::table::{Observer, Query};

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
    /// For each of `queries`, the `wanted` ones of `targets`. See [`Engine::search`].
    pub fn nearest(&self, queries: &[usize], targets: &[usize], wanted: Wanted) -> Vec<Vec<Neighbour>> {
        let queries: Vec<_> = queries.iter().map(|&tree| Query { tree, among: 0..targets.len() }).collect();
        self.search(&queries, targets, wanted, &())
    }

    /// For each query, the `wanted` ones of its targets, exactly as a whole table would give them:
    /// nearest first if they are counted, and otherwise in order. A tree is not its own neighbour.
    pub fn search(
        &self,
        queries: &[Query],
        targets: &[usize],
        wanted: Wanted,
        observer: &impl Observer,
    ) -> Vec<Vec<Neighbour>> {
        let sketches = self.trees.iter().map(|_| Sketch::default()).collect();
        let search = Search { engine: self, targets, wanted, observer, sketches };
        // Lanes are best filled with strings of like length.
        let mut order = Vec::from_iter(0..queries.len());
        order.sort_by_key(|&row| self.trees[queries[row].tree].forest.len());
        let (short, long) = order.split_at(order.partition_point(|&row| search.is_short(queries[row].tree)));
        let groups: Vec<_> = long.chunks(1).rev().chain(short.chunks(STRINGS_AT_ONCE).rev()).collect();
        let mut found: Vec<(usize, Vec<Neighbour>)> = (groups.par_iter().with_max_len(1))
            .flat_map(|&rows| {
                let group: Vec<_> = rows.iter().map(|&row| &queries[row]).collect();
                let bounded = rows.par_iter().zip(search.bounds(&group));
                bounded.map(|(&row, bounds)| (row, search.refine(&queries[row], bounds)))
            })
            .collect();
        found.sort_unstable_by_key(|&(row, _)| row);
        found.into_iter().map(|(_, neighbours)| neighbours).collect()
    }
}

/// What the bounds need to know of a tree.
#[derive(Default)]
struct Sketch {
    mirrored: OnceLock<Vec<LabelId>>,
    census: OnceLock<Census>,
}

struct Search<'a, O> {
    engine: &'a Engine,
    targets: &'a [usize],
    wanted: Wanted,
    observer: &'a O,
    sketches: Vec<Sketch>,
}

impl<O: Observer> Search<'_, O> {
    fn is_short(&self, tree: usize) -> bool {
        self.engine.trees[tree].forest.len() <= LONGEST_STRING
    }

    fn labels(&self, tree: usize, is_mirrored: bool) -> &[LabelId] {
        let forest = &self.engine.trees[tree].forest;
        if is_mirrored {
            self.sketches[tree].mirrored.get_or_init(|| forest.mirrored().0.labels)
        } else {
            &forest.labels
        }
    }

    fn census(&self, tree: usize) -> &Census {
        self.sketches[tree].census.get_or_init(|| Census::new(&self.engine.trees[tree].forest))
    }

    /// The bound that comes of needing `edits` edits.
    fn bound_of_edits(&self, a: usize, b: usize, edits: u64) -> f64 {
        self.engine.value(a, b, edits * self.engine.gains[0].cheapest_edit)
    }

    /// For each query, a lower bound for each target that might be wanted.
    fn bounds(&self, group: &[&Query]) -> Vec<Vec<Rank>> {
        let within = self.wanted.within.unwrap_or(f64::INFINITY);
        let is_candidate = |query: &Query, column: usize| {
            query.among.contains(&column) && self.targets[column] != query.tree
        };
        let by_census = |query: &Query, column: usize| {
            let (a, b) = (query.tree, self.targets[column]);
            self.bound_of_edits(a, b, self.census(a).fewest_edits(self.census(b)))
        };
        let mut bounds = vec![Vec::new(); group.len()];
        let columns = group
            .iter()
            .map(|query| query.among.clone())
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let strings = [false, true].map(|is_mirrored| {
            let short = group.iter().filter(|query| self.is_short(query.tree));
            Strings::new(&Vec::from_iter(short.map(|query| self.labels(query.tree, is_mirrored))))
        });
        let mut aligners = self.is_short(group[0].tree).then(|| {
            strings.each_ref().map(|strings| strings.aligner(&self.engine.gains[1], self.engine.kernels))
        });
        for column in columns.unwrap_or_default() {
            let target = self.targets[column];
            let may_be_near = |query: &&Query| {
                let gap = self.engine.trees[query.tree]
                    .forest
                    .len()
                    .abs_diff(self.engine.trees[target].forest.len());
                is_candidate(query, column) && self.bound_of_edits(query.tree, target, gap as u64) <= within
            };
            if !group.iter().any(may_be_near) {
                continue;
            }
            let gains = aligners
                .as_mut()
                .map(|[post, pre]| [post(self.labels(target, false)), pre(self.labels(target, true))]);
            for (lane, query) in group.iter().enumerate().filter(|(_, query)| is_candidate(query, column)) {
                let by_strings = |[post, pre]: &[[u64; STRINGS_AT_ONCE]; 2]| {
                    let units =
                        self.engine.replacing(query.tree, target).saturating_sub(post[lane].min(pre[lane]));
                    self.engine.value(query.tree, target, units)
                };
                let bound = gains.as_ref().map_or_else(|| by_census(query, column), by_strings);
                if bound <= within {
                    bounds[lane].push((bound.to_bits(), column));
                }
            }
        }
        bounds
    }

    /// Computes distances in order of their bounds, until no other target can be wanted.
    fn refine(&self, query: &Query, bounds: Vec<Rank>) -> Vec<Neighbour> {
        let (engine, a) = (self.engine, query.tree);
        let mut found = if engine.is_small(a) && bounds.len() > 1 {
            let others = bounds.iter().map(|&(_, column)| self.targets[column]);
            engine.batch(&[a], others, true).open(|meet| {
                let mut gains = Vec::new();
                self.best(bounds, 1, |ranks, _| {
                    let distance = |&(_, column): &Rank| {
                        let b = self.targets[column];
                        meet(engine.trees[b].rows(), &mut gains);
                        engine.value(a, b, engine.replacing(a, b) - gains[0])
                    };
                    ranks.iter().map(distance).collect()
                })
            })
        } else {
            self.best(bounds, rayon::current_num_threads(), |ranks, limit| {
                let distance = |&(_, column): &Rank| {
                    let b = self.targets[column];
                    engine.observed(
                        a,
                        b,
                        Request { limit: self.units_within(a, b, limit), ..Request::distance(1) },
                        self.observer,
                    )
                };
                ranks.par_iter().with_max_len(1).map(distance).collect()
            })
        };
        if self.wanted.count.is_none() {
            found.sort_unstable_by_key(|&(_, column)| column);
        }
        self.observer.advanced(query.among.len());
        let neighbour = |(bits, column): Rank| Neighbour {
            tree: self.targets[column],
            column,
            distance: f64::from_bits(bits),
        };
        found.into_iter().map(neighbour).collect()
    }

    /// The wanted ones of `bounds`. `distances` is given `at_once` of them, and the distance past
    /// which it need not be exact.
    fn best(
        &self,
        mut bounds: Vec<Rank>,
        at_once: usize,
        mut distances: impl FnMut(&[Rank], f64) -> Vec<f64>,
    ) -> Vec<Rank> {
        let count = self.wanted.count.unwrap_or(usize::MAX);
        let mut worst: Rank = (self.wanted.within.unwrap_or(f64::INFINITY).abs().to_bits(), usize::MAX);
        let mut found = std::collections::BinaryHeap::new();
        let mut round = count.saturating_add(8);
        while !bounds.is_empty() && count > 0 {
            // Most of the bounds are never reached, so they are sorted a few at a time.
            if round < bounds.len() {
                bounds.select_nth_unstable(round);
            }
            let mut lowest: Vec<Rank> = bounds.drain(..round.min(bounds.len())).collect();
            lowest.sort_unstable();
            for ranks in lowest.chunks(if count == usize::MAX { usize::MAX } else { at_once }) {
                let ranks = &ranks[..ranks.partition_point(|&rank| rank < worst)];
                for (&(_, column), distance) in ranks.iter().zip(distances(ranks, f64::from_bits(worst.0))) {
                    found.extend(Some((distance.to_bits(), column)).filter(|&rank| rank < worst));
                    if found.len() > count {
                        found.pop();
                    }
                    worst = found.peek().filter(|_| found.len() == count).copied().unwrap_or(worst);
                }
            }
            bounds.retain(|&rank| rank < worst);
            round = round.saturating_mul(8);
        }
        found.into_sorted_vec()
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

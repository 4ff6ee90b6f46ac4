//! Exact and stochastic distances behind one face.

use dtdsim_core::Result;
use rayon::prelude::*;

use super::many::{observed, row, search};
use super::score::Scorer;
use crate::edit::{Engine, Neighbour, Observer, Query, Wanted};

/// Distances among a set of trees. A pair that does not fit in memory has none: NaN.
#[derive(Debug)]
pub enum Metric<'a> {
    /// The cheapest script under some costs.
    Exact(Box<Engine>),
    /// All scripts under a model.
    Stochastic(Box<Scorer<'a>>),
}

impl Metric<'_> {
    /// See [`Engine::is_symmetric`].
    pub fn is_symmetric(&self) -> bool {
        match self {
            Self::Exact(engine) => engine.is_symmetric(),
            Self::Stochastic(scorer) => scorer.is_symmetric(),
        }
    }

    /// The distance of each pair.
    pub fn distances(&self, pairs: &[(usize, usize)], observer: &impl Observer) -> Result<Vec<f64>> {
        self.unless_cancelled(match self {
            Self::Exact(engine) => engine.distances(pairs, observer),
            Self::Stochastic(scorer) => {
                pairs.par_iter().with_max_len(1).map(|&(a, b)| observed(scorer, a, b, observer)).collect()
            }
        })
    }

    /// For each query, its distances to its part of `targets`.
    pub fn table(
        &self,
        queries: &[Query],
        targets: &[usize],
        observer: &impl Observer,
    ) -> Result<Vec<Vec<f64>>> {
        self.unless_cancelled(match self {
            Self::Exact(engine) => engine.table(queries, targets, observer),
            Self::Stochastic(scorer) => {
                let row = |query| row(scorer, query, targets, observer);
                queries.par_iter().with_max_len(1).map(row).collect()
            }
        })
    }

    /// For each query, the `wanted` ones of its targets: nearest first if they are counted, else in order.
    pub fn search(
        &self,
        queries: &[Query],
        targets: &[usize],
        wanted: Wanted,
        observer: &impl Observer,
    ) -> Result<Vec<Vec<Neighbour>>> {
        self.unless_cancelled(match self {
            Self::Exact(engine) => engine.search(queries, targets, wanted, observer),
            Self::Stochastic(scorer) => {
                let search = |query| search(scorer, query, targets, wanted, observer);
                queries.par_iter().with_max_len(1).map(search).collect()
            }
        })
    }

    /// For each of the trees `queries`, its `count` nearest among the trees `targets`.
    pub(super) fn nearest(
        &self,
        queries: &[usize],
        targets: &[usize],
        count: usize,
        observer: &impl Observer,
    ) -> Result<Vec<Vec<Neighbour>>> {
        let wanted = Wanted { count: Some(count), within: None };
        self.search(&Query::whole_rows(queries, targets), targets, wanted, observer)
    }

    /// Cancelled work leaves holes in its `result`, which must not pass for distances.
    fn unless_cancelled<T>(&self, result: T) -> Result<T> {
        let cancellation = match self {
            Self::Exact(engine) => &engine.cancellation,
            Self::Stochastic(scorer) => scorer.cancellation(),
        };
        cancellation.check().map(|()| result)
    }
}

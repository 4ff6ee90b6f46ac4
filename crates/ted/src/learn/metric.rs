//! Exact and stochastic distances behind one face.

use rayon::prelude::*;

use super::many::{observed, row, search};
use super::score::Scorer;
use crate::edit::{Engine, Neighbour, Observer, Query, Wanted};

/// Distances among a set of trees. Each method is that of [`Engine`].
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

    /// See [`Engine::distances`].
    pub fn distances(&self, pairs: &[(usize, usize)], observer: &impl Observer) -> Vec<f64> {
        match self {
            Self::Exact(engine) => engine.distances(pairs, observer),
            Self::Stochastic(scorer) => {
                pairs.par_iter().with_max_len(1).map(|&(a, b)| observed(scorer, a, b, observer)).collect()
            }
        }
    }

    /// See [`Engine::table`].
    pub fn table(&self, queries: &[Query], targets: &[usize], observer: &impl Observer) -> Vec<Vec<f64>> {
        match self {
            Self::Exact(engine) => engine.table(queries, targets, observer),
            Self::Stochastic(scorer) => queries
                .par_iter()
                .with_max_len(1)
                .map(|query| row(scorer, query, targets, observer))
                .collect(),
        }
    }

    /// See [`Engine::search`].
    pub fn search(
        &self,
        queries: &[Query],
        targets: &[usize],
        wanted: Wanted,
        observer: &impl Observer,
    ) -> Vec<Vec<Neighbour>> {
        match self {
            Self::Exact(engine) => engine.search(queries, targets, wanted, observer),
            Self::Stochastic(scorer) => {
                let search = |query| search(scorer, query, targets, wanted, observer);
                queries.par_iter().with_max_len(1).map(search).collect()
            }
        }
    }

    /// For each of the trees `queries`, its `count` nearest among the trees `targets`.
    pub(super) fn nearest(
        &self,
        queries: &[usize],
        targets: &[usize],
        count: usize,
        observer: &impl Observer,
    ) -> Vec<Vec<Neighbour>> {
        self.search(
            &Query::whole_rows(queries, targets),
            targets,
            Wanted { count: Some(count), within: None },
            observer,
        )
    }
}

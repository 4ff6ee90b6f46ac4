//! Exact and stochastic distances behind one face.

use rayon::prelude::*;

use super::score::Scorer;
use crate::edit::{Engine, Neighbour, Observer, Query, Wanted};

/// Distances among a set of trees. Each method is that of [`Engine`].
#[derive(Debug)]
pub enum Metric<'a> {
    /// The cheapest script under some costs.
    Exact(Box<Engine>),
    /// All scripts under a model. These have no bounds, so a search computes every distance.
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
        let scorer = match self {
            Self::Exact(engine) => return engine.search(queries, targets, wanted, observer),
            Self::Stochastic(scorer) => scorer,
        };
        let search = |query: &Query| {
            let row = query.among.clone().zip(row(scorer, query, targets, observer));
            let mut found: Vec<_> = row
                .map(|(column, distance)| Neighbour { tree: targets[column], column, distance })
                .filter(|found| {
                    found.tree != query.tree && found.distance <= wanted.within.unwrap_or(f64::MAX)
                })
                .collect();
            if let Some(count) = wanted.count {
                found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
                found.truncate(count);
                found.shrink_to_fit();
            }
            found
        };
        queries.par_iter().with_max_len(1).map(search).collect()
    }
}

fn row(scorer: &Scorer, query: &Query, targets: &[usize], observer: &impl Observer) -> Vec<f64> {
    // Large trees come in short rows, which must split finely to keep every thread busy.
    let targets = targets[query.among.clone()].par_iter().with_max_len(query.among.len().div_ceil(32).max(1));
    targets.map(|&target| observed(scorer, query.tree, target, observer)).collect()
}

fn observed(scorer: &Scorer, a: usize, b: usize, observer: &impl Observer) -> f64 {
    let distance = scorer.distance(a, b).map_err(|error| observer.failed(a, b, error));
    observer.advanced(1);
    distance.unwrap_or(f64::NAN)
}

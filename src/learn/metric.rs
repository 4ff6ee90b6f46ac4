//! Exact and stochastic distances behind one face.

use rayon::prelude::*;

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
}

/// The columns of a query. Large trees come in short rows, which must split finely to keep every thread busy.
fn columns(query: &Query) -> impl IndexedParallelIterator<Item = usize> {
    query.among.clone().into_par_iter().with_max_len(query.among.len().div_ceil(32).max(1))
}

fn row(scorer: &Scorer, query: &Query, targets: &[usize], observer: &impl Observer) -> Vec<f64> {
    columns(query).map(|column| observed(scorer, query.tree, targets[column], observer)).collect()
}

/// Computes distances in order of their bounds, until no other target can be wanted.
fn search(
    scorer: &Scorer,
    query: &Query,
    targets: &[usize],
    wanted: Wanted,
    observer: &impl Observer,
) -> Vec<Neighbour> {
    let by_rank =
        |a: &Neighbour, b: &Neighbour| a.distance.total_cmp(&b.distance).then(a.column.cmp(&b.column));
    let bound = |column| Neighbour {
        tree: targets[column],
        column,
        distance: scorer.bound(query.tree, targets[column]),
    };
    let mut bounds: Vec<_> =
        columns(query).filter(|&column| targets[column] != query.tree).map(bound).collect();
    bounds.sort_unstable_by(by_rank);
    let (mut found, mut limit, mut computed) = (Vec::new(), wanted.within.unwrap_or(f64::MAX), 0);
    for bounds in bounds.chunks(rayon::current_num_threads()) {
        let open = &bounds[..bounds.partition_point(|bound| bound.distance <= limit)];
        if open.is_empty() {
            break;
        }
        let exact = |bound: &Neighbour| Neighbour {
            distance: observed(scorer, query.tree, bound.tree, observer),
            ..*bound
        };
        found.par_extend(open.par_iter().map(exact).filter(|near| near.distance <= limit));
        computed += open.len();
        if let Some(count) = wanted.count.filter(|&count| found.len() >= count) {
            found.sort_by(by_rank);
            found.truncate(count);
            limit = found.last().map_or(limit, |last| last.distance);
        }
    }
    observer.advanced(query.among.len() - computed);
    found.sort_by(|a, b| if wanted.count.is_some() { by_rank(a, b) } else { a.column.cmp(&b.column) });
    found
}

fn observed(scorer: &Scorer, a: usize, b: usize, observer: &impl Observer) -> f64 {
    let distance = scorer.distance(a, b).map_err(|error| observer.failed(a, b, error));
    observer.advanced(1);
    distance.unwrap_or(f64::NAN)
}

//! Many stochastic distances at once.

use rayon::prelude::*;

use super::score::Scorer;
use crate::edit::{Neighbour, Observer, Query, Wanted};

/// The columns of a query. Large trees come in short rows, which must split finely to keep every thread busy.
fn columns(query: &Query) -> impl IndexedParallelIterator<Item = usize> {
    query.among.clone().into_par_iter().with_max_len(query.among.len().div_ceil(32).max(1))
}

pub fn row(scorer: &Scorer, query: &Query, targets: &[usize], observer: &impl Observer) -> Vec<f64> {
    columns(query).map(|column| observed(scorer, query.tree, targets[column], observer)).collect()
}

/// Computes distances in order of their bounds, until no other target can be wanted.
pub fn search(
    scorer: &Scorer,
    query: &Query,
    targets: &[usize],
    wanted: Wanted,
    observer: &impl Observer,
) -> Vec<Neighbour> {
    if scorer.cancellation().is_cancelled() {
        return Vec::new();
    }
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

pub fn observed(scorer: &Scorer, a: usize, b: usize, observer: &impl Observer) -> f64 {
    if scorer.cancellation().is_cancelled() {
        return f64::NAN;
    }
    let distance = scorer.distance(a, b).map_err(|error| observer.failed(a, b, error));
    observer.advanced(1);
    distance.unwrap_or(f64::NAN)
}

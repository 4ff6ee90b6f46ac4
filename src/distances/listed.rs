//! The distances of just the pairs in a list.

use dtdsim_ted::edit::Watch;
use dtdsim_ted::learn::Metric;

use crate::grid::cut_list;
use crate::{Diagnostics, PairDistance, PairDistances, Pairs, Pricing, Result, Shard};

/// How many pairs are computed before they are handed on.
const PAIRS_AT_ONCE: usize = 1 << 14;

/// The distances of some [`Pairs`], computed when they are asked for.
#[derive(Debug)]
pub struct ListedDistances<'t> {
    list: &'t Pairs,
    metric: Metric<'t>,
    diagnostics: &'t Diagnostics,
}

impl Pricing {
    /// Prepares the pairs of `list` for comparison.
    pub fn listed<'t>(&self, list: &'t Pairs, diagnostics: &'t Diagnostics) -> Result<ListedDistances<'t>> {
        Ok(ListedDistances { list, metric: self.metric(&list.trees, diagnostics)?, diagnostics })
    }
}

impl<'t> ListedDistances<'t> {
    /// The pairs in their order: all, or those `within` a distance, of the whole list or one `shard`.
    pub fn pairs(&self, within: Option<f64>, shard: Option<Shard>) -> Result<PairDistances<'t>> {
        PairDistances::gathered(|take| self.each_pair(within, shard, take))
    }

    /// Hands `take` each of [`ListedDistances::pairs`] as it is found.
    pub fn each_pair(
        &self,
        within: Option<f64>,
        shard: Option<Shard>,
        mut take: impl FnMut(PairDistance<'t>) -> Result<()>,
    ) -> Result<()> {
        let (trees, own) = (&self.list.trees, share_of(self.list, shard));
        let meter = self.diagnostics.progress("comparing", own.len() as u64);
        let watch = Watch { trees, diagnostics: self.diagnostics, meter };
        for block in own.chunks(PAIRS_AT_ONCE) {
            for (&(a, b), distance) in block.iter().zip(self.metric.distances(block, &watch)?) {
                if within.is_none_or(|within| distance <= within) {
                    take(PairDistance { a: &trees[a], b: &trees[b], distance })?;
                }
            }
        }
        Ok(())
    }
}

/// The pairs of `list` that fall to `shard`.
pub(super) fn share_of(list: &Pairs, shard: Option<Shard>) -> &[(usize, usize)] {
    let Pairs { trees, pairs } = list;
    let work = |&(a, b): &(usize, usize)| (trees[a].tree.len() * trees[b].tree.len()) as u64;
    shard.map_or(pairs, |shard| &pairs[cut_list(shard, &Vec::from_iter(pairs.iter().map(work)))])
}

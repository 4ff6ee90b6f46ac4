//! The Jensen-Shannon divergence between two collections' shares of events.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::counts::{Counts, Event};

/// A collection's events, by their rank among all those of the run.
#[derive(Debug, PartialEq)]
pub struct Shares {
    ranks: Vec<u32>,
    /// Each event's share `p`, with `p log p`.
    shares: Vec<(f64, f64)>,
}

impl Shares {
    /// The shares of each collection, comparable with one another.
    pub fn of_each(collections: &[&Counts]) -> Vec<Self> {
        let steps = collections.iter().flat_map(|counts| counts.transitions.keys());
        let mut events = Vec::from_iter(steps.map(Event::from).collect::<FxHashSet<_>>());
        events.sort_unstable();
        let rank: FxHashMap<Event, u32> = events.into_iter().zip(0..).collect();
        let shares_of = |counts: &&Counts| {
            let events = counts.events();
            let total = events.iter().map(|&(_, count)| count).sum::<u64>() as f64;
            let shares = events.iter().map(|&(_, count)| count as f64 / total).map(|p| (p, p * p.log2()));
            Self { ranks: events.iter().map(|(event, _)| rank[event]).collect(), shares: shares.collect() }
        };
        collections.par_iter().map(shares_of).collect()
    }

    /// 1 minus the divergence. Only shared events add to this, so a small value keeps its digits.
    pub fn similarity(&self, other: &Self) -> f64 {
        if self == other {
            return 1.0;
        }
        let (mut i, mut j, mut sum) = (0, 0, 0.0);
        while let (Some(a), Some(b)) = (self.ranks.get(i), other.ranks.get(j)) {
            if a == b {
                let ((p, p_log_p), (q, q_log_q)) = (self.shares[i], other.shares[j]);
                sum += (p + q) * (p + q).log2() - (p_log_p + q_log_q);
            }
            i += usize::from(a <= b);
            j += usize::from(b <= a);
        }
        (sum / 2.0).min(1.0)
    }
}

/// What an event with shares `p` and `q` adds to the divergence, in bits.
pub fn divergence_term([p, q]: [f64; 2]) -> f64 {
    let half = |share: f64| if share > 0.0 { share * (2.0 * share / (p + q)).log2() / 2.0 } else { 0.0 };
    (half(p) + half(q)).max(0.0)
}

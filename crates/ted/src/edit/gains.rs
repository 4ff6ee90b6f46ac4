//! Costs as whole numbers, and turned into gains.
//!
//! The distance is the cost of deleting one tree and inserting the other, less the best total
//! *gain* of a mapping, where mapping `a` to `b` gains `delete(a) + insert(b) - relabel(a, b)`.
//! Whole numbers make every sum exact, so all algorithms and thread counts agree to the bit.

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::forest::{Forest, LabelId};
use super::{Costs, Operation, Unlisted};

/// Labels that no tree has. The first two stand for all the unlisted labels that only the first
/// or only the second tree of a pair has, and the third equals nothing at all.
pub(super) const STRANGERS: [LabelId; 3] = [0, 1, 2];

/// The widest lane holds whole numbers up to this.
pub(super) const LARGEST_GAIN: u64 = 1 << f64::MANTISSA_DIGITS;

/// A relabelling that costs more than any mapping could gain.
const FORBIDDEN: u64 = 2 * LARGEST_GAIN;

/// The cost that one whole unit stands for: `multiple / 10^places`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unit {
    multiple: u64,
    power_of_ten: f64,
    /// The largest share of a cost that was lost in rounding it.
    pub rounding: f64,
}

impl Unit {
    /// The coarsest unit that measures `costs` exactly or, failing that, the finest in which
    /// `total` stays within [`LARGEST_GAIN`].
    fn measuring(costs: &[f64], total: f64) -> Self {
        let most_places = (0.99 * LARGEST_GAIN as f64 / total).log10().floor().min(300.0) as i32;
        let rounded = |cost: f64, power: f64| (cost * power).round() / power;
        let power_of_ten = (0..most_places)
            .map(|places| 10_f64.powi(places))
            .find(|&power| costs.iter().all(|&cost| rounded(cost, power) == cost))
            .unwrap_or(10_f64.powi(most_places));
        let multiple = costs.iter().map(|cost| (cost * power_of_ten).round() as u64).fold(0, gcd).max(1);
        let lost = costs.iter().map(|&cost| (rounded(cost, power_of_ten) / cost - 1.0).abs());
        Self { multiple, power_of_ten, rounding: lost.fold(0.0, f64::max) }
    }

    fn count(self, cost: f64) -> u64 {
        (cost * self.power_of_ten).round() as u64 / self.multiple
    }

    pub fn cost(self, units: u64) -> f64 {
        (units * self.multiple) as f64 / self.power_of_ten
    }
}

impl Costs {
    /// Whether no cost is ever rounded for trees of up to so many `nodes`.
    #[doc(hidden)]
    pub fn are_exact_up_to(&self, nodes: usize) -> bool {
        let Unlisted { delete, insert, relabel, keep } = self.unlisted;
        let gaps = self.listed.iter().filter(|((from, to), _)| from.is_none() || to.is_none());
        let total = 2.0 * nodes as f64 * gaps.map(|(_, &cost)| cost).fold(delete.max(insert), f64::max);
        let all = self.listed.values().copied().chain([delete, insert, relabel, keep]);
        Unit::measuring(&Vec::from_iter(all.filter(|&cost| cost <= total)), total).rounding == 0.0
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Every operation's cost in whole [`Unit`]s.
#[derive(Clone, Debug)]
pub(super) struct Gains {
    pub delete: Vec<u64>,
    pub insert: Vec<u64>,
    is_listed: Vec<bool>,
    listed: FxHashMap<(LabelId, LabelId), u64>,
    relabel: u64,
    keep: u64,
    /// No pair of nodes gains more.
    pub largest: u64,
    /// No operation costs less, keeping a label aside.
    pub cheapest_edit: u64,
    /// Whether these are unit costs.
    pub is_uniform: bool,
}

impl Gains {
    /// Measures `costs` for `trees`, whose labels are numbered by `ids` from past the strangers.
    pub fn new(
        costs: &Costs,
        ids: &FxHashMap<&Label, LabelId>,
        trees: impl Iterator<Item = impl Iterator<Item = LabelId>>,
    ) -> (Self, Unit) {
        let labels = ids.len() + STRANGERS.len();
        let (mut delete, mut insert) =
            (vec![costs.unlisted.delete; labels], vec![costs.unlisted.insert; labels]);
        let mut is_listed = vec![false; labels];
        let mut listed = Vec::new();
        let numbered = |label: &Option<Label>| {
            label.as_ref().map_or(Some(None), |label| ids.get(label).map(|&id| Some(id)))
        };
        let in_use = |((from, to), &cost): (&Operation, &f64)| Some((numbered(from)?, numbered(to)?, cost));
        for (from, to, cost) in costs.listed.iter().filter_map(in_use) {
            from.into_iter().chain(to).for_each(|id| is_listed[id as usize] = true);
            match (from, to) {
                (Some(from), Some(to)) => listed.push(((from, to), cost)),
                (Some(from), None) => delete[from as usize] = cost,
                (None, Some(to)) => insert[to as usize] = cost,
                (None, None) => {}
            }
        }

        let (mut most_deleting, mut most_inserting) = (delete[0], insert[0]);
        for tree in trees {
            let (deleting, inserting) = tree.fold((0.0, 0.0), |(deleting, inserting), label| {
                (deleting + delete[label as usize], inserting + insert[label as usize])
            });
            (most_deleting, most_inserting) = (most_deleting.max(deleting), most_inserting.max(inserting));
        }
        let total = most_deleting + most_inserting;
        let relabellings =
            listed.iter().map(|&(_, cost)| cost).chain([costs.unlisted.relabel, costs.unlisted.keep]);
        let mut all: Vec<f64> = relabellings.filter(|&cost| cost <= total).collect();
        all.extend(delete.iter().chain(&insert));
        all.dedup();
        let unit = Unit::measuring(&all, total);
        let count = |cost: f64| if cost <= total { unit.count(cost) } else { FORBIDDEN };
        let gains = Self::summarised(
            [delete, insert].map(|costs| costs.into_iter().map(count).collect()),
            is_listed,
            listed.into_iter().map(|(pair, cost)| (pair, count(cost))).collect(),
            [costs.unlisted.relabel, costs.unlisted.keep].map(count),
        );
        (gains, unit)
    }

    fn summarised(
        [delete, insert]: [Vec<u64>; 2],
        is_listed: Vec<bool>,
        listed: FxHashMap<(LabelId, LabelId), u64>,
        [relabel, keep]: [u64; 2],
    ) -> Self {
        let largest = delete.iter().max().unwrap_or(&0) + insert.iter().max().unwrap_or(&0);
        let changes = listed.iter().filter(|((from, to), _)| from != to).map(|(_, cost)| cost);
        let edits = delete.iter().chain(&insert).chain(changes).chain([&relabel]).copied();
        let keeping_is_free = keep == 0 && listed.iter().all(|((from, to), &cost)| from != to || cost == 0);
        let is_uniform = keeping_is_free && edits.clone().all(|cost| cost == 1);
        let cheapest_edit = edits.min().unwrap_or(0);
        Self { delete, insert, is_listed, listed, relabel, keep, largest, cheapest_edit, is_uniform }
    }

    /// The same costs for editing in the other direction.
    pub fn reversed(&self) -> Self {
        let listed = self.listed.iter().map(|(&(from, to), &cost)| ((to, from), cost)).collect();
        Self { delete: self.insert.clone(), insert: self.delete.clone(), listed, ..self.clone() }
    }

    pub fn is_symmetric(&self) -> bool {
        self.delete == self.insert
            && self.listed.keys().all(|&(a, b)| self.relabel(a, b) == self.relabel(b, a))
    }

    /// Whether the cost table mentions `label`. Unlisted labels differ only in what they equal.
    pub fn is_listed(&self, label: LabelId) -> bool {
        self.is_listed[label as usize]
    }

    #[inline]
    pub fn relabel(&self, from: LabelId, to: LabelId) -> u64 {
        let listed = (self.is_listed(from) && self.is_listed(to)).then(|| self.listed.get(&(from, to)));
        listed.flatten().copied().unwrap_or(if from == to { self.keep } else { self.relabel })
    }

    /// The gain of mapping `from` to `to`, which is a loss where the relabelling is dear.
    #[inline(always)]
    pub fn signed(&self, from: LabelId, to: LabelId) -> i64 {
        (self.delete[from as usize] + self.insert[to as usize]) as i64 - self.relabel(from, to) as i64
    }

    /// The gain of mapping `from` to `to`, or 0 where deleting and inserting is the better way.
    #[inline]
    pub fn of(&self, from: LabelId, to: LabelId) -> u64 {
        self.signed(from, to).max(0) as u64
    }

    /// The cost of deleting all of `from` and inserting all of `to`.
    #[inline]
    pub fn replacing(&self, from: &[LabelId], to: &[LabelId]) -> u64 {
        if self.is_uniform {
            return (from.len() + to.len()) as u64;
        }
        let total =
            |labels: &[LabelId], costs: &[u64]| labels.iter().map(|&id| costs[id as usize]).sum::<u64>();
        total(from, &self.delete) + total(to, &self.insert)
    }
}

/// How many nodes of one pair of trees a given cost can delete and insert.
pub(super) struct Affordable(Vec<u64>);

impl Affordable {
    pub fn new(gains: &Gains, from: &Forest, to: &Forest) -> Self {
        let deletions = from.labels.iter().map(|&label| gains.delete[label as usize]);
        let mut totals: Vec<u64> =
            deletions.chain(to.labels.iter().map(|&label| gains.insert[label as usize])).collect();
        totals.sort_unstable();
        (1..totals.len()).for_each(|at| totals[at] += totals[at - 1]);
        Self(totals)
    }

    /// The most deletions and insertions in a script that costs `units` or less.
    pub fn gaps(&self, units: u64) -> usize {
        self.0.partition_point(|&total| total <= units)
    }
}

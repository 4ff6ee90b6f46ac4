//! A model as costs for the exact distance.

use dtdsim_core::Result;

use super::alphabet::NO_NODE;
use super::model::Model;
use super::square::{Role, Square};
use crate::edit::{Costs, Unlisted};

impl Model {
    /// The costs whose cheapest script is the model's likeliest: [`Score::Best`](super::Score::Best).
    ///
    /// An operation costs minus the log of its weight, less half of what each of its labels' likeliest
    /// operations would. That takes the same sum off every script of a pair, and leaves no cost below 0.
    pub fn costs(&self) -> Result<Costs> {
        let square = Square::new(self);
        let surprise = |probability: f64| -(probability * self.settings.shape_weight).ln();
        let halves = |role| -> Vec<f64> {
            let halves = square.partners(role).into_iter().map(|(_, likeliest)| surprise(likeliest) / 2.0);
            std::iter::once(0.0).chain(halves.skip(1)).collect()
        };
        let (of_sources, of_targets) = (halves(Role::Source), halves(Role::Target));
        let cost = |from: usize, to: usize| {
            let cost = surprise(square.table[(from, to)]) - of_sources[from] - of_targets[to];
            // The digits past these are noise, and would keep round costs out of narrow lanes.
            (cost.max(0.0) * 1e12).round() / 1e12
        };
        let unseen = square.unseen();
        // These two are rough guesses, whose further digits would widen the lanes of every distance.
        let [delete, insert] =
            [cost(unseen, NO_NODE), cost(NO_NODE, unseen)].map(|cost| (cost * 10.0).round() / 10.0);
        let mut costs = Costs::with_unlisted(Unlisted { delete, insert, relabel: f64::INFINITY, keep: 0.0 })?;
        for (from, to) in (0..unseen).flat_map(|from| (0..unseen).map(move |to| (from, to))).skip(1) {
            costs.set(
                (square.alphabet.label(from).cloned(), square.alphabet.label(to).cloned()),
                cost(from, to),
            )?;
        }
        Ok(costs)
    }
}

//! A model as one square table.

use dtdsim_core::Label;
use nalgebra::DMatrix;

use super::alphabet::{Alphabet, NO_NODE};
use super::extended::Extended;
use super::kernel::Weights;
use super::model::Model;

/// A model's table over all its labels as both sources and targets, with one more code for the unseen.
#[derive(Debug)]
pub(super) struct Square {
    pub alphabet: Alphabet,
    pub table: DMatrix<f64>,
    /// The probability that an unseen label is kept.
    pub kept: f64,
}

impl Square {
    pub fn new(model: &Model) -> Self {
        let alphabet: Alphabet = model.sources.labels().iter().chain(model.targets.labels()).collect();
        let (extended, unseen) = (Extended::new(model), alphabet.codes());
        let known = |from, to| extended.probability(alphabet.label(from), alphabet.label(to));
        let deleted = |from| if from == unseen { extended.deleted } else { known(from, NO_NODE) };
        let inserted = |to| if to == unseen { extended.inserted } else { known(NO_NODE, to) };
        let table = DMatrix::from_fn(unseen + 1, unseen + 1, |from, to| match (from, to) {
            (_, NO_NODE) => deleted(from),
            (NO_NODE, _) => inserted(to),
            _ if from == unseen || to == unseen => deleted(from) * inserted(to),
            _ => known(from, to),
        });
        Self { alphabet, table, kept: extended.kept }
    }

    pub fn weights(&self, shape_weight: f64) -> Weights {
        Weights::new(&self.table, shape_weight).with_unknown(self.unseen(), self.kept * shape_weight)
    }

    pub fn unseen(&self) -> usize {
        self.alphabet.codes()
    }

    pub fn code(&self, label: &Label) -> usize {
        self.alphabet.code(Some(label)).unwrap_or(self.unseen())
    }

    /// For each code, the likeliest code on the other side. Ties go to the label itself.
    pub fn partners(&self, role: Role) -> Vec<(usize, f64)> {
        let likeliest = |own: usize| {
            let with =
                |other| (other, self.table[if role == Role::Source { (own, other) } else { (other, own) }]);
            let candidates = (0..self.unseen()).chain([own]).map(with);
            candidates.max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default()
        };
        (0..self.unseen()).map(likeliest).chain([(self.unseen(), self.kept)]).collect()
    }
}

/// Whether a tree or label is edited from, or into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Source,
    Target,
}

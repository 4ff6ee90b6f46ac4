//! Unseen labels that take after the known ones which are spelt most like them.

use dtdsim_core::Label;
use nalgebra::DMatrix;
use rustc_hash::FxHashMap;

use super::alphabet::{Alphabet, NO_NODE};
use super::model::{MOST_LABELS, Model};
use super::spelling::Spellings;

/// With a smaller share of their trigrams in common, two labels have nothing to do with each other.
const LEAST_LIKENESS: f64 = 0.25;
/// What a relabelling costs over that of the stand-in, so that different labels are never at distance 0.
const SURCHARGE: f64 = 1.0;

impl Model {
    /// The model with a place for the `unseen` labels too, if its costs go by spelling.
    ///
    /// Its table is then no longer a distribution, and is not for saving.
    pub fn with_stand_ins(&self, unseen: &[&Label]) -> Option<Self> {
        if !self.goes_by_spelling || unseen.is_empty() || self.sources != self.targets {
            return None;
        }
        let spellings = Spellings::new(self.sources.labels());
        let stand_in = |label| {
            let (likeness, code) =
                spellings.likeness(label).into_iter().zip(1..).max_by(|a, b| a.0.total_cmp(&b.0))?;
            (likeness >= LEAST_LIKENESS).then_some((label, code))
        };
        let stand_ins: FxHashMap<&Label, usize> =
            unseen.iter().copied().filter_map(stand_in).take(MOST_LABELS).collect();
        let alphabet: Alphabet = self.sources.labels().iter().chain(stand_ins.keys().copied()).collect();
        let origin = |code| {
            let label = alphabet.label(code);
            let borrowed = label.and_then(|label| stand_ins.get(label).copied());
            (borrowed.or_else(|| self.sources.code(label)).unwrap_or(NO_NODE), borrowed.is_some())
        };
        let origins = Vec::from_iter((0..alphabet.codes()).map(origin));
        let table = DMatrix::from_fn(origins.len(), origins.len(), |from, to| {
            let [(source, is_new_source), (target, is_new_target)] = [origins[from], origins[to]];
            let is_guess = (is_new_source || is_new_target) && from != to && from != NO_NODE && to != NO_NODE;
            self.table[(source, target)] * if is_guess { (-SURCHARGE).exp() } else { 1.0 }
        });
        Some(Self { sources: alphabet.clone(), targets: alphabet, table, counts: None, ..self.clone() })
    }
}

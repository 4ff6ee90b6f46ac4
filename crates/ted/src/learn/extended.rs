//! Probabilities for the operations that a model has not seen.

use dtdsim_core::Label;

use super::alphabet::NO_NODE;
use super::kernel::IMPOSSIBLE;
use super::model::Model;

/// A model, extended to the operations that its table has no place for.
///
/// Such an operation takes the probability of its reverse, if that has a place. Otherwise a label
/// stays itself as readily as it has its likeliest fate, and to relabel it is as likely as to delete
/// and insert. A label that the model has never seen is taken for an average one.
pub(super) struct Extended<'a> {
    model: &'a Model,
    /// The probability that an unseen label is deleted.
    pub deleted: f64,
    /// That it is inserted.
    pub inserted: f64,
    /// That it is kept.
    pub kept: f64,
}

impl<'a> Extended<'a> {
    pub fn new(model: &'a Model) -> Self {
        let table = &model.table;
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len().max(1) as f64;
        let deleted = mean(table.row_iter().skip(1).map(|row| row[NO_NODE]).collect());
        let inserted = mean(table.column_iter().skip(1).map(|column| column[NO_NODE]).collect());
        let kept = mean(table.row_iter().skip(1).map(|row| row.max()).collect());
        // Even where training saw no insertion at all, a new label may well be one.
        let [deleted, inserted] = [deleted, inserted].map(|seen| seen.max(kept / 100.0));
        Self { model, deleted, inserted, kept }
    }

    pub fn probability(&self, from: Option<&Label>, to: Option<&Label>) -> f64 {
        let listed = self.model.listed(from, to).or_else(|| self.model.listed(to, from));
        let probability = listed.unwrap_or_else(|| match (from, to) {
            (_, None) => self.deleted,
            (None, _) => self.inserted,
            _ if from == to => self.likeliest_with(from),
            _ => self.probability(from, None) * self.probability(None, to),
        });
        probability.max(IMPOSSIBLE)
    }

    fn likeliest_with(&self, label: Option<&Label>) -> f64 {
        let Model { sources, targets, table, .. } = self.model;
        let as_source = sources.code(label).map(|from| table.row(from).max());
        as_source.or_else(|| targets.code(label).map(|to| table.column(to).max())).unwrap_or(self.kept)
    }
}

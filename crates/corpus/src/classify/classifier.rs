//! Which collection makes a document's markup likeliest.
//!
//! On each occasion that a document reaches, it makes or declines each choice that some training
//! document made there, and makes it with certain log odds. A collection's score is the
//! log-likelihood of all that. Documents count once each, so a long one does not drown the rest.

use std::sync::OnceLock;

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::estimate::{Estimate, Sample};
use crate::usage::{Moments, Occasion, Usage};

/// How much the odds of choices count, beside whether they are made at all.
pub(super) const WEIGHT_OF_ODDS: f64 = 0.5;
/// As in a Pólya urn, a choice that nobody has made weighs as much as this many documents.
pub(super) const NOVELTY: f64 = 3.0;

/// The models of some collections.
pub struct Classifier {
    /// How many documents each collection has.
    sizes: Vec<u64>,
    tables: FxHashMap<Occasion, OccasionTable>,
}

/// Where a document belongs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likeliest {
    /// The index of the likeliest collection. Of equals, the first.
    pub collection: usize,
    /// Its score, in nats. Higher is closer; only one document's scores compare.
    pub score: f64,
    /// The next likeliest collection, and by how much it falls short.
    pub runner_up: Option<(usize, f64)>,
    /// The share of the document's choices that no training document makes.
    pub unseen: f64,
}

/// What the collections do on one occasion. It has a column for each collection that reaches it,
/// and a last, empty one that stands for all the others.
#[derive(Default)]
struct OccasionTable {
    collections: Vec<usize>,
    /// For each column, the documents that reach the occasion.
    reached: Vec<u64>,
    /// For each choice, in order, the documents of each column that make it.
    rows: Vec<(Option<Label>, Vec<Moments>)>,
    row_of: FxHashMap<Option<Label>, usize>,
    /// By the column that a document is left out of: what each column scores if all is declined.
    /// With it, a document costs time only for the choices that it makes.
    declining_all: Vec<OnceLock<Vec<f64>>>,
}

impl Classifier {
    /// Estimates a model for each collection.
    pub fn new(collections: &[&Usage]) -> Self {
        let mut tables: FxHashMap<Occasion, OccasionTable> = FxHashMap::default();
        for (collection, usage) in collections.iter().enumerate() {
            for (occasion, documents) in &usage.reached {
                let table = tables.entry(occasion.clone()).or_default();
                table.collections.push(collection);
                table.reached.push(documents.count());
            }
        }
        tables.values_mut().for_each(|table| table.reached.push(0));
        for (collection, usage) in collections.iter().enumerate() {
            for ((occasion, next), &moments) in &usage.chosen {
                tables.get_mut(occasion).into_iter().for_each(|table| table.enter(next, collection, moments));
            }
        }
        tables.values_mut().for_each(OccasionTable::finish);
        Self { sizes: collections.iter().map(|usage| usage.documents().count()).collect(), tables }
    }

    /// Where one document belongs. `left_out_of` is the collection that it was counted in, if it
    /// is to be judged as though it had not been. There is none if no collection is left.
    pub fn classify(&self, document: &Usage, left_out_of: Option<usize>) -> Option<Likeliest> {
        let (scores, unseen) = self.scores(document, left_out_of);
        let has_others =
            |&collection: &usize| self.sizes[collection] > u64::from(left_out_of == Some(collection));
        let mut ranking: Vec<usize> = (0..scores.len()).filter(has_others).collect();
        ranking.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        let &collection = ranking.first()?;
        let runner_up = ranking.get(1).map(|&next| (next, scores[collection] - scores[next]));
        let unseen = unseen as f64 / document.chosen.len() as f64;
        Some(Likeliest { collection, score: scores[collection], runner_up, unseen })
    }

    /// Each collection's score, and the number of unseen choices.
    pub(super) fn scores(&self, document: &Usage, left_out_of: Option<usize>) -> (Vec<f64>, usize) {
        let (mut scores, mut shared) = (vec![0.0; self.sizes.len()], 0.0);
        let mut add = |table: &OccasionTable, terms: &[f64]| {
            let of_others = terms[table.collections.len()];
            shared += of_others;
            table
                .collections
                .iter()
                .zip(terms)
                .for_each(|(&collection, term)| scores[collection] += term - of_others);
        };
        for table in document.reached.keys().filter_map(|occasion| self.tables.get(occasion)) {
            add(table, table.declining_all(table.column(left_out_of)));
        }
        let (mut terms, mut seen) = (Vec::new(), 0);
        for ((occasion, next), &own) in &document.chosen {
            let Some(table) = self.tables.get(occasion) else { continue };
            let left_out = table.column(left_out_of);
            terms.clear();
            terms.resize(table.reached.len(), 0.0);
            let row =
                table.row_of.get(next).map(|&row| ChoiceRow { table, made: &table.rows[row].1, left_out });
            row.iter().for_each(|row| row.add_declining(-1.0, &mut terms));
            match row.filter(ChoiceRow::is_made_by_others) {
                Some(row) => {
                    let weight_of_odds = if *occasion == Occasion::Vocabulary { 0.0 } else { WEIGHT_OF_ODDS };
                    row.add_making(own, weight_of_odds, &mut terms);
                    seen += 1;
                }
                // A new element is judged by the events that it brings.
                None if *occasion == Occasion::Vocabulary => {}
                None => table.add_novelty(left_out, &mut terms),
            }
            add(table, &terms);
        }
        (scores.into_iter().map(|score| score + shared).collect(), document.chosen.len() - seen)
    }
}

impl OccasionTable {
    fn enter(&mut self, next: &Option<Label>, collection: usize, moments: Moments) {
        let row = *self.row_of.entry(next.clone()).or_insert_with(|| {
            self.rows.push((next.clone(), vec![Moments::default(); self.reached.len()]));
            self.rows.len() - 1
        });
        if let Some(column) = self.column(Some(collection)) {
            self.rows[row].1[column] = moments;
        }
    }

    /// Puts the rows in order, so that sums over them do not depend on how threads shared the reading.
    fn finish(&mut self) {
        self.rows.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
        self.row_of.extend(self.rows.iter().map(|(next, _)| next.clone()).zip(0..));
        self.declining_all.resize_with(self.reached.len(), OnceLock::new);
    }

    fn column(&self, collection: Option<usize>) -> Option<usize> {
        self.collections.binary_search(&collection?).ok()
    }

    /// Adds the log-probability of a new choice, which is lower where more documents have gone without it.
    fn add_novelty(&self, left_out: Option<usize>, terms: &mut [f64]) {
        for (column, (term, &reached)) in terms.iter_mut().zip(&self.reached).enumerate() {
            let others = reached - u64::from(left_out == Some(column));
            *term += (NOVELTY / (others as f64 + NOVELTY)).ln();
        }
    }

    fn declining_all(&self, left_out: Option<usize>) -> &[f64] {
        self.declining_all[left_out.unwrap_or(self.collections.len())].get_or_init(|| {
            let mut terms = vec![0.0; self.reached.len()];
            self.rows.iter().for_each(|(_, made)| {
                ChoiceRow { table: self, made, left_out }.add_declining(1.0, &mut terms)
            });
            terms
        })
    }
}

/// One choice, as a document that is left out of some column sees it.
#[derive(Clone, Copy)]
struct ChoiceRow<'t> {
    table: &'t OccasionTable,
    made: &'t [Moments],
    left_out: Option<usize>,
}

impl ChoiceRow<'_> {
    /// For a choice that the document in hand makes.
    fn is_made_by_others(&self) -> bool {
        self.made.iter().map(|made| made.documents.count()).sum::<u64>() > u64::from(self.left_out.is_some())
    }

    /// For each column, the other documents that reach the occasion and those that make the choice.
    fn others(self, own: Moments) -> impl Iterator<Item = (u64, Moments)> + Clone {
        self.table.reached.iter().zip(self.made).enumerate().map(move |(column, (&reached, &made))| {
            if self.left_out == Some(column) { (reached - 1, made.without(own)) } else { (reached, made) }
        })
    }

    /// Adds `sign` times the log-probability of declining, unless the document left out cannot have.
    fn add_declining(self, sign: f64, terms: &mut [f64]) {
        if self
            .left_out
            .is_some_and(|column| self.made[column].documents.count() == self.table.reached[column])
        {
            return;
        }
        let samples = self
            .others(Moments::default())
            .map(|(reached, made)| Sample::of_share(made.documents.count(), reached));
        let chance = Estimate::of_shares(samples.clone());
        terms
            .iter_mut()
            .zip(samples)
            .for_each(|(term, sample)| *term += sign * (1.0 - chance.mean(sample)).ln());
    }

    /// Adds the log-likelihood of making the choice as in `own`.
    fn add_making(self, own: Moments, weight_of_odds: f64, terms: &mut [f64]) {
        let shares =
            self.others(own).map(|(reached, made)| Sample::of_share(made.documents.count(), reached));
        let odds = self.others(own).map(|(_, made)| Sample::from(made));
        let (chance, usual_odds) = (Estimate::of_shares(shares.clone()), Estimate::of_log_odds(odds.clone()));
        let (log_odds, _) = own.sums();
        for (term, (share, odds)) in terms.iter_mut().zip(shares.zip(odds)) {
            *term += chance.mean(share).ln() + weight_of_odds * usual_odds.log_density(odds, log_odds);
        }
    }
}

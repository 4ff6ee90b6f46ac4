//! Which collection makes a document's markup likeliest.
//!
//! On each occasion that a document reaches, it makes or declines each choice that some training
//! document made there, and makes it with certain log odds. A collection's score is the
//! log-likelihood of all that. Documents count once each, so a long one does not drown the rest.

use dtdsim_core::Label;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::departure::Departures;
use super::table::{Row, Table};
use crate::choice::{Made, Occasion, by_occasion};
use crate::usage::{Usage, moments_of};

/// How much the choices of `occasion` count. An element's many events repeat one another's evidence.
pub fn weight<L>(occasion: &Occasion<L>) -> f64 {
    match occasion {
        Occasion::Vocabulary | Occasion::Children(..) => 1.0,
        Occasion::Formats(..) | Occasion::Values(..) => 2.0,
        Occasion::Attributes(_) => 4.0,
    }
}

/// The models of some collections.
pub struct Classifier<'u> {
    collections: Vec<&'u Usage>,
    /// How many documents each has.
    sizes: Vec<u64>,
    tables: FxHashMap<Occasion<&'u Label>, Table<'u>>,
    /// If some collection lacks attributes, all are judged by their elements alone.
    with_attributes: bool,
}

/// Where a document belongs, if anywhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Likeliest {
    /// The index of the likeliest collection. Of equals, the first.
    pub collection: usize,
    /// Its score, in nats. Higher is closer; only one document's scores compare.
    pub score: f64,
    /// The next likeliest collection, and by how much it falls short.
    pub runner_up: Option<(usize, f64)>,
    /// The share of the document's elements and events that no training document has.
    pub unseen: f64,
    /// How far it departs from the likeliest collection, beside that collection's own documents.
    pub departure: f64,
}

/// Classifies one document after another, and keeps the sums that they share. One for each thread.
pub struct Judge<'c, 'u> {
    classifier: &'c Classifier<'u>,
    /// The collection that the documents were counted in, if each is to be judged as though it had not been.
    left_out_of: Option<usize>,
    /// By the address of a table: what each column scores if all is declined.
    declining_all: FxHashMap<usize, Vec<f64>>,
    /// By the address of a row: what each column gains if it is taken instead.
    taking: FxHashMap<usize, Vec<f64>>,
    departures: Departures<'u>,
}

impl<'u> Classifier<'u> {
    /// Estimates a model for each collection.
    pub fn new(collections: Vec<&'u Usage>) -> Self {
        let mut practices = FxHashMap::<_, Vec<_>>::default();
        for (collection, usage) in collections.iter().enumerate() {
            for (occasion, practice) in
                usage.occasions.iter().filter(|(_, one)| one.options.exceeded().is_none())
            {
                practices.entry(occasion.borrowed()).or_default().push((collection, practice));
            }
        }
        Self {
            sizes: collections.iter().map(|usage| usage.documents()).collect(),
            tables: practices.into_par_iter().map(|(occasion, all)| (occasion, Table::new(&all))).collect(),
            with_attributes: collections.iter().all(|usage| !usage.lacks_attributes),
            collections,
        }
    }

    /// A judge of new documents or, with `left_out_of`, of those of that collection.
    pub fn judge(&self, left_out_of: Option<usize>) -> Judge<'_, 'u> {
        let (declining_all, taking, departures) = Default::default();
        Judge { classifier: self, left_out_of, declining_all, taking, departures }
    }
}

impl Judge<'_, '_> {
    /// Where the document with these [`merged`](crate::choice::merged) choices belongs, unless no collection is left.
    pub fn classify(&mut self, mut choices: Vec<Made>) -> Option<Likeliest> {
        let Classifier { collections, sizes, with_attributes, .. } = self.classifier;
        choices.retain(|made| *with_attributes || made.choice.occasion.is_structural());
        let (scores, unseen) = self.scores(&choices);
        let is_own = |collection: usize| self.left_out_of == Some(collection);
        let best_but = |taken: Option<usize>| {
            let candidates =
                (0..scores.len()).filter(|&one| Some(one) != taken && sizes[one] > u64::from(is_own(one)));
            candidates.min_by(|&a, &b| scores[b].total_cmp(&scores[a]))
        };
        let collection = best_but(None)?;
        let runner_up = best_but(Some(collection)).map(|next| (next, scores[collection] - scores[next]));
        let departure = self.departures.of(&choices, collections[collection], is_own(collection));
        Some(Likeliest { collection, score: scores[collection], runner_up, unseen, departure })
    }

    /// Each collection's score, and the share of structural choices that are unseen.
    pub(super) fn scores(&mut self, choices: &[Made]) -> (Vec<f64>, f64) {
        let (mut scores, mut shared) = (vec![0.0; self.classifier.sizes.len()], 0.0);
        let (mut terms, mut structural, mut seen) = (Vec::new(), 0, 0);
        for (occasion, run) in by_occasion(choices) {
            let is_structural = usize::from(occasion.is_structural());
            structural += is_structural * run.len();
            let Some(table) = self.classifier.tables.get(&occasion) else { continue };
            seen += is_structural * self.score_occasion(table, occasion, run, &mut terms);
            let (weight, of_others) = (weight(&occasion), terms[table.collections.len()]);
            shared += weight * of_others;
            for (&collection, term) in table.collections.iter().zip(&terms) {
                scores[collection] += weight * (term - of_others);
            }
        }
        (
            scores.into_iter().map(|score| score + shared).collect(),
            (structural - seen) as f64 / structural as f64,
        )
    }

    /// Sets `terms` to what each column scores for the choices in `run`, and says how many of those are known.
    fn score_occasion(
        &mut self,
        table: &Table,
        occasion: Occasion<&Label>,
        run: &[Made],
        terms: &mut Vec<f64>,
    ) -> usize {
        let left_out = table.column(self.left_out_of);
        // Values are too many for the lack of one, or a new one, to mean anything.
        let is_value = matches!(occasion, Occasion::Values(..));
        let zeros = || vec![0.0; table.columns()];
        terms.clone_from(self.declining_all.entry(std::ptr::from_ref(table).addr()).or_insert_with(|| {
            let mut sums = zeros();
            let rows = table.rows().iter().filter(|_| !is_value);
            rows.for_each(|row| table.add_declining(row, left_out, 1.0, &mut sums));
            sums
        }));
        let mut known = 0;
        for (option, own) in moments_of(run) {
            let row = table.row(option);
            let known_row = row.filter(|row| row.is_made_by_others(left_out));
            if let Some(row) = if is_value { known_row } else { row } {
                let gains = self.taking.entry(std::ptr::from_ref::<Row>(row).addr()).or_insert_with(|| {
                    let mut gains = zeros();
                    if !is_value {
                        table.add_declining(row, left_out, -1.0, &mut gains);
                    }
                    known_row.into_iter().for_each(|row| table.add_making(row, left_out, &mut gains));
                    gains
                });
                terms.iter_mut().zip(gains).for_each(|(term, gain)| *term += *gain);
            }
            match (known_row, occasion) {
                (Some(row), Occasion::Children(..)) => row.add_odds(own, left_out, terms),
                // A new element is judged by the events that it brings.
                (Some(_), _) | (None, Occasion::Vocabulary | Occasion::Values(..)) => {}
                (None, _) => table.add_novelty(left_out, terms),
            }
            known += usize::from(known_row.is_some());
        }
        known
    }
}

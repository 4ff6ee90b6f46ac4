//! What all the collections do on one occasion.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::estimate::{Sample, Totals};
use crate::usage::{Moments, Practice};

/// As in a Pólya urn, a choice that nobody has made weighs as much as this many documents.
pub const NOVELTY: f64 = 3.0;

/// It has a column for each collection that reaches the occasion, and a last, empty one for all the others.
pub struct Table<'u> {
    /// The collection of each column but the last.
    pub collections: Vec<usize>,
    /// For each column, the documents that reach the occasion.
    reached: Vec<u64>,
    /// In order of options, so that sums over them do not depend on how threads shared the reading.
    rows: Vec<Row<'u>>,
}

/// One option.
pub struct Row<'u> {
    option: &'u str,
    /// The columns in which some documents take it.
    makers: Vec<(usize, Moments)>,
    odds: Totals,
    shares: OnceLock<Shares>,
}

/// Many small collections have few different shares between them, so each logarithm is taken once.
struct Shares {
    /// Each different pair of the documents that take the option and those that reach the occasion.
    distinct: Vec<(u64, u64)>,
    of_column: Vec<u32>,
    totals: Totals,
}

impl<'u> Table<'u> {
    /// From what each collection that reaches the occasion does there, in order of collections.
    pub fn new(practices: &[(usize, &'u Practice)]) -> Self {
        let mut cells = Vec::new();
        for (column, (_, practice)) in practices.iter().enumerate() {
            cells.extend(practice.options.iter().map(|(option, &moments)| (&**option, column, moments)));
        }
        cells.sort_unstable_by_key(|&(option, column, _)| (option, column));
        let row = |cells: &[(&'u str, usize, Moments)]| Row {
            option: cells[0].0,
            makers: cells.iter().map(|&(_, column, moments)| (column, moments)).collect(),
            odds: Totals::of(cells.iter().map(|&(.., moments)| moments.into())),
            shares: OnceLock::new(),
        };
        Self {
            collections: practices.iter().map(|&(collection, _)| collection).collect(),
            reached: practices.iter().map(|(_, practice)| practice.reached.count()).chain([0]).collect(),
            rows: cells.chunk_by(|a, b| a.0 == b.0).map(row).collect(),
        }
    }

    pub fn columns(&self) -> usize {
        self.reached.len()
    }

    pub fn column(&self, collection: Option<usize>) -> Option<usize> {
        self.collections.binary_search(&collection?).ok()
    }

    pub fn rows(&self) -> &[Row<'u>] {
        &self.rows
    }

    pub fn row(&self, option: &str) -> Option<&Row<'u>> {
        Some(&self.rows[self.rows.binary_search_by_key(&option, |row| row.option).ok()?])
    }

    /// Adds the log-probability of a new choice, which is lower where more documents have gone without it.
    pub fn add_novelty(&self, left_out: Option<usize>, terms: &mut [f64]) {
        for (column, (term, &reached)) in terms.iter_mut().zip(&self.reached).enumerate() {
            let others = reached - u64::from(left_out == Some(column));
            *term += (NOVELTY / (others as f64 + NOVELTY)).ln();
        }
    }

    /// Adds `sign` times the log-probability of declining, unless the document left out cannot have.
    pub fn add_declining(&self, row: &Row, left_out: Option<usize>, sign: f64, terms: &mut [f64]) {
        if left_out.is_none_or(|column| row.made_in(column) < self.reached[column]) {
            self.add_by_chance(
                row,
                left_out.map(|column| (column, 0)),
                |chance| sign * (1.0 - chance).ln(),
                terms,
            );
        }
    }

    /// Adds the log-probability of taking the option, as the document left out does.
    pub fn add_making(&self, row: &Row, left_out: Option<usize>, terms: &mut [f64]) {
        self.add_by_chance(row, left_out.map(|column| (column, 1)), f64::ln, terms);
    }

    /// `left_out` is a document's column, and 1 if it takes the option.
    fn add_by_chance(
        &self,
        row: &Row,
        left_out: Option<(usize, u64)>,
        term_of: impl Fn(f64) -> f64,
        terms: &mut [f64],
    ) {
        let Shares { distinct, of_column, totals } = row.shares.get_or_init(|| self.shares(row));
        let mut totals = *totals;
        let without_it = left_out.map(|(column, own)| {
            let (made, reached) = distinct[of_column[column] as usize];
            let rest = Sample::of_share(made.saturating_sub(own), reached - 1);
            totals.replace(Sample::of_share(made, reached), rest);
            (column, terms[column], rest)
        });
        let estimate = totals.estimate_shares();
        let term_of = |sample| term_of(estimate.mean(sample));
        let by_share =
            Vec::from_iter(distinct.iter().map(|&(made, reached)| term_of(Sample::of_share(made, reached))));
        terms.iter_mut().zip(of_column).for_each(|(term, &share)| *term += by_share[share as usize]);
        if let Some((column, before, rest)) = without_it {
            terms[column] = before + term_of(rest);
        }
    }

    fn shares(&self, row: &Row) -> Shares {
        let mut pairs = Vec::from_iter(self.reached.iter().map(|&reached| (0, reached)));
        row.makers.iter().for_each(|&(column, moments)| pairs[column].0 = moments.documents.count());
        let (mut distinct, mut numbers) = (Vec::new(), FxHashMap::default());
        let number = |&pair: &(u64, u64)| {
            *numbers.entry(pair).or_insert_with(|| {
                distinct.push(pair);
                distinct.len() as u32 - 1
            })
        };
        let of_column = pairs.iter().map(number).collect();
        let totals = Totals::of(pairs.iter().map(|&(made, reached)| Sample::of_share(made, reached)));
        Shares { distinct, of_column, totals }
    }
}

impl Row<'_> {
    fn moments_in(&self, column: usize) -> Moments {
        let found = self.makers.binary_search_by_key(&column, |&(column, _)| column);
        found.map_or_else(|_| Moments::default(), |place| self.makers[place].1)
    }

    fn made_in(&self, column: usize) -> u64 {
        self.moments_in(column).documents.count()
    }

    /// For an option that the document in hand takes.
    pub fn is_made_by_others(&self, left_out: Option<usize>) -> bool {
        !matches!(self.makers[..], [(column, moments)] if left_out == Some(column) && moments.documents.count() == 1)
    }

    /// Adds the log density of the odds with which a document takes the option.
    pub fn add_odds(&self, own: Moments, left_out: Option<usize>, terms: &mut [f64]) {
        let mut totals = self.odds;
        if let Some(made) = left_out.map(|column| self.moments_in(column)) {
            totals.replace(made.into(), made.without(own).into());
        }
        let (estimate, (log_odds, _)) = (totals.estimate_log_odds(), own.sums());
        let of_none = estimate.log_density(Sample::default(), log_odds);
        terms.iter_mut().for_each(|term| *term += of_none);
        for &(column, made) in &self.makers {
            let others = if left_out == Some(column) { made.without(own) } else { made };
            terms[column] += estimate.log_density(others.into(), log_odds) - of_none;
        }
    }
}

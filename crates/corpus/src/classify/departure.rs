//! How far a document departs from a collection, beside how far the collection's own documents do.
//!
//! A departure is a choice that the document makes and none of the collection does, or one that all
//! of the collection make and the document does not. Leaving out each of the collection's documents in
//! turn would show how many to expect. That needs only counts: as in Good and Turing's estimate, a
//! choice that just one document makes, or just one declines, is one departure by that document.

use std::marker::PhantomData;

use rustc_hash::FxHashMap;

use crate::choice::{Made, Occasion, by_occasion};
use crate::usage::{Practice, Usage, moments_of};

/// So many departures are granted beyond those expected, since a uniform collection expects none.
const SLACK: f64 = 4.0;
/// Past this, a document belongs to no collection. 3% of real documents pass it in their own.
pub const MOST_DEPARTURE: f64 = 1.5;

#[derive(Clone, Copy, Default)]
struct Balance {
    found: f64,
    expected: f64,
}

/// Keeps, by the address of each practice met, the balance of a document that declines all of it.
#[derive(Default)]
pub struct Departures<'u>(FxHashMap<usize, Balance>, PhantomData<&'u Practice>);

impl<'u> Departures<'u> {
    /// The departures found, over those expected. `is_own` says that the document was counted in `usage`.
    pub fn of(&mut self, choices: &[Made], usage: &'u Usage, is_own: bool) -> f64 {
        let mut total = Balance::default();
        for (occasion, run) in by_occasion(choices).filter(|(one, _)| !matches!(one, Occasion::Values(..))) {
            let Some(practice) = usage.practice(occasion).filter(|one| one.options.exceeded().is_none())
            else {
                continue;
            };
            let others = practice.reached.count().saturating_sub(u64::from(is_own));
            if others == 0 {
                continue;
            }
            let declining_all = self.0.entry(std::ptr::from_ref(practice).addr()).or_insert_with(|| {
                let mut sum = Balance::default();
                let makers = practice.options.iter().map(|(_, moments)| moments.documents.count());
                makers.for_each(|makers| sum.add(1.0, false, makers, others));
                sum
            });
            let mut own = *declining_all;
            for (option, _) in moments_of(run) {
                let makers = practice.documents_with(option);
                own.add(-1.0, false, makers, others);
                own.add(1.0, true, makers.saturating_sub(u64::from(is_own)), others);
            }
            total.found += own.found;
            total.expected += own.expected / others as f64;
        }
        total.found / (total.expected + SLACK)
    }
}

impl Balance {
    /// Adds `sign` times what one choice brings, which `makers` of the `others` make.
    fn add(&mut self, sign: f64, is_made: bool, makers: u64, others: u64) {
        let departs = makers == if is_made { 0 } else { others };
        let others_departing = u8::from(makers == 1) + u8::from(makers > 0 && makers + 1 == others);
        self.found += sign * f64::from(u8::from(departs));
        self.expected += sign * f64::from(others_departing);
    }
}

//! Which markup makes two collections differ, in words.

mod attributes;
mod contrast;
mod elements;
mod fields;
mod habits;
mod local;
mod observation;
mod pair;
mod shift;
mod substitutions;
#[cfg(test)]
mod tests;
mod zero;

use dtdsim_core::prose::one_of;
use dtdsim_core::{Error, Result};
use dtdsim_read::{Collection, Reader, Total};

use self::pair::{Pair, Subject};
use crate::counting::{Sampling, Wants};
use crate::gathering::{Gathering, Group, Grouping, Strays};
use crate::inventory::Listing;
use crate::similarity::Measure;

pub use contrast::{Contrast, Portrait, Remark};
pub use habits::Difference;
pub use observation::{Explanation, Observation, Rates, Topic, Whole};

/// An attribute's values are compared unless one side has more than this.
const MOST_VALUES: u64 = 1000;
/// What a group is compared with, where there are more than two.
const THE_REST: &str = "the rest";

/// How to explain two collections.
#[derive(Clone, Debug)]
pub struct Explain {
    /// [`Measure::Js`] and [`Measure::Local`] are explained by their terms, and the others by each element's cosine.
    pub measure: Measure,
    /// The most observations on each topic.
    pub top: usize,
    /// How documents form collections.
    pub grouping: Grouping,
    /// The names of two groups to compare, or of one to compare with all the others.
    ///
    /// With none, two groups are compared with one another, and of more, each with all the others.
    pub groups: Vec<String>,
    /// What to do with strays.
    pub strays: Strays,
}

impl Default for Explain {
    fn default() -> Self {
        let (grouping, groups, strays) = Default::default();
        Self { measure: Measure::Js, top: 10, grouping, groups, strays }
    }
}

impl Explain {
    /// Reads and compares `collections`, which must be two unless they are divided into groups.
    pub fn run(&self, reader: &Reader, collections: &[Collection]) -> Result<Explanation> {
        let (names, subjects) = self.read(reader, collections)?;
        let chosen = self.groups.iter().map(|wanted| position(&names, wanted)).collect::<Result<Vec<_>>>()?;
        let between = |a: usize, b: usize| {
            Pair { names: [&names[a], &names[b]], sides: [&subjects[a], &subjects[b]] }.observations(self)
        };
        let observations = match (&chosen[..], names.len()) {
            (&[a, b], _) => between(a, b)?,
            ([], 2) => between(0, 1)?,
            (&[one], _) => {
                let rest = pooled(Subject::default(), subjects[..one].iter().chain(&subjects[one + 1..]));
                Pair { names: [&names[one], THE_REST], sides: [&subjects[one], &rest] }.observations(self)?
            }
            ([], _) => self.each_against_the_rest(reader, &names, &subjects, Subject::default())?,
            _ => return Err(Error::usage("explain compares two groups, or one with the rest")),
        };
        Ok(Explanation { measure: self.measure, observations })
    }

    fn read(&self, reader: &Reader, collections: &[Collection]) -> Result<(Vec<String>, Vec<Subject>)> {
        let not_two =
            || Error::usage("explain needs two collections: folders, archives, documents or profiles");
        let is_undivided =
            matches!(self.grouping, Grouping::Whole) && !collections.iter().all(Collection::has_profile);
        if is_undivided && collections.len() != 2 {
            return Err(not_two());
        }
        let samples = if self.measure == Measure::Local { Sampling::Attributes } else { Sampling::None };
        let fields = Some(Listing { most_values: MOST_VALUES, formats: true, targets: false });
        let wants = Wants { lines: true, samples, fields, ..Wants::COUNTS };
        let gathering = Gathering { reader, strays: self.strays, wants, beside_documents: false };
        // One profile stands for the groups that it was saved in.
        let groups: Vec<Group<Subject>> = match collections {
            [one] if one.has_profile() => gathering.grouped(collections, &self.grouping)?,
            _ => gathering.divided(collections, &self.grouping)?,
        };
        if groups.len() < 2 {
            return Err(not_two());
        }
        Ok(groups.into_iter().map(|group| (group.collection.name, group.summary)).unzip())
    }

    /// `outside` pools the groups that are not among these. Halving makes each rest in a logarithmic number of merges.
    fn each_against_the_rest(
        &self,
        reader: &Reader,
        names: &[String],
        subjects: &[Subject],
        outside: Subject,
    ) -> Result<Vec<Observation>> {
        reader.diagnostics().cancellation().check()?;
        if let ([name], [subject]) = (names, subjects) {
            let mut observations =
                Pair { names: [name, THE_REST], sides: [subject, &outside] }.observations(self)?;
            observations.iter_mut().for_each(|observation| observation.group = Some(name.clone()));
            return Ok(observations);
        }
        let (first, second) = subjects.split_at(names.len() / 2);
        let (first_names, second_names) = names.split_at(first.len());
        let copy = outside.clone();
        let (of_first, of_second) = rayon::join(
            || self.each_against_the_rest(reader, first_names, first, pooled(copy, second)),
            || self.each_against_the_rest(reader, second_names, second, pooled(outside, first)),
        );
        Ok([of_first?, of_second?].concat())
    }
}

fn pooled<'s>(mut pool: Subject, parts: impl IntoIterator<Item = &'s Subject>) -> Subject {
    parts.into_iter().for_each(|part| pool.merge(part.clone()));
    pool
}

fn position(names: &[String], wanted: &str) -> Result<usize> {
    const MOST_NAMED: usize = 10;
    names.iter().position(|name| name == wanted).ok_or_else(|| {
        let known = one_of(&names[..names.len().min(MOST_NAMED)]);
        Error::usage(format!("no group is called {wanted}; try {known}"))
    })
}

//! Classifying documents by their nearest neighbours.

use std::collections::BTreeSet;
use std::path::PathBuf;

use dtdsim_core::tree::tell_texts_from_tags;
use dtdsim_ted::learn::{self, Voting, in_classes};

use super::lineup::NO_PAIR;
use crate::{
    Assignment, Cell, Classification, Diagnostics, Error, Grounds, Label, Model, NamedTree, Pricing, Reader,
    Result, Score,
};

/// Why a document has its class: the one with the most votes among its neighbours or, of equal ones,
/// that with the nearest member.
#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    /// How many neighbours have the class.
    pub votes: usize,
    /// The name of the nearest of them.
    pub nearest: String,
    /// The distance to that one.
    pub distance: f64,
}

impl Grounds for Vote {
    const COLUMNS: &'static [&'static str] = &["distance", "nearest", "votes"];

    fn cells(&self) -> Vec<Cell<'_>> {
        vec![self.distance.into(), (&self.nearest).into(), self.votes.into()]
    }
}

impl Pricing {
    /// Classifies each tree of `inputs` by its `k` nearest in `train`, whose inputs are the classes
    /// unless the trees carry their own. With no `inputs`, each training tree is classified by the others.
    ///
    /// With no `k`, the nearest decides, unless the model has found a better [way of voting](crate::Model::voting).
    pub fn classify(
        &self,
        reader: &Reader,
        train: &[PathBuf],
        inputs: &[PathBuf],
        k: Option<usize>,
    ) -> Result<Classification<Vote>> {
        let known = in_classes(reader.trees_by_input(train)?);
        let classes: BTreeSet<&Label> = known.iter().filter_map(|named| named.class.as_ref()).collect();
        let mut unknown = Vec::new();
        for (name, trees) in reader.trees_by_input(inputs)? {
            let class = Some(Label::new(&name)).filter(|class| classes.contains(class));
            unknown.extend(
                trees
                    .into_iter()
                    .map(|named| NamedTree { class: named.class.or_else(|| class.clone()), ..named }),
            );
        }
        self.classify_trees(known, (!inputs.is_empty()).then_some(unknown), k, reader.diagnostics())
    }

    /// The same for trees in memory. A tree that could be compared with none is left out.
    pub fn classify_trees(
        &self,
        known: Vec<NamedTree>,
        unknown: Option<Vec<NamedTree>>,
        k: Option<usize>,
        diagnostics: &Diagnostics,
    ) -> Result<Classification<Vote>> {
        let (known_count, mut trees) = (known.len(), known);
        let first = if unknown.is_some() { known_count } else { 0 };
        trees.extend(unknown.into_iter().flatten());
        tell_texts_from_tags(&mut trees);
        if known_count == 0 || trees.len() < 2 || trees.len() == first {
            return Err(Error::usage(NO_PAIR));
        }
        let metric = self.for_classifying()?.metric(&trees, diagnostics)?;
        let tallies = learn::classify(&trees, known_count, first, &metric, self.voting(k), diagnostics)?;
        let assign = |(named, tally): (&NamedTree, Option<learn::Tally>)| {
            let learn::Tally { class, votes, nearest } = tally?;
            let grounds =
                Vote { votes, nearest: trees[nearest.tree].name.clone(), distance: nearest.distance };
            Some(Assignment {
                document: named.name.clone(),
                collection: class,
                actual: named.class.clone(),
                grounds,
            })
        };
        Ok(Classification { assignments: trees[first..].iter().zip(tallies).filter_map(assign).collect() })
    }

    fn voting(&self, k: Option<usize>) -> Voting {
        let is_best = self.score.is_none_or(|score| score == Score::Best);
        let learned = self.model().and_then(Model::voting).filter(|_| k.is_none() && is_best);
        learned.unwrap_or(Voting { voters: k.unwrap_or(1), sharpness: 0.0 })
    }
}

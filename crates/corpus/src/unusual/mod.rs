//! The documents that are least like the rest of their collection.

mod reason;
mod shape;
#[cfg(test)]
mod tests;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use rayon::prelude::*;
use smallvec::SmallVec;

use self::reason::Reasons;
use self::shape::Shape;
use crate::documents::{Documents, Index};

/// How many of its nearest documents a document is judged by.
const NEIGHBOURS: usize = 3;
/// Neighbours are sought among at most so many documents, which keeps the time linear.
const MOST_REFERENCES: usize = 512;
/// How many references, the nearest by a rough measure, get their distance worked out.
const SHORTLIST: usize = 10;
/// How much of its neighbours' own remoteness a document is forgiven: some families are loose.
const FORGIVEN: f64 = 0.5;

/// A document that is unlike the rest of its collection.
#[derive(Clone, Debug, PartialEq)]
pub struct Unusual {
    /// The document.
    pub file: String,
    /// Where it first shows, unless it stands out only by what it lacks.
    pub line: Option<u64>,
    /// At most 1; higher is more unusual.
    pub score: f64,
    /// What is unusual about it.
    pub reason: String,
}

impl Documents {
    /// The `top` most unusual documents, most unusual first.
    ///
    /// One with the very markup of its neighbours is never listed, nor is either of only two.
    pub fn unusual(&self, top: usize, cancellation: &Cancellation) -> Result<Vec<Unusual>> {
        let index = Index::new(self);
        if top == 0 || index.len() < 3 {
            return Ok(Vec::new());
        }
        let mut scores = References::new(&index).scores(cancellation);
        cancellation.check()?;
        scores.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        scores.truncate(top);
        let reasons = Reasons::new(&index);
        let describe = |(document, score)| {
            let (reason, line) = reasons.of(document);
            Unusual { file: index.file(document).into(), line, score, reason }
        };
        Ok(scores.into_par_iter().map(describe).collect())
    }
}

/// The documents among which neighbours are sought: all, or an even sample by name.
struct References<'i> {
    index: &'i Index<'i>,
    /// How much each event counts. One that most documents share counts more than a rarity.
    weights: Vec<f64>,
    shapes: Vec<(usize, Shape)>,
}

struct Neighbourhood {
    /// Places in [`References::shapes`].
    members: SmallVec<[usize; NEIGHBOURS]>,
    mean_distance: f64,
}

impl<'i> References<'i> {
    fn new(index: &'i Index) -> Self {
        const LEAST_WEIGHT: f64 = 0.25;
        let weight =
            |&(_, documents): &(_, u64)| (documents as f64 / index.len() as f64).sqrt().max(LEAST_WEIGHT);
        let count = index.len().min(MOST_REFERENCES);
        let sample = (0..count).into_par_iter().map(|place| place * index.len() / count);
        let shapes = sample.map(|document| (document, Shape::new(index, document))).collect();
        Self { index, weights: index.events.iter().map(weight).collect(), shapes }
    }

    /// The score of each document that differs from its neighbours, in order of documents.
    fn scores(&self, cancellation: &Cancellation) -> Vec<(usize, f64)> {
        let known: Vec<_> =
            self.shapes.par_iter().map(|(document, shape)| self.around(*document, shape)).collect();
        let score = |Neighbourhood { members, mean_distance }: &Neighbourhood| {
            let theirs: f64 = members.iter().map(|&member| known[member].mean_distance).sum();
            (*mean_distance > 0.0).then(|| mean_distance - FORGIVEN * theirs / members.len() as f64)
        };
        let scored = |document| {
            let score = match self.shapes.binary_search_by_key(&document, |&(reference, _)| reference) {
                Ok(place) => score(&known[place]),
                Err(_) => score(&self.around(document, &Shape::new(self.index, document))),
            };
            Some((document, score?))
        };
        (0..self.index.len())
            .into_par_iter()
            .filter(|_| !cancellation.is_cancelled())
            .filter_map(scored)
            .collect()
    }

    fn around(&self, document: usize, shape: &Shape) -> Neighbourhood {
        let mut others = Vec::with_capacity(self.shapes.len());
        for (place, (_, other)) in self.shapes.iter().enumerate().filter(|(_, (other, _))| *other != document)
        {
            others.push((shape.rough_distance(other), place));
        }
        keep_least(&mut others, SHORTLIST);
        for (distance, place) in &mut others {
            *distance = shape.distance(&self.shapes[*place].1, &self.weights);
        }
        keep_least(&mut others, NEIGHBOURS);
        Neighbourhood {
            members: others.iter().map(|&(_, place)| place).collect(),
            mean_distance: others.iter().map(|&(distance, _)| distance).sum::<f64>() / others.len() as f64,
        }
    }
}

fn keep_least(candidates: &mut Vec<(f64, usize)>, count: usize) {
    // Distances are never negative, so they order as their bits do.
    let key = |&(distance, place): &(f64, usize)| (distance.to_bits(), place);
    if count < candidates.len() {
        candidates.select_nth_unstable_by_key(count, key);
        candidates.truncate(count);
    }
    candidates.sort_unstable_by_key(key);
}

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
use crate::choice::{Choice, Occasion};
use crate::documents::{Documents, Index};

/// How many of its nearest documents make a document's inner ring of neighbours.
const INNER: usize = 3;
/// How many make both rings. A batch of strangers fills its own inner rings, but not the outer ones.
const NEIGHBOURS: usize = 9;
/// The outer ring is farther for every document, so its excess is discounted beside that of the inner.
const OUTER_WEIGHT: f64 = 0.85;
/// Neighbours are sought among at most so many documents, which keeps the time linear.
const MOST_REFERENCES: usize = 512;
/// How many references, the nearest by a rough measure, get their distance worked out.
const SHORTLIST: usize = 16;
/// How much of its neighbours' own remoteness a document is forgiven: some families are loose.
const FORGIVEN: f64 = 0.5;

/// A document that is unlike the rest of its collection.
#[derive(Clone, Debug, PartialEq)]
pub struct Unusual {
    /// The document: a file, or a record such as `dump.xml#17`.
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
    /// One with the very markup of all its neighbours is never listed, nor is either of only two.
    pub fn unusual(&self, top: usize, cancellation: &Cancellation) -> Result<Vec<Unusual>> {
        let index = Index::new(self);
        if top == 0 || index.len() < 3 {
            return Ok(Vec::new());
        }
        let references = References::new(&index);
        let mut scores = references.scores(cancellation);
        cancellation.check()?;
        scores.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        scores.truncate(top);
        let reasons = Reasons::new(&index, &references.weights);
        let describe = |(document, score)| {
            let (reason, line) = reasons.of(document);
            Unusual { file: index.name(document).to_string(), line, score, reason }
        };
        Ok(scores.into_par_iter().map(describe).collect())
    }
}

/// The documents among which neighbours are sought: all, or an even sample by name.
struct References<'i> {
    index: &'i Index<'i>,
    /// How much each choice counts. One that most documents share counts more than a rarity.
    weights: Vec<f64>,
    shapes: Vec<(usize, Shape)>,
}

/// Some of a document's neighbours.
struct Ring {
    /// Places in [`References::shapes`].
    members: SmallVec<[usize; NEIGHBOURS]>,
    mean_distance: f64,
}

impl<'i> References<'i> {
    fn new(index: &'i Index) -> Self {
        let runs = index.choices.chunk_by(|(a, _), (b, _)| a.occasion == b.occasion);
        let weights: Vec<f64> = runs.flat_map(|run| weights(run, index.len())).collect();
        let count = index.len().min(MOST_REFERENCES);
        let sample = (0..count).into_par_iter().map(|place| place * index.len() / count);
        let shapes = sample.map(|document| (document, Shape::new(index, document, &weights))).collect();
        Self { index, weights, shapes }
    }

    /// The score of each document that differs from its neighbours, in order of documents.
    fn scores(&self, cancellation: &Cancellation) -> Vec<(usize, f64)> {
        let known: Vec<_> =
            self.shapes.par_iter().map(|(document, shape)| self.rings(*document, shape)).collect();
        let score = |rings: &[Ring; 2]| {
            let excess = |ring: usize| {
                let Ring { members, mean_distance } = &rings[ring];
                let theirs: f64 = members.iter().map(|&member| known[member][ring].mean_distance).sum();
                mean_distance - FORGIVEN * theirs / members.len() as f64
            };
            (rings[1].mean_distance > 0.0).then(|| excess(0).max(OUTER_WEIGHT * excess(1)))
        };
        let scored = |document| {
            let score = match self.shapes.binary_search_by_key(&document, |&(reference, _)| reference) {
                Ok(place) => score(&known[place]),
                Err(_) => score(&self.rings(document, &Shape::new(self.index, document, &self.weights))),
            };
            Some((document, score?))
        };
        (0..self.index.len())
            .into_par_iter()
            .filter(|_| !cancellation.is_cancelled())
            .filter_map(scored)
            .collect()
    }

    /// The inner ring and the outer. In a small collection they overlap, and leave out the farthest third.
    fn rings(&self, document: usize, shape: &Shape) -> [Ring; 2] {
        let mut others = Vec::with_capacity(self.shapes.len());
        for (place, (_, other)) in self.shapes.iter().enumerate().filter(|(_, (other, _))| *other != document)
        {
            others.push((shape.rough_distance(other), place));
        }
        let neighbours = (others.len() * 2 / 3).clamp(INNER, NEIGHBOURS);
        keep_least(&mut others, SHORTLIST);
        for (distance, place) in &mut others {
            *distance = shape.distance(&self.shapes[*place].1);
        }
        keep_least(&mut others, neighbours);
        [&others[..INNER.min(others.len())], &others[INNER.min(others.len() / 2)..]].map(|ring| Ring {
            members: ring.iter().map(|&(_, place)| place).collect(),
            mean_distance: ring.iter().map(|&(distance, _)| distance).sum::<f64>() / ring.len() as f64,
        })
    }
}

/// The weight of each choice of one occasion, given how many of the `documents` make it.
fn weights(choices: &[(Choice, u64)], documents: usize) -> impl Iterator<Item = f64> {
    const LEAST_SHARE: f64 = 1.0 / 16.0;
    // An element has many more events than attributes, and they say less about who encoded it.
    const BESIDE_EVENTS: f64 = 2.0;
    let occasion = choices[0].0.occasion;
    let singles = choices.iter().filter(|&&(_, holders)| holders == 1).count();
    let are_identifiers = matches!(occasion, Occasion::Values(..)) && singles >= documents.div_ceil(4).max(3);
    choices.iter().map(move |&(choice, holders)| {
        let by_share = (holders as f64 / documents as f64).max(LEAST_SHARE).sqrt();
        match occasion {
            Occasion::Children(..) => by_share,
            Occasion::Vocabulary => 0.0,
            _ if choice.is_marker() || (are_identifiers && holders == 1) => 0.0,
            _ => BESIDE_EVENTS * by_share,
        }
    })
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

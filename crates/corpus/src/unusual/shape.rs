//! How far apart two documents' sets of events are, whatever their lengths.

use crate::documents::{Index, Use};

/// Events share the bits of a sketch once there are more than this.
const MOST_BITS: usize = 4096;

/// One document, ready to be compared.
pub struct Shape {
    uses: Vec<Use>,
    /// The sum of their counts.
    length: f64,
    /// A bit for each event that it has.
    sketch: Vec<u64>,
    bits_set: u32,
}

impl Shape {
    pub fn new(index: &Index, document: usize) -> Self {
        let uses = index.uses(document);
        let mut sketch = vec![0_u64; index.events.len().min(MOST_BITS).div_ceil(64)];
        for bit in uses.iter().map(|used| used.event as usize % MOST_BITS) {
            sketch[bit / 64] |= 1 << (bit % 64);
        }
        let length = uses.iter().map(|used| used.count).sum::<u64>() as f64;
        Self { length, bits_set: sketch.iter().map(|word| word.count_ones()).sum(), sketch, uses }
    }

    /// The Jaccard distance between the sketches.
    pub fn rough_distance(&self, other: &Self) -> f64 {
        let shared: u32 = self.sketch.iter().zip(&other.sketch).map(|(a, b)| (a & b).count_ones()).sum();
        1.0 - f64::from(shared) / f64::from(self.bits_set + other.bits_set - shared)
    }

    /// The weighted Jaccard distance, where a document lacks an event only as far as it had room for it.
    pub fn distance(&self, other: &Self, weights: &[f64]) -> f64 {
        let sides = [self, other];
        let (mut places, mut shared, mut unshared) = ([0, 0], 0.0, 0.0);
        loop {
            let events =
                [0, 1].map(|side| sides[side].uses.get(places[side]).map_or(u32::MAX, |used| used.event));
            if events[0] != events[1] {
                let (has, lacks) = if events[0] < events[1] { (0, 1) } else { (1, 0) };
                let used = &sides[has].uses[places[has]];
                let expected = sides[lacks].expected(used, sides[has], places[lacks]);
                unshared += weights[used.event as usize] * expected.min(1.0);
                places[has] += 1;
            } else if events[0] == u32::MAX {
                return unshared / (shared + unshared);
            } else {
                shared += weights[events[0] as usize];
                places = places.map(|place| place + 1);
            }
        }
    }

    /// How often this document would have an event that it lacks, at the rate of its `owner`.
    /// `place` is where the event would stand among its own.
    fn expected(&self, used: &Use, owner: &Self, place: usize) -> f64 {
        let beside = &self.uses[place.saturating_sub(1)..self.uses.len().min(place + 1)];
        let room = match beside.iter().find(|own| own.occasion == used.occasion) {
            Some(own) => own.occasions as f64 / used.occasions as f64,
            // What recurs grows with a document's length. What comes once, like a header, does not.
            None if used.occasions > 1 => self.length / owner.length,
            None => 1.0,
        };
        used.count as f64 * room
    }
}

//! How far apart two documents' sets of choices are, whatever their lengths.

use crate::choice::Occasion;
use crate::documents::Index;

/// Choices share the bits of a sketch once there are more than this.
const MOST_BITS: usize = 4096;

/// One document, ready to be compared.
pub struct Shape {
    /// In order, with one past the end that stands for none.
    choices: Vec<Weighed>,
    /// How many events it has, with their repeats.
    length: f64,
    /// A bit for each choice that it makes and that counts.
    sketch: Vec<u64>,
    bits_set: u32,
}

#[derive(Clone, Copy)]
struct Weighed {
    choice: u32,
    occasion: u32,
    weight: f32,
    count: f32,
    /// How often the document reaches its occasion.
    occasions: f32,
    is_event: bool,
}

const END: Weighed = Weighed {
    choice: u32::MAX,
    occasion: u32::MAX,
    weight: 0.0,
    count: 0.0,
    occasions: 0.0,
    is_event: false,
};

impl Shape {
    pub fn new(index: &Index, document: usize, weights: &[f64]) -> Self {
        let mut sketch = vec![0_u64; index.choices.len().min(MOST_BITS).div_ceil(64)];
        let (mut choices, mut length) = (Vec::new(), 0);
        for used in index.uses(document) {
            let (place, weight) = (used.choice as usize, weights[used.choice as usize] as f32);
            let is_event = match index.choices[place].0.occasion {
                Occasion::Vocabulary => continue,
                occasion => matches!(occasion, Occasion::Children(..)),
            };
            length += u64::from(is_event) * used.count;
            sketch[place % MOST_BITS / 64] |= u64::from(weight > 0.0) << (place % 64);
            let (count, occasions) = (used.count as f32, used.occasions as f32);
            choices.push(Weighed {
                choice: used.choice,
                occasion: used.occasion,
                weight,
                count,
                occasions,
                is_event,
            });
        }
        choices.push(END);
        Self {
            length: length as f64,
            bits_set: sketch.iter().map(|word| word.count_ones()).sum(),
            sketch,
            choices,
        }
    }

    /// The Jaccard distance between the sketches.
    pub fn rough_distance(&self, other: &Self) -> f64 {
        let shared: u32 = self.sketch.iter().zip(&other.sketch).map(|(a, b)| (a & b).count_ones()).sum();
        1.0 - f64::from(shared) / f64::from(self.bits_set + other.bits_set - shared)
    }

    /// The weighted Jaccard distance, where a document lacks a choice only as far as it had room for it.
    pub fn distance(&self, other: &Self) -> f64 {
        let (mut own_place, mut other_place, mut shared, mut unshared) = (0, 0, 0.0, 0.0);
        loop {
            let (own, theirs) = (&self.choices[own_place], &other.choices[other_place]);
            if own.choice < theirs.choice {
                unshared += other.lack(own, self, other_place);
                own_place += 1;
            } else if theirs.choice < own.choice {
                unshared += self.lack(theirs, other, own_place);
                other_place += 1;
            } else if own.choice == END.choice {
                return unshared / (shared + unshared);
            } else {
                shared += f64::from(own.weight);
                (own_place, other_place) = (own_place + 1, other_place + 1);
            }
        }
    }

    /// The weight of a choice that it lacks, times how often it would make it at the rate of its `owner`, up to 1.
    /// `place` is where the choice would stand among its own.
    #[inline]
    fn lack(&self, lacked: &Weighed, owner: &Self, place: usize) -> f64 {
        let beside = [place, place.saturating_sub(1)].map(|place| &self.choices[place]);
        let room = match (beside.into_iter().find(|own| own.occasion == lacked.occasion), lacked.is_event) {
            (Some(own), true) => f64::from(own.occasions) / f64::from(lacked.occasions),
            (Some(_), false) => 1.0,
            // What recurs grows with a document's length. What comes once, like a header, does not.
            (None, true) if lacked.occasions > 1.0 => self.length / owner.length,
            (None, true) => 1.0,
            // It lacks the element or the attribute itself, which has been counted.
            (None, false) => 0.0,
        };
        f64::from(lacked.weight) * (f64::from(lacked.count) * room).min(1.0)
    }
}

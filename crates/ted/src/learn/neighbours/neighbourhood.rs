//! One tree's choice of a neighbour, and the loss that it makes.

use super::embedding::UNIT;

/// How many neighbours a tree picks among: of other classes, and of its own.
const NEIGHBOURS: [usize; 2] = [8, 4];

/// The odds of picking a neighbour fall with this power of its distance.
const SHARPNESS: i32 = 15;

/// A tree with its near neighbours, nearest first.
#[derive(Clone)]
pub(super) struct Neighbourhood {
    pub tree: usize,
    pub neighbours: Vec<Near>,
}

#[derive(Clone, Copy)]
pub(super) struct Near {
    pub tree: usize,
    pub is_friend: bool,
    pub distance: f64,
}

impl Neighbourhood {
    /// `tree` with the nearest of `others`, unless it lacks either friends or strangers.
    pub fn new(tree: usize, mut others: Vec<Near>) -> Option<Self> {
        others.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut met = [0, 0];
        let is_wanted = |near: &Near| {
            let kind = usize::from(near.is_friend);
            met[kind] += 1;
            met[kind] <= NEIGHBOURS[kind]
        };
        let neighbours =
            others.iter().copied().filter(|near| near.distance.is_finite()).filter(is_wanted).collect();
        (!met.contains(&0)).then_some(Self { tree, neighbours })
    }

    fn odds(&self, near: &Near) -> f64 {
        ((self.neighbours[0].distance + UNIT) / (near.distance + UNIT)).powi(SHARPNESS)
    }

    /// The odds of all neighbours together, and of the friends.
    fn total_odds(&self) -> (f64, f64) {
        let friends = self.neighbours.iter().filter(|near| near.is_friend);
        (self.neighbours.iter().map(|near| self.odds(near)).sum(), friends.map(|near| self.odds(near)).sum())
    }

    /// Minus the log of the chance of picking a friend.
    pub fn loss(&self) -> f64 {
        let (all, friends) = self.total_odds();
        (all / friends).ln()
    }

    /// The slope of the loss by the log of each neighbour's distance, over [`SHARPNESS`].
    pub fn pulls(&self) -> impl Iterator<Item = (&Near, f64)> {
        let (all, friends) = self.total_odds();
        let per_odds = move |near: &Near| f64::from(near.is_friend) / friends - 1.0 / all;
        self.neighbours.iter().map(move |near| (near, self.odds(near) * per_odds(near)))
    }
}

//! The probability that two automata generate the same tree.

use std::cmp::Ordering;

use crate::Result;
use crate::model::{Move, Place, TreeAutomaton};
use crate::solve::{Factors, Solver, System, Wide};

/// A place in each of two automata. Its value is the probability that both go on to generate the
/// same siblings, subtrees included: the paper's η of equation 7.
pub type Pair = [Place; 2];

/// Scratch memory for [`coemission`].
pub type Scratch = Solver<Pair>;

/// C(A, B) of equations 3 and 5.
pub fn coemission(a: &TreeAutomaton, b: &TreeAutomaton, scratch: &mut Scratch) -> Result<Wide> {
    scratch.solution(Product::new(a, b)).value([Place::START; 2])
}

/// Equation 4.
pub fn cosine(shared: Wide, own: [Wide; 2]) -> Wide {
    if shared == Wide::ZERO {
        return shared;
    }
    let cosine = shared / (own[0] * own[1]).sqrt();
    if cosine < Wide::ONE { cosine } else { Wide::ONE }
}

/// The Euclidean distance between the two distributions over trees.
pub fn quadratic(shared: Wide, own: [Wide; 2]) -> Wide {
    let square = (own[0] - shared) + (own[1] - shared);
    if square > Wide::ZERO { square.sqrt() } else { Wide::ZERO }
}

/// Two automata in step.
#[derive(Clone, Copy)]
pub struct Product<'a> {
    pub a: &'a TreeAutomaton,
    pub b: &'a TreeAutomaton,
    /// Whether two children must agree all the way down, or in their tags alone.
    pub looks_inside: bool,
}

impl<'a> Product<'a> {
    pub fn new(a: &'a TreeAutomaton, b: &'a TreeAutomaton) -> Self {
        Self { a, b, looks_inside: true }
    }

    /// Visits each two moves that emit the same tag, with the probability that both are taken.
    pub fn shared_moves(&self, [from_a, from_b]: Pair, mut visit: impl FnMut(&Move, &Move, f64)) {
        let ((moves_a, chances_a), (moves_b, chances_b)) = (self.a.moves(from_a), self.b.moves(from_b));
        let (mut i, mut j) = (0, 0);
        while let (Some(a), Some(b)) = (moves_a.get(i), moves_b.get(j)) {
            if a.label == b.label {
                let same_tag = moves_b[j..].iter().take_while(|b| b.label == a.label);
                same_tag.zip(&chances_b[j..]).for_each(|(b, chance)| visit(a, b, chances_a[i] * chance));
                i += 1;
            } else if a.label.cmp(&b.label) == Ordering::Less {
                i += 1;
            } else {
                j += 1;
            }
        }
    }

    /// The probability that both end here.
    pub fn end(&self, [a, b]: Pair) -> f64 {
        self.a.end(a) * self.b.end(b)
    }
}

impl System for Product<'_> {
    type Variable = Pair;

    /// Equation 7. A move's `inside` is its child's first place, which makes equation 6 a look-up.
    fn equation(&self, pair: Pair, mut term: impl FnMut(f64, Factors<Pair>)) -> f64 {
        self.shared_moves(pair, |a, b, mut coefficient| {
            // Leaves and last children are half of all pairs, and need no equation of their own.
            let mut unknown = |pair: Pair| {
                let is_known = self.a.is_final(pair[0]) || self.b.is_final(pair[1]);
                if is_known {
                    coefficient *= self.end(pair);
                }
                (!is_known).then_some(pair)
            };
            let inside = if self.looks_inside { unknown([a.inside, b.inside]) } else { None };
            let factors = [inside, unknown([a.after, b.after])];
            term(coefficient, factors);
        });
        self.end(pair)
    }
}

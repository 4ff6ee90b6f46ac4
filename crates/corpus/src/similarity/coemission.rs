//! The probability that two automata generate the same tree.

use dtdsim_core::Result;

use crate::automaton::{Chance, Move, Point, TreeAutomaton};
use crate::solve::{Factors, Solver, System, Wide};

/// A point in each of two automata. Its value is the probability that both go on to generate the
/// same siblings, subtrees included: the paper's η of equation 7.
pub type Pair = [Point; 2];

/// Scratch memory for [`coemission`].
pub type Scratch = Solver<Pair, [Chance; 2]>;

/// C(A, B) of equations 3 and 5.
pub fn coemission(a: &TreeAutomaton, b: &TreeAutomaton, scratch: &mut Scratch) -> Result<Wide> {
    scratch.solution(Product::new(a, b)).value([Point::START; 2])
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

    /// Visits each two moves that emit the same tag.
    pub fn shared_moves(&self, [from_a, from_b]: Pair, mut visit: impl FnMut(&'a Move, &'a Move)) {
        let (mut moves_a, mut moves_b) = (self.a.moves(from_a), self.b.moves(from_b));
        while let ([a, later_a @ ..], [b, later_b @ ..]) = (moves_a, moves_b) {
            if a.label == b.label {
                moves_b.iter().take_while(|b| b.label == a.label).for_each(|b| visit(a, b));
                moves_a = later_a;
            } else if a.label < b.label {
                moves_a = later_a;
            } else {
                moves_b = later_b;
            }
        }
    }
}

impl System for Product<'_> {
    type Variable = Pair;
    type Coefficient = [Chance; 2];

    /// Equation 7. A move's `inside` is its child's first point, which makes equation 6 a look-up.
    fn equation(&self, pair: Pair, mut term: impl FnMut([Chance; 2], Factors<Pair>)) {
        if let (Some(a), Some(b)) = (self.a.end(pair[0]), self.b.end(pair[1])) {
            term([a, b], [None; 2]);
        }
        let unknown = |pair: Pair| (pair != [Point::END; 2]).then_some(pair);
        self.shared_moves(pair, |a, b| {
            let inside = unknown([a.inside, b.inside]).filter(|_| self.looks_inside);
            term([a.chance, b.chance], [inside, unknown([a.after, b.after])]);
        });
    }

    fn coefficient(&self, [a, b]: [Chance; 2]) -> f64 {
        self.a.probability(a) * self.b.probability(b)
    }

    fn shape(&self) -> Option<[u64; 2]> {
        self.looks_inside.then(|| [self.a.shape(), self.b.shape()])
    }
}

//! The least solution of one strongly connected component.

use std::ops::Range;

use dtdsim_core::{Error, ErrorKind, Result};
use sprs::TriMat;

use super::Number;
use super::sparse::SparseSystem;

/// Unknowns count from 1. Number 0 always has the value 1, and so stands for a missing factor.
pub const NO_FACTOR: u32 = 0;

/// The relative change in every unknown below which sweeps have converged.
const SWEEP_TOLERANCE: f64 = 1e-15;
/// The relative residual below which one more Newton step leaves only rounding error.
const RESIDUAL_TOLERANCE: f64 = 1e-12;
const MOST_NEWTON_STEPS: usize = 200;

pub struct Component<N> {
    equations: Vec<Equation<N>>,
    terms: Vec<(N, [u32; 2])>,
    values: Vec<N>,
}

struct Equation<N> {
    constant: N,
    terms: Range<usize>,
    /// `1 / (1 - a)` for the term `a · x` in `x`'s own equation, which is taken out of `terms`.
    gain: N,
}

impl<N> Default for Component<N> {
    fn default() -> Self {
        Self { equations: Vec::new(), terms: Vec::new(), values: Vec::new() }
    }
}

impl<N: Number> Equation<N> {
    fn evaluate(&self, terms: &[(N, [u32; 2])], values: &[N]) -> N {
        let add = |sum, &(coefficient, [y, z]): &(N, [u32; 2])| {
            sum + coefficient * values[y as usize] * values[z as usize]
        };
        self.gain * terms[self.terms.clone()].iter().fold(self.constant, add)
    }
}

impl<N: Number> Component<N> {
    pub fn clear(&mut self) {
        self.equations.clear();
        self.terms.clear();
        self.values.clear();
        self.values.push(N::ONE);
    }

    /// Adds the equation of the next unknown.
    pub fn push(&mut self, terms: impl Iterator<Item = (N, [u32; 2])>) {
        let (own, first) = (self.values.len() as u32, self.terms.len());
        let (mut constant, mut feedback) = (N::ZERO, N::ZERO);
        for (coefficient, factors @ [y, z]) in terms {
            match (y.min(z), y.max(z)) {
                (_, NO_FACTOR) => constant = constant + coefficient,
                (NO_FACTOR, only) if only == own => feedback = feedback + coefficient,
                _ => self.terms.push((coefficient, factors)),
            }
        }
        let gain = if feedback == N::ZERO { N::ONE } else { N::ONE / (N::ONE - feedback) };
        self.equations.push(Equation { constant, terms: first..self.terms.len(), gain });
        self.values.push(N::ZERO);
    }

    pub fn solve(&mut self) -> Result<&[N]> {
        let is_bounded = |equation: &Equation<N>| N::ONE <= equation.gain && equation.gain < f64::MAX.into();
        if self.equations.iter().all(is_bounded) && (self.sweeps_converge() || self.newton_converges()) {
            return Ok(&self.values[1..]);
        }
        let size = self.equations.len();
        Err(Error::new(ErrorKind::Numeric, format!("a system of {size} equations did not converge")))
    }

    /// Gauss-Seidel from zero, for about as long as it is cheaper than elimination.
    ///
    /// The test on the change cannot pass early. From zero, a cycle of gain `ρ` still changes by
    /// `ρ^k / k` of its value in sweep `k`, so within these few sweeps only a low gain passes.
    fn sweeps_converge(&mut self) -> bool {
        let sweeps = (8 * self.equations.len()).min(1000);
        (0..sweeps).any(|_| self.sweep() || self.terms.is_empty())
    }

    fn sweep(&mut self) -> bool {
        let mut has_settled = true;
        for (equation, unknown) in self.equations.iter().zip(1..) {
            let value = equation.evaluate(&self.terms, &self.values);
            has_settled &= is_close(value, self.values[unknown], SWEEP_TOLERANCE);
            self.values[unknown] = value;
        }
        has_settled
    }

    /// Newton's method. From below the least solution it rises to that solution and no other,
    /// and its first step solves a linear component.
    fn newton_converges(&mut self) -> bool {
        for _ in 0..MOST_NEWTON_STEPS {
            let (linear, is_last) = self.linearise();
            let Some(step) = linear.solve() else { return false };
            self.values[1..].iter_mut().zip(step).for_each(|(value, change)| *value = *value + change);
            if is_last {
                return true;
            }
        }
        false
    }

    /// The next step's equation, `d = f(x) - x + f'(x) d`, and whether `f(x) - x` is already small.
    fn linearise(&self) -> (SparseSystem<N>, bool) {
        let size = self.equations.len();
        let mut constants = Vec::with_capacity(size);
        let mut matrix = TriMat::with_capacity((size, size), 2 * self.terms.len());
        let mut is_small = true;
        for (row, (equation, &old)) in self.equations.iter().zip(&self.values[1..]).enumerate() {
            let new = equation.evaluate(&self.terms, &self.values);
            is_small &= is_close(new, old, RESIDUAL_TOLERANCE);
            constants.push(new - old);
            for &(coefficient, [y, z]) in &self.terms[equation.terms.clone()] {
                for (by, other) in [(y, z), (z, y)].into_iter().filter(|&(by, _)| by != NO_FACTOR) {
                    let slope = equation.gain * coefficient * self.values[other as usize];
                    matrix.add_triplet(row, by as usize - 1, slope);
                }
            }
        }
        (SparseSystem { constants, matrix }, is_small)
    }
}

fn is_close<N: Number>(new: N, old: N, tolerance: f64) -> bool {
    let margin = new * tolerance.into();
    new - old <= margin && old - new <= margin
}

//! Least non-negative fixed points of sparse quadratic systems.
//!
//! A search writes the equations that a variable depends on into a plan, in an order that they
//! can be solved in. It does no arithmetic, so one plan serves every system of the same shape.

mod component;
mod plan;
mod search;
mod sparse;
#[cfg(test)]
mod tests;
mod wide;

use std::hash::Hash;
use std::ops::{Add, Div, Mul, Sub};

use dtdsim_core::Result;
use sprs::CsMat;
use sprs::linalg::trisolve::usolve_csr_dense_rhs;

use plan::Values;
use search::Search;

pub use wide::Wide;

/// Equations of the form `x = Σ coefficient · y · z`, where a term may lack either factor or both.
pub trait System {
    /// Names an unknown.
    type Variable: Copy + Eq + Hash;
    /// Names a coefficient.
    type Coefficient: Copy;

    /// Hands `term` each term of `variable`'s equation.
    ///
    /// Where the first factor turns out to be 0, the second is never visited.
    fn equation(
        &self,
        variable: Self::Variable,
        term: impl FnMut(Self::Coefficient, Factors<Self::Variable>),
    );

    /// The value of a coefficient, which is at least `1e-140`.
    fn coefficient(&self, name: Self::Coefficient) -> f64;

    /// A key shared only by systems that differ in nothing but the values of their coefficients.
    fn shape(&self) -> Option<[u64; 2]> {
        None
    }
}

/// The unknowns that a coefficient multiplies.
pub type Factors<V> = [Option<V>; 2];

/// Scratch memory, which one system after another can use without allocating.
pub struct Solver<V, C> {
    search: Search<V, C>,
    shape: Option<[u64; 2]>,
    plain: Values<f64>,
    wide: Values<Wide>,
}

impl<V, C> Default for Solver<V, C> {
    fn default() -> Self {
        Self { search: Search::default(), shape: None, plain: Values::default(), wide: Values::default() }
    }
}

impl<V: Copy + Eq + Hash, C: Copy> Solver<V, C> {
    /// Starts on `system`.
    pub fn solution<S: System<Variable = V, Coefficient = C>>(&mut self, system: S) -> Solution<'_, S> {
        if self.shape.is_none() || self.shape != system.shape() {
            self.search.clear();
            self.shape = system.shape();
        }
        self.plain.clear();
        self.wide.clear();
        Solution { solver: self, system }
    }
}

/// A system's least solution, worked out as far as it is asked for.
pub struct Solution<'a, S: System> {
    solver: &'a mut Solver<S::Variable, S::Coefficient>,
    system: S,
}

impl<S: System> Solution<'_, S> {
    /// The value of `variable`. It is 0 only if it is exactly 0.
    pub fn value(&mut self, variable: S::Variable) -> Result<Wide> {
        let Solver { search, plain, wide, .. } = &mut *self.solver;
        let Some(unknown) = search.place(&self.system, variable) else { return Ok(Wide::ZERO) };
        let coefficient = |name| self.system.coefficient(name);
        if let Some(value) = plain.of(unknown, search.plan(), coefficient)? {
            return Ok(value.into());
        }
        Ok(wide.of(unknown, search.plan(), coefficient)?.expect("a wide number has room"))
    }
}

/// `f64` for speed, or [`Wide`] for range.
trait Number:
    Copy
    + PartialOrd
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    const ZERO: Self;
    const ONE: Self;

    /// Whether a term with this as a factor might underflow.
    fn is_too_small(self) -> bool;

    /// Replaces `b` by the `x` of `upper · x = b`, where the triangle has a diagonal of 1.
    fn solve_upper(upper: &CsMat<Self>, b: &mut [Self]);
}

impl Number for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn is_too_small(self) -> bool {
        0.0 < self && self < 1e-80
    }

    fn solve_upper(upper: &CsMat<Self>, b: &mut [Self]) {
        usolve_csr_dense_rhs(upper.view(), b).expect("the diagonal has no 0");
    }
}

impl Number for Wide {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    fn is_too_small(self) -> bool {
        false
    }

    /// sprs solves only in numbers that also have a remainder and a parser.
    fn solve_upper(upper: &CsMat<Self>, b: &mut [Self]) {
        for (pivot, row) in upper.outer_iterator().enumerate().rev() {
            b[pivot] = row.iter().skip(1).fold(b[pivot], |rest, (later, &entry)| rest - entry * b[later]);
        }
    }
}

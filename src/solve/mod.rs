//! Least non-negative fixed points of sparse quadratic systems.
//!
//! Equations are written only as their variables are reached ([`search`]), and each strongly
//! connected component is solved once all that it depends on is known ([`component`]).

mod component;
mod search;
mod sparse;
#[cfg(test)]
mod tests;
mod wide;

use std::hash::Hash;
use std::ops::{Add, Div, Mul, Sub};

pub use wide::Wide;

use crate::Result;
use search::Search;

/// Equations of the form `x = constant + Σ coefficient · y · z`, with nothing negative in them.
pub trait System {
    /// Names an unknown.
    type Variable: Copy + Eq + Hash;

    /// Returns the constant of `variable`'s equation, and hands `term` each coefficient with its
    /// factors. A positive constant or coefficient is at least `1e-140`.
    ///
    /// Where the first factor turns out to be 0, the second is never visited.
    fn equation(&self, variable: Self::Variable, term: impl FnMut(f64, Factors<Self::Variable>)) -> f64;
}

/// The unknowns that a coefficient multiplies.
pub type Factors<V> = [Option<V>; 2];

/// Scratch memory, which one system after another can use without allocating.
pub struct Solver<V> {
    plain: Search<V, f64>,
    wide: Search<V, Wide>,
}

impl<V> Default for Solver<V> {
    fn default() -> Self {
        Self { plain: Search::default(), wide: Search::default() }
    }
}

impl<V: Copy + Eq + Hash> Solver<V> {
    /// Starts on `system`.
    pub fn solution<S: System<Variable = V>>(&mut self, system: S) -> Solution<'_, S> {
        self.plain.clear();
        self.wide.clear();
        Solution { solver: self, system }
    }
}

/// A system's least solution, worked out as far as it is asked for.
pub struct Solution<'a, S: System> {
    solver: &'a mut Solver<S::Variable>,
    system: S,
}

impl<S: System> Solution<'_, S> {
    /// The value of `variable`. It is 0 only if it is exactly 0.
    pub fn value(&mut self, variable: S::Variable) -> Result<Wide> {
        if let Some(value) = self.solver.plain.value(&self.system, variable)? {
            return Ok(value.into());
        }
        Ok(self.solver.wide.value(&self.system, variable)?.expect("a wide number has room"))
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
}

impl Number for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn is_too_small(self) -> bool {
        0.0 < self && self < 1e-80
    }
}

impl Number for Wide {
    const ZERO: Self = Self::ZERO;
    const ONE: Self = Self::ONE;

    fn is_too_small(self) -> bool {
        false
    }
}

//! Equations in the order that they can be solved in, and their values.

use std::ops::Range;

use dtdsim_core::Result;

use super::Number;
use super::component::{Component, NO_FACTOR};

/// A coefficient and its two factors.
pub type Term<C> = (C, [u32; 2]);

/// Unknowns count from 1, after [`NO_FACTOR`]. Each depends on earlier ones, or on its own cycle.
pub struct Plan<C> {
    /// Where each unknown's terms end.
    ends: Vec<u32>,
    terms: Vec<Term<C>>,
    /// The components in which an unknown depends on itself.
    cycles: Vec<Range<u32>>,
}

impl<C> Default for Plan<C> {
    fn default() -> Self {
        Self { ends: Vec::new(), terms: Vec::new(), cycles: Vec::new() }
    }
}

impl<C> Plan<C> {
    pub fn clear(&mut self) {
        self.ends.clear();
        self.ends.push(0);
        self.terms.clear();
        self.cycles.clear();
    }

    pub fn next_unknown(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn push(&mut self, terms: impl Iterator<Item = Term<C>>) {
        self.terms.extend(terms);
        self.ends.push(self.terms.len() as u32);
    }

    /// Marks the unknowns from `first` on as a component with a cycle.
    pub fn close_cycle(&mut self, first: u32) {
        self.cycles.push(first..self.next_unknown());
    }

    fn terms(&self, unknown: u32) -> &[Term<C>] {
        &self.terms[self.ends[unknown as usize - 1] as usize..self.ends[unknown as usize] as usize]
    }
}

/// The values of a plan's first unknowns.
pub struct Values<N> {
    values: Vec<N>,
    cycles_solved: usize,
    component: Component<N>,
    is_out_of_range: bool,
}

impl<N> Default for Values<N> {
    fn default() -> Self {
        Self { values: Vec::new(), cycles_solved: 0, component: Component::default(), is_out_of_range: false }
    }
}

impl<N: Number> Values<N> {
    pub fn clear(&mut self) {
        self.values.clear();
        self.values.push(N::ONE);
        self.cycles_solved = 0;
        self.is_out_of_range = false;
    }

    /// The value of `unknown`, or `None` once `N` has proved too narrow for this system.
    pub fn of<C: Copy>(
        &mut self,
        unknown: u32,
        plan: &Plan<C>,
        coefficient: impl Fn(C) -> f64,
    ) -> Result<Option<N>> {
        while self.values.len() <= unknown as usize && !self.is_out_of_range {
            let next = self.values.len();
            match plan.cycles.get(self.cycles_solved).filter(|cycle| cycle.start == next as u32) {
                Some(cycle) => self.solve_cycle(cycle.clone(), plan, &coefficient)?,
                None => {
                    let value = |factor: u32| self.values[factor as usize];
                    let add = |sum, &(name, [y, z]): &Term<C>| {
                        sum + N::from(coefficient(name)) * value(y) * value(z)
                    };
                    self.values.push(plan.terms(next as u32).iter().fold(N::ZERO, add));
                }
            }
            self.is_out_of_range = self.values[next..].iter().any(|value| value.is_too_small());
        }
        Ok((!self.is_out_of_range).then(|| self.values[unknown as usize]))
    }

    fn solve_cycle<C: Copy>(
        &mut self,
        cycle: Range<u32>,
        plan: &Plan<C>,
        coefficient: impl Fn(C) -> f64,
    ) -> Result<()> {
        let earlier = cycle.start - 1;
        // A factor from before the cycle joins the coefficient; the others are numbered within it.
        let known = |factor: u32| self.values[if factor <= earlier { factor } else { NO_FACTOR } as usize];
        let within = |&(name, [y, z]): &Term<C>| {
            (
                N::from(coefficient(name)) * known(y) * known(z),
                [y, z].map(|factor| factor.saturating_sub(earlier)),
            )
        };
        self.component.clear();
        cycle.for_each(|unknown| self.component.push(plan.terms(unknown).iter().map(within)));
        self.values.extend(self.component.solve()?);
        self.cycles_solved += 1;
        Ok(())
    }
}

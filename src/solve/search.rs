//! Tarjan's search for strongly connected components, which writes the equations as it goes.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::component::{Component, NO_FACTOR};
use super::{Factors, Number, System};
use crate::Result;

pub struct Search<V, N> {
    /// Numbers the variables in the order that they were reached.
    ids: FxHashMap<V, u32>,
    progress: Vec<Progress<N>>,
    /// The equations whose component is not yet complete, in the order reached.
    open: Vec<Equation<N>>,
    terms: Vec<Term<V, N>>,
    path: Vec<Visit>,
    component: Component<N>,
    is_out_of_range: bool,
}

#[derive(Clone, Copy)]
enum Progress<N> {
    /// The equation's place in `open`.
    Open(u32),
    Solved(N),
}

struct Equation<N> {
    id: u32,
    constant: N,
    terms: Range<usize>,
}

/// Each factor leaves `unvisited` to join either the coefficient or the `open` factors.
struct Term<V, N> {
    coefficient: N,
    unvisited: Factors<V>,
    open: [Option<u32>; 2],
}

struct Visit {
    place: u32,
    /// The earliest open equation that this one is known to depend on.
    reaches: u32,
    terms_left: Range<usize>,
}

impl<V, N> Default for Search<V, N> {
    fn default() -> Self {
        Self {
            ids: FxHashMap::default(),
            progress: Vec::new(),
            open: Vec::new(),
            terms: Vec::new(),
            path: Vec::new(),
            component: Component::default(),
            is_out_of_range: false,
        }
    }
}

impl<V: Copy + Eq + Hash, N: Number> Search<V, N> {
    pub fn clear(&mut self) {
        self.ids.clear();
        self.progress.clear();
        self.open.clear();
        self.terms.clear();
        self.path.clear();
        self.is_out_of_range = false;
    }

    /// The value of `variable`, or `None` once `N` has proved too narrow for this system.
    pub fn value(&mut self, system: &impl System<Variable = V>, variable: V) -> Result<Option<N>> {
        while !self.is_out_of_range {
            if let Some(visit) = self.path.pop() {
                self.resume(system, visit)?;
            } else if let Some(Progress::Solved(value)) = self.reach(variable) {
                return Ok(Some(value));
            } else {
                self.enter(system, variable);
            }
        }
        Ok(None)
    }

    /// What is known of `variable`. If nothing is, it gets the next id and must be entered.
    fn reach(&mut self, variable: V) -> Option<Progress<N>> {
        match self.ids.entry(variable) {
            Entry::Occupied(id) => Some(self.progress[*id.get() as usize]),
            Entry::Vacant(id) => {
                id.insert(self.progress.len() as u32);
                None
            }
        }
    }

    fn enter(&mut self, system: &impl System<Variable = V>, variable: V) {
        let first = self.terms.len();
        let constant = system.equation(variable, |coefficient, unvisited| {
            self.terms.push(Term { coefficient: coefficient.into(), unvisited, open: [None; 2] });
        });
        let (place, terms) = (self.open.len() as u32, first..self.terms.len());
        self.path.push(Visit { place, reaches: place, terms_left: terms.clone() });
        self.open.push(Equation { id: self.progress.len() as u32, constant: constant.into(), terms });
        self.progress.push(Progress::Open(place));
    }

    /// Goes through an equation's factors until one is new, or none is left.
    fn resume(&mut self, system: &impl System<Variable = V>, mut visit: Visit) -> Result<()> {
        while !visit.terms_left.is_empty() {
            if let Some(new) = self.settle(visit.terms_left.start, &mut visit.reaches) {
                self.path.push(visit);
                self.enter(system, new);
                return Ok(());
            }
            visit.terms_left.start += 1;
        }
        match self.path.last_mut() {
            Some(caller) if visit.reaches < visit.place => caller.reaches = caller.reaches.min(visit.reaches),
            _ => self.close(visit.place)?,
        }
        Ok(())
    }

    /// Takes in what is known of a term's factors, and returns the first that is new.
    fn settle(&mut self, index: usize, reaches: &mut u32) -> Option<V> {
        for side in 0..2 {
            let term = &self.terms[index];
            let Some(factor) = term.unvisited[side].filter(|_| term.coefficient != N::ZERO) else { continue };
            let Some(progress) = self.reach(factor) else { return Some(factor) };
            let term = &mut self.terms[index];
            term.unvisited[side] = None;
            match progress {
                Progress::Solved(value) => term.coefficient = term.coefficient * value,
                Progress::Open(place) => {
                    term.open[side] = Some(place);
                    *reaches = place.min(*reaches);
                }
            }
        }
        None
    }

    /// Solves the component made of the open equations from `first` on.
    fn close(&mut self, first: u32) -> Result<()> {
        let members = &self.open[first as usize..];
        // The last equation reached comes first, since the earlier ones tend to depend on it.
        let last = self.open.len() as u32 - 1;
        let renumbered = |place: Option<u32>| place.map_or(NO_FACTOR, |place| 1 + last - place);
        self.component.clear();
        for member in members.iter().rev() {
            let terms = self.terms[member.terms.clone()].iter();
            self.component
                .push(member.constant, terms.map(|term| (term.coefficient, term.open.map(renumbered))));
        }
        for (member, &value) in members.iter().rev().zip(self.component.solve()?) {
            self.progress[member.id as usize] = Progress::Solved(value);
            self.is_out_of_range |= value.is_too_small();
        }
        self.terms.truncate(members[0].terms.start);
        self.open.truncate(first as usize);
        Ok(())
    }
}

//! Tarjan's search for strongly connected components, which asks for the equations as it goes.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::System;
use super::component::NO_FACTOR;
use super::plan::{Plan, Term};

pub struct Search<V, C> {
    variables: Variables<V>,
    /// The equations whose component is not yet complete, in the order visited.
    open: Vec<Equation>,
    /// Their terms, with factors by id.
    terms: Vec<Term<C>>,
    path: Vec<Frame>,
    plan: Plan<C>,
}

/// Dense ids for the variables met. Id 0 is [`NO_FACTOR`].
struct Variables<V> {
    ids: FxHashMap<V, u32>,
    statuses: Vec<Status<V>>,
}

#[derive(Clone, Copy)]
enum Status<V> {
    Unvisited(V),
    /// The equation's place in `open`.
    Open(u32),
    Zero,
    /// The unknown's number in the plan.
    Planned(u32),
}

struct Equation {
    id: u32,
    terms: Range<u32>,
}

struct Frame {
    place: u32,
    /// The earliest open equation that this one is known to depend on.
    reaches: u32,
    terms_left: Range<u32>,
}

impl<V, C> Default for Search<V, C> {
    fn default() -> Self {
        let variables = Variables { ids: FxHashMap::default(), statuses: Vec::new() };
        Self { variables, open: Vec::new(), terms: Vec::new(), path: Vec::new(), plan: Plan::default() }
    }
}

impl<V: Copy + Eq + Hash> Variables<V> {
    fn id(&mut self, variable: V) -> u32 {
        *self.ids.entry(variable).or_insert_with(|| {
            self.statuses.push(Status::Unvisited(variable));
            self.statuses.len() as u32 - 1
        })
    }

    fn of(&self, id: u32) -> Status<V> {
        self.statuses[id as usize]
    }

    fn unknown(&self, id: u32) -> Option<u32> {
        if let Status::Planned(unknown) = self.of(id) { Some(unknown) } else { None }
    }

    /// The term with its factors' numbers in the plan, if both have one.
    fn planned<C: Copy>(&self, &(coefficient, [y, z]): &Term<C>) -> Option<Term<C>> {
        Some((coefficient, [self.unknown(y)?, self.unknown(z)?]))
    }
}

impl<V: Copy + Eq + Hash, C: Copy> Search<V, C> {
    pub fn clear(&mut self) {
        self.variables.ids.clear();
        self.variables.statuses.clear();
        self.variables.statuses.push(Status::Planned(NO_FACTOR));
        self.plan.clear();
    }

    pub fn plan(&self) -> &Plan<C> {
        &self.plan
    }

    /// Adds what `variable` needs to the plan, and gives its number there unless it is plainly 0.
    pub fn place(&mut self, system: &impl System<Variable = V, Coefficient = C>, variable: V) -> Option<u32> {
        let id = self.variables.id(variable);
        if let Status::Unvisited(variable) = self.variables.of(id) {
            self.enter(system, id, variable);
        }
        while let Some(mut frame) = self.path.pop() {
            if let Some((id, variable)) = self.next_unvisited(&mut frame) {
                self.path.push(frame);
                self.enter(system, id, variable);
            } else if let Some(caller) = self.path.last_mut().filter(|_| frame.reaches < frame.place) {
                caller.reaches = caller.reaches.min(frame.reaches);
            } else {
                self.close(frame.place as usize, frame.reaches == frame.place);
            }
        }
        self.variables.unknown(id)
    }

    fn enter(&mut self, system: &impl System<Variable = V, Coefficient = C>, id: u32, variable: V) {
        let first = self.terms.len() as u32;
        system.equation(variable, |coefficient, [y, z]| {
            let mut id = |factor: Option<V>| factor.map_or(NO_FACTOR, |factor| self.variables.id(factor));
            self.terms.push((coefficient, [id(y), id(z)]));
        });
        let (place, terms) = (self.open.len() as u32, first..self.terms.len() as u32);
        self.path.push(Frame { place, reaches: u32::MAX, terms_left: terms.clone() });
        self.open.push(Equation { id, terms });
        self.variables.statuses[id as usize] = Status::Open(place);
    }

    /// Goes on through an equation's factors, up to the first that is new.
    fn next_unvisited(&self, frame: &mut Frame) -> Option<(u32, V)> {
        while !frame.terms_left.is_empty() {
            for id in self.terms[frame.terms_left.start as usize].1 {
                match self.variables.of(id) {
                    Status::Unvisited(variable) => return Some((id, variable)),
                    Status::Open(place) => frame.reaches = frame.reaches.min(place),
                    Status::Zero => break,
                    Status::Planned(_) => {}
                }
            }
            frame.terms_left.start += 1;
        }
        None
    }

    /// Plans the component made of the open equations from `first` on.
    fn close(&mut self, first: usize, has_cycle: bool) {
        let Self { variables, plan, .. } = self;
        let (first_term, first_unknown) = (self.open[first].terms.start as usize, plan.next_unknown());
        // Unless some term stands on earlier components alone, 0 solves every equation.
        let is_zero = !self.terms[first_term..].iter().any(|term| variables.planned(term).is_some());
        // The last equation visited comes first, since the earlier ones tend to depend on it.
        let members = self.open[first..].iter().rev();
        for (member, unknown) in members.clone().zip(first_unknown..) {
            variables.statuses[member.id as usize] =
                if is_zero { Status::Zero } else { Status::Planned(unknown) };
        }
        if !is_zero {
            for member in members {
                let terms = &self.terms[member.terms.start as usize..member.terms.end as usize];
                plan.push(terms.iter().filter_map(|term| variables.planned(term)));
            }
            if has_cycle {
                plan.close_cycle(first_unknown);
            }
        }
        self.terms.truncate(first_term);
        self.open.truncate(first);
    }
}

//! Particles and model groups (part 1, sections 3.8 and 3.9).

use std::sync::Arc;

use super::ElementId;
use crate::xsd::source::Place;
use crate::xsd::wildcard::Wildcard;

/// The `maxOccurs` that has no bound. A greater one is taken as it, since no document could tell.
pub const UNBOUNDED: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub struct Particle {
    pub min: u64,
    pub max: u64,
    pub term: Term,
    pub at: Place,
}

#[derive(Clone, Debug)]
pub enum Term {
    Element(ElementId),
    Any(Arc<Wildcard>),
    Group(Arc<Group>),
}

#[derive(Debug)]
pub struct Group {
    pub compositor: Compositor,
    pub particles: Vec<Particle>,
    /// How many particles it has when written out, and how deep they lie.
    pub size: usize,
    pub depth: usize,
    pub is_emptiable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Compositor {
    Sequence,
    Choice,
    All,
}

impl Compositor {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sequence => "sequence",
            Self::Choice => "choice",
            Self::All => "all",
        }
    }
}

impl Group {
    pub fn new(compositor: Compositor, particles: Vec<Particle>) -> Self {
        let groups = || particles.iter().filter_map(Particle::group);
        let size = particles.len() + groups().map(|group| group.size).sum::<usize>();
        let depth = 1 + groups().map(|group| group.depth).max().unwrap_or(0);
        let is_emptiable = match compositor {
            Compositor::Choice => particles.iter().any(Particle::is_emptiable),
            Compositor::Sequence | Compositor::All => particles.iter().all(Particle::is_emptiable),
        };
        Self { compositor, particles, size, depth, is_emptiable }
    }
}

impl Particle {
    pub fn once(term: Term, at: Place) -> Self {
        Self { min: 1, max: 1, term, at }
    }

    pub fn group(&self) -> Option<&Group> {
        if let Term::Group(group) = &self.term { Some(group) } else { None }
    }

    pub fn has_wildcard(&self) -> bool {
        matches!(self.term, Term::Any(_))
            || self.group().is_some_and(|group| group.particles.iter().any(Self::has_wildcard))
    }

    pub fn is_all(&self) -> bool {
        self.group().is_some_and(|group| group.compositor == Compositor::All)
    }

    pub fn is_emptiable(&self) -> bool {
        self.min == 0 || self.group().is_some_and(|group| group.is_emptiable)
    }
}

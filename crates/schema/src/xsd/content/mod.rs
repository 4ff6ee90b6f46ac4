//! Content models, with counters where a particle has a count.
//!
//! A model is its tree of particles, numbered in written order; the leaves are its positions. What may
//! follow a position is never stored. It is a few spans of that numbering, one or two for each particle
//! around the position, and whether a span reaches another position takes two comparisons.

mod readings;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;

pub use self::readings::{Readings, TooAmbiguous};
use super::components::{Components, Compositor, ElementId, Particle, Term, UNBOUNDED};
use super::names::Symbol;
use super::source::Place;
use super::wildcard::Wildcard;

/// How far the children have come: to the end of one round of a particle, or nowhere yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(u32);

impl State {
    pub const START: Self = Self(u32::MAX);

    fn node(self) -> Option<u32> {
        (self != Self::START).then_some(self.0)
    }
}

#[derive(Debug, Default)]
pub struct Model {
    nodes: Vec<Node>,
    /// By name, and then by position.
    named: Vec<Named>,
    wildcards: Vec<(u32, Arc<Wildcard>)>,
    is_emptiable: bool,
    /// Whether it is an `all`. It is then laid out as a repeated choice.
    is_all: bool,
}

/// An element that may stand at a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Named {
    pub name: Symbol,
    pub position: u32,
    pub element: ElementId,
}

/// What a child matches at a position.
#[derive(Clone, Copy, Debug)]
pub enum Match<'m> {
    Element(ElementId),
    Any(&'m Wildcard),
}

#[derive(Debug)]
struct Node {
    parent: Option<u32>,
    /// The number after its last descendant's.
    end: u32,
    /// The number after the later siblings that can come right after it.
    reach: u32,
    /// Whether its parent can end with it.
    is_last: bool,
    depth: u16,
    /// The least depth of a particle that can start with it.
    opens: u16,
    /// How many counters it and the particles around it have.
    counters: u16,
    is_position: bool,
    /// The rounds that it needs, where those that can be empty are not needed.
    min: u64,
    max: u64,
    at: Place,
}

impl Node {
    fn has_counter(&self) -> bool {
        self.min > 1 || !matches!(self.max, 1 | UNBOUNDED)
    }
}

/// One way to go on from a state: to any position in `nodes` with which a particle at `depth` can start.
#[derive(Clone, Debug)]
pub struct Span {
    nodes: Range<u32>,
    depth: u16,
    pub turn: Turn,
}

/// What a step does to the counters, which are in order from the outermost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// So many go on. The particles of the others end.
    kept: u16,
    /// Whether the last of those starts another round.
    counts: bool,
}

/// A step to a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub position: u32,
    pub turn: Turn,
}

impl Model {
    pub fn new(schema: &Components, particle: Option<&Particle>) -> Self {
        let mut model = Self { is_emptiable: particle.is_none_or(Particle::is_emptiable), ..Self::default() };
        if let Some(particle) = particle {
            model.is_all = particle.is_all();
            model.add(schema, particle, None, true);
            model.named.sort_unstable();
        }
        model
    }

    /// Adds `particle` and its descendants. `is_first` says whether its parent can start with it.
    fn add(&mut self, schema: &Components, particle: &Particle, parent: Option<u32>, is_first: bool) {
        let number = self.nodes.len() as u32;
        let above = parent.map(|parent| &self.nodes[parent as usize]);
        let depth = above.map_or(0, |above| above.depth + 1);
        let mut node = Node {
            parent,
            end: number + 1,
            reach: 0,
            is_last: true,
            depth,
            opens: above.filter(|_| is_first).map_or(depth, |above| above.opens),
            counters: above.map_or(0, |above| above.counters),
            is_position: particle.group().is_none(),
            min: if particle.is_emptiable() { 0 } else { particle.min },
            max: if particle.is_all() { UNBOUNDED } else { particle.max },
            at: particle.at,
        };
        node.counters += u16::from(node.has_counter());
        self.nodes.push(node);
        match &particle.term {
            Term::Any(wildcard) => self.wildcards.push((number, wildcard.clone())),
            &Term::Element(head) => {
                let elements = schema[head].substitutes.iter().copied().chain([head]);
                self.named.extend(elements.map(|element| Named {
                    name: schema[element].name,
                    position: number,
                    element,
                }));
            }
            Term::Group(group) => {
                self.add_members(schema, &group.particles, number, group.compositor == Compositor::Sequence)
            }
        }
    }

    fn add_members(&mut self, schema: &Components, members: &[Particle], parent: u32, is_sequence: bool) {
        let (mut numbers, mut is_first) = (Vec::with_capacity(members.len()), true);
        for member in members {
            numbers.push(self.nodes.len());
            self.add(schema, member, Some(parent), is_first);
            is_first &= !is_sequence || member.is_emptiable();
        }
        let end = self.nodes.len() as u32;
        self.nodes[parent as usize].end = end;
        let (mut reach, mut is_last) = (end, true);
        for number in numbers.into_iter().rev().filter(|_| is_sequence) {
            let member = &mut self.nodes[number];
            (member.reach, member.is_last) = (reach, is_last);
            if member.min > 0 {
                (reach, is_last) = (member.end, false);
            }
        }
    }

    pub fn size(&self) -> usize {
        self.nodes.len() + self.named.len()
    }

    pub fn named(&self) -> &[Named] {
        &self.named
    }

    pub fn wildcards(&self) -> &[(u32, Arc<Wildcard>)] {
        &self.wildcards
    }

    pub fn place(&self, position: u32) -> Place {
        self.nodes[position as usize].at
    }

    pub fn positions(&self) -> impl Iterator<Item = u32> {
        (0..self.nodes.len() as u32).filter(|&node| self.nodes[node as usize].is_position)
    }

    /// The positions that an element called `name` matches: those that name it, and then wildcards.
    pub fn matching<'m>(
        &'m self,
        name: Symbol,
        schema: &Components,
    ) -> impl Iterator<Item = (u32, Match<'m>)> + use<'m> {
        let named = self.named[self.named.partition_point(|named| named.name < name)..].iter();
        let named = named.take_while(move |named| named.name == name);
        let namespace = schema.names.namespace(name);
        let wild = self.wildcards.iter().filter(move |(_, wildcard)| wildcard.allows(namespace));
        let named = named.map(|named| (named.position, Match::Element(named.element)));
        named.chain(wild.map(|(position, wildcard)| (*position, Match::Any(wildcard))))
    }

    /// The state after `position`. Positions that end a particle, and nothing else, share it.
    pub fn after(&self, position: u32) -> State {
        let is_only_an_end = |node: &Node| node.max == 1 && node.reach <= node.end && node.parent.is_some();
        let (number, _) =
            self.outwards(position).find(|(_, node)| !is_only_an_end(node)).unwrap_or((0, &self.nodes[0]));
        State(number)
    }

    pub fn states(&self) -> Vec<State> {
        let mut states: Vec<_> =
            self.positions().map(|position| self.after(position)).chain([State::START]).collect();
        states.sort_unstable();
        states.dedup();
        states
    }

    /// A node and those around it, from the innermost.
    fn outwards(&self, number: u32) -> impl Iterator<Item = (u32, &Node)> {
        let numbers = std::iter::successors(Some(number), |&number| self.nodes[number as usize].parent);
        numbers.map(|number| (number, &self.nodes[number as usize]))
    }

    /// The ways to go on from `state`, from the innermost.
    pub fn spans(&self, state: State) -> impl Iterator<Item = Span> {
        let whole =
            Span { nodes: 0..self.nodes.len() as u32, depth: 0, turn: Turn { kept: 0, counts: false } };
        let mut may_go_out = true;
        let ended = state.node().into_iter().flat_map(|node| self.outwards(node));
        let ended = ended.take_while(move |(_, node)| std::mem::replace(&mut may_go_out, node.is_last));
        let around = ended.flat_map(|(number, node)| {
            let span = |nodes, kept, counts| Span { nodes, depth: node.depth, turn: Turn { kept, counts } };
            let again = (node.max > 1).then(|| span(number..node.end, node.counters, node.has_counter()));
            let outer = node.counters - u16::from(node.has_counter());
            again.into_iter().chain((node.reach > node.end).then(|| span(node.end..node.reach, outer, false)))
        });
        (state == State::START).then_some(whole).into_iter().chain(around)
    }

    pub fn reaches(&self, span: &Span, position: u32) -> bool {
        span.nodes.contains(&position) && self.nodes[position as usize].opens <= span.depth
    }

    /// The positions that `span` reaches.
    pub fn reached(&self, span: Span) -> impl Iterator<Item = u32> {
        span.nodes
            .clone()
            .filter(move |&node| self.nodes[node as usize].is_position && self.reaches(&span, node))
    }

    /// Whether `inner` is open only while an exact count is not reached, and `outer` only once it is.
    pub fn excludes(&self, state: State, inner: &Span, outer: &Span) -> bool {
        let repeated = &self.nodes[inner.nodes.start as usize];
        state != State::START
            && inner.turn.counts
            && outer.turn.kept < inner.turn.kept
            && repeated.min == repeated.max
    }

    /// Whether the content can end in `state`, if its counters agree.
    pub fn may_end(&self, state: State) -> bool {
        state.node().map_or(self.is_emptiable, |node| self.outwards(node).all(|(_, node)| node.is_last))
    }

    /// The moves from `state` to `position`, whatever the counters say.
    pub fn moves(&self, state: State, position: u32) -> Vec<Move> {
        let spans = self.spans(state).filter(|span| self.reaches(span, position));
        let mut moves: Vec<_> = spans.map(|span| Move { position, turn: span.turn }).collect();
        moves.dedup();
        moves
    }

    /// The counts that `position` is under, from the innermost, such as `{2,5}`.
    pub fn counts(&self, position: u32) -> String {
        if self.is_all {
            return format!("{{{},1}}", self.nodes[position as usize].min);
        }
        let spell = |node: &Node| match node.max {
            UNBOUNDED => format!("{{{},}}", node.min),
            max => format!("{{{},{max}}}", node.min),
        };
        self.outwards(position).filter(|(_, node)| node.has_counter()).map(|(_, node)| spell(node)).collect()
    }

    /// Whether the state after `position` says all that there is to know.
    pub fn is_uncounted(&self, position: u32) -> bool {
        !self.is_all && self.nodes[position as usize].counters == 0
    }
}

//! A schema's automata, for people to read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::glushkov::Successors;

/// The Glushkov automaton of one content model, with the positions that have the same successors merged.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// The element's tag.
    pub tag: String,
    /// The tag, with whatever tells this content model from others for that tag.
    pub name: String,
    /// Whether text may stand among the children.
    pub holds_text: bool,
    positions: Arc<[String]>,
    states: Arc<[Merged]>,
}

/// Positions, with `None` for the start, and what may follow any of them.
type Merged = (Vec<Option<u32>>, Successors);

/// One state of a [`Diagram`].
#[derive(Debug)]
pub struct DiagramState<'d> {
    /// The positions that lead here, or `(any)` if this is the only state.
    pub after: Vec<&'d str>,
    /// The positions that may come next.
    pub next: Vec<&'d str>,
    /// Whether the element may end here.
    pub may_end: bool,
}

/// `a` for the first place where a model names `a`, and `a#2` for the second.
pub(super) fn position_name(child: &str, occurrence: u32) -> String {
    if occurrence == 0 { child.into() } else { format!("{child}#{}", occurrence + 1) }
}

impl Diagram {
    pub(super) fn new(
        tag: String,
        name: String,
        holds_text: bool,
        positions: Vec<String>,
        states: impl IntoIterator<Item = Merged>,
    ) -> Self {
        let (mut merged, mut numbers) = (Vec::<Merged>::new(), FxHashMap::default());
        for (members, successors) in states {
            let number =
                *numbers.entry((successors.positions.clone(), successors.may_end)).or_insert(merged.len());
            match merged.get_mut(number) {
                Some(state) => state.0.extend(members),
                None => merged.push((members, successors)),
            }
        }
        merged.iter_mut().for_each(|(members, _)| members.sort_unstable());
        merged.sort_by_key(|(members, _)| members[0]);
        Self { tag, name, holds_text, positions: positions.into(), states: merged.into() }
    }

    /// The same automaton for another tag. They share their memory.
    pub(super) fn for_tag(&self, tag: String) -> Self {
        Self { name: tag.clone(), tag, ..self.clone() }
    }

    /// Its states, the start first.
    pub fn states(&self) -> impl Iterator<Item = DiagramState<'_>> {
        let name = |position: Option<u32>| position.map_or("(start)", |at| &self.positions[at as usize]);
        self.states.iter().map(move |(members, successors)| DiagramState {
            after: match self.states.len() {
                1 if members.len() > 1 => vec!["(any)"],
                _ => members.iter().copied().map(name).collect(),
            },
            next: successors.positions.iter().map(|&at| name(Some(at))).collect(),
            may_end: successors.may_end,
        })
    }

    /// For each state, the states that it leads to and the positions that take it there.
    pub(super) fn edges(&self) -> Vec<(usize, usize, Vec<&str>)> {
        let mut targets = vec![0; self.positions.len()];
        for (number, (members, _)) in self.states.iter().enumerate() {
            members.iter().flatten().for_each(|&position| targets[position as usize] = number);
        }
        let mut edges = Vec::new();
        for (from, (_, successors)) in self.states.iter().enumerate() {
            let mut next: Vec<_> = successors.positions.iter().map(|&at| at as usize).collect();
            next.sort_by_key(|&at| targets[at]);
            edges.extend(next.chunk_by(|&a, &b| targets[a] == targets[b]).map(|same| {
                (from, targets[same[0]], same.iter().map(|&at| self.positions[at].as_str()).collect())
            }));
        }
        edges
    }
}

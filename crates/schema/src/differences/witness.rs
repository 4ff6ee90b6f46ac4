//! A shortest sequence that one term matches and another does not.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dtdsim_core::Label;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::terms::{Kinds, Leaf, Order, Shape, Term, Terms};

/// The most pairs of states that one search may reach.
const MAX_PAIRS: usize = 100_000;

const LABEL: Kinds = 1;

impl Leaf for Label {
    fn kind(&self) -> Kinds {
        LABEL
    }
}

/// The search was given up.
#[derive(Clone, Copy, Debug)]
pub(super) struct TooLarge;

/// A pair of states, and how the search came to it.
struct Node {
    pair: [Term; 2],
    length: usize,
    parent: Option<usize>,
    labels: Vec<Label>,
}

/// Some labels, and the pair of states after them.
type Edge = (Vec<Label>, [Term; 2]);

pub(super) struct Search {
    pub terms: Terms<Label>,
    derivatives: FxHashMap<(Term, Label), Term>,
    least_lengths: FxHashMap<Term, usize>,
}

impl Search {
    pub fn new() -> Self {
        Self { terms: Terms::new(), derivatives: FxHashMap::default(), least_lengths: FxHashMap::default() }
    }

    /// A* over pairs of derivatives, guided by the fewest labels that `own` still needs.
    pub fn only_in(&mut self, own: Term, other: Term) -> Result<Option<Vec<Label>>, TooLarge> {
        let mut nodes = vec![Node { pair: [own, other], length: 0, parent: None, labels: Vec::new() }];
        let mut queue = BinaryHeap::from([(Reverse(0), 0, Reverse(0))]);
        let mut visited = FxHashSet::default();
        while let Some((_, _, Reverse(number))) = queue.pop() {
            let Node { pair: pair @ [own, other], length, .. } = nodes[number];
            if !visited.insert(pair) || self.covers(other, own) {
                continue;
            }
            if self.terms.is_nullable(own) && !self.terms.is_nullable(other) {
                return Ok(Some(path(&nodes, number)));
            }
            for (labels, pair) in self.successors(pair)? {
                if !visited.contains(&pair) {
                    let length = length + labels.len();
                    queue.push((Reverse(length + self.least_length(pair[0])), length, Reverse(nodes.len())));
                    nodes.push(Node { pair, length, parent: Some(number), labels });
                }
            }
            if nodes.len() > MAX_PAIRS {
                return Err(TooLarge);
            }
        }
        Ok(None)
    }

    fn successors(&mut self, pair: [Term; 2]) -> Result<Vec<Edge>, TooLarge> {
        if let Some((common, rest)) = self.cancel(pair) {
            return Ok(self.only_in(common, Term::DEAD)?.map(|labels| (labels, rest)).into_iter().collect());
        }
        let mut labels = self.terms.next_leaves(pair[0], LABEL, Order::Written);
        labels.sort_unstable();
        let mut reached = FxHashSet::default();
        let steps = labels.into_iter().map(|label| (pair.map(|term| self.derive(term, &label)), label));
        Ok(steps.filter(|step| reached.insert(step.0)).map(|(pair, label)| (vec![label], pair)).collect())
    }

    fn derive(&mut self, term: Term, label: &Label) -> Term {
        let derive = || self.terms.derive(term, LABEL, Order::Written, &|own| own == label);
        *self.derivatives.entry((term, label.clone())).or_insert_with(derive)
    }

    /// Splits off the parts shared by the interleaves that two terms start with. Where their labels
    /// occur nowhere else, no order of them tells the two apart, so one shortest sequence stands for all.
    fn cancel(&mut self, pair: [Term; 2]) -> Option<(Term, [Term; 2])> {
        let [(mut own, own_tails), (mut other, other_tails)] = pair.map(|term| self.opening(term));
        if own.len() == 1 && other.len() == 1 {
            return None;
        }
        let mut take_twin = |strand: Term| Some(other.remove(other.iter().position(|&twin| twin == strand)?));
        let common: Vec<_> = own.extract_if(.., |strand| take_twin(*strand).is_some()).collect();
        let sections = [common.clone(), [&own[..], &other].concat(), [&own_tails[..], &other_tails].concat()];
        if common.is_empty() || !self.are_disjoint(&sections) {
            return None;
        }
        let rests = [(own, own_tails), (other, other_tails)].map(|(strands, tails)| {
            let head = self.terms.interleave(&strands);
            tails.into_iter().rfold(head, |head, tail| self.terms.group(&[head, tail]))
        });
        Some((self.terms.interleave(&common), rests))
    }

    /// The strands that `term` starts with, and the terms that follow them, last first.
    fn opening(&self, mut term: Term) -> (Vec<Term>, Vec<Term>) {
        let mut tails = Vec::new();
        while let Shape::Group([head, tail]) = *self.terms.shape(term) {
            tails.push(tail);
            term = head;
        }
        (self.strands(&term).to_vec(), tails)
    }

    /// Whether no label occurs in two of `sections`.
    fn are_disjoint(&self, sections: &[Vec<Term>]) -> bool {
        let mut owners = FxHashMap::default();
        sections.iter().enumerate().all(|(section, terms)| {
            let mut labels = terms.iter().flat_map(|&term| self.terms.next_leaves(term, LABEL, Order::Any));
            labels.all(|label| *owners.entry(label).or_insert(section) == section)
        })
    }

    /// The parts of an interleave, or else the term alone.
    fn strands<'t>(&'t self, term: &'t Term) -> &'t [Term] {
        match self.terms.shape(*term) {
            Shape::Interleave(parts) => parts,
            _ => std::slice::from_ref(term),
        }
    }

    /// Whether their shapes alone show that `outer` matches all that `inner` does.
    fn covers(&self, outer: Term, inner: Term) -> bool {
        match (self.terms.shape(outer), self.terms.shape(inner)) {
            (_, Shape::Dead) => true,
            _ if self.terms.alternatives(&outer).binary_search(&inner).is_ok() || outer == inner => true,
            (_, Shape::Empty) => self.terms.is_nullable(outer),
            (_, Shape::Choice(parts)) => parts.iter().all(|&part| self.covers(outer, part)),
            (Shape::Choice(parts), _) => parts.iter().any(|&part| self.covers(part, inner)),
            (Shape::Group(wide), Shape::Group(narrow)) => (0..2).all(|at| self.covers(wide[at], narrow[at])),
            (Shape::OneOrMore(wide), Shape::OneOrMore(narrow)) => self.covers(*wide, *narrow),
            (Shape::OneOrMore(wide), _) => self.covers(*wide, inner),
            (Shape::Interleave(parts), _) => {
                let mut unused = parts.to_vec();
                let mut pair_off = |&strand: &Term| {
                    let at = unused.iter().position(|&part| self.covers(part, strand));
                    at.map(|at| unused.remove(at)).is_some()
                };
                self.strands(&inner).iter().all(&mut pair_off)
                    && unused.iter().all(|&part| self.terms.is_nullable(part))
            }
            _ => false,
        }
    }

    fn least_length(&mut self, term: Term) -> usize {
        if self.terms.is_nullable(term) {
            return 0;
        }
        if let Some(&known) = self.least_lengths.get(&term) {
            return known;
        }
        let shape = self.terms.shape(term).clone();
        let parts = shape.parts().iter().map(|&part| self.least_length(part));
        let length = match shape {
            Shape::Leaf(_) => 1,
            Shape::Choice(_) => parts.min().unwrap_or(0),
            _ => parts.sum(),
        };
        *self.least_lengths.entry(term).or_insert(length)
    }
}

fn path(nodes: &[Node], last: usize) -> Vec<Label> {
    let backwards: Vec<_> =
        std::iter::successors(Some(&nodes[last]), |node| Some(&nodes[node.parent?])).collect();
    backwards.into_iter().rev().flat_map(|node| node.labels.iter().cloned()).collect()
}

//! Regular expressions with interleave, and their derivatives (Brzozowski, 1964).
//!
//! Equal terms are one number, so a term serves as a state of an automaton that is built on demand.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A set of kinds of leaf, one bit each, by which whole terms are passed over.
pub type Kinds = u8;

/// What a term matches at one step.
pub trait Leaf: Clone + Eq + Hash {
    fn kind(&self) -> Kinds;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    /// Matches the empty sequence.
    pub const EMPTY: Self = Self(0);
    /// Matches nothing. No other term holds it.
    pub const DEAD: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape<L> {
    Empty,
    Dead,
    Leaf(L),
    Choice(Arc<[Term]>),
    Interleave(Arc<[Term]>),
    Group([Term; 2]),
    OneOrMore(Term),
}

impl<L> Shape<L> {
    pub fn parts(&self) -> &[Term] {
        match self {
            Self::Choice(parts) | Self::Interleave(parts) => parts,
            Self::Group(parts) => parts,
            Self::OneOrMore(part) => std::slice::from_ref(part),
            Self::Empty | Self::Dead | Self::Leaf(_) => &[],
        }
    }
}

/// Whether a group's order binds. It does for children, and does not for attributes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Written,
    Any,
}

struct Entry<L> {
    shape: Shape<L>,
    kinds: Kinds,
    is_nullable: bool,
}

pub struct Terms<L> {
    entries: Vec<Entry<L>>,
    numbers: FxHashMap<Shape<L>, Term>,
    parts: usize,
}

impl<L: Leaf> Terms<L> {
    pub fn new() -> Self {
        let mut terms = Self { entries: Vec::new(), numbers: FxHashMap::default(), parts: 0 };
        terms.intern(Shape::Empty);
        terms.intern(Shape::Dead);
        terms
    }

    /// About how much memory the terms take.
    pub fn bytes(&self) -> usize {
        2 * self.entries.len() * size_of::<Entry<L>>() + self.parts * size_of::<Term>()
    }

    pub fn shape(&self, term: Term) -> &Shape<L> {
        &self.entries[term.index()].shape
    }

    /// Whether `term` matches the empty sequence.
    pub fn is_nullable(&self, term: Term) -> bool {
        self.entries[term.index()].is_nullable
    }

    /// Whether `term` has a leaf of any of `kinds`.
    pub fn holds(&self, term: Term, kinds: Kinds) -> bool {
        self.entries[term.index()].kinds & kinds != 0
    }

    fn intern(&mut self, shape: Shape<L>) -> Term {
        if let Some(&known) = self.numbers.get(&shape) {
            return known;
        }
        let parts = || shape.parts().iter().map(|part| &self.entries[part.index()]);
        let (kinds, is_nullable) = match &shape {
            Shape::Leaf(leaf) => (leaf.kind(), false),
            Shape::Dead | Shape::Choice(_) => (0, parts().any(|part| part.is_nullable)),
            _ => (0, parts().all(|part| part.is_nullable)),
        };
        let kinds = parts().fold(kinds, |kinds, part| kinds | part.kinds);
        let term = Term(self.entries.len() as u32);
        self.parts += shape.parts().len();
        self.entries.push(Entry { shape: shape.clone(), kinds, is_nullable });
        self.numbers.insert(shape, term);
        term
    }

    pub fn leaf(&mut self, leaf: L) -> Term {
        self.intern(Shape::Leaf(leaf))
    }

    /// Choices are flat, sorted and unrepeated, which leaves a term finitely many derivatives.
    pub fn choice(&mut self, parts: &[Term]) -> Term {
        let mut flat = Vec::new();
        for &part in parts {
            match self.shape(part) {
                Shape::Dead => {}
                Shape::Choice(inner) => flat.extend_from_slice(inner),
                _ => flat.push(part),
            }
        }
        self.factor(&mut flat);
        flat.sort_unstable();
        flat.dedup();
        match flat[..] {
            [] => Term::DEAD,
            [only] => only,
            _ => self.intern(Shape::Choice(flat.into())),
        }
    }

    /// `(a, c) | (b, c)` becomes `(a | b), c`. Without this, derivatives of nested repetitions grow
    /// exponentially.
    fn factor(&mut self, alternatives: &mut Vec<Term>) {
        let mut groups = Vec::new();
        alternatives.retain(|&term| match *self.shape(term) {
            Shape::Group([head, tail]) => {
                groups.push((tail, head));
                false
            }
            _ => true,
        });
        groups.sort_unstable();
        groups.dedup();
        for same_tail in groups.chunk_by(|a, b| a.0 == b.0) {
            let head = match *same_tail {
                [(_, only)] => only,
                _ => self.choice(&same_tail.iter().map(|group| group.1).collect::<Vec<_>>()),
            };
            alternatives.push(self.group(&[head, same_tail[0].0]));
        }
    }

    pub fn interleave(&mut self, parts: &[Term]) -> Term {
        let mut flat = Vec::new();
        for &part in parts {
            match self.shape(part) {
                Shape::Dead => return Term::DEAD,
                Shape::Empty => {}
                Shape::Interleave(inner) => flat.extend_from_slice(inner),
                _ => flat.push(part),
            }
        }
        flat.sort_unstable();
        match flat[..] {
            [] => Term::EMPTY,
            [only] => only,
            _ => self.intern(Shape::Interleave(flat.into())),
        }
    }

    /// A balanced tree, so that a long sequence is shallow and its derivatives share most of it.
    pub fn group(&mut self, parts: &[Term]) -> Term {
        match *parts {
            [] => Term::EMPTY,
            [only] | [only, Term::EMPTY] | [Term::EMPTY, only] => only,
            [Term::DEAD, _] | [_, Term::DEAD] => Term::DEAD,
            [first, second] => self.intern(Shape::Group([first, second])),
            _ => {
                let halves = <[_; 2]>::from(parts.split_at(parts.len() / 2)).map(|half| self.group(half));
                self.group(&halves)
            }
        }
    }

    pub fn optional(&mut self, term: Term) -> Term {
        self.choice(&[term, Term::EMPTY])
    }

    /// `(a+ | b)+` becomes `(a | b)+`, so that text leaves mixed content in the state it was in.
    pub fn one_or_more(&mut self, term: Term) -> Term {
        let unrepeated =
            |&part: &Term| if let Shape::OneOrMore(inner) = self.shape(part) { *inner } else { part };
        let alternatives: Vec<_> = self.alternatives(&term).iter().map(unrepeated).collect();
        match self.choice(&alternatives) {
            trivial @ (Term::EMPTY | Term::DEAD) => trivial,
            repeated => self.intern(Shape::OneOrMore(repeated)),
        }
    }

    pub fn zero_or_more(&mut self, term: Term) -> Term {
        let repeated = self.one_or_more(term);
        self.optional(repeated)
    }

    /// The parts of a choice, or else the term alone.
    pub fn alternatives<'t>(&'t self, term: &'t Term) -> &'t [Term] {
        match self.shape(*term) {
            Shape::Choice(parts) => parts,
            _ => std::slice::from_ref(term),
        }
    }

    /// The leaves of `kinds` that can come next, some perhaps more than once.
    pub fn next_leaves(&self, term: Term, kinds: Kinds, order: Order) -> Vec<L> {
        let (mut leaves, mut stack) = (Vec::new(), vec![term]);
        while let Some(term) = stack.pop() {
            match self.shape(term) {
                _ if !self.holds(term, kinds) => {}
                Shape::Leaf(leaf) => leaves.push(leaf.clone()),
                Shape::Group([first, _]) if order == Order::Written && !self.is_nullable(*first) => {
                    stack.push(*first)
                }
                shape => stack.extend(shape.parts()),
            }
        }
        leaves
    }

    /// What must follow in `term` after one of the leaves of `kinds` that `takes` picks.
    pub fn derive(&mut self, term: Term, kinds: Kinds, order: Order, takes: &impl Fn(&L) -> bool) -> Term {
        if !self.holds(term, kinds) {
            return Term::DEAD;
        }
        if let Shape::Leaf(leaf) = self.shape(term) {
            return if takes(leaf) { Term::EMPTY } else { Term::DEAD };
        }
        let shape = self.shape(term).clone();
        let mut outcomes = Vec::new();
        for (index, &part) in shape.parts().iter().enumerate() {
            let rest = self.derive(part, kinds, order, takes);
            if rest != Term::DEAD {
                outcomes.push(match shape {
                    Shape::Group([first, _]) if index == 1 && order == Order::Any => {
                        self.group(&[first, rest])
                    }
                    _ => self.continuation(term, index, rest),
                });
            }
            if matches!(shape, Shape::Group(_)) && order == Order::Written && !self.is_nullable(part) {
                break;
            }
        }
        self.choice(&outcomes)
    }

    /// What is left of `term` once its part `index` is reached, and `rest` is left of that.
    fn continuation(&mut self, term: Term, index: usize, rest: Term) -> Term {
        match self.shape(term) {
            &Shape::Group([_, second]) if index == 0 => self.group(&[rest, second]),
            Shape::Interleave(parts) => {
                let mut parts = parts.to_vec();
                parts[index] = rest;
                self.interleave(&parts)
            }
            Shape::OneOrMore(_) => {
                let again = self.optional(term);
                self.group(&[rest, again])
            }
            _ => rest,
        }
    }

    /// What may follow `leaf` in `term`, whatever came before it. The other parts of an interleave
    /// may have been seen already, so they become optional.
    pub fn resume(&mut self, term: Term, leaf: &L) -> Option<Term> {
        let shape = self.shape(term).clone();
        if matches!(&shape, Shape::Leaf(own) if own == leaf) {
            return Some(Term::EMPTY);
        }
        let mut parts = shape.parts().iter().enumerate();
        let (index, rest) = parts.find_map(|(index, &part)| Some((index, self.resume(part, leaf)?)))?;
        let Shape::Interleave(parts) = shape else { return Some(self.continuation(term, index, rest)) };
        let mut parts: Vec<_> = parts.iter().map(|&part| self.optional(part)).collect();
        parts[index] = rest;
        Some(self.interleave(&parts))
    }

    /// `term` with `replacement` for each leaf of `kinds`.
    pub fn replace(&mut self, term: Term, kinds: Kinds, replacement: Term) -> Term {
        match self.shape(term).clone() {
            _ if !self.holds(term, kinds) => term,
            Shape::Leaf(_) => replacement,
            shape => self.rebuild(&shape, |terms, part| terms.replace(part, kinds, replacement)),
        }
    }

    /// Copies `term` out of `source`. `copies` remembers what has been copied.
    pub fn import(&mut self, source: &Self, term: Term, copies: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&copy) = copies.get(&term) {
            return copy;
        }
        let copy = self.rebuild(source.shape(term), |terms, part| terms.import(source, part, copies));
        copies.insert(term, copy);
        copy
    }

    fn rebuild(&mut self, shape: &Shape<L>, mut change: impl FnMut(&mut Self, Term) -> Term) -> Term {
        let parts: Vec<_> = shape.parts().iter().map(|&part| change(self, part)).collect();
        match shape {
            Shape::Choice(_) => self.choice(&parts),
            Shape::Interleave(_) => self.interleave(&parts),
            Shape::Group(_) => self.group(&parts),
            Shape::OneOrMore(_) => self.one_or_more(parts[0]),
            Shape::Empty | Shape::Dead | Shape::Leaf(_) => self.intern(shape.clone()),
        }
    }
}

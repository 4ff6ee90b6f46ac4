//! Regular expressions with interleave, and their derivatives (Brzozowski, 1964).
//!
//! Equal terms are one number, so a term serves as a state of an automaton that is built on demand.

mod derivatives;
mod search;

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::search::{ChoiceIndex, Span};

pub use search::Sought;

/// A choice or interleave with more parts than this is not gone through part by part.
const WIDE: usize = 64;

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
    span: Span,
}

pub struct Terms<L> {
    entries: Vec<Entry<L>>,
    numbers: FxHashMap<Shape<L>, Term>,
    parts: usize,
    replaced: FxHashMap<(Term, Kinds, Term), Term>,
    choice_indexes: FxHashMap<Term, ChoiceIndex>,
    /// Whether a wide interleave is a tree of narrow ones, so that its derivatives share most of it.
    nests_interleaves: bool,
}

impl<L: Leaf> Terms<L> {
    /// Terms in which every interleave is flat, so that two can be compared part by part.
    pub fn new() -> Self {
        let (entries, numbers, replaced, choice_indexes) = Default::default();
        let mut terms =
            Self { entries, numbers, parts: 0, replaced, choice_indexes, nests_interleaves: false };
        terms.intern(Shape::Empty);
        terms.intern(Shape::Dead);
        terms
    }

    /// Terms for taking many derivatives.
    pub fn for_matching() -> Self {
        Self { nests_interleaves: true, ..Self::new() }
    }

    /// The leaves that are newer than the first `known` terms, and the number of all terms.
    pub fn leaves_since(&self, known: usize) -> (impl Iterator<Item = (Term, &L)>, usize) {
        let newer = (known as u32..).map(Term).zip(&self.entries[known..]);
        let leaves =
            newer.filter_map(
                |(term, entry)| if let Shape::Leaf(leaf) = &entry.shape { Some((term, leaf)) } else { None },
            );
        (leaves, self.entries.len())
    }

    /// About how much memory the terms take.
    pub fn bytes(&self) -> usize {
        2 * self.entries.len() * size_of::<Entry<L>>()
            + self.replaced.len() * size_of::<[Term; 4]>()
            + self.parts * size_of::<Term>()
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
        let own = if matches!(shape, Shape::Leaf(_)) { Span::of(term) } else { Span::NONE };
        let span = parts().fold(own, |span, part| span.with(part.span));
        self.parts += shape.parts().len();
        self.entries.push(Entry { shape: shape.clone(), kinds, is_nullable, span });
        self.numbers.insert(shape, term);
        term
    }

    pub fn leaf(&mut self, leaf: L) -> Term {
        self.intern(Shape::Leaf(leaf))
    }

    /// Choices are flat, sorted and unrepeated, which leaves a term finitely many derivatives.
    pub fn choice(&mut self, parts: &[Term]) -> Term {
        if let [only] = *parts {
            return only;
        }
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
                Shape::Interleave(inner) if !self.nests_interleaves || parts.len() + inner.len() <= WIDE => {
                    flat.extend_from_slice(inner)
                }
                _ => flat.push(part),
            }
        }
        flat.sort_unstable();
        match flat[..] {
            [] => Term::EMPTY,
            _ if self.nests_interleaves && flat.len() > WIDE => {
                let bundles: Vec<_> = flat.chunks(WIDE).map(|bundle| self.flat_interleave(bundle)).collect();
                self.interleave(&bundles)
            }
            _ => self.flat_interleave(&flat),
        }
    }

    fn flat_interleave(&mut self, sorted: &[Term]) -> Term {
        if let [only] = *sorted { only } else { self.intern(Shape::Interleave(sorted.into())) }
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

    /// `term` with `replacement` for each leaf of `kinds`. Derivatives share most of their parts, so
    /// the result for each part is remembered.
    pub fn replace(&mut self, term: Term, kinds: Kinds, replacement: Term) -> Term {
        if !self.holds(term, kinds) {
            return term;
        }
        if let Some(&known) = self.replaced.get(&(term, kinds, replacement)) {
            return known;
        }
        let replaced = match self.shape(term).clone() {
            Shape::Leaf(_) => return replacement,
            shape => self.rebuild(&shape, |terms, part| terms.replace(part, kinds, replacement)),
        };
        *self.replaced.entry((term, kinds, replacement)).or_insert(replaced)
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

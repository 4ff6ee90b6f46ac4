//! What is left of a term after one step.

use super::{Kinds, Leaf, Order, Shape, Sought, Term, Terms};

impl<L: Leaf> Terms<L> {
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
        self.derive_by(term, Sought::Kinds(kinds, takes), order)
    }

    /// What must follow in `term` after one of the leaves that are `sought`.
    pub fn derive_by(&mut self, term: Term, sought: Sought<L>, order: Order) -> Term {
        if !self.may_hold(term, sought) {
            return Term::DEAD;
        }
        if let Shape::Leaf(leaf) = self.shape(term) {
            return if sought.takes(leaf) { Term::EMPTY } else { Term::DEAD };
        }
        let mut outcomes = Vec::new();
        for (index, part) in self.parts_to_search(term, sought, order) {
            let rest = self.derive_by(part, sought, order);
            if rest != Term::DEAD {
                outcomes.push(match *self.shape(term) {
                    Shape::Group([first, _]) if index == 1 && order == Order::Any => {
                        self.group(&[first, rest])
                    }
                    _ => self.continuation(term, index, rest),
                });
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
        let mut parts: Vec<_> = parts.iter().map(|&part| self.loosened(part)).collect();
        parts[index] = rest;
        Some(self.interleave(&parts))
    }

    /// A part of an interleave, made optional. A wide interleave's parts are interleaves in turn.
    fn loosened(&mut self, part: Term) -> Term {
        let Shape::Interleave(strands) = self.shape(part).clone() else { return self.optional(part) };
        let strands: Vec<_> = strands.iter().map(|&strand| self.loosened(strand)).collect();
        self.interleave(&strands)
    }
}

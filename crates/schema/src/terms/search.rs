//! Finding a few leaves in a large term, without going through all of it.
//!
//! Leaves are numbered as they are made, which is nearly always in written order. So the lowest and the
//! highest number in a term rule out most of the terms that lack a given leaf.

use smallvec::SmallVec;

use super::{Kinds, Leaf, Order, Shape, Term, Terms, WIDE};

/// The leaves that a step may take.
pub enum Sought<'s, L> {
    /// Those of these kinds that pass a test.
    Kinds(Kinds, &'s dyn Fn(&L) -> bool),
    /// These, which are sorted.
    Leaves(&'s [Term]),
}

impl<L> Clone for Sought<'_, L> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<L> Copy for Sought<'_, L> {}

impl<L> Sought<'_, L> {
    /// Whether it takes a leaf that [`Terms::may_hold`] has not ruled out.
    pub(super) fn takes(self, leaf: &L) -> bool {
        match self {
            Self::Kinds(_, takes) => takes(leaf),
            Self::Leaves(_) => true,
        }
    }
}

/// The lowest and the highest leaf of a term.
#[derive(Clone, Copy)]
pub(super) struct Span {
    lowest: Term,
    highest: Term,
}

impl Span {
    pub const NONE: Self = Self { lowest: Term(u32::MAX), highest: Term(0) };

    pub fn of(leaf: Term) -> Self {
        Self { lowest: leaf, highest: leaf }
    }

    pub fn with(self, other: Self) -> Self {
        Self { lowest: self.lowest.min(other.lowest), highest: self.highest.max(other.highest) }
    }

    fn has_any(self, sorted: &[Term]) -> bool {
        sorted
            .get(sorted.partition_point(|&leaf| leaf < self.lowest))
            .is_some_and(|&leaf| leaf <= self.highest)
    }
}

/// The parts of a wide choice, by their lowest leaf. In each one's span, `highest` covers the earlier ones too.
pub(super) struct ChoiceIndex(Vec<(Span, usize)>);

impl ChoiceIndex {
    fn new(spans: impl Iterator<Item = Span>) -> Self {
        let mut parts: Vec<_> = spans.zip(0..).collect();
        parts.sort_unstable_by_key(|(span, _)| span.lowest);
        let mut highest = Span::NONE.highest;
        for (span, _) in &mut parts {
            highest = highest.max(span.highest);
            span.highest = highest;
        }
        Self(parts)
    }

    /// The parts that may hold `leaf`, and perhaps others.
    fn around(&self, leaf: Term) -> impl Iterator<Item = usize> {
        let not_above = &self.0[..self.0.partition_point(|(span, _)| span.lowest <= leaf)];
        not_above.iter().rev().take_while(move |(span, _)| span.highest >= leaf).map(|&(_, index)| index)
    }
}

impl<L: Leaf> Terms<L> {
    /// False only if `term` has no leaf that is `sought`.
    pub(super) fn may_hold(&self, term: Term, sought: Sought<L>) -> bool {
        match sought {
            Sought::Kinds(kinds, _) => self.holds(term, kinds),
            Sought::Leaves(leaves) => self.entries[term.index()].span.has_any(leaves),
        }
    }

    /// The parts of `term` in which a leaf that is `sought` may come next, each with its index.
    pub(super) fn parts_to_search(
        &mut self,
        term: Term,
        sought: Sought<L>,
        order: Order,
    ) -> SmallVec<[(usize, Term); 4]> {
        let shape = &self.entries[term.index()].shape;
        let indexes: SmallVec<[usize; 4]> = match (shape, sought) {
            (Shape::Group([first, _]), _) if order == Order::Written && !self.is_nullable(*first) => {
                [0][..].into()
            }
            (Shape::Choice(parts), Sought::Leaves(leaves)) if parts.len() > WIDE * leaves.len() => {
                let spans = parts.iter().map(|part| self.entries[part.index()].span);
                let index = self.choice_indexes.entry(term).or_insert_with(|| ChoiceIndex::new(spans));
                let mut indexes: SmallVec<_> = leaves.iter().flat_map(|&leaf| index.around(leaf)).collect();
                indexes.sort_unstable();
                indexes.dedup();
                indexes
            }
            _ => (0..shape.parts().len()).collect(),
        };
        let parts = indexes.into_iter().map(|index| (index, shape.parts()[index]));
        parts.filter(|&(_, part)| self.may_hold(part, sought)).collect()
    }

    /// Those of the sorted `leaves` that can come next in `term`, sorted.
    pub fn next_among(&mut self, term: Term, leaves: &[Term], order: Order) -> Vec<(Term, L)> {
        let sought = Sought::Leaves(leaves);
        let (mut found, mut stack) =
            (Vec::new(), Vec::from_iter(self.may_hold(term, sought).then_some(term)));
        while let Some(term) = stack.pop() {
            match self.shape(term) {
                Shape::Leaf(leaf) => found.push((term, leaf.clone())),
                _ => {
                    stack.extend(self.parts_to_search(term, sought, order).into_iter().map(|(_, part)| part))
                }
            }
        }
        found.sort_unstable_by_key(|(term, _)| *term);
        found.dedup_by_key(|(term, _)| *term);
        found
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::*;

    const LEAVES: u32 = 400;

    impl Leaf for u32 {
        fn kind(&self) -> Kinds {
            1
        }
    }

    /// Each leaf occurs once, as in a content model. They are numbered in an order of their own.
    fn wide_term(terms: &mut Terms<u32>, random: &mut Pcg64) -> Term {
        (0..LEAVES / 2).for_each(|_| _ = terms.leaf(random.random_range(0..LEAVES)));
        let mut parts: Vec<_> = (0..LEAVES).map(|leaf| terms.leaf(leaf)).collect();
        while parts.len() > 1 {
            let width = [1, 2, 3, 150][random.random_range(0..4)].min(parts.len());
            let start = random.random_range(0..=parts.len() - width);
            let own = &parts[start..start + width];
            let joined =
                [Terms::choice, Terms::group, Terms::interleave][random.random_range(0..3)](terms, own);
            let repeated =
                [Terms::optional, Terms::zero_or_more, |_: &mut _, term| term][random.random_range(0..3)];
            parts.splice(start..start + width, [repeated(terms, joined)]);
        }
        parts[0]
    }

    #[test]
    fn searching_and_nesting_allow_what_going_through_flat_terms_does() {
        for seed in 0..60 {
            let (mut plain, mut quick) = (Terms::new(), Terms::for_matching());
            let [mut flat, mut nested] =
                [&mut plain, &mut quick].map(|terms| wide_term(terms, &mut Pcg64::seed_from_u64(seed)));
            let random = &mut Pcg64::seed_from_u64(seed);
            for _ in 0..12 {
                let next = plain.next_leaves(flat, 1, Order::Written);
                for leaf in 0..LEAVES {
                    let sought = [quick.leaf(leaf)];
                    assert_eq!(
                        !quick.next_among(nested, &sought, Order::Written).is_empty(),
                        next.contains(&leaf)
                    );
                }
                assert_eq!(quick.is_nullable(nested), plain.is_nullable(flat));
                let Some(&taken) = next.get(random.random_range(0..next.len().max(1))) else { break };
                let sought = [quick.leaf(taken)];
                flat = plain.derive(flat, 1, Order::Written, &|leaf| *leaf == taken);
                nested = quick.derive_by(nested, Sought::Leaves(&sought), Order::Written);
            }
        }
    }
}

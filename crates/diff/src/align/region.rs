//! Aligning what is still free within each pair.
//!
//! The kernel maps elements and words together, so like text draws its elements along. Only the outermost
//! pairs that it finds are taken, and only if they have enough in common. Each is then a region of its own.

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

use super::anchors::{self, Namesakes};
use super::kernel::Kernel;
use super::mapping::{LEAST_KEPT, Mapped};
use super::pairing::{Pair, Pairing};
use super::units::{self, Role, Unit};
use super::{Side, cutting};
use crate::document::{Document, Node};
use crate::sequence::Ranges;

/// The share of their content that two elements must have in common to be paired across an anchor.
const LEAST_KEPT_FROM_AFAR: f64 = 0.5;
/// A replaced element with fewer parts is still shown as edited, since that takes no more rows.
const FEWEST_PARTS_TO_REPLACE: usize = 3;
/// After this many rounds the inner pairs are taken too, so that time does not grow with depth.
const ROUNDS_OF_REFINEMENT: usize = 12;

/// Which of the kernel's pairs are taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Taking {
    /// The outermost, if they are much alike.
    Alike,
    /// The outermost, unless one has replaced the other.
    Outermost,
    /// Those, and all within them.
    All,
}

pub struct Regions {
    kernel: Kernel,
    window: usize,
    cancellation: Cancellation,
    namesakes: [Namesakes; 2],
    /// How many of the edited pairs have been aligned.
    solved: usize,
}

impl Regions {
    pub fn new(window: usize, cancellation: Cancellation) -> Result<Self> {
        Ok(Self { kernel: Kernel::new()?, window, cancellation, namesakes: Default::default(), solved: 0 })
    }

    /// Aligns the content of every pair that is new since the last call, and of those that this makes.
    pub fn solve_pending(&mut self, pairing: &mut Pairing) -> Result<()> {
        let mut round = 0;
        while self.solved < pairing.edited.len() {
            round += 1;
            for at in std::mem::replace(&mut self.solved, pairing.edited.len())..pairing.edited.len() {
                let a = pairing.documents[0].node(pairing.edited[at]);
                if let Some(b) = pairing.partner(Side::A, a) {
                    let taking = if round < ROUNDS_OF_REFINEMENT { Taking::Outermost } else { Taking::All };
                    self.solve(pairing, [a, b], taking)?;
                }
            }
        }
        Ok(())
    }

    fn solve<'d>(&mut self, pairing: &mut Pairing<'d>, parents: Pair<'d>, taking: Taking) -> Result<()> {
        let both_have_free = |pairing: &Pairing<'d>| {
            Side::BOTH.into_iter().all(|side| {
                let mut children = pairing.strides(side, parents[side as usize], |_| false);
                children.any(|child| pairing.is_free(side, child.run.first))
            })
        };
        // In running text, an element's place among the words says more than its name or content.
        if both_have_free(pairing) && !parents.iter().any(|parent| parent.has_text()) {
            anchors::pair_unique_children(pairing, parents);
        }
        if !both_have_free(pairing) {
            return Ok(());
        }
        let flattened = |pairing: &Pairing<'d>| {
            Side::BOTH.map(|side| units::within(pairing, side, parents[side as usize]))
        };
        let mut forests = flattened(pairing);
        let mut stretches = cutting::at_anchors([&forests[0], &forests[1]]);
        let doubtful = cutting::across_doubtful_anchors([&forests[0], &forests[1]], &stretches);
        if !doubtful.is_empty() {
            self.solve_stretches(pairing, &forests, doubtful, Taking::Alike)?;
            forests = flattened(pairing);
            stretches = cutting::at_anchors([&forests[0], &forests[1]]);
        }
        self.solve_stretches(pairing, &forests, stretches, taking)
    }

    fn solve_stretches(
        &mut self,
        pairing: &mut Pairing,
        [a, b]: &[Vec<Unit>; 2],
        stretches: Vec<Ranges>,
        taking: Taking,
    ) -> Result<()> {
        for [i, j] in stretches {
            let forests = [&a[i], &b[j]];
            if forests.iter().all(|forest| forest.iter().any(Unit::is_free_node)) {
                let mapping = self.map(pairing.documents, forests)?;
                self.take(pairing, &mapping, taking);
            }
        }
        Ok(())
    }

    fn map<'m>(&mut self, documents: [&'m Document; 2], forests: [&'m [Unit]; 2]) -> Result<[Mapped<'m>; 2]> {
        let mut partners = forests.map(|forest| vec![None; forest.len()]);
        for [i, j] in cutting::into_windows(forests, self.window) {
            self.cancellation.check()?;
            let (a_start, b_start) = (i.start, j.start);
            for [i, j] in self.kernel.map([&forests[0][i], &forests[1][j]])? {
                partners[0][a_start + i] = Some(b_start + j);
                partners[1][b_start + j] = Some(a_start + i);
            }
        }
        let [a, b] = partners;
        Ok([Mapped::new(documents[0], forests[0], a), Mapped::new(documents[1], forests[1], b)])
    }

    fn take(&mut self, pairing: &mut Pairing, mapping: &[Mapped; 2], taking: Taking) {
        let [a, b] = mapping;
        let is_lost = mapping.each_ref().map(Mapped::lost);
        let (mut i, mut judged_end) = (0, 0);
        while i < a.units.len() {
            let partner =
                a.partners[i].filter(|&j| a.units[i].is_free_node() && !is_lost[0][i] && !is_lost[1][j]);
            let Some(j) = partner else {
                i += 1;
                continue;
            };
            let is_taken = (i < judged_end || !self.is_replaced(mapping, [i, j], taking))
                && pairing.pair([a.node(i), b.node(j)]);
            judged_end = judged_end.max(a.subtree(i).end);
            i = if is_taken && taking == Taking::All { i + 1 } else { a.subtree(i).end };
        }
    }

    /// Whether two mapped nodes merely stand in the same place, and are better deleted and inserted.
    fn is_replaced(&mut self, [a, b]: &[Mapped; 2], [i, j]: [usize; 2], taking: Taking) -> bool {
        let is_shared = |&at: &usize| a.partners[at].is_some_and(|partner| b.subtree(j).contains(&partner));
        let shared_weight: usize = a.subtree(i).filter(is_shared).map(|at| a.weight(at..at + 1)).sum();
        let weight = a.weight(a.subtree(i)) + b.weight(b.subtree(j));
        let keeps = |share: f64| 2.0 * shared_weight as f64 >= share * weight as f64;
        let is_anchor = |side: &Mapped, at: usize| side.units[at].role == Role::Anchor;
        if a.subtree(i).filter(is_shared).any(|at| is_anchor(a, at)) {
            return false;
        }
        let belong_elsewhere =
            a.subtree(i).any(|at| is_anchor(a, at)) && b.subtree(j).any(|at| is_anchor(b, at));
        let pair @ [x, y] = [a.node(i), b.node(j)];
        let mut is_one_of_many = || self.namesakes[0].has_one(x) || self.namesakes[1].has_one(y);
        if belong_elsewhere && is_one_of_many() {
            return true;
        } else if taking == Taking::Alike {
            return shared_weight == 0 || !keeps(LEAST_KEPT_FROM_AFAR);
        } else if keeps(LEAST_KEPT) || pair.iter().all(|node| node.weight() == 1) {
            return false;
        }
        // One that has lost or gained a child or two, and nothing else, has been edited however small the rest.
        let is_kept_whole =
            |side: &Mapped, at| side.node(at).weight() == 1 || side.weight(side.subtree(at)) == shared_weight;
        let children_apart = x.children().count().abs_diff(y.children().count());
        if x.name().local == y.name().local
            && (1..=2).contains(&children_apart)
            && (is_kept_whole(a, i) || is_kept_whole(b, j))
        {
            return false;
        }
        let is_other_record =
            anchors::have_other_identifiers(pair) && pair.map(parts).iter().all(|&parts| parts > 1);
        let has_many_parts = parts(x).max(parts(y)) >= FEWEST_PARTS_TO_REPLACE;
        x.name().local != y.name().local || is_other_record || (has_many_parts && is_one_of_many())
    }
}

/// How many attributes, texts and empty elements within `node` could each take a row, up to a few.
fn parts(node: Node) -> usize {
    let own_parts = |inner: Node| {
        let is_empty_child = inner.is_leaf() && inner.id() != node.id();
        inner.attributes().len() + usize::from(inner.has_text() || is_empty_child)
    };
    node.descend(|_| true).map(own_parts).filter(|&parts| parts > 0).take(FEWEST_PARTS_TO_REPLACE).sum()
}

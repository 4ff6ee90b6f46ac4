//! Aligning what is still free within each pair.
//!
//! The kernel maps elements and words together, so like text draws its elements along. Only the outermost
//! pairs that it finds are taken, and only if they have enough in common. Each is then a region of its own.

use std::ops::Range;

use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;

use super::anchors::{self, Namesakes};
use super::kernel::Kernel;
use super::pairing::{Pair, Pairing};
use super::units::{self, Role, Unit};
use super::{Side, cutting};
use crate::document::{Document, Node};
use crate::words::running_totals;

/// With a smaller share of its content kept, an element has not been edited but replaced.
const LEAST_KEPT: f64 = 0.3;
/// A replaced element with fewer parts is still shown as edited, since that takes no more rows.
const FEWEST_PARTS_TO_REPLACE: usize = 3;
/// After this many rounds the inner pairs are taken too, so that time does not grow with depth.
const ROUNDS_OF_REFINEMENT: usize = 12;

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
                    self.solve(pairing, [a, b], round >= ROUNDS_OF_REFINEMENT)?;
                }
            }
        }
        Ok(())
    }

    fn solve<'d>(&mut self, pairing: &mut Pairing<'d>, parents: Pair<'d>, takes_inner: bool) -> Result<()> {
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
        let [a, b] = Side::BOTH.map(|side| units::within(pairing, side, parents[side as usize]));
        for [i, j] in cutting::at_anchors([&a, &b]) {
            let forests = [&a[i], &b[j]];
            if have_free_nodes(forests) {
                let mapping = self.map(pairing.documents, forests)?;
                self.take(pairing, &mapping, takes_inner);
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

    fn take(&mut self, pairing: &mut Pairing, mapping: &[Mapped; 2], takes_inner: bool) {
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
            let is_taken = (i < judged_end || !self.is_replaced(mapping, [i, j]))
                && pairing.pair([a.node(i), b.node(j)]);
            judged_end = judged_end.max(a.subtree(i).end);
            i = if is_taken && takes_inner { i + 1 } else { a.subtree(i).end };
        }
    }

    /// Whether two mapped nodes merely stand in the same place, and are better deleted and inserted.
    fn is_replaced(&mut self, [a, b]: &[Mapped; 2], [i, j]: [usize; 2]) -> bool {
        let is_shared = |&at: &usize| a.partners[at].is_some_and(|partner| b.subtree(j).contains(&partner));
        let shared = Vec::from_iter(a.subtree(i).filter(is_shared));
        let shared_weight: usize = shared.iter().map(|&at| a.weight(at..at + 1)).sum();
        let weight = a.weight(a.subtree(i)) + b.weight(b.subtree(j));
        let shares_anchor = shared.iter().any(|&at| a.units[at].role == Role::Anchor);
        let pair @ [x, y] = [a.node(i), b.node(j)];
        let are_bare = pair.iter().all(|node| node.weight() == 1);
        if shares_anchor || are_bare || 2.0 * shared_weight as f64 >= LEAST_KEPT * weight as f64 {
            return false;
        }
        let is_other_record =
            anchors::have_other_identifiers(pair) && pair.map(parts).iter().all(|&parts| parts > 1);
        let is_one_of_many = self.namesakes[0].has_one(x) || self.namesakes[1].has_one(y);
        let has_many_parts = parts(x).max(parts(y)) >= FEWEST_PARTS_TO_REPLACE;
        x.name().local != y.name().local || is_other_record || (is_one_of_many && has_many_parts)
    }
}

fn have_free_nodes(forests: [&[Unit]; 2]) -> bool {
    forests.iter().all(|forest| forest.iter().any(Unit::is_free_node))
}

/// How many attributes, texts and empty elements within `node` could each take a row, up to a few.
fn parts(node: Node) -> usize {
    let own_parts = |inner: Node| {
        let is_empty_child = inner.is_leaf() && inner.id() != node.id();
        inner.attributes().len() + usize::from(inner.has_text() || is_empty_child)
    };
    node.descend(|_| true).map(own_parts).filter(|&parts| parts > 0).take(FEWEST_PARTS_TO_REPLACE).sum()
}

/// One forest, with what the kernel mapped its units to.
struct Mapped<'m> {
    document: &'m Document,
    units: &'m [Unit],
    partners: Vec<Option<usize>>,
    weight_before: Vec<usize>,
}

impl<'m> Mapped<'m> {
    fn new(document: &'m Document, units: &'m [Unit], partners: Vec<Option<usize>>) -> Self {
        let weight = |unit: &Unit| match unit.role {
            Role::Content => 1,
            Role::Anchor => document.node(unit.node as usize).weight() as usize,
            // An empty element is content, and is kept if its identity is.
            Role::Identity => usize::from(document.node(unit.node as usize).weight() == 1),
            Role::Element | Role::Remark => 0,
        };
        Self { document, units, partners, weight_before: running_totals(units.iter().map(weight)) }
    }

    fn node(&self, at: usize) -> Node<'m> {
        self.document.node(self.units[at].node as usize)
    }

    fn subtree(&self, at: usize) -> Range<usize> {
        at..at + self.units[at].size as usize
    }

    fn weight(&self, units: Range<usize>) -> usize {
        self.weight_before[units.end] - self.weight_before[units.start]
    }

    /// Which units lie in an unmapped element of which little is kept. What matched there did so by chance.
    fn lost(&self) -> Vec<bool> {
        let kept = || (0..self.units.len()).map(|at| (at, usize::from(self.partners[at].is_some())));
        let kept_before = running_totals(kept().map(|(at, kept)| kept * self.weight(at..at + 1)));
        let anchors_before =
            running_totals(kept().map(|(at, kept)| kept * usize::from(self.units[at].role == Role::Anchor)));
        let mut is_lost = vec![false; self.units.len()];
        for at in 0..self.units.len() {
            let Range { start, end } = self.subtree(at);
            let is_little_kept = ((kept_before[end] - kept_before[start]) as f64)
                < LEAST_KEPT * self.weight(start..end) as f64;
            if !is_lost[at]
                && self.partners[at].is_none()
                && is_little_kept
                && anchors_before[start] == anchors_before[end]
            {
                is_lost[start..end].fill(true);
            }
        }
        is_lost
    }
}

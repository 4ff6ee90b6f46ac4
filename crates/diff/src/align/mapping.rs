//! Weighing what the kernel has mapped.

use std::ops::Range;

use super::units::{Role, Unit};
use crate::document::{Document, Node};
use crate::words::running_totals;

/// With a smaller share of its content kept, an element has not been edited but replaced.
pub const LEAST_KEPT: f64 = 0.3;

/// One forest, with what the kernel mapped its units to.
pub struct Mapped<'m> {
    document: &'m Document,
    pub units: &'m [Unit],
    pub partners: Vec<Option<usize>>,
    weight_before: Vec<usize>,
}

impl<'m> Mapped<'m> {
    pub fn new(document: &'m Document, units: &'m [Unit], partners: Vec<Option<usize>>) -> Self {
        let weight = |(unit, partner): (&Unit, &Option<usize>)| match unit.role {
            Role::Content => 1,
            // One that has moved says nothing about what it left, or came into.
            Role::Anchor if partner.is_none() => 0,
            Role::Anchor => document.node(unit.node as usize).weight() as usize,
            // An empty element is content, and is kept if its identity is.
            Role::Identity => usize::from(document.node(unit.node as usize).weight() == 1),
            Role::Element | Role::Remark => 0,
        };
        let weight_before = running_totals(units.iter().zip(&partners).map(weight));
        Self { document, units, partners, weight_before }
    }

    pub fn node(&self, at: usize) -> Node<'m> {
        self.document.node(self.units[at].node as usize)
    }

    pub fn subtree(&self, at: usize) -> Range<usize> {
        at..at + self.units[at].size as usize
    }

    pub fn weight(&self, units: Range<usize>) -> usize {
        self.weight_before[units.end] - self.weight_before[units.start]
    }

    /// Which units lie in an unmapped element of which little is kept. What matched there did so by chance.
    pub fn lost(&self) -> Vec<bool> {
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

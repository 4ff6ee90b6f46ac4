//! What links places in one document to places in the other.
//!
//! A *clue* is an attribute, or a word with the one before it. One that each document has exactly once
//! links two places, as does a subtree that is already paired. One that the other document lacks counts
//! against every pair, and one that is repeated counts for nothing.

use rustc_hash::FxHashMap;

use super::Side;
use super::pairing::Pairing;
use crate::document::{Node, NodeId};
use crate::{hash, words};

/// A large element is judged by this many of its clues.
const SAMPLES: usize = 64;

/// The clues of one document, in the order of the nodes that own them.
pub struct Clues {
    /// The node that each is linked to, if any.
    targets: Vec<Option<u32>>,
    /// The weight of the clues before each, and of all.
    weight_before: Vec<u64>,
    /// The first clue of each node or else of a later one, up to the last node that has one.
    first: Vec<u32>,
}

impl Clues {
    fn new(node_count: usize) -> Self {
        Self { targets: Vec::new(), weight_before: vec![0], first: Vec::with_capacity(node_count + 1) }
    }

    fn push(&mut self, owner: NodeId, target: Option<u32>, weight: u32) {
        let total = self.weight_before[self.targets.len()] + u64::from(weight);
        if self.first.len() > owner && self.targets.last() == Some(&target) {
            self.weight_before[self.targets.len()] = total;
            return;
        }
        self.first.resize(owner + 1, self.targets.len() as u32);
        self.targets.push(target);
        self.weight_before.push(total);
    }

    fn within(&self, node: Node) -> std::ops::Range<usize> {
        let first = |id: NodeId| self.first.get(id).map_or(self.targets.len(), |&first| first as usize);
        first(node.id())..first(node.subtree().end)
    }

    pub fn weight(&self, node: Node) -> f32 {
        let clues = self.within(node);
        (self.weight_before[clues.end] - self.weight_before[clues.start]) as f32
    }

    /// Gives where the links within `node` lead, in order, with their weights.
    pub fn sample(&self, node: Node, samples: &mut Vec<(NodeId, f32)>) {
        samples.clear();
        let clues = self.within(node);
        let mut take =
            |clue: usize, weight: f32| samples.extend(self.targets[clue].map(|to| (to as usize, weight)));
        let totals = &self.weight_before[clues.start..=clues.end];
        if clues.len() <= SAMPLES {
            clues.zip(totals.windows(2)).for_each(|(clue, ends)| take(clue, (ends[1] - ends[0]) as f32));
        } else {
            let weight = totals[clues.len()] - totals[0];
            for sample in 0..SAMPLES as u64 {
                let point = totals[0] + weight * (2 * sample + 1) / (2 * SAMPLES as u64);
                let clue = clues.start + totals.partition_point(|&total| total <= point) - 1;
                take(clue, weight as f32 / SAMPLES as f32);
            }
        }
        samples.sort_unstable_by_key(|&(target, _)| target);
    }
}

/// Who owns a clue in one document.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Owner(u32);

impl Owner {
    const NOBODY: Self = Self(u32::MAX);
    const SEVERAL: Self = Self(u32::MAX - 1);
}

/// The clues in what is still free.
pub fn link(pairing: &Pairing) -> [Clues; 2] {
    let found = Side::BOTH.map(|side| {
        let mut found = Vec::new();
        pairing.free(side).for_each(|node| own_clues(node, |clue| found.push((node.id() as u32, clue))));
        found
    });
    let mut owners: FxHashMap<u64, [Owner; 2]> = FxHashMap::default();
    owners.reserve(found[0].len().max(found[1].len()));
    for (side, found) in found.iter().enumerate() {
        for &(node, clue) in found {
            let owner = &mut owners.entry(clue).or_insert([Owner::NOBODY; 2])[side];
            *owner = if *owner == Owner::NOBODY { Owner(node) } else { Owner::SEVERAL };
        }
    }
    Side::BOTH.map(|side| {
        let mut clues = Clues::new(pairing.documents[side as usize].node_count());
        let mut found = found[side as usize].iter().peekable();
        for stride in pairing.unsettled(side) {
            let node = stride.run.first;
            if let Some(partner) = pairing.partner(side, node).filter(|_| pairing.is_whole(side, node)) {
                clues.push(node.id(), Some(partner.id() as u32), stride.weight);
            }
            while let Some((_, clue)) = found.next_if(|&&(owner, _)| owner as usize == node.id()) {
                let owners = owners[clue];
                match owners[side.other() as usize] {
                    Owner::NOBODY => clues.push(node.id(), None, 1),
                    _ if owners.contains(&Owner::SEVERAL) => {}
                    Owner(target) => clues.push(node.id(), Some(target), 1),
                }
            }
        }
        clues
    })
}

fn own_clues(node: Node, mut found: impl FnMut(u64)) {
    node.attributes()
        .filter(|attribute| !attribute.is_identifier())
        .for_each(|attribute| found(attribute.hash()));
    for text in node.own_texts().chain([node.data()]) {
        let mut previous = 0;
        for word in words::words(text).map(hash::of_text) {
            found(hash::then(std::mem::replace(&mut previous, word), word));
        }
    }
}

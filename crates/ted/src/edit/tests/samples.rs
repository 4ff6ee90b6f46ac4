//! Random trees and costs.

use dtdsim_core::Label;
use dtdsim_core::tree::{Tree, TreeBuilder, Visit};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::edit::{Costs, Unlisted};

pub struct Samples {
    random: Pcg64Mcg,
    labels: u32,
}

impl Samples {
    pub fn new(seed: u64) -> Self {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        Self { labels: [1, 2, 4, 26][random.random_range(0..4)], random }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.random.random_range(0..end)
    }

    fn label(&mut self) -> Label {
        Label::new(&self.random.random_range(0..self.labels).to_string())
    }

    /// A tree of `nodes` nodes: flat, bushy, deep, or a spine with leaves on either side.
    pub fn tree(&mut self, nodes: usize) -> Tree {
        let shape = self.below(6);
        let mut children = vec![Vec::new(); nodes];
        for node in 1..nodes {
            let parent = match shape {
                0 => self.below(node.min(3)),
                1 => node - 1 - self.below(node.min(3)),
                2 => (node - 1) / 2 * 2,
                3 => (node - 1) / 3,
                _ => self.below(node),
            };
            let place = self.below(children[parent].len() + 1);
            children[parent].insert(place, node);
        }
        let (mut builder, mut pending) = (TreeBuilder::default(), vec![Some(0)]);
        loop {
            if let Some(node) = pending.pop().unwrap() {
                builder.open(self.label(), 0);
                pending.push(None);
                pending.extend(children[node].iter().copied().map(Some));
            } else if let Some(tree) = builder.close() {
                return tree;
            }
        }
    }

    /// A spine of `levels` nodes, with a leaf before the next one, after it, or both.
    pub fn comb(&mut self, levels: usize) -> Tree {
        let (mut starts, mut ends) = (String::new(), Vec::new());
        let sides = [0..1, 0..3, 1..3][self.below(3)].clone();
        for _ in 0..levels {
            let (before, after) = (format!("{{{}}}", self.label()), format!("{{{}}}", self.label()));
            let bare_side = self.random.random_range(sides.clone());
            starts += &format!("{{{}{}", self.label(), if bare_side == 1 { "" } else { &before });
            ends.push(format!("{}}}", if bare_side == 2 { "" } else { &after }));
        }
        starts.extend(ends.into_iter().rev());
        starts.parse().unwrap()
    }

    pub fn tree_up_to(&mut self, most: usize) -> Tree {
        let nodes = 1 + self.below(most);
        self.tree(nodes)
    }

    /// `tree` after up to `edits` relabellings, deletions and insertions.
    pub fn edited(&mut self, tree: &Tree, edits: usize) -> Tree {
        let mut actions = vec![None; tree.len()];
        (0..edits).for_each(|_| actions[self.below(tree.len())] = Some(self.below(5)));
        actions[tree.root()] = actions[tree.root()].filter(|&action| action < 3);
        let (mut builder, mut edited) = (TreeBuilder::default(), None);
        for visit in tree.walk(tree.root()) {
            match visit {
                Visit::Open(node) => {
                    let labels = match actions[node] {
                        None => vec![tree.label(node).clone()],
                        Some(0) => vec![self.label()],
                        Some(1 | 2) => vec![tree.label(node).clone(), self.label()],
                        Some(_) => vec![],
                    };
                    labels.into_iter().for_each(|label| builder.open(label, 0));
                    if actions[node] == Some(2) {
                        builder.close();
                    }
                }
                Visit::Close(node) => {
                    let closes = actions[node].map_or(1, |action| [1, 2, 1, 0, 0][action]);
                    (0..closes).for_each(|_| edited = builder.close());
                }
            }
        }
        edited.unwrap()
    }

    /// Two trees of up to about `most` nodes, which are close half of the time.
    pub fn pair(&mut self, most: usize) -> [Tree; 2] {
        let (a, edits) = (self.tree_up_to(most), self.below(8));
        let b = if self.below(2) == 0 { self.edited(&a, edits) } else { self.tree_up_to(most) };
        if self.below(2) == 0 { [a, b] } else { [b, a] }
    }

    /// Unit costs, or asymmetric ones of few or many digits, some of them 0 and some infinite.
    pub fn costs(&mut self) -> Costs {
        let Some(steps) = [None, Some(1.0), Some(10.0), Some(1e4), Some(3e15)][self.below(5)] else {
            return Costs::default();
        };
        let keep = if self.below(4) == 0 { 1.0 } else { 0.0 };
        let mut costs = Costs::with_unlisted(Unlisted { keep, ..Unlisted::default() }).unwrap();
        for _ in 0..self.below(12) {
            let [from, to] = [(); 2].map(|()| (self.below(3) > 0).then(|| self.label()));
            let cost = (self.random.random_range(0.0..3.0_f64) * steps).round() / steps;
            let is_forbidden = from.is_some() && to.is_some() && self.below(8) == 0;
            costs.set((from, to), if is_forbidden { f64::INFINITY } else { cost }).unwrap();
        }
        costs
    }
}

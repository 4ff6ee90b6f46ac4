//! Edit scripts, as a person reads them.

use dtdsim_core::Label;
use dtdsim_core::tree::{Tree, Visit};
use rustc_hash::FxHashMap;

use super::Costs;

/// The nodes that are kept, each with the node that it becomes.
pub(super) type Mapping = Vec<(usize, usize)>;

/// A cheapest way to turn one tree into another.
#[derive(Clone, Debug)]
pub struct Script {
    /// What it costs.
    pub distance: f64,
    /// Each node that is kept and the node that it becomes, in postorder. The other nodes of the
    /// first tree are deleted, and those of the second inserted.
    pub mapping: Vec<(usize, usize)>,
}

/// What an [`Edit`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Gives a node another label.
    Relabel,
    /// Keeps a label, under costs that charge for it.
    Keep,
    /// Removes a node with all that it holds.
    Delete,
    /// Removes a node, whose children take its place.
    Unwrap,
    /// Adds a node with all that it holds.
    Insert,
    /// Adds a node around some that are there.
    Wrap,
}

impl Action {
    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Action::Relabel => "relabel",
            Action::Keep => "keep",
            Action::Delete => "delete",
            Action::Unwrap => "unwrap",
            Action::Insert => "insert",
            Action::Wrap => "wrap",
        }
    }
}

/// Where an edit falls in one of the trees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    /// The node's label, or `None` if the node is only in the other tree.
    pub label: Option<Label>,
    /// The node's path, as in `/list/item[2]`. Without a node, that of the nearest ancestor that is kept.
    pub path: String,
    /// The node's line. Without a node, that of the last one kept before it. 0 if unknown.
    pub line: u32,
}

/// One line of a script: an operation on a node, or the same operation on a whole subtree.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// What is done.
    pub action: Action,
    /// To how many nodes.
    pub nodes: usize,
    /// At what cost in all.
    pub cost: f64,
    /// Where, in the first tree and in the second.
    pub sites: [Site; 2],
}

impl Script {
    pub(super) fn new(distance: f64, mut mapping: Mapping) -> Self {
        mapping.sort_unstable();
        Self { distance, mapping }
    }

    /// The edits in document order, given the trees and costs that the script was made for.
    pub fn edits(&self, trees: [&Tree; 2], costs: &Costs) -> Vec<Edit> {
        let sides = [
            Side::new(trees[0], self.mapping.iter().copied()),
            Side::new(trees[1], self.mapping.iter().map(|&(a, b)| (b, a))),
        ];
        let mut edits = Vec::new();
        let (mut next, mut last_kept) = ([0, 0], trees.map(Tree::root));
        loop {
            for own in 0..2 {
                while let Some(&node) =
                    sides[own].preorder.get(next[own]).filter(|&&node| sides[own].partners[node].is_none())
                {
                    edits.push(gap(&sides, own, node, last_kept[1 - own], costs));
                    next[own] += edits[edits.len() - 1].nodes;
                }
            }
            // A mapping keeps preorder, so both sides now stand at one kept node, or at their ends.
            let (Some(&a), Some(&b)) = (sides[0].preorder.get(next[0]), sides[1].preorder.get(next[1]))
            else {
                return edits;
            };
            let (from, to) = (trees[0].label(a), trees[1].label(b));
            let cost = costs.of((Some(from), Some(to)));
            if from != to || cost > 0.0 {
                let action = if from == to { Action::Keep } else { Action::Relabel };
                edits.push(Edit { action, nodes: 1, cost, sites: [sides[0].site(a), sides[1].site(b)] });
            }
            (next, last_kept) = (next.map(|place| place + 1), [a, b]);
        }
    }
}

/// The deletion (`own` is 0) or insertion of `node`, which comes after `last_kept` of the other tree.
fn gap(sides: &[Side; 2], own: usize, node: usize, last_kept: usize, costs: &Costs) -> Edit {
    let (side, other) = (&sides[own], &sides[1 - own]);
    let first = side.tree.first_descendant(node);
    let is_whole = side.kept_before[first] == side.kept_before[node];
    let labels = &side.tree.labels()[if is_whole { first } else { node }..=node];
    let cost = |&label: &Label| costs.of(if own == 0 { (Some(label), None) } else { (None, Some(label)) });
    let container = side.ancestors(node).find_map(|ancestor| side.partners[ancestor]);
    let path = container.map_or_else(|| "/".into(), |container| other.path(container));
    let mut sites = [side.site(node), Site { label: None, path, line: other.tree.line(last_kept) }];
    sites.swap(0, own);
    let action =
        [[Action::Unwrap, Action::Delete], [Action::Wrap, Action::Insert]][own][usize::from(is_whole)];
    Edit { action, nodes: labels.len(), cost: decimal_sum(labels.iter().map(cost)), sites }
}

/// Adds up so that three times 0.1 is 0.3.
fn decimal_sum(costs: impl Iterator<Item = f64>) -> f64 {
    let sum: f64 = costs.sum();
    format!("{sum:.12e}").parse().unwrap_or(sum)
}

/// One of the two trees, ready to say where its nodes are.
struct Side<'a> {
    tree: &'a Tree,
    partners: Vec<Option<usize>>,
    /// How many earlier nodes are kept.
    kept_before: Vec<u32>,
    preorder: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// A node's number among its siblings of the same label, or 0 if it has none.
    numbers: Vec<u32>,
}

impl<'a> Side<'a> {
    fn new(tree: &'a Tree, mapping: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut partners = vec![None; tree.len()];
        mapping.for_each(|(own, other)| partners[own] = Some(other));
        let count_kept = |count: &mut u32, partner: &Option<usize>| {
            Some(std::mem::replace(count, *count + u32::from(partner.is_some())))
        };
        let kept_before = partners.iter().scan(0, count_kept).collect();
        let mut parents = vec![None; tree.len()];
        (0..tree.len())
            .for_each(|node| tree.children_reversed(node).for_each(|child| parents[child] = Some(node)));
        let mut numbers = vec![0; tree.len()];
        let mut elders = FxHashMap::default();
        for node in 0..tree.len() {
            if let Some(elder) = elders.insert((parents[node], tree.label(node)), node) {
                numbers[elder] = numbers[elder].max(1);
                numbers[node] = numbers[elder] + 1;
            }
        }
        let opened = |visit| if let Visit::Open(node) = visit { Some(node) } else { None };
        let preorder = tree.walk(tree.root()).filter_map(opened).collect();
        Self { tree, partners, kept_before, preorder, parents, numbers }
    }

    /// `node` and its ancestors, upwards.
    fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    fn path(&self, node: usize) -> String {
        let step = |node: usize| match self.numbers[node] {
            0 => format!("/{}", self.tree.label(node)),
            number => format!("/{}[{number}]", self.tree.label(node)),
        };
        Vec::from_iter(self.ancestors(node)).into_iter().rev().map(step).collect()
    }

    fn site(&self, node: usize) -> Site {
        Site { label: Some(self.tree.label(node)), path: self.path(node), line: self.tree.line(node) }
    }
}

//! Edit scripts, as a person reads them.

use dtdsim_core::Label;
use dtdsim_core::tree::{Tree, Visit};

use super::{Costs, Places};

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
    pub fn edits(&self, [a, b]: [&Tree; 2], costs: &Costs) -> Vec<Edit> {
        let source = MappedTree::new(a, self.mapping.iter().copied());
        let target = MappedTree::new(b, self.mapping.iter().map(|&(from, to)| (to, from)));
        let (mut source_rest, mut target_rest) = (&source.preorder[..], &target.preorder[..]);
        let (mut last_source, mut last_target) = (a.root(), b.root());
        let mut edits = Vec::new();
        loop {
            while let Some(gap) = source.take_gap(&mut source_rest) {
                edits.push(Edit {
                    action: if gap.is_whole { Action::Delete } else { Action::Unwrap },
                    nodes: gap.labels.len(),
                    cost: decimal_sum(gap.labels.iter().map(|label| costs.between(Some(label), None))),
                    sites: [source.places.site(gap.node), target.places.vacancy(gap.container, last_target)],
                });
            }
            while let Some(gap) = target.take_gap(&mut target_rest) {
                edits.push(Edit {
                    action: if gap.is_whole { Action::Insert } else { Action::Wrap },
                    nodes: gap.labels.len(),
                    cost: decimal_sum(gap.labels.iter().map(|label| costs.between(None, Some(label)))),
                    sites: [source.places.vacancy(gap.container, last_source), target.places.site(gap.node)],
                });
            }
            // A mapping keeps preorder, so both trees now stand at one kept node, or at their ends.
            let (Some(&i), Some(&j)) = (source_rest.split_off_first(), target_rest.split_off_first()) else {
                return edits;
            };
            let (from, to) = (a.label(i), b.label(j));
            let cost = costs.between(Some(from), Some(to));
            if from != to || cost > 0.0 {
                let action = if from == to { Action::Keep } else { Action::Relabel };
                edits.push(Edit {
                    action,
                    nodes: 1,
                    cost,
                    sites: [source.places.site(i), target.places.site(j)],
                });
            }
            (last_source, last_target) = (i, j);
        }
    }
}

/// Adds up so that three times 0.1 is 0.3.
fn decimal_sum(costs: impl Iterator<Item = f64>) -> f64 {
    let sum: f64 = costs.sum();
    format!("{sum:.12e}").parse().unwrap_or(sum)
}

/// A node that only one of the trees has.
struct Gap<'a> {
    node: usize,
    /// Whether none of its descendants is kept either.
    is_whole: bool,
    /// Those of its subtree if that goes whole, and otherwise its own.
    labels: &'a [Label],
    /// The partner of its nearest kept ancestor.
    container: Option<usize>,
}

/// One of the two trees, ready to say where its nodes are and what becomes of them.
struct MappedTree<'a> {
    tree: &'a Tree,
    partners: Vec<Option<usize>>,
    /// How many earlier nodes are kept.
    kept_before: Vec<u32>,
    preorder: Vec<usize>,
    places: Places<'a>,
}

impl<'a> MappedTree<'a> {
    fn new(tree: &'a Tree, mapping: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut partners = vec![None; tree.len()];
        mapping.for_each(|(own, other)| partners[own] = Some(other));
        let (mut kept_before, mut kept) = (Vec::with_capacity(tree.len()), 0);
        for partner in &partners {
            kept_before.push(kept);
            kept += u32::from(partner.is_some());
        }
        let opened = |visit| if let Visit::Open(node) = visit { Some(node) } else { None };
        let preorder = tree.walk(tree.root()).filter_map(opened).collect();
        Self { tree, partners, kept_before, preorder, places: Places::new(tree) }
    }

    /// Takes the gap, if there is one, from the front of the `rest` of the preorder.
    fn take_gap(&self, rest: &mut &[usize]) -> Option<Gap<'a>> {
        let node = rest.first().copied().filter(|&node| self.partners[node].is_none())?;
        let first_descendant = self.tree.first_descendant(node);
        let is_whole = self.kept_before[first_descendant] == self.kept_before[node];
        let first = if is_whole { first_descendant } else { node };
        let labels = &self.tree.labels()[first..=node];
        *rest = &rest[labels.len()..];
        let container = self.places.ancestors(node).find_map(|ancestor| self.partners[ancestor]);
        Some(Gap { node, is_whole, labels, container })
    }
}

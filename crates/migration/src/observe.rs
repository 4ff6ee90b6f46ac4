//! What happened to each node of a conversion.

use dtdsim_core::tree::Tree;
use dtdsim_diff::Node;

use crate::conversion::Conversion;
use crate::events::{Event, attribute_changes, text_change};
use crate::leftovers::{pair_lookalikes, paired_before};
use crate::words::{Balance, words};

/// For each node of either tree, its node in the other.
pub(crate) type Partners = [Vec<Option<usize>>; 2];

/// An event, with its node in either tree.
#[derive(Clone, Debug)]
pub(crate) struct Observation {
    pub event: Event,
    pub nodes: [Option<usize>; 2],
    /// How many words went with it, or came.
    pub words: usize,
}

/// Everything that happened, given the `mapping` of the nodes that stay, and each node's partner.
///
/// A node that goes with an
/// ancestor, or comes with one, has no event of its own.
pub(crate) fn observe(conversion: &Conversion, mapping: &[(usize, usize)]) -> (Vec<Observation>, Partners) {
    let mut partners = conversion.trees.map(|tree| vec![None; tree.len()]);
    mapping.iter().for_each(|&(i, j)| (partners[0][i], partners[1][j]) = (Some(j), Some(i)));
    let mut pairs = Vec::from_iter(mapping.iter().map(|&pair| (pair, Event::Stays)));
    pairs.extend(pair_lookalikes(conversion, &mut partners));
    let mut observer = Observer::new(conversion, partners);
    let roots = conversion.trees.map(Tree::root);
    observer.within(None, [0, 1].map(|side| vec![roots[side]]));
    for ((i, j), event) in pairs {
        observer.found.push(Observation { event, nodes: [Some(i), Some(j)], words: 0 });
        observer.attributes(i, j);
        let children = [0, 1].map(|side| conversion.trees[side].children_reversed([i, j][side]).collect());
        observer.within(Some([i, j]), children);
    }
    (observer.found, observer.partners)
}

struct Observer<'a> {
    conversion: &'a Conversion<'a>,
    partners: Partners,
    /// How many earlier nodes have a partner.
    paired_before: [Vec<u32>; 2],
    found: Vec<Observation>,
}

impl<'a> Observer<'a> {
    fn new(conversion: &'a Conversion, partners: Partners) -> Self {
        let paired_before = partners.each_ref().map(|partners| paired_before(partners));
        Self { conversion, partners, paired_before, found: Vec::new() }
    }

    /// Observes what lies within two `parents` and outside every other pair: nodes, and text.
    fn within(&mut self, parents: Option<[usize; 2]>, children: [Vec<usize>; 2]) {
        let unpaired = [0, 1].map(|side| self.unpaired(side, &children[side]));
        let conversion = self.conversion;
        let own_words = |side: usize| {
            let nodes =
                parents.map(|parents| parents[side]).into_iter().chain(unpaired[side].iter().copied());
            nodes
                .filter_map(move |node| conversion.element(side, node))
                .flat_map(Node::own_texts)
                .flat_map(words)
        };
        let has_words = own_words(0).chain(own_words(1)).next().is_some();
        let mut balance = Balance::default();
        if !own_words(0).eq(own_words(1)) {
            (0..2).for_each(|side| balance.add(side, own_words(side)));
        }
        for (side, nodes) in unpaired.iter().enumerate() {
            self.gaps(side, nodes, &mut balance);
        }
        if let Some(parents) = parents.filter(|_| has_words) {
            let [lost, gained] = [0, 1].map(|side| balance.surplus(side));
            let change = text_change(lost, gained);
            self.found.push(Observation {
                event: Event::Text(change),
                nodes: parents.map(Some),
                words: lost.abs_diff(gained),
            });
        }
    }

    /// The nodes without a partner that are reached from `children` through their like, in document order.
    fn unpaired(&self, side: usize, children_reversed: &[usize]) -> Vec<usize> {
        let is_unpaired = |&node: &usize| self.partners[side][node].is_none();
        let (mut pending, mut unpaired) =
            (Vec::from_iter(children_reversed.iter().copied().filter(is_unpaired)), Vec::new());
        while let Some(node) = pending.pop() {
            unpaired.push(node);
            pending.extend(self.conversion.trees[side].children_reversed(node).filter(is_unpaired));
        }
        unpaired
    }

    /// An unpaired node goes whole if no node within it has a partner, and its words are gone too.
    fn gaps(&mut self, side: usize, mut unpaired: &[usize], balance: &mut Balance<'a>) {
        let tree = self.conversion.trees[side];
        while let Some(&node) = unpaired.first() {
            let holds_no_pair =
                self.paired_before[side][tree.first_descendant(node)] == self.paired_before[side][node];
            let text = self
                .conversion
                .element(side, node)
                .into_iter()
                .flat_map(|top| top.descend(|_| true))
                .flat_map(Node::own_texts);
            let words_gone =
                holds_no_pair.then(|| balance.take_surplus(side, text.flat_map(words))).flatten();
            let is_whole = words_gone.is_some();
            let (event, nodes) = match (side, is_whole) {
                (0, true) => (Event::Deleted, [Some(node), None]),
                (0, false) => (Event::Unwrapped, [Some(node), None]),
                (_, true) => (Event::Inserted, [None, Some(node)]),
                (_, false) => (Event::Wraps, [None, Some(node)]),
            };
            self.found.push(Observation { event, nodes, words: words_gone.unwrap_or(0) });
            unpaired = &unpaired[if is_whole { tree.size(node) } else { 1 }..];
        }
    }

    fn attributes(&mut self, i: usize, j: usize) {
        let Some((old, new)) = self.conversion.element(0, i).zip(self.conversion.element(1, j)) else {
            return;
        };
        let changes = attribute_changes(old, new).into_iter();
        self.found.extend(changes.map(|(name, change)| Observation {
            event: Event::Attribute(name, change),
            nodes: [Some(i), Some(j)],
            words: 0,
        }));
    }
}

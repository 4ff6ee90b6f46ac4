//! Two trees, and what their content says about which nodes belong together.

use dtdsim_core::Result;
use dtdsim_core::tree::Tree;
use dtdsim_diff::{Alignment, Node, Side};
use dtdsim_ted::learn::{Anchor, Mapper, Model};

use crate::Content;
use crate::words::{Balance, words};

/// The start of two texts is enough to tell whether they are the same passage.
const WORDS_COMPARED: usize = 100;

/// A renaming that takes this share of a label's nodes needs no further evidence.
const ESTABLISHED: f64 = 0.6;

/// A tree before its conversion, and after.
pub(crate) struct Conversion<'a> {
    pub trees: [&'a Tree; 2],
    /// Only documents have any.
    pub contents: Option<[&'a Content; 2]>,
    /// The nodes that surely belong together.
    pub anchors: Vec<Anchor>,
    /// All that have like content, outermost first. Those that no script can keep have moved.
    pub lookalikes: Vec<Anchor>,
}

impl<'a> Conversion<'a> {
    pub fn new(trees: [&'a Tree; 2], [a, b]: [Option<&'a Content>; 2]) -> Result<Self> {
        let mut conversion =
            Self { trees, contents: a.zip(b).map(Into::into), anchors: Vec::new(), lookalikes: Vec::new() };
        let Some([a, b]) = conversion.contents else { return Ok(conversion) };
        let alignment = Alignment::new(a.document(), b.document())?;
        let (a_nodes, b_nodes) = (a.nodes(), b.nodes());
        for pair @ [x, y] in alignment.pairs().filter(|&pair| pair[0].is_element() && are_alike(pair)) {
            let nodes = (a_nodes[x.id()], b_nodes[y.id()]);
            conversion.lookalikes.push(nodes);
            conversion.anchors.extend(is_beyond_doubt(&alignment, pair).then_some(nodes));
        }
        Ok(conversion)
    }

    /// The nodes that stay, by the likeliest script through the anchors.
    pub fn mapping(&self, mapper: &Mapper, model: &Model) -> Result<Vec<(usize, usize)>> {
        let [a, b] = self.trees;
        let mut mapping = mapper.mapping(self.trees, &self.anchors)?;
        // A script would sooner relabel than delete one thing and insert another in the same place.
        let mut last_kept = None;
        mapping.retain(|&(i, j)| {
            let is_kept = a.label(i) == b.label(j)
                || last_kept.is_some_and(|last| last >= a.first_descendant(i))
                || model.share(Some(a.label(i)), Some(b.label(j))).is_some_and(|share| share >= ESTABLISHED)
                || self.anchors.is_empty()
                || self.element(0, i).zip(self.element(1, j)).is_none_or(|(x, y)| !are_strangers([x, y]));
            last_kept = is_kept.then_some(i).or(last_kept);
            is_kept
        });
        Ok(mapping)
    }

    /// The element behind a `node` of the tree on `side`.
    pub fn element(&self, side: usize, node: usize) -> Option<Node<'a>> {
        self.contents.map(|contents| contents[side].element(node))
    }
}

/// Whether it is certain that two elements with like content belong together. What merely holds others is left to the
/// model, and so is a choice among elements around one text, as when `item` becomes `bullet/para`.
fn is_beyond_doubt(alignment: &Alignment, pair @ [x, y]: [Node; 2]) -> bool {
    let has_rival = |side, node: Node| {
        let parent = node.parent();
        let holds_only_it = !parent.has_text() && parent.subtree().len() == node.subtree().len() + 1;
        holds_only_it && alignment.partner(side, parent).is_none()
    };
    let is_ambiguous = x.name() != y.name() && has_rival(Side::A, x) != has_rival(Side::B, y);
    pair.iter().all(|node| node.has_text() || node.is_leaf()) && !is_ambiguous
}

/// Whether either has words, and the other has not the same.
fn are_strangers(pair: [Node; 2]) -> bool {
    pair.iter().any(|node| words(node.text()).next().is_some()) && !are_alike(pair)
}

/// Whether most of their words are the same or, if they have none, all the values of their attributes.
pub(crate) fn are_alike(pair: [Node; 2]) -> bool {
    let first_words = |side: usize| words(pair[side].text()).take(WORDS_COMPARED);
    let [x, y] = pair;
    if first_words(0).chain(first_words(1)).next().is_none() {
        let is_kept = |value| y.attributes().any(|attribute| attribute.value == value);
        return x.attributes().len() > 0 && x.attributes().all(|attribute| is_kept(attribute.value));
    }
    if first_words(0).eq(first_words(1)) {
        return true;
    }
    let mut balance = Balance::default();
    (0..2).for_each(|side| balance.add(side, first_words(side)));
    2 * (balance.surplus(0) + balance.surplus(1)) <= first_words(0).count() + first_words(1).count()
}

//! The children of a pair, as the patch writer goes through them.

use rustc_hash::FxHashMap;

use crate::document::{Node, Run};

/// A pair of nodes whose children are being gone through, from the last.
pub struct Frame<'d> {
    pub parents: [Node<'d>; 2],
    pub path_len: usize,
    pub children: [Vec<Child<'d>>; 2],
    /// The text after the last of `children`, on each side.
    pub tails: [&'d str; 2],
    /// How many of the first parent's texts start before the first tail.
    pub texts_before: usize,
    /// Whether all the text on both sides is indentation that can stand for any other.
    pub is_indented: bool,
}

#[derive(Clone, Copy)]
pub struct Child<'d> {
    pub node: Node<'d>,
    pub text_before: &'d str,
    /// Its place among the children that its step selects, from 1.
    pub position: usize,
}

impl<'d> Frame<'d> {
    pub fn new(parents: [Node<'d>; 2], path_len: usize) -> Self {
        let children = parents.map(|parent| {
            let mut counts: FxHashMap<_, usize> = FxHashMap::default();
            let child = |(node, text_before): (Node<'d>, &'d str)| {
                let name = node.is_element().then(|| (&node.name().namespace, &node.name().local));
                let count = counts.entry((node.kind(), name)).or_default();
                *count += 1;
                Child { node, text_before, position: *count }
            };
            Vec::from_iter(parent.children().zip(parent.own_texts()).map(child))
        });
        let breaks_lines =
            |parent: &Node| parent.own_texts().all(|text| text.is_empty() || text.contains('\n'));
        Self {
            parents,
            path_len,
            tails: parents.map(|parent| parent.own_texts().last().unwrap_or_default()),
            texts_before: children[0].iter().filter(|child| !child.text_before.is_empty()).count(),
            is_indented: parents.iter().all(|parent| !parent.keeps_space() && breaks_lines(parent)),
            children,
        }
    }
}

/// Whether two small subtrees are the same down to their indentation, which saves going through them.
pub fn is_verbatim([a, b]: [Node; 2]) -> bool {
    /// A larger one might be checked in vain at each of many levels.
    const LARGEST: usize = 256;

    a.subtree().len() <= LARGEST && a.hash() == b.hash() && Run::from(a).is_verbatim(b.into())
}

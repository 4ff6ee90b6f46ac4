//! Walking a node's content, with no stack.

use std::ops::Range;

use super::{Node, NodeId};

/// What a [`Walk`] meets.
#[derive(Clone, Debug)]
pub enum Step<'d> {
    /// A node starts.
    Open(Node<'d>),
    /// A text, which is never empty: its parent, and where it lies in the document's text.
    Text(Node<'d>, Range<usize>),
    /// A node ends.
    Close(Node<'d>),
}

/// The content of a node, in document order.
#[derive(Clone, Debug)]
pub struct Walk<'d> {
    outermost: NodeId,
    innermost: Node<'d>,
    next: NodeId,
    offset: usize,
}

impl<'d> Walk<'d> {
    pub(super) fn new(node: Node<'d>) -> Self {
        Self { outermost: node.id(), innermost: node, next: node.id() + 1, offset: node.span().start }
    }

    /// Goes on after the node that has just opened, which will not close.
    pub fn pass_over(&mut self) {
        self.pass_over_to(self.innermost);
    }

    /// The same, but it goes on after `sibling`, which is that node or a later child of its parent.
    pub fn pass_over_to(&mut self, sibling: Node<'d>) {
        self.next = sibling.subtree().end;
        self.offset = sibling.span().end;
        self.innermost = sibling.parent();
    }

    /// The node that will open next, here or after the walk has ended.
    pub fn next_node(&self) -> NodeId {
        self.next
    }
}

impl<'d> Iterator for Walk<'d> {
    type Item = Step<'d>;

    #[inline]
    fn next(&mut self) -> Option<Step<'d>> {
        let parent = self.innermost;
        let child = (self.next < parent.subtree().end).then(|| parent.document().node(self.next));
        let text_end = child.map_or(parent.span().end, |child| child.span().start);
        if self.offset < text_end {
            return Some(Step::Text(parent, std::mem::replace(&mut self.offset, text_end)..text_end));
        }
        if let Some(child) = child {
            self.innermost = child;
            self.next += 1;
            return Some(Step::Open(child));
        }
        (parent.id() != self.outermost).then(|| {
            self.innermost = parent.parent();
            Step::Close(parent)
        })
    }
}

//! Keeping `<p>note</p>` apart from `<p><note/></p>` where texts are labels.

use rustc_hash::FxHashSet;

use super::{NamedTree, Tree, TreeBuilder};
use crate::Label;

impl TreeBuilder {
    /// Says that the innermost open node, which will have no children, is a text.
    #[doc(hidden)]
    pub fn mark_as_text(&mut self) {
        self.texts.push(self.labels.len() as u32);
    }
}

impl Tree {
    /// Says that every node which was not marked as a text is an element.
    #[doc(hidden)]
    #[must_use]
    pub fn of_tags_and_texts(mut self) -> Self {
        self.texts.get_or_insert_default();
        self
    }

    fn tags(&self) -> impl Iterator<Item = &Label> {
        let mut texts = self.texts.iter().flatten().peekable();
        let nodes = (0..).zip(&self.labels).take_while(|_| self.texts.is_some());
        nodes.filter(move |(node, _)| texts.next_if_eq(&node).is_none()).map(|(_, tag)| tag)
    }
}

/// Puts a space before each text that reads like a tag of any of `trees`. No other text starts with one.
///
/// A reader does this for the trees that it reads together. Do it again on trees that were read apart.
pub fn tell_texts_from_tags<'t>(trees: impl IntoIterator<Item = &'t mut NamedTree>) {
    let trees = trees.into_iter().map(|named| &mut named.tree);
    let trees = Vec::from_iter(trees.filter(|tree| tree.texts.is_some()));
    let tags: FxHashSet<Label> = trees.iter().flat_map(|tree| tree.tags()).cloned().collect();
    for Tree { labels, texts, .. } in trees {
        for &text in texts.iter().flatten() {
            let label = &mut labels[text as usize];
            if tags.contains(label) {
                *label = Label::new(&format!(" {label}"));
            }
        }
    }
}

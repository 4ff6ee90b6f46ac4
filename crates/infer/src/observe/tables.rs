//! Finding the place in a draft where an element or attribute is counted.

use dtdsim_core::Label;
use dtdsim_core::memo::Memo;
use dtdsim_core::syntax::QualifiedName;
use dtdsim_xml::Element;
use rustc_hash::FxHashMap;

use super::attribute::DraftAttribute;
use super::draft::{Context, Draft, Link, Move};
use crate::evidence::Tag;

/// The numbers of a draft's parts, which are added as they are first asked for.
#[derive(Default)]
pub struct Tables {
    pub nestings: Nestings,
    /// By the parent's context, the link of the child before, and the child's name and namespace.
    moves: Memo<(usize, Option<usize>, Label, Label), usize>,
    /// By the element's context, and the attribute's name and namespace.
    attributes: Memo<(usize, Label, Option<Label>), usize>,
}

/// Those that are asked for only when a move is new.
#[derive(Default)]
pub struct Nestings {
    contexts: FxHashMap<(Option<Tag>, Tag), usize>,
    /// By the parent's context and the child's.
    links: FxHashMap<(usize, usize), usize>,
}

impl Nestings {
    pub fn context(&mut self, draft: &mut Draft, parent: Option<Tag>, tag: Tag) -> usize {
        *self.contexts.entry((parent, tag)).or_insert_with_key(|(parent, tag)| {
            draft.contexts.push(Context { parent: parent.clone(), tag: tag.clone(), ..Context::default() });
            draft.contexts.len() - 1
        })
    }

    fn link(&mut self, draft: &mut Draft, context: usize, element: &Element) -> usize {
        let parent = draft.contexts[context].tag.clone();
        let child = self.context(draft, Some(parent), Tag::of(element.name));
        *self.links.entry((context, child)).or_insert_with(|| {
            draft.links.push(Link { child, ..Link::default() });
            draft.links.len() - 1
        })
    }
}

impl Tables {
    /// The move to `element` in `context`, after the child of the link `from`.
    #[inline]
    pub fn move_to(
        &mut self,
        draft: &mut Draft,
        context: usize,
        from: Option<usize>,
        element: &Element,
    ) -> usize {
        let (name, namespace) = (&element.name.qualified, &element.name.namespace);
        let probe = (context, from, name, namespace);
        self.moves.get_or_learn(
            &probe,
            |key| (key.0, key.1, &key.2, &key.3) == probe,
            || (context, from, name.clone(), namespace.clone()),
            |_| {
                let to = self.nestings.link(draft, context, element);
                draft.moves.push(Move { from, to, count: 0 });
                draft.moves.len() - 1
            },
        )
    }

    /// The attribute `name` of `element`, which is in `context`.
    #[inline]
    pub fn attribute(
        &mut self,
        draft: &mut Draft,
        context: usize,
        name: &QualifiedName,
        element: &Element,
    ) -> usize {
        let namespace = name.prefix.as_ref().map(|prefix| element.namespace_of(prefix));
        let probe = (context, &name.qualified, namespace);
        self.attributes.get_or_learn(
            &probe,
            |key| (key.0, &key.1, key.2.as_ref()) == probe,
            || (context, name.qualified.clone(), namespace.cloned()),
            |_| {
                let owner = draft.contexts[context].tag.clone();
                draft.attributes.push(DraftAttribute::new(owner, Tag::of_attribute(name, element)));
                draft.attributes.len() - 1
            },
        )
    }
}

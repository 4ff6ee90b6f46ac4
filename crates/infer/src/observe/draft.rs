//! The counts of one document, which join the evidence only once it has parsed to its end.
//!
//! The tables outlive the document, so that an element costs one look-up and no allocation. Each part
//! lists what the document has touched, and only that is handed in and cleared.

use std::collections::BTreeSet;

use dtdsim_core::Label;

use super::attribute::{DraftAttribute, Ids};
use super::values::DraftValues;
use crate::evidence::{ElementUsage, Evidence, Field, Tag, Usage, entry};

#[derive(Default)]
pub struct Draft {
    pub contexts: Vec<Context>,
    pub links: Vec<Link>,
    pub moves: Vec<Move>,
    pub attributes: Vec<DraftAttribute>,
    pub met_contexts: Vec<usize>,
    pub ids: Ids,
    pub instance_types: BTreeSet<Tag>,
    pub entities: BTreeSet<(Label, Option<String>)>,
}

/// The elements of one name under the parents of one name.
#[derive(Default)]
pub struct Context {
    pub parent: Option<Tag>,
    pub tag: Tag,
    pub count: u64,
    pub mixed: u64,
    pub padded: u64,
    pub spaced_alone: u64,
    pub text: DraftValues,
    /// The address of the DTD whose defaults were last noted.
    pub dtd: usize,
    pub met_links: Vec<usize>,
    pub met_moves: Vec<usize>,
    pub met_attributes: Vec<usize>,
}

/// The children of one name in one context.
#[derive(Default)]
pub struct Link {
    /// Their own context.
    pub child: usize,
    pub holders: u64,
    pub repeaters: u64,
    /// How often one is the last child.
    pub endings: u64,
    pub holder: Holder,
}

/// The innermost open element that has a child of some link.
#[derive(Clone, Copy, Default)]
pub struct Holder {
    /// From 1, or 0 if there is none.
    pub depth: usize,
    pub has_several: bool,
}

/// From one child, or from the start, to the next child. Both are links.
pub struct Move {
    pub from: Option<usize>,
    pub to: usize,
    pub count: u64,
}

impl Draft {
    /// Adds the document, if it has any element, and then forgets it.
    pub fn hand_in(&mut self, evidence: &mut Evidence) {
        evidence.documents += u64::from(!self.met_contexts.is_empty());
        let document = evidence.documents;
        for context in self.met_contexts.iter().map(|&number| &self.contexts[number]) {
            let ElementUsage { overall, by_parent } = entry(&mut evidence.elements, &context.tag);
            let mut usages = [overall, entry(by_parent, &context.parent)];
            usages.iter_mut().for_each(|usage| self.add_content(context, usage, document));
            context.text.add_to(usages.each_mut().map(|usage| &mut usage.text), document, Field::Text);
            for &number in &context.met_attributes {
                self.add_attribute(&self.attributes[number], &mut usages, document);
            }
        }
        self.instance_types.iter().for_each(|name| *entry(&mut evidence.instance_types, name) += 1);
        self.entities.iter().for_each(|entity| *entry(&mut evidence.entities, entity) += 1);
        self.clear();
    }

    fn add_content(&self, context: &Context, usage: &mut Usage, document: u64) {
        usage.count.add(context.count, document);
        usage.mixed.add(context.mixed, document);
        usage.padded += context.padded;
        usage.spaced_alone += context.spaced_alone;
        let tag = |link: usize| self.contexts[self.links[link].child].tag.clone();
        for &Move { from, to, count } in context.met_moves.iter().map(|&number| &self.moves[number]) {
            usage.successions.entry((from.map(tag), Some(tag(to)))).or_default().add(count, document);
        }
        for &number in &context.met_links {
            let Link { holders, repeaters, endings, .. } = self.links[number];
            let child = usage.children.entry(tag(number)).or_default();
            child.holders.add(holders, document);
            child.repeaters.add(repeaters, document);
            if endings > 0 {
                usage.successions.entry((Some(tag(number)), None)).or_default().add(endings, document);
            }
        }
    }

    fn add_attribute(&self, draft: &DraftAttribute, usages: &mut [&mut Usage; 2], document: u64) {
        let mut totals = usages.each_mut().map(|usage| entry(&mut usage.attributes, &draft.tag));
        draft.values.add_to(totals.each_mut().map(|total| &mut total.values), document, Field::Attribute);
        let targets = draft.targets(&self.ids);
        for total in totals {
            total.ids += draft.ids;
            draft.defaults.iter().for_each(|value| entry(&mut total.defaults, value).add(1, document));
            let Some(targets) = &targets else { continue };
            total.references += draft.written;
            total.reference_lists += draft.lists;
            for DraftAttribute { element, tag, .. } in targets.iter().map(|&number| &self.attributes[number])
            {
                total.targets.entry((element.clone(), tag.clone())).or_default().add(1, document);
            }
        }
    }

    /// Forgets the document.
    pub fn clear(&mut self) {
        for number in self.met_contexts.drain(..) {
            let context = &mut self.contexts[number];
            (context.count, context.mixed, context.padded, context.spaced_alone, context.dtd) =
                (0, 0, 0, 0, 0);
            context.text.clear();
            context.met_moves.drain(..).for_each(|number| self.moves[number].count = 0);
            context.met_attributes.drain(..).for_each(|number| self.attributes[number].clear());
            for number in context.met_links.drain(..) {
                self.links[number] = Link { child: self.links[number].child, ..Link::default() };
            }
        }
        self.ids.clear();
        self.instance_types.clear();
        self.entities.clear();
    }
}

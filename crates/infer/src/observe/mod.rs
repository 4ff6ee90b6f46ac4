//! From documents to evidence.

mod attribute;
mod draft;
mod tables;
mod values;

use std::sync::Arc;

use dtdsim_core::syntax::{QualifiedName, is_blank};
use dtdsim_core::{Label, Result};
use dtdsim_read::{Collection, Reader, Total, Totals};
use dtdsim_xml::dtd::{AttributeKind, Dtd};
use dtdsim_xml::{Aside, Element, Handler, Place, Prolog, Specification};

pub(crate) use self::attribute::is_named_as_id;
use self::draft::{Draft, Holder};
use self::tables::Tables;
use crate::evidence::{Evidence, Tag};
use crate::limits;
use crate::sieve::{LeafText, Sieve};

impl Evidence {
    /// That of the documents of each collection, which must hold no profile.
    pub fn of_documents(reader: &Reader, collections: &[Collection]) -> Result<Vec<Self>> {
        reader.walk(
            collections,
            || Observer::new(reader),
            |observer, visit, totals: &mut Totals<Self>| {
                visit.parse(observer)?;
                observer.add_to(totals.of(visit));
                Ok(())
            },
        )
    }
}

/// Takes the evidence of one file after another. One for each thread.
///
/// Each tree of the reader's view is a document: under `--root`, each record.
pub struct Observer<'r> {
    sieve: Sieve<'r>,
    tables: Tables,
    draft: Draft,
    /// The file's records before the current one.
    earlier: Evidence,
    dtd: Option<Arc<Dtd>>,
    is_standalone: bool,
    open: Vec<OpenElement>,
    /// The links that the open elements hold, each with the holder that is hidden meanwhile.
    held: Vec<(usize, Holder)>,
    /// That of the innermost open element, until it has a child.
    leaf_text: LeafText,
}

struct OpenElement {
    context: usize,
    /// The link of its latest child.
    latest: Option<usize>,
    /// Where its links start in `held`.
    held_from: usize,
    /// Whether it has what only mixed content allows beside children.
    has_text: bool,
    /// Whether anything but elements stands between its tags.
    has_content: bool,
}

impl<'r> Observer<'r> {
    /// An observer under the view of `reader`.
    pub fn new(reader: &'r Reader) -> Self {
        let (tables, draft, earlier, dtd, is_standalone, open, held, leaf_text) = Default::default();
        Self { sieve: Sieve::new(reader), tables, draft, earlier, dtd, is_standalone, open, held, leaf_text }
    }

    /// Adds the file that has just been parsed to its end.
    pub fn add_to(&mut self, evidence: &mut Evidence) {
        evidence.merge(std::mem::take(&mut self.earlier));
        self.draft.hand_in(evidence);
    }

    /// Counts `element` as a child of the innermost open element, and gives its context.
    #[inline]
    fn place(&mut self, element: &Element) -> usize {
        let (depth, draft) = (self.open.len(), &mut self.draft);
        let Some(parent) = self.open.last_mut() else {
            draft.hand_in(&mut self.earlier);
            return self.tables.nestings.context(draft, None, Tag::of(element.name));
        };
        parent.has_text |= !self.leaf_text.is_blank();
        let number = self.tables.move_to(draft, parent.context, parent.latest, element);
        let (context, taken) = (&mut draft.contexts[parent.context], &mut draft.moves[number]);
        if taken.count == 0 {
            context.met_moves.push(number);
        }
        taken.count += 1;
        parent.latest = Some(taken.to);

        let link = &mut draft.links[taken.to];
        if link.holder.depth == depth {
            link.repeaters += u64::from(!std::mem::replace(&mut link.holder.has_several, true));
        } else {
            if link.holders == 0 {
                context.met_links.push(taken.to);
            }
            link.holders += 1;
            self.held
                .push((taken.to, std::mem::replace(&mut link.holder, Holder { depth, has_several: false })));
        }
        link.child
    }

    /// The number of the attribute `name` of `element`, which is in `context`.
    #[inline]
    fn meet_attribute(&mut self, context: usize, name: &QualifiedName, element: &Element) -> usize {
        let number = self.tables.attribute(&mut self.draft, context, name, element);
        let attribute = &mut self.draft.attributes[number];
        if !std::mem::replace(&mut attribute.is_met, true) {
            self.draft.contexts[context].met_attributes.push(number);
            let declared = element.dtd().attributes(&element.name.qualified).find(&name.qualified);
            attribute.may_be_id = match declared {
                Some((declared, _)) => matches!(declared.kind, AttributeKind::Id),
                None => is_named_as_id(&attribute.element, &attribute.tag),
            };
        }
        number
    }

    fn note_defaults(&mut self, context: usize, element: &Element) {
        for (declared, _) in element.dtd().attributes(&element.name.qualified).required_or_defaulted() {
            let Some(value) = &declared.default else { continue };
            let number = self.meet_attribute(context, &declared.name, element);
            let defaults = &mut self.draft.attributes[number].defaults;
            if !defaults.iter().any(|known| **known == **value) {
                defaults.push(value.to_string());
            }
        }
    }

    #[cold]
    fn note_instance_type(&mut self, value: &str, element: &Element) {
        let QualifiedName { prefix, local, .. } = QualifiedName::new(value.trim());
        let prefix = prefix.unwrap_or_default();
        self.draft.instance_types.insert(Tag {
            local,
            namespace: element.namespace_of(&prefix).clone(),
            prefix,
        });
    }

    fn note_entity(&mut self, name: &str) {
        let text = self.dtd.as_ref().and_then(|dtd| dtd.entity_text(name));
        let is_characters =
            |text: &&str| text.len() <= limits::ENTITY_BYTES && !text.replace("&#", "").contains(['<', '&']);
        self.draft.entities.insert((Label::new(name), text.filter(is_characters).map(String::from)));
    }
}

impl Handler for Observer<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        // The file before may have broken off anywhere.
        self.sieve.reset();
        self.draft.clear();
        self.earlier = Evidence::default();
        self.open.clear();
        self.held.clear();
        (self.dtd, self.is_standalone) = (Some(prolog.dtd.clone()), prolog.is_standalone);
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        if !self.sieve.keeps_start(element) {
            return Ok(());
        }
        let number = self.place(element);
        let context = &mut self.draft.contexts[number];
        if context.count == 0 {
            self.draft.met_contexts.push(number);
        }
        context.count += 1;
        let dtd = std::ptr::from_ref(element.dtd()).addr();
        if std::mem::replace(&mut context.dtd, dtd) != dtd {
            self.note_defaults(number, element);
        }
        for Specification { name, value, source } in element.specifications() {
            let attribute = self.meet_attribute(number, name, element);
            self.draft.attributes[attribute].add(value, attribute, &mut self.draft.ids);
            if self.draft.attributes[attribute].is_instance_type {
                self.note_instance_type(value, element);
            }
            if !std::ptr::eq(value, source) {
                entities_in(source).for_each(|name| self.note_entity(name));
            }
        }
        self.leaf_text.clear();
        let held_from = self.held.len();
        self.open.push(OpenElement {
            context: number,
            latest: None,
            held_from,
            has_text: false,
            has_content: false,
        });
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        if !self.sieve.keeps_end() {
            return Ok(());
        }
        let Some(open) = self.open.pop() else { return Ok(()) };
        let context = &mut self.draft.contexts[open.context];
        context.spaced_alone += u64::from(self.is_standalone && open.has_content);
        if let Some(last) = open.latest {
            context.mixed += u64::from(open.has_text);
            self.draft.links[last].endings += 1;
            for (link, hidden) in self.held.drain(open.held_from..) {
                self.draft.links[link].holder = hidden;
            }
            return Ok(());
        }
        if self.leaf_text.is_blank() {
            context.padded += u64::from(open.has_content);
            context.mixed += u64::from(open.has_text);
        }
        match self.leaf_text.whole() {
            Some(text) => _ = context.text.add(text),
            None => context.text.add_unlisted(&self.leaf_text.value()),
        }
        self.leaf_text.clear();
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, _: Place) {
        let Some(open) = self.open.last_mut().filter(|_| self.sieve.keeps_text()) else { return };
        open.has_content = true;
        if open.latest.is_none() {
            self.leaf_text.push(text);
        } else if !open.has_text {
            open.has_text = !is_blank(text);
        }
    }

    fn ignores_content(&self) -> bool {
        self.sieve.ignores_content()
    }

    fn wants_asides(&self) -> bool {
        true
    }

    fn aside(&mut self, aside: Aside, _: Place) {
        let Some(open) = self.open.last_mut().filter(|_| self.sieve.keeps_text()) else { return };
        open.has_content = true;
        match aside {
            // To a DTD these are text, even where they are blank.
            Aside::CData | Aside::CharacterReference => open.has_text = true,
            Aside::Entity(name) => self.note_entity(name),
            _ => {}
        }
    }
}

/// The names of the entities that `source` refers to, but for the predefined ones.
pub(crate) fn entities_in(source: &str) -> impl Iterator<Item = &str> {
    let names = source.split('&').skip(1).filter_map(|rest| Some(rest.split_once(';')?.0));
    names.filter(|name| !name.starts_with('#') && !["lt", "gt", "amp", "apos", "quot"].contains(name))
}

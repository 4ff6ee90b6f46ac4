//! Building a document from the parser's events.

use std::borrow::Cow;

use dtdsim_core::{Label, Result};
use dtdsim_xml::{self as xml, Aside, Element, Handler, Place, Prolog};
use rustc_hash::FxHashMap;

use super::builder::{Builder, NameId};
use super::{Document, Kind, Name, REFERENCE};

impl Document {
    /// The document whose events `parse` sends.
    pub fn read(parse: impl FnOnce(&mut dyn Handler) -> Result<()>) -> Result<Self> {
        let mut reading = Reading {
            builder: Builder::default(),
            names: FxHashMap::default(),
            takes_defaults: false,
            is_reference_next: false,
        };
        parse(&mut reading)?;
        reading.builder.check_size()?;
        Ok(reading.builder.finish())
    }
}

struct Reading {
    builder: Builder,
    names: FxHashMap<xml::Name, NameId>,
    takes_defaults: bool,
    /// Whether the next text is a reference to an entity that could not be read.
    is_reference_next: bool,
}

impl Reading {
    #[inline]
    fn name(&mut self, name: &xml::Name) -> NameId {
        if let Some(&id) = self.names.get(name) {
            return id;
        }
        let id = self.builder.add_name(Name::new(name.qualified.as_str(), name.namespace.as_str()));
        self.names.insert(name.clone(), id);
        id
    }

    fn leaf(&mut self, kind: Kind, name: &str, data: &str, place: Place) {
        let name = Label::new(name);
        let name =
            self.name(&xml::Name { qualified: name.clone(), local: name, namespace: Label::default() });
        self.builder.leaf(kind, name, &with_line_feeds(data), line(place));
    }
}

impl Handler for Reading {
    fn wants_text(&self) -> bool {
        true
    }

    fn wants_asides(&self) -> bool {
        true
    }

    fn wants_file_alone(&self) -> bool {
        true
    }

    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        // What an external DTD adds is not in the file, and would depend on whether that DTD is found.
        self.takes_defaults = prolog.dtd.doctype().is_some_and(|doctype| doctype.id.is_none());
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<()> {
        let name = self.name(element.name);
        self.builder.open(name, line(element.place));
        for prefix in element.specifications().filter_map(|found| found.name.binds.as_ref()) {
            self.builder.declare(prefix.clone(), element.namespace_of(prefix).clone());
        }
        let takes_defaults = self.takes_defaults;
        let add = |attribute: xml::Attribute| {
            let name = self.name(&attribute.name);
            self.builder.attribute(name, &attribute.value);
        };
        if takes_defaults {
            element.attributes().for_each(add)
        } else {
            element.written_attributes().for_each(add)
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        self.builder.close();
        self.builder.check_size()
    }

    fn text(&mut self, text: &str, _: Place) {
        if std::mem::take(&mut self.is_reference_next) {
            self.builder.text(&text.replacen('&', REFERENCE.encode_utf8(&mut [0; 4]), 1));
        } else {
            self.builder.text(text);
        }
    }

    fn aside(&mut self, aside: Aside, place: Place) {
        match aside {
            Aside::Comment(text) => self.leaf(Kind::Comment, "#comment", text, place),
            Aside::Instruction { target, data } => self.leaf(Kind::Instruction, target, data, place),
            Aside::Doctype(written) => self.builder.doctype(with_line_feeds(written).into_owned()),
            Aside::UndeclaredEntity(_) => self.is_reference_next = true,
            Aside::CData | Aside::CharacterReference | Aside::Entity(_) => {}
        }
    }
}

fn line(place: Place) -> u32 {
    place.line().try_into().unwrap_or(u32::MAX)
}

fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

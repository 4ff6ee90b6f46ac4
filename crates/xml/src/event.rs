//! Node events: what every source of documents tells a sink, whatever the format.

use std::borrow::Cow;
use std::sync::Arc;

use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Label, Result};
use dtdsim_files::Resource;

use super::attribute::WrittenAttribute;
use super::namespaces::Namespaces;
use super::place::Place;
use crate::dtd::{AttributeKind, Dtd, has_spare_spaces, without_spare_spaces};

/// Receives a document's content in order. An error ends the document, which then counts as broken.
pub trait Handler {
    /// The root element is about to start.
    fn prolog(&mut self, _prolog: &Prolog) -> Result<()> {
        Ok(())
    }
    /// An element starts.
    fn start(&mut self, element: &Element) -> Result<()>;
    /// The innermost open element ends.
    fn end(&mut self) -> Result<()>;
    /// Whether to call [`Handler::text`]. Asked once a document, after the prolog.
    fn wants_text(&self) -> bool {
        false
    }
    /// Character data, with each line end as LF. One run of text may come in several pieces.
    fn text(&mut self, _text: &str, _place: Place) {}

    /// Whether to call [`Handler::aside`]. Asked at the start of a document, and again after its prolog.
    fn wants_asides(&self) -> bool {
        false
    }

    /// Something that is neither an element nor text, inside the root or outside it.
    fn aside(&mut self, _aside: Aside, _place: Place) {}

    /// Whether it drops whatever the innermost open element holds, so that a part which is missing there is no loss.
    fn ignores_content(&self) -> bool {
        false
    }

    /// Whether to take the file by itself, as an editor would. Asked at the start of a document.
    ///
    /// XInclude's elements are then like any others, and an entity that cannot be read counts as undeclared.
    /// In an attribute's value, a reference to such an entity starts with [`UNEXPANDED`] in place of `&`.
    fn wants_file_alone(&self) -> bool {
        false
    }
}

/// Marks a reference that was left as it is. No XML text can hold this character.
pub const UNEXPANDED: char = '\0';

/// What most sinks have no use for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aside<'a> {
    /// The text of a comment, as written.
    Comment(&'a str),
    /// A processing instruction.
    Instruction {
        /// Its name.
        target: &'a str,
        /// What follows the name and the space after it, as written.
        data: &'a str,
    },
    /// The whole DOCTYPE, as written.
    Doctype(&'a str),
    /// A CDATA section, whose text follows.
    CData,
    /// A character reference, or one such as `&lt;`. Its character is the next piece of text.
    CharacterReference,
    /// A reference to this entity, whose content follows.
    Entity(&'a str),
    /// A reference to this entity, which a missing DTD may declare. `&name;` is the next piece of text.
    UndeclaredEntity(&'a str),
}

/// What a document says of itself before its content.
pub struct Prolog<'a> {
    /// The document.
    pub document: &'a Resource,
    /// Its DTD, which is empty if it has none.
    pub dtd: &'a Arc<Dtd>,
    /// The text of each `xml-model` instruction, after its target.
    pub xml_models: &'a [String],
    /// The root's start tag, which may name a schema too.
    pub root: &'a Element<'a>,
    /// Whether it says `standalone="yes"`.
    pub is_standalone: bool,
}

/// The name of an element or attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// As written, such as `mml:math`.
    pub qualified: Label,
    /// Without its prefix.
    pub local: Label,
    /// Its namespace URI, which is empty for none and for a prefix that nothing binds.
    pub namespace: Label,
}

impl Name {
    /// Whether it has a prefix that no declaration in scope binds.
    pub fn is_unbound(&self) -> bool {
        self.qualified != self.local && self.namespace.as_str().is_empty()
    }
}

/// An attribute, written or defaulted by the DTD. Namespace declarations are not attributes.
#[derive(Clone, Debug)]
pub struct Attribute<'a> {
    /// Its name.
    pub name: Name,
    /// Its value, normalised and with references expanded.
    pub value: Cow<'a, str>,
}

/// One `name="value"` of a tag, which may be a namespace declaration.
#[derive(Clone, Copy, Debug)]
pub struct Specification<'a> {
    /// Its name.
    pub name: &'a QualifiedName,
    /// Its value, with references expanded, before a declared type collapses any spaces.
    pub value: &'a str,
    /// What stands between its quotes.
    pub source: &'a str,
}

/// A start tag.
pub struct Element<'a> {
    /// Its name.
    pub name: &'a Name,
    /// Where it starts.
    pub place: Place<'a>,
    pub(super) written: &'a [WrittenAttribute],
    /// Where the values and the names of those are.
    pub(super) text: &'a str,
    pub(super) names: &'a [QualifiedName],
    pub(super) namespaces: &'a Namespaces,
    pub(super) dtd: &'a Dtd,
    /// If not, the DTD need not be asked for any.
    pub(super) has_defaults: bool,
}

impl Element<'_> {
    /// Its attributes, and then the DTD's defaults for the others.
    #[inline]
    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        let resolved = |(name, value)| Attribute { name: self.namespaces.of_attribute(name), value };
        self.written_values().chain(self.defaults().map(|(name, value)| (name, value.into()))).map(resolved)
    }

    /// Whether [`Element::defaults`] may give any, which is quick to tell.
    #[inline]
    pub fn may_have_defaults(&self) -> bool {
        self.has_defaults
    }

    /// The attributes that only its DTD gives it. Every element that has one shares the same value.
    #[inline]
    pub fn defaults(&self) -> impl Iterator<Item = (&QualifiedName, &str)> {
        let is_written =
            |name: &Label| self.written.iter().any(|written| self.name_of(written).qualified == *name);
        let defaults = self.has_defaults.then(|| self.dtd.defaults(&self.name.qualified));
        defaults.into_iter().flatten().filter(move |(name, _)| !is_written(&name.qualified))
    }

    /// The attributes in its tag.
    #[inline]
    pub fn written_attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        self.written_values()
            .map(|(name, value)| Attribute { name: self.namespaces.of_attribute(name), value })
    }

    /// The same with their names as written, which is quicker.
    #[inline]
    pub fn written_values(&self) -> impl Iterator<Item = (&QualifiedName, Cow<'_, str>)> {
        self.written.iter().filter_map(|written| {
            let name = self.name_of(written);
            name.binds.is_none().then(|| (name, self.value_of(written)))
        })
    }

    /// The namespace URI of its attribute `name`, which is empty for none.
    #[inline]
    pub fn namespace_of_attribute(&self, name: &QualifiedName) -> &Label {
        self.namespaces.uri_of_attribute(name)
    }

    /// Its tag's attributes and namespace declarations, in order and as a DTD sees them.
    #[inline]
    pub fn specifications(&self) -> impl Iterator<Item = Specification<'_>> {
        self.written.iter().map(|written| Specification {
            name: self.name_of(written),
            value: written.value(self.text),
            source: written.source(self.text),
        })
    }

    /// Whether its tag holds anything but its name.
    #[inline]
    pub fn has_specifications(&self) -> bool {
        !self.written.is_empty()
    }

    /// The URI that `prefix` stands for here, which is empty for none. The default namespace's prefix is empty.
    #[inline]
    pub fn namespace_of(&self, prefix: &Label) -> &Label {
        self.namespaces.uri(prefix)
    }

    /// Every prefix that is bound here, with its URI, in no particular order.
    pub fn namespaces_in_scope(&self) -> impl Iterator<Item = (&Label, &Label)> {
        self.namespaces.in_scope()
    }

    /// The DTD of the file in which it is written, which for an included file is that file's own.
    pub fn dtd(&self) -> &Dtd {
        self.dtd
    }

    /// The value of the attribute with this qualified name.
    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        self.attributes().find(|attribute| attribute.name.qualified.as_str() == name).map(|found| found.value)
    }

    /// The line of the document on which it starts. Lines are counted only when asked for.
    #[inline]
    pub fn line(&self) -> u64 {
        self.place.line()
    }

    /// Its IDs, by its DTD or by the name of the attribute.
    pub(crate) fn ids(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let is_id = |name: &Name| {
            let declared = self.dtd.attribute(&self.name.qualified, &name.qualified);
            name.local.as_str() == "id"
                || declared.is_some_and(|declared| matches!(declared.kind, AttributeKind::Id))
        };
        self.written_attributes()
            .filter(move |attribute| is_id(&attribute.name))
            .map(|attribute| attribute.value)
    }

    #[inline]
    fn name_of(&self, written: &WrittenAttribute) -> &QualifiedName {
        &self.names[written.name.index()]
    }

    #[inline(always)]
    fn value_of<'v>(&'v self, written: &'v WrittenAttribute) -> Cow<'v, str> {
        let value = written.value(self.text);
        if written.may_have_spaces { self.by_its_type(self.name_of(written), value) } else { value.into() }
    }

    fn by_its_type<'v>(&self, name: &QualifiedName, value: &'v str) -> Cow<'v, str> {
        let declared = || self.dtd.attribute(&self.name.qualified, &name.qualified);
        if has_spare_spaces(value)
            && declared().is_some_and(|declared| !matches!(declared.kind, AttributeKind::Text))
        {
            return Cow::Owned(without_spare_spaces(value));
        }
        Cow::Borrowed(value)
    }
}

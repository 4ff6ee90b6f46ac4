//! What the reader tells its handler.

use std::borrow::Cow;
use std::cell::Cell;
use std::sync::Arc;

use dtdsim_core::{Label, Location, Result, syntax};
use dtdsim_files::Resource;

use super::names::Namespaces;
use super::tag::WrittenAttribute;
use crate::dtd::{AttributeKind, Dtd};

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
    /// Character data. One run of text may come in several pieces.
    fn text(&mut self, _text: &str, _place: Place) {}
}

/// What stands before the root element.
pub struct Prolog<'a> {
    /// The document.
    pub document: &'a Resource,
    /// Its DTD, which is empty if it has none.
    pub dtd: &'a Arc<Dtd>,
    /// The text of each `xml-model` instruction, after its target.
    pub xml_models: &'a [String],
}

/// The name of an element or attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// As written, such as `mml:math`.
    pub qualified: Label,
    /// Without its prefix.
    pub local: Label,
    /// Its namespace URI, which is empty for none and for a prefix that nothing binds.
    pub namespace: Label,
}

/// An attribute, written or defaulted by the DTD. Namespace declarations are not attributes.
#[derive(Clone, Debug)]
pub struct Attribute<'a> {
    /// Its name.
    pub name: Name,
    /// Its value, normalised and with references expanded.
    pub value: Cow<'a, str>,
}

/// A start tag.
pub struct Element<'a> {
    /// Its name.
    pub name: Name,
    /// Where it starts.
    pub place: Place<'a>,
    pub(super) tag: &'a str,
    pub(super) written: &'a [WrittenAttribute],
    pub(super) namespaces: &'a Namespaces,
    pub(super) dtd: &'a Dtd,
}

impl Element<'_> {
    /// Its attributes, and then the DTD's defaults for the others.
    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        let is_written = |name| self.written.iter().any(|written| written.name.qualified == name);
        let defaults = (self.dtd.defaults(self.name.qualified))
            .filter(move |(name, _)| !is_written(name.qualified))
            .map(|(name, value)| Attribute { name: self.namespaces.of_attribute(name), value: value.into() });
        self.written_attributes().chain(defaults)
    }

    /// The attributes in its tag.
    pub fn written_attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        self.written.iter().filter(|written| written.name.binds.is_none()).map(|written| Attribute {
            name: self.namespaces.of_attribute(written.name),
            value: self.value_of(written),
        })
    }

    /// The value of the attribute with this qualified name.
    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        self.attributes().find(|attribute| attribute.name.qualified.as_str() == name).map(|found| found.value)
    }

    /// The line of the document on which it starts. Lines are counted only when asked for.
    pub fn line(&self) -> u64 {
        self.place.line()
    }

    /// Whether it has this ID, by its DTD or by the name of the attribute.
    pub(super) fn has_id(&self, id: &str) -> bool {
        self.attributes().any(|Attribute { name, value }| {
            let declared =
                || self.dtd.attribute(self.name.qualified, name.qualified).map(|declared| declared.kind);
            value == id && (name.local.as_str() == "id" || declared() == Some(AttributeKind::Id))
        })
    }

    fn value_of<'v>(&'v self, written: &'v WrittenAttribute) -> Cow<'v, str> {
        let value = written.value(self.tag);
        let has_spare_space =
            value.contains(' ') && (value.contains("  ") || value.trim_matches(' ') != value);
        let declared = || self.dtd.attribute(self.name.qualified, written.name.qualified);
        if has_spare_space && declared().is_some_and(|declared| declared.kind != AttributeKind::Text) {
            return Cow::Owned(syntax::collapse_space(value));
        }
        Cow::Borrowed(value)
    }
}

/// A place in a document.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub(super) passage: &'a Passage<'a>,
    pub(super) offset: usize,
}

impl<'a> Place<'a> {
    /// The text from here to the end of the passage.
    #[inline]
    pub(super) fn rest(&self) -> &'a str {
        &self.passage.text[self.offset..]
    }

    /// The line in the document itself: for what an entity or inclusion brings, the line that asks for it.
    pub fn line(&self) -> u64 {
        match self.passage.origin {
            Some(origin) => origin.line(),
            None => self.file_and_line().1,
        }
    }

    /// The line that is reached after `blank` bytes of white space, if they are written here.
    pub fn line_after(&self, blank: usize) -> u64 {
        Place { offset: self.offset + syntax::space_len(self.rest()).min(blank), ..*self }.line()
    }

    /// The file in which it is written, which may be one that the document pulls in, and the line there.
    pub fn file_and_line(&self) -> (&str, u64) {
        let passage = self.passage;
        let Some(start) = passage.start else {
            return passage.origin.as_ref().map_or(("", 0), Place::file_and_line);
        };
        let ends = passage.line_ends_before(self.offset);
        (&start.file, start.line + ends)
    }

    /// The file, line and column.
    pub fn location(&self) -> Location {
        let Some(start) = self.passage.start else {
            return self.passage.origin.map_or_else(|| Location::new("", 0, 0), |origin| origin.location());
        };
        let mut location = start.clone();
        location.advance(&self.passage.text.as_bytes()[..self.offset]);
        location
    }
}

/// Text that is being parsed: a window on a file, or an internal entity's replacement.
pub(super) struct Passage<'a> {
    pub text: &'a str,
    /// Whether nothing follows it in its file or entity.
    pub is_last: bool,
    /// Where it starts, if in a file.
    start: Option<&'a Location>,
    /// The reference that led here, if this is not the document itself.
    origin: Option<Place<'a>>,
    /// The line last asked for, since the next question is nearly always about it or one soon after.
    line: Cell<Option<Line>>,
}

#[derive(Clone, Copy)]
struct Line {
    ends_before: u64,
    start: usize,
    /// Where the next one starts, or `usize::MAX`.
    next: usize,
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a str, is_last: bool, start: Option<&'a Location>, origin: Option<Place<'a>>) -> Self {
        Self { text, is_last, start, origin, line: Cell::default() }
    }

    pub fn place(&'a self, offset: usize) -> Place<'a> {
        Place { passage: self, offset }
    }

    fn line_ends_before(&self, offset: usize) -> u64 {
        let line_at = |start: usize, ends_before| {
            let rest = &self.text.as_bytes()[start..];
            let end = memchr::memchr2(b'\n', b'\r', rest);
            let next =
                end.map_or(usize::MAX, |end| start + end + 1 + usize::from(rest[end..].starts_with(b"\r\n")));
            Line { ends_before, start, next }
        };
        let mut line = self.line.get().filter(|line| line.start <= offset).unwrap_or_else(|| line_at(0, 0));
        while line.next <= offset {
            line = line_at(line.next, line.ends_before + 1);
        }
        self.line.set(Some(line));
        line.ends_before
    }
}

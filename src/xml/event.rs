//! What the reader tells its handler.

use std::borrow::Cow;

use crate::{Label, Result};

/// Receives a document's content in order. An error ends the document, which then counts as broken.
pub trait Handler {
    /// An element starts.
    fn start(&mut self, element: &Element) -> Result<()>;
    /// The innermost open element ends.
    fn end(&mut self) -> Result<()>;
    /// Character data. One run of text may come in several pieces.
    fn text(&mut self, text: &str);
}

/// The name of an element or attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    /// As written, such as `mml:math`.
    pub qualified: Label,
    /// Without its prefix.
    pub local: Label,
    /// Its namespace URI, which is empty for none.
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
    attributes: &'a [Attribute<'a>],
    line: u64,
}

impl Element<'_> {
    /// Its attributes. Values are worked out only when asked for.
    pub fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        self.attributes.iter().cloned()
    }

    /// The line of the document on which it starts. Lines are counted only when asked for.
    pub fn line(&self) -> u64 {
        self.line
    }
}

//! Formats other than XML, as sources of the same events.

use std::sync::Arc;

use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Label, Location, Reason, Result, limits};
use dtdsim_files::{Resource, Stream};

use crate::dtd::Dtd;
use crate::names::Namespaces;
use crate::place::Passage;
use crate::tag::WrittenAttribute;
use crate::{Aside, Element, Handler, Prolog};

/// A format of documents.
pub trait Source: Sync {
    /// Whether `file`, which starts with `head`, is in this format.
    fn claims(&self, file: &Resource, head: &[u8]) -> bool;

    /// Tells `emitter` the content of `stream`.
    fn read(&self, stream: Stream, emitter: &mut Emitter) -> Result<()>;
}

/// Turns a source's plain names and texts into events. `xmlns` attributes bind prefixes, as in XML.
pub struct Emitter<'e> {
    file: &'e Resource,
    handler: &'e mut dyn Handler,
    location: Location,
    no_dtd: Arc<Dtd>,
    namespaces: Namespaces,
    /// For each open element, the mark of the namespaces outside it.
    open: Vec<usize>,
    attributes: Vec<WrittenAttribute>,
    /// Their values, end to end.
    values: String,
    pub(crate) root: Option<Label>,
}

impl<'e> Emitter<'e> {
    pub(crate) fn new(file: &'e Resource, handler: &'e mut dyn Handler) -> Self {
        let (no_dtd, namespaces, open, attributes, values, root) = Default::default();
        let location = Location::new(file.path(), 0, 0);
        Self { file, handler, location, no_dtd, namespaces, open, attributes, values, root }
    }

    /// Says where the next events lie. 0 means unknown.
    pub fn move_to(&mut self, line: u64, column: u64) {
        (self.location.line, self.location.column) = (line, column);
    }

    /// An element starts.
    pub fn start<'a>(
        &mut self,
        name: &str,
        attributes: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<()> {
        let name = QualifiedName::new(name);
        if self.open.len() >= limits::DEPTH {
            return Err(Reason::TooDeep.into());
        }
        self.open.push(self.namespaces.mark());
        self.attributes.clear();
        self.values.clear();
        for (name, value) in attributes {
            let (name, start) = (QualifiedName::new(name), self.values.len());
            if let Some(prefix) = &name.binds {
                self.namespaces.bind_written(prefix, value);
            }
            self.values.push_str(value);
            self.attributes.push(WrittenAttribute::plain(name.into(), start..self.values.len()));
        }
        let passage = Passage::new("", true, Some(&self.location), None);
        let element = Element {
            name: &self.namespaces.of_element(&name),
            place: passage.place(0),
            tag: &self.values,
            written: &self.attributes,
            namespaces: &self.namespaces,
            dtd: &self.no_dtd,
        };
        if self.root.is_none() {
            self.root = Some(name.qualified);
            let (document, dtd) = (self.file, &self.no_dtd);
            self.handler.prolog(&Prolog {
                document,
                dtd,
                xml_models: &[],
                root: &element,
                is_standalone: false,
            })?;
        }
        self.handler.start(&element)
    }

    /// The innermost open element ends.
    pub fn end(&mut self) -> Result<()> {
        let Some(mark) = self.open.pop() else { return Ok(()) };
        self.namespaces.restore(mark);
        self.handler.end()
    }

    /// Text inside the root.
    pub fn text(&mut self, text: &str) {
        if self.handler.wants_text() {
            self.handler.text(text, Passage::new(text, true, Some(&self.location), None).place(0));
        }
    }

    /// A comment, or the like.
    pub fn aside(&mut self, aside: Aside) {
        if self.handler.wants_asides() {
            self.handler.aside(aside, Passage::new("", true, Some(&self.location), None).place(0));
        }
    }
}

//! Formats other than XML, as sources of the same events.

use std::sync::Arc;

use dtdsim_core::progress::Cancellation;
use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{ErrorKind, Label, Location, Reason, Result, limits};
use dtdsim_files::{Resolver, Resource, Stream};

use crate::attribute::WrittenAttribute;
use crate::content::Document;
use crate::dtd::{Dtd, DtdLibrary, DtdPolicy};
use crate::names::NameId;
use crate::namespaces::Namespaces;
use crate::place::Passage;
use crate::{Aside, Element, Handler, Parser, Prolog};

/// A format of documents. It is offered only the files that are not well-formed XML.
pub trait Source: Sync {
    /// What users call the format.
    fn name(&self) -> &'static str;

    /// Whether `file`, which starts with `head`, may be in this format.
    fn may_claim(&self, file: &Resource, head: &[u8]) -> bool;

    /// Tells `emitter` the content of `stream`. Gives false, and tells nothing, if it is not in this format.
    fn read(&self, file: &Resource, stream: Stream, emitter: &mut Emitter) -> Result<bool>;
}

impl Parser<'_> {
    /// Reads `file` as XML if it is well-formed, and otherwise by `source`.
    pub(crate) fn read_as_xml_or_by(
        &mut self,
        source: &dyn Source,
        file: &Resource,
        stream: Stream,
        handler: &mut dyn Handler,
    ) -> Result<()> {
        if is_ill_formed(file, stream) {
            let mut emitter = Emitter::new(file, handler, self.resolver.diagnostics().cancellation());
            if source.read(file, self.resolver.open_document(file)?, &mut emitter)? {
                self.root = emitter.root;
                let (format, example) = (source.name(), file.path().display());
                let note = format!("read as {format} what is not well-formed XML, such as {example}");
                self.resolver.diagnostics().note_on(format, note);
                return Ok(());
            }
        }
        let stream = self.resolver.open_document(file)?;
        Document::new(self, file, handler, None).read(stream, true)
    }
}

/// Tries `stream` as XML, with a parser of its own so that the run hears nothing of it.
fn is_ill_formed(file: &Resource, stream: Stream) -> bool {
    let (resolver, dtds) = (Resolver::default(), DtdLibrary::new(DtdPolicy::IfUsable { fallback: None }));
    let outcome =
        Document::new(&mut Parser::new(&resolver, &dtds), file, &mut Trial, None).read(stream, true);
    outcome.is_err_and(|error| error.kind() == ErrorKind::Malformed)
}

struct Trial;

impl Handler for Trial {
    fn start(&mut self, _element: &Element) -> Result<()> {
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        Ok(())
    }

    fn wants_file_alone(&self) -> bool {
        true
    }
}

/// Turns a source's plain names and texts into events. `xmlns` attributes bind prefixes, as in XML.
/// A prefix that nothing binds is just part of its name.
pub struct Emitter<'e> {
    file: &'e Resource,
    handler: &'e mut dyn Handler,
    cancellation: &'e Cancellation,
    location: Location,
    no_dtd: Arc<Dtd>,
    namespaces: Namespaces,
    /// For each open element, the mark of the namespaces outside it.
    open: Vec<usize>,
    attributes: Vec<WrittenAttribute>,
    /// Their names, and their values end to end.
    names: Vec<QualifiedName>,
    values: String,
    root: Option<Label>,
}

impl<'e> Emitter<'e> {
    fn new(file: &'e Resource, handler: &'e mut dyn Handler, cancellation: &'e Cancellation) -> Self {
        let (no_dtd, namespaces, open, attributes, names, values, root) = Default::default();
        let location = Location::new(file.path(), 0, 0);
        Self {
            file,
            handler,
            cancellation,
            location,
            no_dtd,
            namespaces,
            open,
            attributes,
            names,
            values,
            root,
        }
    }

    /// The switch that a source checks while it works.
    pub fn cancellation(&self) -> &Cancellation {
        self.cancellation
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
        if self.open.len() >= limits::DEPTH {
            return Err(Reason::TooDeep.into());
        }
        self.open.push(self.namespaces.mark());
        self.attributes.clear();
        self.names.clear();
        self.values.clear();
        let attributes =
            Vec::from_iter(attributes.into_iter().map(|(name, value)| (QualifiedName::new(name), value)));
        for (name, value) in &attributes {
            name.binds.iter().for_each(|prefix| self.namespaces.bind_written(prefix, value));
        }
        for (name, value) in attributes {
            let (name, start) = (self.whole_if_unbound(name), self.values.len());
            self.values.push_str(value);
            self.attributes.push(WrittenAttribute::plain(
                NameId::added(&mut self.names, name),
                start..self.values.len(),
            ));
        }
        let name = self.whole_if_unbound(QualifiedName::new(name));
        let passage = Passage::new("", true, Some(&self.location), None);
        let element = Element {
            name: &self.namespaces.of_element(&name),
            place: passage.place(0),
            written: &self.attributes,
            text: &self.values,
            names: &self.names,
            namespaces: &self.namespaces,
            dtd: &self.no_dtd,
            has_defaults: false,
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

    fn whole_if_unbound(&self, name: QualifiedName) -> QualifiedName {
        let is_unbound = |prefix| name.binds.is_none() && self.namespaces.uri(prefix).as_str().is_empty();
        if name.prefix.as_ref().is_some_and(is_unbound) {
            return QualifiedName { local: name.qualified.clone(), prefix: None, ..name };
        }
        name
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

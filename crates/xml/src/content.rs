//! The grammar of a document: what may stand where.

use std::sync::Arc;

use dtdsim_core::syntax::{self, Fault, XmlDeclaration};
use dtdsim_core::{Reason, Result};
use dtdsim_files::{Resource, Stream};
use quick_xml::errors::SyntaxError;
use quick_xml::events::Event;

use super::Parser;
use super::ahead::Feed;
use super::attribute::WrittenAttribute;
use super::event::{Aside, Handler};
use super::include::Inclusions;
use super::names::{NameId, Scope};
use super::namespaces::Namespaces;
use super::place::{Passage, Place};
use super::scan::Tape;
use super::window::{Beyond, Window};
use crate::dtd::Dtd;

/// One document, while it is parsed.
pub struct Document<'d, 'r> {
    pub parser: &'d mut Parser<'r>,
    pub file: &'d Resource,
    pub handler: &'d mut dyn Handler,
    /// The `xi:include` that asked for it, if it is not the outermost document.
    pub origin: Option<Place<'d>>,
    /// The `xml:base` that its inclusion gives its root.
    pub root_base: Option<String>,
    pub scope: Scope,
    pub dtd: Arc<Dtd>,
    pub is_standalone: bool,
    pub is_version_1_1: bool,
    pub xml_models: Vec<String>,
    pub has_root: bool,
    pub wants_text: bool,
    pub wants_asides: bool,
    pub wants_file_alone: bool,
    /// Whether a CR has come into sight, so that text needs its line ends made LF.
    has_carriage_returns: bool,
    pub open: Vec<OpenElement>,
    /// How many of the open elements started outside the entity being read, which may not close them.
    pub floor: usize,
    pub namespaces: Namespaces,
    pub attributes: Vec<WrittenAttribute>,
    pub inclusions: Inclusions,
    /// The external entity being read, against which an inclusion's path resolves.
    pub entity_file: Option<Resource>,
    pub has_noted_undeclared: bool,
}

pub struct OpenElement {
    pub name: NameId,
    pub namespaces_mark: usize,
    pub outer_scope: Scope,
}

/// The length of what was parsed, or `None` if it runs past the end of the window.
pub type Parsed = Result<Option<usize>, Fault>;

impl<'d, 'r> Document<'d, 'r> {
    pub fn new(
        parser: &'d mut Parser<'r>,
        file: &'d Resource,
        handler: &'d mut dyn Handler,
        origin: Option<Place<'d>>,
    ) -> Self {
        Self {
            scope: parser.scopes.fresh(),
            dtd: parser.dtds.without_doctype(),
            wants_asides: handler.wants_asides(),
            inclusions: Inclusions::new(parser.inclusion_mode(handler)),
            wants_file_alone: handler.wants_file_alone(),
            has_carriage_returns: false,
            parser,
            file,
            handler,
            origin,
            root_base: None,
            is_standalone: false,
            is_version_1_1: false,
            xml_models: Vec::new(),
            has_root: false,
            wants_text: false,
            open: Vec::new(),
            floor: 0,
            namespaces: Namespaces::default(),
            attributes: Vec::new(),
            entity_file: None,
            has_noted_undeclared: false,
        }
    }

    /// document ::= XMLDecl? Misc* (doctypedecl Misc*)? element Misc*
    pub fn read(mut self, stream: Stream, is_new: bool) -> Result<()> {
        let result = self.read_file(self.file, stream, self.origin, is_new);
        if result.is_err() && self.origin.is_some() {
            self.floor = 0;
            self.close_down_to_floor()?;
        }
        result
    }

    /// Ends the elements that a broken part left open, so that the handler can go on.
    pub fn close_down_to_floor(&mut self) -> Result<()> {
        while self.open.len() > self.floor {
            self.close()?;
        }
        Ok(())
    }

    /// Parses the document's own file or an external entity. Only a file's first reading earns expansion.
    pub fn read_file(
        &mut self,
        file: &Resource,
        stream: Stream,
        origin: Option<Place>,
        is_new: bool,
    ) -> Result<()> {
        let buffer = self.parser.spare_buffers.pop().unwrap_or_default();
        let mut feed = Feed::Here(Window::new(file, stream, buffer)?);
        let mut tape = self.parser.spare_tapes.pop().unwrap_or_default();
        let mut is_first = true;
        loop {
            self.parser.resolver.diagnostics().cancellation().check()?;
            let sight = feed.look(&mut tape);
            self.parser.names.catch_up();
            let may_want_text = self.wants_text || !self.has_root;
            self.has_carriage_returns |=
                may_want_text && memchr::memchr(b'\r', sight.text.as_bytes()).is_some();
            let passage =
                Passage::new(sight.text, matches!(sight.beyond, Beyond::Nothing), Some(sight.start), origin);
            let locate = |fault: Fault| fault.error.at(passage.place(fault.offset).location());
            if is_new {
                self.parser.budget.earn(sight.text.len());
            } else {
                self.parser.budget.spend(sight.text.len())?;
            }
            let start = if std::mem::take(&mut is_first) { self.declaration(sight.text) } else { Ok(0) };
            let used = start.and_then(|start| self.content(&passage, &mut tape, start)).map_err(locate)?;
            match sight.beyond {
                Beyond::More => {
                    let Parser { scanner, spare_threads, .. } = &*self.parser;
                    feed = feed.slide(used, || Some((spare_threads.claim()?, scanner.as_ref()?.twin())))?;
                }
                Beyond::Fault(error) => return Err(locate(Fault { offset: sight.text.len(), error })),
                Beyond::Nothing => {
                    self.check_closed()
                        .map_err(|reason| locate(Fault { offset: used, error: reason.into() }))?;
                    if let Feed::Here(window) = feed {
                        self.parser.spare_buffers.push(window.into_buffer());
                    }
                    self.parser.spare_tapes.push(tape);
                    return Ok(());
                }
            }
        }
    }

    fn declaration(&mut self, text: &str) -> Result<usize, Fault> {
        if self.entity_file.is_some() {
            let declaration = XmlDeclaration::of_entity(text)?;
            if declaration.version == Some("1.1") && !self.is_version_1_1 {
                return Err(Fault::new(0, "an XML 1.0 document may not use an XML 1.1 entity"));
            }
            return Ok(declaration.len);
        }
        let declaration = XmlDeclaration::of_document(text)?;
        self.is_version_1_1 = declaration.version == Some("1.1");
        self.is_standalone = declaration.standalone == Some("yes");
        Ok(declaration.len)
    }

    /// Checks that a file or an entity that has ended closed all that it opened.
    pub fn check_closed(&self) -> Result<(), Reason> {
        match self.open[self.floor..].last() {
            Some(open) => Err(Reason::UnclosedElement(self.parser.names[open.name].qualified.clone())),
            None if !self.has_root => Err(Reason::NoRoot),
            None => Ok(()),
        }
    }

    /// content ::= (CharData | element | Reference | CDSect | PI | Comment)*
    ///
    /// Parses `passage` from offset `at`, and gives the offset reached. `tape` is empty, or has its tags.
    pub fn content(&mut self, passage: &Passage, tape: &mut Tape, mut at: usize) -> Result<usize, Fault> {
        let bytes = passage.text.as_bytes();
        let mut tokens = quick_xml::Reader::from_str(passage.text);
        let config = tokens.config_mut();
        // End tags are matched here, across windows and entities.
        (config.check_end_names, config.allow_unmatched_ends, config.check_comments) = (false, true, true);
        loop {
            at = self.plain_content(passage, tape, at)?;
            let Some(&first) = bytes.get(at) else { break };
            let place = passage.place(at);
            let parsed = match first {
                b'<' => self.markup(&mut tokens, place),
                b'&' => self.reference(place),
                _ => self.character_data(place),
            };
            match parsed.map_err(|fault| fault.after(at))? {
                Some(len) => at += len,
                None => break,
            }
        }
        Ok(at)
    }

    /// CharData ::= [^<&]* - ([^<&]* ']]>' [^<&]*)
    fn character_data(&mut self, place: Place) -> Parsed {
        let rest = place.rest();
        let bytes = rest.as_bytes();
        if bytes[0] == b']' && b"]]>".starts_with(&bytes[..bytes.len().min(3)]) {
            if bytes.len() >= 3 {
                return Err(Fault::new(0, "]]> may not stand in text; write ]]&gt;"));
            } else if !place.passage.is_last {
                return Ok(None);
            }
        }
        let len = memchr::memchr3(b'<', b'&', b']', &bytes[1..]).map_or(bytes.len(), |found| found + 1);
        if !self.open.is_empty() {
            self.text(&rest[..len], place);
        } else if !syntax::is_blank(&rest[..len]) {
            return Err(self.outside_root("text").after(syntax::space_len(rest)));
        }
        Ok(Some(len))
    }

    /// Text as it is written at `place`.
    #[inline]
    pub fn text(&mut self, text: &str, place: Place) {
        if self.has_carriage_returns {
            self.text_with_any_line_ends(text, place)
        } else {
            self.exact_text(text, place)
        }
    }

    /// Section 2.11: CRLF and a lone CR are each an LF.
    fn text_with_any_line_ends(&mut self, text: &str, place: Place) {
        let mut done = 0;
        for carriage_return in memchr::memchr_iter(b'\r', text.as_bytes()) {
            if carriage_return > done {
                self.exact_text(&text[done..carriage_return], place.after(done));
            }
            done = carriage_return + 1;
            if !text[done..].starts_with('\n') {
                self.exact_text("\n", place.after(carriage_return));
            }
        }
        if done < text.len() {
            self.exact_text(&text[done..], place.after(done));
        }
    }

    #[inline]
    pub fn exact_text(&mut self, text: &str, place: Place) {
        if self.wants_text && !self.inclusions.hides_content() {
            self.handler.text(text, place);
        }
    }

    #[inline]
    pub fn aside(&mut self, aside: Aside, place: Place) {
        if self.wants_asides && !self.inclusions.hides_content() {
            self.handler.aside(aside, place);
        }
    }

    pub fn outside_root(&self, what: &str) -> Fault {
        Fault::new(0, format!("{what} {} the root element", if self.has_root { "after" } else { "before" }))
    }

    fn markup<'t>(&mut self, tokens: &mut quick_xml::Reader<&'t [u8]>, place: Place<'t>) -> Parsed {
        let rest = place.rest();
        *tokens.get_mut() = rest.as_bytes();
        let event = tokens.read_event();
        let len = rest.len() - tokens.get_ref().len();
        match event {
            Ok(Event::Start(tag)) => self.start_tag(&tag, place)?,
            Ok(Event::Empty(tag)) => {
                self.start_tag(&tag, place)?;
                self.close()?;
            }
            Ok(Event::End(tag)) => self.end_tag(&tag)?,
            Ok(Event::CData(_)) if self.open.is_empty() => return Err(self.outside_root("a CDATA section")),
            Ok(Event::CData(text)) => {
                self.aside(Aside::CData, place);
                self.text(&text, place.after("<![CDATA[".len()));
            }
            Ok(Event::Comment(_)) => {
                self.aside(Aside::Comment(&rest["<!--".len()..len - "-->".len()]), place)
            }
            Ok(Event::PI(_) | Event::Decl(_)) => self.instruction(&rest[2..len - 2], place)?,
            Ok(Event::DocType(_)) => return self.doctype(&rest[..len], place),
            Ok(_) => {}
            Err(error) => return self.bad_markup(&error, len, place),
        }
        Ok(Some(len))
    }

    #[cold]
    fn bad_markup(&mut self, error: &quick_xml::Error, len: usize, place: Place) -> Parsed {
        let rest = place.rest();
        let is_unknown = matches!(error, quick_xml::Error::Syntax(SyntaxError::InvalidBangMarkup));
        let is_cut = len == 0 && (!is_unknown || rest == "<!");
        if is_cut && !place.passage.is_last {
            return Ok(None);
        }
        let cause = match rest.as_bytes() {
            [b'<', b'!', b'D' | b'd', ..] => return self.doctype(rest, place),
            _ if rest.starts_with("<!--") && is_cut => "this comment never ends",
            _ if rest.starts_with("<!--") => "-- may not stand inside a comment",
            _ if rest.starts_with("<![CDATA[") => "this CDATA section never ends",
            [b'<', b'!', ..] => "<! starts no comment, CDATA section or DOCTYPE here",
            [b'<', b'?', ..] => "this processing instruction never ends",
            _ => "this tag never ends: the file is cut short, or a quote or > is missing",
        };
        Err(Fault::new(0, cause))
    }

    fn instruction(&mut self, body: &str, place: Place) -> Result<(), Fault> {
        let (target, data) = syntax::instruction(body)?;
        if target == "xml-model" && !self.has_root {
            self.xml_models.push(data.into());
        }
        self.aside(Aside::Instruction { target, data: &data[syntax::space_len(data)..] }, place);
        Ok(())
    }

    fn doctype(&mut self, text: &str, place: Place) -> Parsed {
        if self.has_root || self.dtd.doctype().is_some() {
            return Err(Fault::new(0, "a document has one DOCTYPE, before its root element"));
        }
        let (dtd, len) =
            self.parser.dtds.of_doctype(self.parser.resolver, text, self.file, || place.location())?;
        self.dtd = dtd;
        if self.origin.is_none() {
            self.aside(Aside::Doctype(&text[..len]), place);
        }
        Ok(Some(len))
    }
}

//! XInclude 1.0.

use std::io::Read;

use dtdsim_core::{Error, ErrorKind, Label, Result};
use dtdsim_files::{ExternalId, Resource, uri};

use super::Nested;
use super::content::Document;
use super::event::Element;
use super::place::Place;
use super::pointer::Selection;

/// The standard's namespace, and that of a draft which documents still use.
const NAMESPACES: [&str; 2] = ["http://www.w3.org/2001/XInclude", "http://www.w3.org/2003/XInclude"];

/// Tracks the open `xi:include` and `xi:fallback` elements, which the handler never sees.
pub struct Inclusions {
    is_wanted: bool,
    namespaces: [Label; 2],
    open: Vec<OpenDirective>,
    /// The depth of the innermost of them, or 0.
    depth: usize,
    hides_content: bool,
    xml_base: Label,
    /// The depth and `xml:base` of the open elements that have one, in the file being read.
    pub bases: Vec<(usize, String)>,
}

struct OpenDirective {
    depth: usize,
    is_fallback: bool,
    /// Why an inclusion failed, until a fallback makes up for it.
    failure: Option<Error>,
}

/// What to do with an element.
pub enum Directive {
    Pass,
    Hide,
    Include(Box<Request>),
}

/// The attributes of an `xi:include`.
pub struct Request {
    href: String,
    parse: Option<String>,
    pointer: Option<String>,
}

impl Inclusions {
    pub fn new(is_wanted: bool) -> Self {
        Self {
            is_wanted,
            namespaces: NAMESPACES.map(Label::new),
            open: Vec::new(),
            depth: 0,
            hides_content: false,
            xml_base: "xml:base".into(),
            bases: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn hides_content(&self) -> bool {
        self.hides_content
    }

    #[inline(always)]
    pub fn enter(&mut self, element: &Element, depth: usize) -> Directive {
        if let Some(base) = element.written.iter().find(|written| written.name.qualified == self.xml_base) {
            self.bases.push((depth, base.value(element.tag).into()));
        }
        if self.namespaces.contains(&element.name.namespace) && self.is_wanted {
            self.enter_directive(element, depth)
        } else if self.hides_content {
            Directive::Hide
        } else {
            Directive::Pass
        }
    }

    #[cold]
    fn enter_directive(&mut self, element: &Element, depth: usize) -> Directive {
        let failure =
            self.open.last_mut().filter(|open| open.depth + 1 == depth).map(|open| &mut open.failure);
        match element.name.local.as_str() {
            "fallback" if failure.and_then(Option::take).is_some() => {
                self.push(depth, true);
                Directive::Hide
            }
            _ if self.hides_content => Directive::Hide,
            "include" => {
                self.push(depth, false);
                let value = |name| element.attribute(name).map(String::from);
                let href = value("href").unwrap_or_default();
                Directive::Include(Box::new(Request {
                    href,
                    parse: value("parse"),
                    pointer: value("xpointer"),
                }))
            }
            _ => Directive::Pass,
        }
    }

    fn push(&mut self, depth: usize, is_fallback: bool) {
        self.open.push(OpenDirective { depth, is_fallback, failure: None });
        (self.depth, self.hides_content) = (depth, !is_fallback);
    }

    /// Ends the element at `depth`, and says whether the handler was told of its start.
    #[inline(always)]
    pub fn leave(&mut self, depth: usize) -> Result<bool> {
        self.bases.pop_if(|(opened, _)| *opened == depth);
        if depth != self.depth {
            return Ok(!self.hides_content);
        }
        let failure = self.open.pop().and_then(|open| open.failure);
        (self.depth, self.hides_content) =
            self.open.last().map_or((0, false), |open| (open.depth, !open.is_fallback));
        failure.map_or(Ok(false), Err)
    }
}

impl Document<'_, '_> {
    /// Brings in what `request` names. Where that is not to be had, a fallback may yet follow.
    pub fn include(&mut self, request: &Request, place: Place) -> Result<()> {
        let base = self.entity_file.as_ref().unwrap_or(self.file);
        let file = if request.href.is_empty() {
            Ok(self.file.clone())
        } else {
            // A remote base says where the document was published, and its parts lie beside this copy.
            let bases = self.inclusions.bases.iter().rev().map(|(_, base)| base.as_str());
            let mut system = request.href.clone();
            for outer in bases.take_while(|base| uri::is_local(base)) {
                system = uri::rebased(system, outer);
                self.parser.budget.spend(system.len() + outer.len())?;
            }
            self.parser.resolver.resolve(&ExternalId { public: None, system }, base)
        };
        let missing = match (file, request.parse.as_deref()) {
            (Ok(file), None | Some("xml" | "application/xml")) => self.include_xml(&file, request, place)?,
            (Ok(file), Some("text" | "text/plain")) => self.include_text(&file, place).map(|()| None)?,
            (Ok(_), Some(other)) => {
                return Err(Error::malformed(format!("parse=\"{other}\" is not xml or text")));
            }
            (Err(error), _) if matches!(error.kind(), ErrorKind::Io(_)) => Some(error.cause().to_owned()),
            (Err(error), _) => return Err(error),
        };
        if let Some((cause, open)) = missing.zip(self.inclusions.open.last_mut()) {
            let error = Error::malformed(format!("this inclusion fails and has no fallback: {cause}"));
            open.failure = Some(error.at(place.location()));
        }
        Ok(())
    }

    /// Gives the cause if there was nothing to include.
    fn include_xml(&mut self, file: &Resource, request: &Request, place: Place) -> Result<Option<String>> {
        let nested = Nested::Inclusion(file.identity(), request.pointer.clone());
        self.parser.enter(nested, || format!("{} includes itself", file.path().display()))?;
        let is_new = self.parser.pull_in(file)?;
        let stream = self.parser.resolver.open(file)?;
        let missing = match request
            .pointer
            .as_deref()
            .map(|pointer| (pointer, Selection::new(pointer, self.handler)))
        {
            None => Document::new(self.parser, file, self.handler, Some(place))
                .read(stream, is_new)
                .map(|()| None)?,
            Some((pointer, None)) => {
                Some(format!("the xpointer {pointer} is neither an ID nor element(...)"))
            }
            Some((pointer, Some(mut selection))) => {
                Document::new(self.parser, file, &mut selection, Some(place)).read(stream, is_new)?;
                (!selection.has_matched())
                    .then(|| format!("{} has nothing at {pointer}", file.path().display()))
            }
        };
        self.parser.nesting.pop();
        Ok(missing)
    }

    fn include_text(&mut self, file: &Resource, place: Place) -> Result<()> {
        let is_new = self.parser.pull_in(file)?;
        if self.wants_text {
            let mut bytes = Vec::new();
            self.parser.resolver.open(file)?.read_to_end(&mut bytes)?;
            self.parser.budget.spend(if is_new { 0 } else { bytes.len() })?;
            self.handler.text(&encoding_rs::UTF_8.decode(&bytes).0, place);
        }
        Ok(())
    }
}

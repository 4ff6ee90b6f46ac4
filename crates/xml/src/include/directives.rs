//! Spotting XInclude's elements as a document streams by.

use dtdsim_core::{Error, Label};

use crate::Element;

/// The standard's namespace, and that of a draft which documents still use.
pub const NAMESPACES: [&str; 2] = ["http://www.w3.org/2001/XInclude", "http://www.w3.org/2003/XInclude"];

/// Tracks the open `xi:include` and `xi:fallback` elements, which the handler never sees.
pub struct Inclusions {
    mode: Mode,
    namespaces: [Label; 2],
    open: Vec<OpenDirective>,
    /// The depth of the innermost of them, or 0.
    depth: usize,
    hides_content: bool,
    xml_base: Label,
    /// The depth and `xml:base` of the open elements that have one, in the file being read.
    pub bases: Vec<(usize, String)>,
}

/// What becomes of the inclusions in a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Follow,
    /// Those with a pointer stay as they are, to be followed if they are ever replayed.
    DeferPointers,
    Ignore,
}

struct OpenDirective {
    depth: usize,
    is_fallback: bool,
    /// Why an inclusion failed, until a fallback makes up for it.
    failure: Option<Error>,
}

/// What to do with an element.
pub enum Directive {
    /// Pass it. It has no bearing on inclusions, which need not hear of its end.
    None,
    Pass,
    Hide,
    Include(Box<Request>),
    /// Pass it, and note what it asks for.
    Defer(Box<Request>),
}

/// The attributes of an `xi:include`.
pub struct Request {
    pub href: String,
    pub parse: Option<String>,
    pub pointer: Option<String>,
    pub encoding: Option<String>,
}

impl Request {
    fn of(element: &Element) -> Box<Self> {
        let value = |name| element.attribute(name).map(String::from);
        let (href, parse) = (value("href").unwrap_or_default(), value("parse"));
        // XInclude 1.1 has fragid for any media type, and xpointer wins where both are given.
        let pointer = value("xpointer").or_else(|| value("fragid"));
        Box::new(Self { href, parse, pointer, encoding: value("encoding") })
    }

    pub fn is_for_xml(&self) -> bool {
        self.parse
            .as_deref()
            .is_none_or(|parse| parse == "xml" || parse.ends_with("/xml") || parse.ends_with("+xml"))
    }
}

impl Inclusions {
    pub fn new(mode: Mode) -> Self {
        Self {
            mode,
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

    pub fn enter(&mut self, element: &Element, depth: usize) -> Directive {
        let base = element.specifications().find(|written| written.name.qualified == self.xml_base);
        self.bases.extend(base.map(|base| (depth, base.value.into())));
        let ([standard, draft], own) = (&self.namespaces, &element.name.namespace);
        if (own == standard || own == draft) && self.mode != Mode::Ignore {
            self.enter_directive(element, depth)
        } else if self.hides_content {
            Directive::Hide
        } else if base.is_some() {
            Directive::Pass
        } else {
            Directive::None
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
                let request = Request::of(element);
                if self.mode == Mode::DeferPointers && request.is_for_xml() && request.pointer.is_some() {
                    return Directive::Defer(request);
                }
                self.push(depth, false);
                Directive::Include(request)
            }
            _ => Directive::Pass,
        }
    }

    /// Records why the innermost inclusion brought nothing.
    pub fn fail(&mut self, error: Error) {
        if let Some(open) = self.open.last_mut() {
            open.failure = Some(error);
        }
    }

    fn push(&mut self, depth: usize, is_fallback: bool) {
        self.open.push(OpenDirective { depth, is_fallback, failure: None });
        (self.depth, self.hides_content) = (depth, !is_fallback);
    }

    /// Ends the element at `depth`, and says whether the handler was told of its start.
    /// Fails if it is an inclusion that brought nothing and had no fallback.
    pub fn leave(&mut self, depth: usize) -> Result<bool, Error> {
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

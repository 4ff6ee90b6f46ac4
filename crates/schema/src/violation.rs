//! A place where a document breaks its schema.

use dtdsim_core::location::line_ends;
use dtdsim_core::prose::one_of;
use dtdsim_core::syntax::space_len;
use dtdsim_core::{Label, Location};
use dtdsim_xml::{Element, Place};

/// More alternatives than this help nobody.
const SHOWN: usize = 12;

/// One breach of a schema.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Violation {
    /// The file and line.
    pub location: Location,
    /// What was found there, and what was allowed.
    pub detail: String,
}

impl Violation {
    /// Something other than what is `allowed` was `found` in the element `parent`.
    fn unexpected(location: Location, parent: &str, found: &str, mut allowed: Vec<String>) -> Self {
        let more = allowed.len().saturating_sub(SHOWN);
        if more > 1 {
            allowed.drain(SHOWN - 1..allowed.len() - 1);
            allowed.insert(SHOWN - 1, format!("{more} more"));
        }
        let allowed = one_of(&allowed);
        Self { location, detail: format!("in {parent}: found {found}, allowed {allowed}") }
    }
}

/// Gathers one document's violations. In each element's content, only the first breach is kept:
/// after it the automaton has lost its place, and more would be noise.
#[derive(Default)]
pub(super) struct Report {
    open: Vec<OpenElement>,
    /// The files that the open elements are written in. Most documents have one.
    files: Vec<String>,
    pub violations: Vec<Violation>,
}

struct OpenElement {
    name: Label,
    file: usize,
    line: u64,
    has_breach: bool,
}

impl Report {
    pub fn clear(&mut self) {
        self.open.clear();
        self.files.clear();
        self.violations.clear();
    }

    pub fn enter(&mut self, element: &Element) {
        let (file, line) = element.place.file_and_line();
        if self.files.last().is_none_or(|last| last != file) {
            self.files.push(file.into());
        }
        let name = element.name.qualified.clone();
        self.open.push(OpenElement { name, file: self.files.len() - 1, line, has_breach: false });
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    /// `child`, which has not been entered, is out of place.
    pub fn child_breach(&mut self, child: &Element, found: &str, allowed: impl FnOnce() -> Vec<String>) {
        self.breach(child.place.file_and_line(), found, allowed);
    }

    pub fn text_breach(&mut self, text: &str, place: Place, allowed: impl FnOnce() -> Vec<String>) {
        let (file, line) = place.file_and_line();
        self.breach((file, line + line_ends(&text.as_bytes()[..space_len(text)])), "text", allowed);
    }

    /// A breach that shows only later, and is reported at the innermost element's start tag.
    pub fn end_breach(&mut self, found: &str, allowed: impl FnOnce() -> Vec<String>) {
        let (_, start) = self.start_tag();
        self.breach((&start.file, start.line), found, allowed);
    }

    /// The innermost element's start tag holds something that it may not.
    pub fn unexpected_in_tag(&mut self, found: &str, allowed: Vec<String>) {
        let (name, location) = self.start_tag();
        let violation = Violation::unexpected(location, name, found, allowed);
        self.violations.push(violation);
    }

    /// The innermost element's start tag needs some or all of `attributes`.
    pub fn missing_in_tag(&mut self, attributes: &[String]) {
        let (name, location) = self.start_tag();
        let detail = format!("in {name}: missing {}", attributes.join(", "));
        self.violations.push(Violation { location, detail });
    }

    #[cold]
    fn breach(&mut self, (file, line): (&str, u64), found: &str, allowed: impl FnOnce() -> Vec<String>) {
        if self.open.last_mut().is_none_or(|parent| !std::mem::replace(&mut parent.has_breach, true)) {
            let (parent, _) = self.start_tag();
            let violation = Violation::unexpected(Location::new(file, line, 0), parent, found, allowed());
            self.violations.push(violation);
        }
    }

    fn start_tag(&self) -> (&str, Location) {
        match self.open.last() {
            Some(open) => (open.name.as_str(), Location::new(&self.files[open.file], open.line, 0)),
            None => ("the document", Location::new("", 0, 0)),
        }
    }
}

//! Finding where a document breaks the content models of its DTD.

use std::sync::Arc;

use super::DtdTyper;
use super::automata::{StateId, Text};
use crate::automaton::Violation;
use crate::schema::Declarations;
use crate::xml::{Element, Place};
use crate::{Label, Location, Result, syntax};

/// Reports each undeclared element, and the first breach in each element's content. One for each thread.
#[derive(Default)]
pub struct DtdValidator {
    typer: DtdTyper,
    open: Vec<OpenElement>,
    /// The files that the open elements are written in. Most documents have one.
    files: Vec<String>,
    /// What was found since [`DtdValidator::begin`], in document order.
    pub violations: Vec<Violation>,
}

struct OpenElement {
    name: Label,
    file: usize,
    line: u64,
    /// After one breach the automaton has lost its place, and more would be noise.
    has_breach: bool,
}

impl DtdValidator {
    /// Starts a document under these declarations.
    pub fn begin(&mut self, declarations: &Arc<Declarations>) {
        self.typer.begin(declarations);
        self.open.clear();
        self.files.clear();
        self.violations.clear();
    }

    /// An element starts.
    pub fn start(&mut self, element: &Element) -> Result<()> {
        let (name, before) = (element.name.qualified, self.typer.state);
        let (file, line) = element.place.file_and_line();
        let step = self.typer.step(name)?;
        if !step.is_allowed {
            self.breach(before, name.as_str(), || Location::new(file, line, 0));
        } else if !step.is_declared {
            let detail = format!("the element {name} is not declared");
            self.violations.push(Violation { location: Location::new(file, line, 0), detail });
        }
        if self.files.last().is_none_or(|last| last != file) {
            self.files.push(file.into());
        }
        self.open.push(OpenElement { name, file: self.files.len() - 1, line, has_breach: false });
        Ok(())
    }

    /// Character data.
    pub fn text(&mut self, text: &str, place: Place) {
        let allowed = self.typer.current.text(self.typer.state);
        if allowed == Text::None || (allowed == Text::Blank && !syntax::is_blank(text)) {
            let (file, line) = place.file_and_line();
            let line = line + crate::error::line_ends(&text.as_bytes()[..syntax::space_len(text)]);
            self.breach(self.typer.state, "text", || Location::new(file, line, 0));
        }
    }

    /// The innermost open element ends. If too soon, that is reported at its start tag.
    pub fn end(&mut self) {
        if let Some(open) = self.open.last().filter(|_| !self.typer.current.may_end(self.typer.state)) {
            let location = Location::new(&self.files[open.file], open.line, 0);
            self.breach(self.typer.state, "its end", || location);
        }
        self.open.pop();
        self.typer.end();
    }

    #[cold]
    fn breach(&mut self, state: StateId, found: &str, location: impl FnOnce() -> Location) {
        let Some(parent) = self.open.last_mut().filter(|parent| !parent.has_breach) else { return };
        parent.has_breach = true;
        let automata = &self.typer.current;
        let text = (automata.text(state) == Text::Any).then_some("text");
        let names = automata.allowed(state).into_iter().map(Label::as_str);
        let allowed = text.into_iter().chain(names).chain(automata.may_end(state).then_some("its end"));
        let allowed = allowed.map(String::from).collect();
        self.violations.push(Violation::unexpected(location(), parent.name.as_str(), found, allowed));
    }
}

//! Finding where a document breaks the content models of its DTD.

use std::sync::Arc;

use dtdsim_core::{Label, Location, Result, syntax};
use dtdsim_xml::dtd::Declarations;
use dtdsim_xml::{Element, Place};

use super::DtdTyper;
use super::automata::{StateId, Text};
use crate::Violation;
use crate::violation::Report;

/// Reports each undeclared element, and the first breach in each element's content. One for each thread.
#[derive(Default)]
pub struct DtdValidator {
    typer: DtdTyper,
    report: Report,
}

impl DtdValidator {
    /// Starts a document under these declarations.
    pub fn begin(&mut self, declarations: &Arc<Declarations>) {
        self.typer.begin(declarations);
        self.report.clear();
    }

    /// What was found since [`DtdValidator::begin`].
    pub fn violations(&self) -> &[Violation] {
        &self.report.violations
    }

    /// An element starts.
    pub fn start(&mut self, element: &Element) -> Result<()> {
        let (name, before) = (element.name.qualified, self.typer.state);
        let step = self.typer.step(name)?;
        if !step.is_allowed {
            self.report.child_breach(element, name.as_str(), || allowed(&self.typer, before));
        } else if !step.is_declared {
            let (file, line) = element.place.file_and_line();
            let detail = format!("the element {name} is not declared");
            self.report.violations.push(Violation { location: Location::new(file, line, 0), detail });
        }
        self.report.enter(element);
        Ok(())
    }

    /// Character data.
    pub fn text(&mut self, text: &str, place: Place) {
        let kind = self.typer.current.text(self.typer.state);
        if kind == Text::None || (kind == Text::Blank && !syntax::is_blank(text)) {
            self.report.text_breach(text, place, || allowed(&self.typer, self.typer.state));
        }
    }

    /// The innermost open element ends.
    pub fn end(&mut self) {
        if !self.typer.current.may_end(self.typer.state) {
            self.report.end_breach("its end", || allowed(&self.typer, self.typer.state));
        }
        self.report.leave();
        self.typer.end();
    }
}

fn allowed(typer: &DtdTyper, state: StateId) -> Vec<String> {
    let automata = &typer.current;
    let text = (automata.text(state) == Text::Any).then_some("text");
    let names = automata.allowed(state).into_iter().map(Label::as_str);
    text.into_iter()
        .chain(names)
        .chain(automata.may_end(state).then_some("its end"))
        .map(String::from)
        .collect()
}

//! Finding where a document breaks the content models of its DTD.

use dtdsim_core::{Label, Location, Result, syntax};
use dtdsim_xml::{Element, Place, Prolog};

use super::DtdTyper;
use super::automata::{StateId, Text};
use crate::violation::Report;
use crate::{Placement, Typer, Violation};

/// Reports each undeclared element, and the first breach in each element's content.
pub struct DtdValidator {
    typer: DtdTyper,
    report: Report,
}

impl DtdValidator {
    pub fn new(typer: DtdTyper) -> Self {
        Self { typer, report: Report::default() }
    }
}

impl Typer for DtdValidator {
    fn begin(&mut self, prolog: &Prolog) -> Result<()> {
        self.report.clear();
        self.typer.begin(prolog)
    }

    fn violations(&self) -> &[Violation] {
        &self.report.violations
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn start(&mut self, element: &Element) -> Result<Option<Placement>> {
        let (name, before) = (&element.name.qualified, self.typer.state);
        let step = self.typer.enter(name)?;
        if !step.is_allowed {
            self.report.child_breach(element, name.as_str(), || allowed(&self.typer, before));
        } else if !step.is_declared {
            let (file, line) = element.place.file_and_line();
            let detail = format!("the element {name} is not declared");
            self.report.violations.push(Violation { location: Location::new(file, line, 0), detail });
        }
        self.report.enter(element);
        Ok(Some(step.placement))
    }

    fn text(&mut self, text: &str, place: Place) {
        let kind = self.typer.automata.text(self.typer.state);
        if kind == Text::None || (kind == Text::Blank && !syntax::is_blank(text)) {
            self.report.text_breach(text, place, || allowed(&self.typer, self.typer.state));
        }
    }

    fn end(&mut self) {
        if !self.typer.automata.may_end(self.typer.state) {
            self.report.end_breach("its end", || allowed(&self.typer, self.typer.state));
        }
        self.report.leave();
        self.typer.end();
    }
}

fn allowed(typer: &DtdTyper, state: StateId) -> Vec<String> {
    let automata = &typer.automata;
    let text = (automata.text(state) == Text::Any).then_some("text");
    let names = automata.allowed(state);
    text.into_iter()
        .chain(names.iter().map(Label::as_str))
        .chain(automata.may_end(state).then_some("its end"))
        .map(String::from)
        .collect()
}

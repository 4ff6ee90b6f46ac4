//! RELAX NG's compact syntax.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Write;

use dtdsim_core::Label;
use dtdsim_schema::relaxng::{NameClass, Operator};

use super::naming::Naming;
use super::{BREAK, WIDTH, filled};
use crate::model::{Datatype, Definition, Model, Pattern, XSD_LIBRARY};

const KEYWORDS: &str = "attribute default datatypes div element empty external grammar include inherit list \
    mixed namespace notAllowed parent start string text token";

pub fn compact(model: &Model) -> String {
    let writer =
        Writer { naming: Naming::of(model), prefixed: RefCell::default(), libraries: RefCell::default() };
    let mut body = filled(&format!("start = {}", writer.pattern(&model.start)), "") + "\n";
    for (number, definition) in model.definitions.iter().enumerate() {
        _ = write!(body, "\n# {}\n{}\n", definition.comment, writer.definition(number, definition));
    }
    format!("# {}\n\n{}{body}", model.heading, writer.declarations())
}

struct Writer {
    naming: Naming,
    /// The namespaces whose prefixes have been written, and the libraries of datatypes besides XML Schema's.
    prefixed: RefCell<BTreeSet<Label>>,
    libraries: RefCell<Vec<String>>,
}

impl Writer {
    fn declarations(&self) -> String {
        let (mut text, prefixed) = (String::new(), self.prefixed.borrow());
        if !self.naming.default.as_str().is_empty() {
            _ = writeln!(text, "default namespace = {}", literal(self.naming.default.as_str()));
        }
        let none = Label::default();
        for (prefix, uri) in
            self.naming.bindings().chain([("local", &none)]).filter(|(_, uri)| prefixed.contains(uri))
        {
            _ = writeln!(text, "namespace {prefix} = {}", literal(uri.as_str()));
        }
        for (number, library) in self.libraries.borrow().iter().enumerate() {
            _ = writeln!(text, "datatypes types{number} = {}", literal(library));
        }
        if text.is_empty() { text } else { text + "\n" }
    }

    fn definition(&self, number: usize, definition: &Definition) -> String {
        let opening = format!("{} = element {} {{", self.title(number), self.names(&definition.names, false));
        let mut lines = Vec::from_iter(
            definition
                .attributes
                .iter()
                .map(|attribute| (self.pattern(&attribute.pattern()), attribute.comment.as_str())),
        );
        match &definition.content {
            content if lines.is_empty() => lines.push((self.pattern(content), "")),
            Pattern::Empty => {}
            content @ Pattern::Join(Operator::Group, _) => lines.push((self.pattern(content), "")),
            content => lines.push((self.operand(content), "")),
        }
        if let [(only, "")] = &lines[..]
            && opening.len() + only.len() + "  }".len() <= WIDTH
        {
            return filled(&format!("{opening} {only} }}"), "");
        }
        let mut text = filled(&opening, "");
        for (place, (line, comment)) in lines.iter().enumerate() {
            let separator = if place + 1 < lines.len() { "," } else { "" };
            let comment = if comment.is_empty() { String::new() } else { format!("  # {comment}") };
            _ = write!(text, "\n{}{comment}", filled(&format!("{line}{separator}"), "  "));
        }
        text + "\n}"
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Empty => "empty".into(),
            Pattern::NotAllowed => "notAllowed".into(),
            Pattern::Text => "text".into(),
            Pattern::Element(number) => self.title(*number),
            Pattern::Attribute(names, value) => {
                format!("attribute {} {{ {} }}", self.names(names, true), self.pattern(value))
            }
            Pattern::Join(operator, parts) => {
                let space = if *operator == Operator::Group { "" } else { " " };
                let parts = Vec::from_iter(parts.iter().map(|part| self.operand(part)));
                parts.join(&format!("{space}{}{BREAK}", operator.symbol()))
            }
            Pattern::Repeat(how, part) => self.operand(part) + how.symbol(),
            Pattern::List(words) => format!("list {{ {} }}", self.pattern(words)),
            Pattern::Value(datatype, value) if datatype.is_token() => literal(value),
            Pattern::Value(datatype, value) => format!("{} {}", self.datatype(datatype), literal(value)),
            Pattern::Data(datatype, None) => self.datatype(datatype),
            Pattern::Data(datatype, Some(except)) => {
                format!("{} - ({})", self.datatype(datatype), self.pattern(except))
            }
        }
    }

    /// The same, where an operator applies to it.
    fn operand(&self, pattern: &Pattern) -> String {
        match pattern {
            Pattern::Join(..) | Pattern::Data(_, Some(_)) => format!("({})", self.pattern(pattern)),
            _ => self.pattern(pattern),
        }
    }

    fn title(&self, number: usize) -> String {
        let title = &self.naming.titles[number];
        if KEYWORDS.split(' ').any(|keyword| keyword == title) { format!("\\{title}") } else { title.clone() }
    }

    fn names(&self, names: &NameClass, is_attribute: bool) -> String {
        let any_of = |classes: &[NameClass]| {
            let operand = |class: &NameClass| match class {
                NameClass::Wildcard { except, .. } if !except.is_empty() => {
                    format!("({})", self.names(class, is_attribute))
                }
                _ => self.names(class, is_attribute),
            };
            format!("({})", Vec::from_iter(classes.iter().map(operand)).join(&format!(" |{BREAK}")))
        };
        match names {
            NameClass::Name(name) => {
                let implied = if is_attribute { "" } else { self.naming.default.as_str() };
                let needs_prefix = name.namespace.as_str() != implied;
                (if needs_prefix { self.prefix(&name.namespace) } else { String::new() })
                    + name.local.as_str()
            }
            NameClass::Wildcard { namespace, except } => {
                let prefix = namespace.as_ref().map(|uri| self.prefix(uri)).unwrap_or_default();
                match &except[..] {
                    [] => prefix + "*",
                    [NameClass::Choice(classes)] => format!("{prefix}* - {}", any_of(classes)),
                    classes => format!("{prefix}* - {}", any_of(classes)),
                }
            }
            NameClass::Choice(classes) => any_of(classes),
        }
    }

    /// With its colon.
    fn prefix(&self, namespace: &Label) -> String {
        self.prefixed.borrow_mut().insert(namespace.clone());
        format!("{}:", self.naming.prefix(namespace).unwrap_or("local"))
    }

    fn datatype(&self, Datatype { library, name, parameters }: &Datatype) -> String {
        let mut text = match library.as_str() {
            "" => name.clone(),
            XSD_LIBRARY => format!("xsd:{name}"),
            _ => {
                let mut libraries = self.libraries.borrow_mut();
                let number = libraries.iter().position(|known| known == library).unwrap_or_else(|| {
                    libraries.push(library.clone());
                    libraries.len() - 1
                });
                format!("types{number}:{name}")
            }
        };
        if !parameters.is_empty() {
            let parameters = parameters.iter().map(|(name, value)| format!("{name} = {}", literal(value)));
            _ = write!(text, " {{ {} }}", Vec::from_iter(parameters).join(BREAK));
        }
        text
    }
}

/// Escapes are replaced before anything else is read, so none can stand for a quote.
fn literal(text: &str) -> String {
    let escaped = text.replace("\\x", "\\x{5C}x").replace('\n', "\\x{A}").replace('\r', "\\x{D}");
    match (text.contains('"'), text.contains('\'')) {
        (true, false) => format!("'{escaped}'"),
        _ => format!("\"{}\"", escaped.replace('"', "\" ~ '\"' ~ \"")),
    }
}

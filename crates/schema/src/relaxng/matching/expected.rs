//! The wording of violations: what an element's runs would have allowed.

use std::collections::BTreeSet;

use dtdsim_core::syntax::{collapse_space, is_blank};
use dtdsim_xml::{Attribute, Element};

use super::content::{ATTRIBUTE, CHILD, DATA, Item, TEXT};
use super::runs::Run;
use super::steps::Steps;
use super::typer::expanded;
use crate::relaxng::{NameClass, Operator, Pattern, PatternId};
use crate::terms::{Kinds, Order, Shape, Term};
use crate::violation::Report;

/// The most characters of a value that a message quotes.
const QUOTED: usize = 40;

#[derive(Clone, Copy)]
pub(super) struct Expected<'t> {
    pub steps: &'t Steps,
    pub runs: &'t [Run],
}

impl<'t> Expected<'t> {
    /// What may come next among the children.
    pub fn content(self) -> Vec<String> {
        let text = self.next(TEXT | DATA, Order::Written).flat_map(|item| match item {
            Item::Data(id) => self.values(id),
            _ => vec!["text".into()],
        });
        let may_end = self.runs.iter().any(|run| self.steps.terms().is_nullable(run.term));
        let children = sorted(self.children().flat_map(spellings));
        sorted(text).into_iter().chain(children).chain(may_end.then(|| "its end".into())).collect()
    }

    pub fn instead_of_child(self, child: &Element, report: &mut Report) {
        // The usual cause is a missing xmlns, which the bare names would hide.
        let namesake = self.children().flat_map(NameClass::names).find(|name| name.local == child.name.local);
        let namespace =
            |uri: &str| if uri.is_empty() { "no namespace".into() } else { format!("namespace {uri}") };
        match namesake {
            None => report.child_breach(child, child.name.qualified.as_str(), || self.content()),
            Some(wanted) => {
                let found =
                    format!("{} in {}", child.name.qualified, namespace(child.name.namespace.as_str()));
                let allowed = format!("{} in {}", wanted.local, namespace(wanted.namespace.as_str()));
                report.child_breach(child, &found, || vec![allowed]);
            }
        }
    }

    pub fn instead_of_end(self, data: &str, report: &mut Report) {
        let found = if is_blank(data) { "its end".into() } else { quoted(data) };
        report.end_breach(&found, || self.content());
    }

    pub fn instead_of_attribute(self, attribute: &Attribute, report: &mut Report) {
        let attributes = || self.next(ATTRIBUTE, Order::Any).filter_map(|item| self.attribute(item));
        let namesakes = attributes().filter(|(names, _)| names.contains(&expanded(&attribute.name)));
        let values = sorted(namesakes.flat_map(|(_, value)| self.values(value)));
        let name = &attribute.name.qualified;
        if values.is_empty() {
            let names = attributes().flat_map(|(names, _)| spellings(names));
            report.unexpected_in_tag(&format!("@{name}"), sorted(names.map(|name| format!("@{name}"))));
        } else {
            report.unexpected_in_tag(&format!("@{name}={}", quoted(&attribute.value)), values);
        }
    }

    pub fn missing_attribute(self, report: &mut Report) {
        let lacking = self.runs.iter().flat_map(|run| self.lacking(run.term));
        let names = lacking.filter_map(|item| self.attribute(item)).flat_map(|(names, _)| spellings(names));
        report.missing_in_tag(&sorted(names.map(|name| format!("@{name}"))));
    }

    /// The attributes for want of which the start tag cannot end, if it cannot.
    fn lacking(self, term: Term) -> Vec<Item> {
        match self.steps.terms().shape(term) {
            Shape::Leaf(item @ Item::Attribute(_)) => vec![*item],
            shape => {
                let parts: Vec<_> = shape.parts().iter().map(|&part| self.lacking(part)).collect();
                let has_way_out = matches!(shape, Shape::Choice(_)) && parts.iter().any(Vec::is_empty);
                if has_way_out { Vec::new() } else { parts.concat() }
            }
        }
    }

    fn next(self, kinds: Kinds, order: Order) -> impl Iterator<Item = Item> {
        self.runs.iter().flat_map(move |run| self.steps.terms().next_leaves(run.term, kinds, order))
    }

    fn children(self) -> impl Iterator<Item = &'t NameClass> {
        self.next(CHILD, Order::Written).filter_map(move |item| match item {
            Item::Child(element, _) => Some(&self.steps.grammar()[element].names),
            _ => None,
        })
    }

    fn attribute(self, item: Item) -> Option<(&'t NameClass, PatternId)> {
        let Item::Attribute(id) = item else { return None };
        let Pattern::Attribute(names, value) = &self.steps.grammar()[id] else { return None };
        Some((names, *value))
    }

    /// The alternatives of a pattern for a string.
    fn values(self, id: PatternId) -> Vec<String> {
        let inner =
            |parts: &[PatternId]| parts.iter().flat_map(|&part| self.values(part)).collect::<Vec<_>>();
        match &self.steps.grammar()[id] {
            Pattern::Empty => vec![quoted("")],
            Pattern::Value(_, value) => vec![quoted(value)],
            Pattern::Data(datatype, None) => vec![datatype.to_string()],
            Pattern::Data(datatype, Some(except)) => {
                vec![format!("{datatype} - ({})", self.values(*except).join(" | "))]
            }
            Pattern::Join(Operator::Choice, parts) => inner(parts),
            Pattern::Join(_, parts) => vec![inner(parts).join(", ")],
            Pattern::OneOrMore(part) => vec![format!("({})+", self.values(*part).join(" | "))],
            Pattern::List(items) => vec![format!("list {{{}}}", self.values(*items).join(" | "))],
            _ => vec!["text".into()],
        }
    }
}

fn spellings(class: &NameClass) -> Vec<String> {
    match class {
        NameClass::Choice(classes) => classes.iter().flat_map(spellings).collect(),
        NameClass::Name(name) if name.namespace.as_str() == roxmltree::NS_XML_URI => {
            vec![format!("xml:{class}")]
        }
        _ => vec![class.to_string()],
    }
}

fn sorted(words: impl Iterator<Item = String>) -> Vec<String> {
    words.collect::<BTreeSet<_>>().into_iter().collect()
}

fn quoted(value: &str) -> String {
    let value = collapse_space(value);
    format!("\"{value:.QUOTED$}{}\"", if value.chars().count() > QUOTED { "..." } else { "" })
}

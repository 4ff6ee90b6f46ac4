//! What an element's runs would have allowed in place of what was found.

use dtdsim_core::syntax::{is_blank, words};
use dtdsim_xml::{Attribute, Element};

use super::content::{ATTRIBUTE, CHILD, DATA, Item, TEXT};
use super::matcher::expanded;
use super::runs::Run;
use super::steps::Steps;
use crate::relaxng::{Context, Grammar, NameClass, Operator, Pattern, PatternId};
use crate::terms::{Kinds, Order, Shape, Term};
use crate::{Allowed, Report, quoted};

#[derive(Clone, Copy)]
pub(super) struct Expected<'t> {
    pub steps: &'t Steps,
    pub runs: &'t [Run],
}

impl<'t> Expected<'t> {
    /// What may come next among the children.
    pub fn content(self) -> Allowed {
        let mut allowed = names(self.children(), "element");
        allowed.phrases.extend(self.next(TEXT | DATA, Order::Written).next().map(|_| "text".into()));
        allowed.may_end = self.runs.iter().any(|run| self.steps.terms().is_nullable(run.term));
        allowed
    }

    pub fn instead_of_child(self, child: &Element, is_declared: bool, report: &mut Report) {
        // The usual cause is a missing xmlns, which the bare names would hide.
        let namesake = self.children().flat_map(NameClass::names).find(|name| name.local == child.name.local);
        match namesake {
            None if !is_declared => report.unknown_element(child.name.qualified.as_str(), self.content()),
            None => report.unexpected_element(child.name.qualified.as_str(), self.content()),
            Some(wanted) => {
                let found =
                    format!("{} in {}", child.name.qualified, namespace(child.name.namespace.as_str()));
                let allowed = format!("{} in {}", wanted.local, namespace(wanted.namespace.as_str()));
                report.unexpected_element(&found, Allowed::phrase(allowed));
            }
        }
    }

    /// The element holds nothing but the text `data`, which is none of the values that it may hold.
    pub fn instead_of_data(self, data: &str, context: &dyn Context, report: &mut Report) {
        let mut allowed = Allowed::default();
        for item in self.next(DATA, Order::Written) {
            if let Item::Data(id) = item {
                add_values(self.steps.grammar(), id, data, context, &mut allowed);
            }
        }
        if allowed.words.is_empty() && allowed.phrases.is_empty() && is_blank(data) {
            return report.unexpected_end(|| self.content());
        }
        allowed.phrases.extend(self.children().next().map(|_| "elements".into()));
        report.wrong_value(None, data, allowed);
    }

    pub fn instead_of_attribute(self, attribute: &Attribute, context: &dyn Context, report: &mut Report) {
        let attributes = || self.next(ATTRIBUTE, Order::Any).filter_map(|item| self.attribute(item));
        let mut namesakes =
            attributes().filter(|(names, _)| names.contains(&expanded(&attribute.name))).peekable();
        let name = &attribute.name.qualified;
        if namesakes.peek().is_none() {
            return report
                .unexpected_attribute(name, names(attributes().map(|(names, _)| names), "attribute"));
        }
        let mut allowed = Allowed::default();
        namesakes.for_each(|(_, value)| {
            add_values(self.steps.grammar(), value, &attribute.value, context, &mut allowed)
        });
        report.wrong_value(Some(name), &attribute.value, allowed);
    }

    pub fn missing_attributes(self, report: &mut Report) {
        for alternatives in either(self.runs.iter().map(|run| self.lacking(run.term)).collect()) {
            let classes =
                alternatives.into_iter().filter_map(|item| self.attribute(item)).map(|(names, _)| names);
            let mut names = names(classes, "attribute").words;
            names.sort();
            names.dedup();
            report.missing_attribute(&if names.is_empty() { vec!["*".into()] } else { names });
        }
    }

    /// The attributes for want of which the start tag cannot end: it needs one from each list.
    fn lacking(self, term: Term) -> Vec<Vec<Item>> {
        match self.steps.terms().shape(term) {
            _ if !self.steps.terms().holds(term, ATTRIBUTE) => Vec::new(),
            Shape::Leaf(item) => vec![vec![*item]],
            Shape::Choice(parts) => either(parts.iter().map(|&part| self.lacking(part)).collect()),
            shape => shape.parts().iter().flat_map(|&part| self.lacking(part)).collect(),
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
}

/// What is lacking where any one of several `ways` will do.
fn either(mut ways: Vec<Vec<Vec<Item>>>) -> Vec<Vec<Item>> {
    match ways.len() {
        _ if ways.iter().any(Vec::is_empty) => Vec::new(),
        1 => ways.remove(0),
        _ => vec![ways.concat().concat()],
    }
}

fn names<'c>(classes: impl Iterator<Item = &'c NameClass>, noun: &str) -> Allowed {
    let (mut allowed, mut pending) = (Allowed::default(), Vec::from_iter(classes));
    while let Some(class) = pending.pop() {
        match class {
            NameClass::Name(name) => allowed.words.push(name.usual_spelling()),
            NameClass::Choice(classes) => pending.extend(classes),
            NameClass::Wildcard { namespace: uri, except } => {
                let within =
                    uri.as_ref().map(|uri| format!(" in {}", namespace(uri.as_str()))).unwrap_or_default();
                let phrase = match (uri, except.is_empty()) {
                    (_, true) => format!("any {noun}{within}"),
                    (None, false) => format!("a foreign {noun}"),
                    (Some(_), false) => format!("certain {noun}s{within}"),
                };
                allowed.phrases.push(phrase);
            }
        }
    }
    allowed
}

fn namespace(uri: &str) -> String {
    if uri.is_empty() { "no namespace".into() } else { format!("namespace {uri}") }
}

/// Adds what the pattern `id` allows, in words that say why `text` is not that.
fn add_values(grammar: &Grammar, id: PatternId, text: &str, context: &dyn Context, allowed: &mut Allowed) {
    match &grammar[id] {
        Pattern::Empty => allowed.words.push(String::new()),
        Pattern::Value(_, literal) => allowed.words.push(literal.written.clone()),
        Pattern::Data(datatype, except) => {
            let wanted = datatype.wanted_instead_of(text, context);
            let is_excepted = except.is_some() && datatype.allows(text, context);
            allowed.phrases.push(if is_excepted {
                format!("{wanted} other than {}", quoted(text))
            } else {
                wanted
            });
        }
        Pattern::Join(Operator::Choice, parts) => {
            parts.iter().for_each(|&part| add_values(grammar, part, text, context, allowed));
        }
        Pattern::List(items) => allowed.phrases.push(describe_list(grammar, *items, text, context)),
        _ => allowed.phrases.push("text".into()),
    }
}

/// Says what each word may be if one of `text` is none of that, and else in which order they must come.
fn describe_list(grammar: &Grammar, items: PatternId, text: &str, context: &dyn Context) -> String {
    let (mut leaves, mut pending) = (Vec::new(), vec![items]);
    while let Some(id) = pending.pop() {
        match &grammar[id] {
            Pattern::Value(..) | Pattern::Data(..) => leaves.push(id),
            pattern => pending.extend(pattern.parts()),
        }
    }
    let Some(misfit) =
        words(text).find(|word| !leaves.iter().any(|&leaf| grammar.matches(leaf, word, context)))
    else {
        return format!("a list of the form {}", grammar.spell_value(items));
    };
    let mut each = Allowed::default();
    leaves.into_iter().for_each(|leaf| add_values(grammar, leaf, misfit, context, &mut each));
    format!("a list in which each word is {}", each.values())
}

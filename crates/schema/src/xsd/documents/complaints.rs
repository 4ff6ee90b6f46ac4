//! Saying what the schema would have allowed.

use dtdsim_core::Label;
use dtdsim_datatypes::Flaw;
use dtdsim_xml::{Element, Name};

use super::attributes::Ruling;
use super::walker::Walker;
use crate::xsd::components::{self, Attributes, Components, TypeId};
use crate::xsd::names::Symbol;
use crate::{Allowed, Report};

/// The declarations that may come next, and all else that may, in words.
fn next(schema: &Components, walker: &Walker) -> (Vec<Symbol>, Allowed) {
    let Some((id, positions)) = walker.expected() else { return Default::default() };
    let (model, content) = (schema.model(id), &schema[id].content);
    let is_next = |position: &u32| positions.binary_search(position).is_ok();
    let named =
        model.named().iter().filter(|named| is_next(&named.position) && !schema[named.element].is_abstract);
    let wildcards = model.wildcards().iter().filter(|(position, _)| is_next(position));
    let mut phrases: Vec<_> =
        wildcards.map(|(_, wildcard)| wildcard.describe("element", &schema.names)).collect();
    phrases.extend((content.is_mixed || content.value.is_some()).then(|| "text".into()));
    (
        named.map(|named| named.name).collect(),
        Allowed { words: Vec::new(), phrases, may_end: walker.may_end() },
    )
}

#[cold]
pub fn allowed_next(schema: &Components, walker: &Walker) -> Allowed {
    let (names, others) = next(schema, walker);
    Allowed { words: names.iter().map(|&name| schema.names.local(name).to_string()).collect(), ..others }
}

/// How to name `element`, which is out of place, and what is allowed there.
#[cold]
pub fn instead_of_child(schema: &Components, walker: &Walker, element: &Element) -> (String, Allowed) {
    let (names, others) = next(schema, walker);
    let (found, words) = contrast(schema, element.name, &names);
    (found, Allowed { words, ..others })
}

/// Local names, unless `found` differs from one of `allowed` only in its namespace.
fn contrast(schema: &Components, found: &Name, allowed: &[Symbol]) -> (String, Vec<String>) {
    let names = &schema.names;
    let is_namesake = |name: Symbol| *names.local(name) == found.local;
    let spell = |uri: &Label, local| match uri.as_str() {
        "" => format!("{local} in no namespace"),
        uri => format!("{{{uri}}}{local}"),
    };
    if allowed.iter().any(|&name| is_namesake(name)) {
        let namesakes = allowed.iter().filter(|&&name| is_namesake(name));
        let words = namesakes.map(|&name| spell(names.uri_of(name), names.local(name))).collect();
        return (spell(&found.namespace, &found.local), words);
    }
    (found.local.to_string(), allowed.iter().map(|&name| names.local(name).to_string()).collect())
}

/// `element` is the root, or a strict wildcard allows it.
#[cold]
pub fn undeclared(schema: &Components, element: &Element, report: &mut Report) {
    let (names, uri) = (&schema.names, &element.name.namespace);
    let declared: Vec<_> = schema.global_elements.keys().copied().collect();
    if declared.iter().any(|&name| *names.local(name) == element.name.local) {
        let (found, words) = contrast(schema, element.name, &declared);
        return report.unexpected_element(&found, Allowed::words(words));
    }
    let neighbours = declared.iter().filter(|&&name| names.uri_of(name) == uri);
    match Allowed::words(neighbours.map(|&name| names.local(name))) {
        none if none.words.is_empty() => {
            let detail = format!("the schema declares no element in its namespace, \"{uri}\"");
            report.add("undeclared-element", None, &detail);
        }
        declared => report.undeclared_element(&declared),
    }
}

#[cold]
pub fn abstract_element(schema: &Components, head: &components::Element, report: &mut Report) {
    let members = head.substitutes.iter().map(|&member| &schema[member]).filter(|member| !member.is_abstract);
    let found = format!("{}, which is abstract", schema.names.local(head.name));
    report.unexpected_element(&found, Allowed::words(members.map(|member| schema.names.local(member.name))));
}

/// The attribute `name` is an `xsi:type` whose `value` names no type that `is_allowed`.
#[cold]
pub fn wrong_type(
    schema: &Components,
    name: &Label,
    value: &str,
    is_allowed: impl Fn(TypeId) -> bool,
    report: &mut Report,
) {
    let usable = schema.global_types.iter().filter(|&(_, &id)| is_allowed(id) && !schema[id].is_abstract);
    let local = value.rsplit(':').next().unwrap_or(value).trim();
    let spell = |name| {
        if schema.names.local(name).as_str() == local {
            schema.names.expanded(name)
        } else {
            schema.names.local(name).to_string()
        }
    };
    report.wrong_value(Some(name), value, Allowed::words(usable.map(|(&name, _)| spell(name))));
}

#[cold]
pub fn allowed_values(flaw: Flaw) -> Allowed {
    if let Flaw::Enumeration(values) = flaw { Allowed::words(values) } else { Allowed::phrase(flaw) }
}

/// The name of an attribute as it could be written on `element`.
#[cold]
pub fn attribute_name(schema: &Components, name: Symbol, element: &Element) -> String {
    let uri = schema.names.uri_of(name);
    if uri.as_str().is_empty() {
        return schema.names.local(name).as_str().into();
    }
    let bindings =
        element.namespaces_in_scope().filter(|(prefix, bound)| *bound == uri && !prefix.as_str().is_empty());
    match bindings.map(|(prefix, _)| prefix).min() {
        Some(prefix) => format!("{prefix}:{}", schema.names.local(name)),
        None => schema.names.expanded(name),
    }
}

#[cold]
pub fn instead_of_attribute(
    schema: &Components,
    attributes: &Attributes,
    ruling: &Ruling,
    found: &Name,
    element: &Element,
    report: &mut Report,
) {
    if let Ruling::Undeclared = ruling {
        let detail =
            format!("@{} is not declared, and the wildcard that allows it is strict", found.qualified);
        return report.add("unexpected-attribute", Some(&found.qualified), &detail);
    }
    let mut allowed =
        Allowed::words(attributes.declared.iter().map(|own| attribute_name(schema, own.name, element)));
    allowed
        .phrases
        .extend(attributes.wildcard.iter().map(|wildcard| wildcard.describe("attribute", &schema.names)));
    report.unexpected_attribute(&found.qualified, allowed);
}

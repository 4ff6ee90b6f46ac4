//! Judging the attributes of a start tag (part 1, section 3.4.4, clauses 3 to 5).

use dtdsim_core::Label;
use dtdsim_xml::Element;

use super::validator::ValueJudge;
use super::{InScope, complaints};
use crate::Report;
use crate::xsd::components::{Attribute, Attributes, Components, TypeId};
use crate::xsd::names::{Symbol, XSI};
use crate::xsd::wildcard::Process;

/// What a type says of an attribute.
pub(super) enum Ruling<'s> {
    /// It is the one with this number among the type's own.
    Own(usize),
    Global(&'s Attribute),
    Unchecked,
    /// A strict wildcard allows it, but it has no declaration.
    Undeclared,
    Forbidden,
}

impl<'s> Ruling<'s> {
    #[inline]
    pub fn of(name: Symbol, attributes: &Attributes, schema: &'s Components) -> Self {
        if let Some(number) = attributes.position(name) {
            return Self::Own(number);
        }
        let wildcard =
            attributes.wildcard.as_ref().filter(|wildcard| wildcard.allows(schema.names.namespace(name)));
        match (schema.global_attributes.get(&name), wildcard.map(|wildcard| wildcard.process)) {
            (Some(global), _) if schema.names.uri_of(name).as_str() == XSI => Self::Global(global),
            (_, None) => Self::Forbidden,
            (Some(global), Some(Process::Lax | Process::Strict)) => Self::Global(global),
            (None, Some(Process::Strict)) => Self::Undeclared,
            _ => Self::Unchecked,
        }
    }
}

#[derive(Default)]
pub(super) struct AttributeJudge {
    /// For each of a type's own attributes, the last start tag that had it.
    last_seen: Vec<u64>,
    tags: u64,
}

impl AttributeJudge {
    #[inline]
    pub fn judge(
        &mut self,
        schema: &Components,
        id: TypeId,
        element: &Element,
        values: &mut ValueJudge,
        report: &mut Report,
    ) {
        let attributes = &schema[id].attributes;
        self.tags += 1;
        if self.last_seen.len() < attributes.declared.len() {
            self.last_seen.resize(attributes.declared.len(), 0);
        }
        let mut wild_ids = 0;
        for written in element.attributes() {
            let (name, value) = (&written.name, &*written.value);
            let declared =
                match Ruling::of(schema.names.find(&name.namespace, &name.local), attributes, schema) {
                    Ruling::Own(number) => {
                        self.last_seen[number] = self.tags;
                        &attributes.declared[number]
                    }
                    Ruling::Global(global) => {
                        if global.simple.datatype.is_id() {
                            wild_ids += 1;
                            check_only_id(attributes, wild_ids, &name.qualified, report);
                        }
                        global
                    }
                    Ruling::Unchecked => continue,
                    ruling => {
                        values.ids.excuse(value);
                        complaints::instead_of_attribute(schema, attributes, &ruling, name, element, report);
                        continue;
                    }
                };
            let (datatype, preset) = (&declared.simple.datatype, declared.preset.as_ref());
            values.judge(datatype, preset, value, &InScope(element), Some(&name.qualified), report);
        }
        for &number in attributes.missed.iter().filter(|&&number| self.last_seen[number] != self.tags) {
            match &attributes.declared[number] {
                Attribute { is_required: false, preset: Some(preset), simple, .. } => {
                    values.note_names(&simple.datatype, &preset.text, &preset.bindings, None, report);
                }
                required => {
                    report.missing_attribute(&[complaints::attribute_name(schema, required.name, element)])
                }
            }
        }
    }
}

/// An ID that a wildcard lets in, the tag's `count`th such, must be the only one that the element can have.
fn check_only_id(attributes: &Attributes, count: usize, name: &Label, report: &mut Report) {
    if count > 1 || attributes.declared.iter().any(|own| own.simple.datatype.is_id()) {
        report.add("second-id", Some(name), &format!("@{name} is a second attribute of type ID"));
    }
}

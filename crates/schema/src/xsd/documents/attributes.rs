//! Judging the attributes of a start tag (part 1, section 3.4.4, clauses 3 to 5).

use dtdsim_core::Label;
use dtdsim_core::memo::Memo;
use dtdsim_xml::{Element, Name, Specification};

use super::values::ValueJudge;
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
    /// How many IDs a wildcard has let into the current tag.
    wild_ids: usize,
    /// A type's own attributes that have no prefix, by name: the number, and whether any value will do.
    shortcuts: Memo<(TypeId, Label), (u32, bool)>,
}

impl AttributeJudge {
    #[inline(always)]
    pub fn judge(
        &mut self,
        schema: &Components,
        id: TypeId,
        element: &Element,
        values: &mut ValueJudge,
        report: &mut Report,
    ) {
        let attributes = &schema[id].attributes;
        (self.tags, self.wild_ids) = (self.tags + 1, 0);
        if self.last_seen.len() < attributes.declared.len() {
            self.last_seen.resize(attributes.declared.len(), 0);
        }
        // A DTD can add attributes, and change their values.
        if element.dtd().doctype().is_some() {
            element.attributes().for_each(|given| {
                self.judge_one(schema, id, (&given.name, &given.value), element, values, report)
            });
        } else {
            for Specification { name, value, .. } in element.specifications() {
                let probe = (id, &name.qualified);
                if let Some(&(number, is_free)) =
                    self.shortcuts.recent(&probe, |key| (key.0, &key.1) == probe)
                {
                    self.last_seen[number as usize] = self.tags;
                    if !is_free {
                        let Attribute { simple, preset, .. } = &attributes.declared[number as usize];
                        values.judge(
                            &simple.datatype,
                            preset.as_ref(),
                            value,
                            &InScope(element),
                            Some(&name.qualified),
                            report,
                        );
                    }
                } else if name.binds.is_none() {
                    let namespace = name
                        .prefix
                        .as_ref()
                        .map_or_else(|| schema.names.absent(), |prefix| element.namespace_of(prefix).clone());
                    let name =
                        Name { qualified: name.qualified.clone(), local: name.local.clone(), namespace };
                    self.judge_one(schema, id, (&name, value), element, values, report);
                }
            }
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

    #[inline(never)]
    fn judge_one(
        &mut self,
        schema: &Components,
        id: TypeId,
        (name, value): (&Name, &str),
        element: &Element,
        values: &mut ValueJudge,
        report: &mut Report,
    ) {
        let attributes = &schema[id].attributes;
        let declared = match Ruling::of(schema.names.find(&name.namespace, &name.local), attributes, schema) {
            Ruling::Own(number) => {
                let (own, key) = (&attributes.declared[number], (id, name.qualified.clone()));
                if name.qualified == name.local && self.shortcuts.get(&key).is_none() {
                    let is_fixed = own.preset.as_ref().is_some_and(|preset| preset.is_fixed);
                    self.shortcuts
                        .insert(key, (number as u32, own.simple.datatype.allows_all() && !is_fixed));
                }
                self.last_seen[number] = self.tags;
                own
            }
            Ruling::Global(global) => {
                if global.simple.datatype.is_id() {
                    self.wild_ids += 1;
                    check_only_id(attributes, self.wild_ids, &name.qualified, report);
                }
                global
            }
            Ruling::Unchecked => return,
            ruling => {
                values.ids.excuse(value);
                return complaints::instead_of_attribute(schema, attributes, &ruling, name, element, report);
            }
        };
        let (datatype, preset) = (&declared.simple.datatype, declared.preset.as_ref());
        values.judge(datatype, preset, value, &InScope(element), Some(&name.qualified), report);
    }
}

/// An ID that a wildcard lets in, the tag's `count`th such, must be the only one that the element can have.
fn check_only_id(attributes: &Attributes, count: usize, name: &Label, report: &mut Report) {
    if count > 1 || attributes.declared.iter().any(|own| own.simple.datatype.is_id()) {
        report.add("second-id", Some(name), &format!("@{name} is a second attribute of type ID"));
    }
}

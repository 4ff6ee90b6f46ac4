//! `xsi:type` and `xsi:nil` (part 1, section 3.3.4, clauses 2 to 4).

use dtdsim_core::Label;
use dtdsim_datatypes::{is_local_name, trim};
use dtdsim_xml::{Element, Specification};
use rustc_hash::FxHashMap;

use super::complaints;
use super::walker::Child;
use crate::Report;
use crate::xsd::components::{self, Components, Methods, TypeId};
use crate::xsd::names::XSI;
use crate::xsd::wildcard::Process;

/// So many type names are kept, which keeps memory flat where every document has its own prefixes.
const NAMES_KEPT: usize = 10_000;

pub(super) struct Xsi {
    namespace: Label,
    /// The prefix and local part of each type name that was met.
    names: FxHashMap<Box<str>, (Label, Label)>,
}

impl Xsi {
    pub fn new() -> Self {
        Self { namespace: Label::new(XSI), names: FxHashMap::default() }
    }

    /// The `xsi:type` and `xsi:nil` of `element`.
    #[inline]
    pub fn attributes<'e>(&self, element: &'e Element) -> [Option<Specification<'e>>; 2] {
        let mut found = [None; 2];
        for written in element.specifications() {
            if let Some(prefix) = &written.name.prefix
                && let Some(slot) =
                    ["type", "nil"].iter().position(|&local| written.name.local.as_str() == local)
                && *element.namespace_of(prefix) == self.namespace
            {
                found[slot] = Some(written);
            }
        }
        found
    }

    /// The type that `written`, the `xsi:type` of `element`, names.
    pub fn named_type(&mut self, schema: &Components, element: &Element, written: &str) -> Option<TypeId> {
        if !self.names.contains_key(written) {
            let (prefix, local) = match trim(written).split_once(':') {
                None => ("", trim(written)),
                parts => parts.filter(|(prefix, _)| is_local_name(prefix))?,
            };
            if self.names.len() >= NAMES_KEPT {
                self.names.clear();
            }
            self.names.insert(written.into(), (prefix.into(), local.into()));
        }
        let (prefix, local) = &self.names[written];
        let uri = Some(element.namespace_of(prefix))
            .filter(|uri| prefix.as_str().is_empty() || !uri.as_str().is_empty())?;
        schema.global_types.get(&schema.names.find(uri, local)).copied()
    }

    /// The type of `element`, and whether it is nil.
    #[inline(always)]
    pub fn assess(
        &mut self,
        schema: &Components,
        child: Child,
        element: &Element,
        report: &mut Report,
    ) -> (TypeId, bool) {
        let declaration = child.declaration.map(|id| &schema[id]);
        match declaration.filter(|_| element.specifications().all(|written| written.name.prefix.is_none())) {
            Some(own) if !own.is_abstract && !schema[own.type_id].is_abstract => (own.type_id, false),
            _ => self.assess_in_full(schema, child, element, report),
        }
    }

    #[inline(never)]
    fn assess_in_full(
        &mut self,
        schema: &Components,
        child: Child,
        element: &Element,
        report: &mut Report,
    ) -> (TypeId, bool) {
        let ([written_type, written_nil], declaration) =
            (self.attributes(element), child.declaration.map(|id| &schema[id]));
        let (declared, blocked) = declaration.map_or((TypeId::ANY, Methods::NONE), |declaration| {
            (declaration.type_id, declaration.blocked | schema[declaration.type_id].blocked)
        });
        let type_id = written_type.map_or(declared, |Specification { name, value, .. }| {
            let (chosen, is_allowed) =
                (self.named_type(schema, element, value), |id| schema.derives(id, declared, blocked));
            if !chosen.is_some_and(is_allowed) {
                complaints::wrong_type(schema, &name.qualified, value, is_allowed, report);
            }
            // There is no telling what an unknown name was meant to be, so the content is taken laxly.
            chosen.unwrap_or(TypeId::ANY)
        });
        let is_nil = written_nil
            .zip(declaration)
            .is_some_and(|(written, declaration)| is_nil(declaration, written, report));
        match declaration {
            None if child.process == Process::Strict && written_type.is_none() => {
                complaints::undeclared(schema, element, report)
            }
            Some(declaration) if declaration.is_abstract => {
                complaints::abstract_element(schema, declaration, report)
            }
            _ if schema[type_id].is_abstract => {
                let detail =
                    format!("the type {} is abstract, so xsi:type must name another", schema[type_id].title);
                report.add("abstract-type", None, &detail);
            }
            _ => {}
        }
        (if schema[type_id].is_abstract { TypeId::ANY } else { type_id }, is_nil)
    }
}

fn is_nil(declaration: &components::Element, written: Specification, report: &mut Report) -> bool {
    let (name, is_nil) = (&written.name.qualified, matches!(trim(written.value), "true" | "1"));
    if !declaration.is_nillable {
        report.add("nil", Some(name), &format!("found @{name}, but the element is not nillable"));
    } else if is_nil && declaration.preset.as_ref().is_some_and(|preset| preset.is_fixed) {
        report.add("nil", Some(name), "the element has a fixed value, so it cannot be nil");
    }
    is_nil
}

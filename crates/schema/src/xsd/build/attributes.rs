//! Attribute declarations, uses and groups (part 1, sections 3.2, 3.5 and 3.6).

use dtdsim_core::Result;

use super::{Builder, Built};
use crate::xsd::components::{Attribute, Attributes, TypeId};
use crate::xsd::names::{Symbol, XSI};
use crate::xsd::source::{Space, Tag};
use crate::xsd::wildcard::Wildcard;

impl<'d> Builder<'d, '_> {
    pub(super) fn global_attribute(&mut self, tag: Tag<'d>) -> Result<Attribute> {
        let attribute = self.declare_attribute(self.definitions.all[tag.definition].name, tag)?;
        self.schema.global_attributes.insert(attribute.name, attribute.clone());
        Ok(attribute)
    }

    fn declare_attribute(&mut self, name: Symbol, tag: Tag<'d>) -> Result<Attribute> {
        if tag.name() == "xmlns" {
            self.checker.breach(tag.at(), "no-xmlns", "xmlns cannot be declared");
        }
        if self.schema.names.uri_of(name).as_str() == XSI {
            self.checker.breach(tag.at(), "no-xsi", format!("no attribute can be declared in {XSI}"));
        }
        let id = self.declared_type(tag)?.unwrap_or(TypeId::ANY_SIMPLE);
        let (simple, preset) = (self.simple(id, tag)?, tag.preset()?);
        self.checker.check_declared_value(&simple.datatype, preset.as_ref(), tag.at(), "a-props-correct");
        Ok(Attribute { name, at: tag.at(), simple, is_required: false, preset })
    }

    /// The attribute that a type or group declares or refers to at `tag`.
    fn local_attribute(&mut self, tag: Tag<'d>) -> Result<Attribute> {
        let is_required = tag.get("use") == Some("required");
        tag.choice("use", &[("optional", ()), ("required", ()), ("prohibited", ())])?;
        if tag.get("default").is_some() && tag.get("use").is_some_and(|written| written != "optional") {
            self.checker.breach(tag.at(), "src-attribute", "an attribute with a default must be optional");
        }
        let Some(written) = self.reference(tag, &["type", "form"])? else {
            let name = tag.local_name("attributeFormDefault", &mut self.schema.names)?;
            return Ok(Attribute { is_required, ..self.declare_attribute(name, tag)? });
        };
        let name = self.name(tag, written)?;
        let declared = match self.schema.global_attributes.get(&name) {
            Some(declared) => declared.clone(),
            None => match self.built(self.definition(Space::Attribute, name, tag)?, tag)? {
                Built::Attribute(declared) => declared,
                _ => unreachable!("a name in the space of attributes is an attribute's"),
            },
        };
        let Some(preset) = tag.preset()? else { return Ok(Attribute { is_required, ..declared }) };
        let datatype = &declared.simple.datatype;
        self.checker.check_declared_value(datatype, Some(&preset), tag.at(), "au-props-correct");
        if let Some(fixed) = declared.preset.as_ref().filter(|declared| declared.is_fixed)
            && !(preset.is_fixed && preset.equals(fixed, datatype))
        {
            self.checker.breach(
                tag.at(),
                "au-props-correct",
                format!("{written} is fixed at \"{}\"", fixed.text),
            );
        }
        Ok(Attribute { is_required, preset: Some(preset), ..declared })
    }

    pub(super) fn attribute_group(&mut self, tag: Tag<'d>) -> Result<Attributes> {
        let (own, _) = self.own_attributes(tag)?;
        self.settle(own, tag, "ag-props-correct")
    }

    /// The attributes that `tag` lists, in no order, and the names that it prohibits.
    fn own_attributes(&mut self, tag: Tag<'d>) -> Result<(Attributes, Vec<Symbol>)> {
        let (mut declared, mut prohibited) = (Vec::new(), Vec::new());
        let mut wildcard = tag.child(&["anyAttribute"]).map(|any| self.wildcard(any)).transpose()?;
        for child in tag.children() {
            match child.kind() {
                "attribute" if child.get("use") == Some("prohibited") => {
                    prohibited.push(self.local_attribute(child)?.name)
                }
                "attribute" => declared.push(self.local_attribute(child)?),
                "attributeGroup" => {
                    let Built::AttributeGroup(group) = self.referred(Space::AttributeGroup, child)? else {
                        continue;
                    };
                    self.checker.spend_on_attributes(group.declared.len(), child.at())?;
                    declared.extend_from_slice(&group.declared);
                    wildcard = self.join(wildcard, &group.wildcard, Wildcard::intersection, child);
                }
                _ => {}
            }
        }
        Ok((Attributes { declared, wildcard, missed: Vec::new() }, prohibited))
    }

    /// The attributes of the type that `step` derives from `base`.
    pub(super) fn derived_attributes(&mut self, base: TypeId, step: Tag<'d>) -> Result<Attributes> {
        let (mut own, mut dropped) = self.own_attributes(step)?;
        self.checker.spend_on_attributes(self.schema[base].attributes.declared.len(), step.at())?;
        let Attributes { declared: mut inherited, wildcard, .. } = self.schema[base].attributes.clone();
        if step.kind() == "extension" {
            own.wildcard = self.join(own.wildcard, &wildcard, Wildcard::union, step);
        } else {
            dropped.extend(own.declared.iter().map(|attribute| attribute.name));
            dropped.sort_unstable();
            inherited.retain(|attribute| dropped.binary_search(&attribute.name).is_err());
        }
        own.declared.append(&mut inherited);
        self.settle(own, step, "ct-props-correct")
    }

    fn join(
        &mut self,
        own: Option<Wildcard>,
        other: &Option<Wildcard>,
        combine: fn(&Wildcard, &Wildcard) -> Wildcard,
        tag: Tag,
    ) -> Option<Wildcard> {
        let (Some(own), Some(other)) = (&own, other) else { return own.or_else(|| other.clone()) };
        let joined = combine(own, other);
        if !joined.is_expressible() {
            self.checker.breach(
                tag.at(),
                "src-ct",
                "XSD 1.0 cannot express these attribute wildcards as one",
            );
        }
        Some(joined)
    }

    /// Sorts `attributes`, and keeps the first of each name.
    fn settle(&mut self, mut attributes: Attributes, tag: Tag, rule: &'static str) -> Result<Attributes> {
        let names = &self.schema.names;
        attributes.declared.sort_by_key(|attribute| attribute.name);
        attributes.declared.dedup_by(|again, first| {
            if again.name == first.name && again.at != first.at {
                self.checker.breach(
                    tag.at(),
                    rule,
                    format!("the attribute {} is declared twice", names.local(first.name)),
                );
            }
            again.name == first.name
        });
        let is_id = |attribute: &&Attribute| attribute.simple.datatype.is_id();
        if let Some(second) = attributes.declared.iter().filter(is_id).nth(1) {
            self.checker.breach(
                tag.at(),
                rule,
                format!("{} is a second attribute of type ID", names.local(second.name)),
            );
        }
        let is_missed = |own: &Attribute| {
            own.is_required || (own.preset.is_some() && own.simple.datatype.role().is_some())
        };
        attributes.missed =
            (0..attributes.declared.len()).filter(|&at| is_missed(&attributes.declared[at])).collect();
        Ok(attributes)
    }
}

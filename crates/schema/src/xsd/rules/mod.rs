//! The constraints on schema components. A schema that breaks one can still be used.

mod attribution;
mod restriction;

use std::sync::Arc;

use dtdsim_core::{Error, Result};
use dtdsim_datatypes::Datatype;

use self::restriction::Comparison;
use super::components::{
    Attributes, Components, Element, Group, Methods, Particle, Preset, Term, Type, TypeId,
};
use super::limits;
use super::source::{Place, Remarks, Sources};

const RESTRICTS: &str = "derivation-ok-restriction";

/// A new group that must allow no more than the old one that it redefines.
pub enum Redefinition {
    Group(Place, Arc<Group>, Arc<Group>),
    Attributes(Place, Arc<Attributes>, Arc<Attributes>),
}

/// Records breaches, and keeps the work on a schema within its limit.
pub struct Checker<'d> {
    pub sources: &'d Sources,
    remarks: &'d mut Remarks,
    work_left: u64,
}

impl<'d> Checker<'d> {
    pub fn new(sources: &'d Sources, remarks: &'d mut Remarks) -> Self {
        Self { sources, remarks, work_left: limits::WORK }
    }

    pub fn breach(&mut self, at: Place, rule: &'static str, detail: impl Into<String>) {
        self.remarks.breach(self.sources.location(at), rule, detail);
    }

    pub fn spend(&mut self, steps: usize, at: Place) -> Result<()> {
        let cause = || format!("the schema takes over {} steps to build and check", limits::WORK);
        let left = self.work_left.checked_sub(steps as u64);
        self.work_left = left.ok_or_else(|| Error::limit(cause()).at(self.sources.location(at)))?;
        Ok(())
    }

    /// Pays for copies of attributes, which cost memory too.
    pub fn spend_on_attributes(&mut self, count: usize, at: Place) -> Result<()> {
        self.spend(32 * count, at)
    }

    pub fn check(&mut self, schema: &Components, redefinitions: &[Redefinition]) -> Result<()> {
        schema.elements.iter().for_each(|element| self.check_element(schema, element));
        for own in schema.types[1..].iter().filter(|own| !own.is_simple) {
            if let Some(particle) = &own.content.particle {
                self.check_model(schema, particle)?;
            }
            if own.method == Methods::RESTRICTION && own.base != TypeId::ANY {
                self.check_restricted_attributes(
                    schema,
                    &own.attributes,
                    &schema[own.base].attributes,
                    own.at,
                );
                self.check_restricted_content(schema, own, &schema[own.base])?;
            }
        }
        for redefinition in redefinitions {
            match redefinition {
                Redefinition::Attributes(at, new, old) => {
                    self.check_restricted_attributes(schema, new, old, *at)
                }
                Redefinition::Group(at, new, old) => {
                    let [new, old] = [new, old].map(|group| Particle::once(Term::Group(group.clone()), *at));
                    self.check_restricted_particle(schema, &new, &old, "the group that it redefines")?;
                }
            }
        }
        Ok(())
    }

    /// Checks the type of a declaration, and its default or fixed value.
    pub fn check_declared_value(
        &mut self,
        datatype: &Datatype,
        preset: Option<&Preset>,
        at: Place,
        rule: &'static str,
    ) {
        if datatype.built_in_name() == "NOTATION" && datatype.enumeration().is_none() {
            self.breach(at, "enumeration-required-notation", "NOTATION can be used only with an enumeration");
        }
        let Some(Preset { text, bindings, .. }) = preset else { return };
        if let Err(flaw) = datatype.check(text, bindings) {
            self.breach(
                at,
                rule,
                format!("the default or fixed value is \"{text}\", where the type allows {flaw}"),
            );
        }
        if datatype.is_id() {
            self.breach(at, rule, "an ID cannot have a default or fixed value");
        }
    }

    fn check_element(&mut self, schema: &Components, element: &Element) {
        const RULE: &str = "e-props-correct";
        let content = &schema[element.type_id].content;
        match &content.value {
            Some(simple) => {
                self.check_declared_value(&simple.datatype, element.preset.as_ref(), element.at, RULE)
            }
            None if element.preset.is_none() || content.may_be_plain_text() => {}
            None => self.breach(
                element.at,
                RULE,
                "only an element that can hold text alone can have a default or fixed value",
            ),
        }
        if let Some(head) = element.head.map(|head| &schema[head])
            && !schema.derives(element.type_id, head.type_id, head.sealed)
        {
            let [own, head] = [element, head].map(|element| schema.names.local(element.name));
            self.breach(
                element.at,
                RULE,
                format!("the type of {own} is not derived in a permitted way from that of {head}"),
            );
        }
    }

    fn check_restricted_attributes(
        &mut self,
        schema: &Components,
        own: &Attributes,
        base: &Attributes,
        at: Place,
    ) {
        let mut breach = |name, cause| {
            self.breach(at, RESTRICTS, format!("the attribute {} {cause}", schema.names.local(name)));
        };
        for attribute in &own.declared {
            let Some(inherited) = base.get(attribute.name) else {
                if !base
                    .wildcard
                    .as_ref()
                    .is_some_and(|any| any.allows(schema.names.namespace(attribute.name)))
                {
                    breach(attribute.name, "is not allowed in the base");
                }
                continue;
            };
            if !schema.derives(attribute.simple.id, inherited.simple.id, Methods::NONE) {
                breach(attribute.name, "has a type that is not derived from the one in the base");
            } else if !keeps_fixed(
                attribute.preset.as_ref(),
                inherited.preset.as_ref(),
                Some(&attribute.simple.datatype),
            ) {
                breach(attribute.name, "must keep the fixed value that it has in the base");
            }
        }
        for inherited in base.declared.iter().filter(|inherited| inherited.is_required) {
            if !own.get(inherited.name).is_some_and(|attribute| attribute.is_required) {
                breach(inherited.name, "is required in the base");
            }
        }
        if let Some(any) = &own.wildcard
            && !base
                .wildcard
                .as_ref()
                .is_some_and(|base| any.is_subset_of(base) && any.process >= base.process)
        {
            self.breach(at, RESTRICTS, "<anyAttribute> allows more than the base does");
        }
    }

    fn check_restricted_content(&mut self, schema: &Components, own: &Type, base: &Type) -> Result<()> {
        let (content, inherited) = (&own.content, &base.content);
        let is_narrower = match (&content.value, &inherited.value, &content.particle, &inherited.particle) {
            (Some(own), Some(base), ..) => schema.derives(own.id, base.id, Methods::NONE),
            (Some(_), None, ..) => inherited.may_be_plain_text(),
            (None, Some(_), ..) => false,
            _ if content.is_mixed && !inherited.is_mixed => false,
            (.., None, inherited) => inherited.as_ref().is_none_or(Particle::is_emptiable),
            (.., Some(particle), None) => restriction::is_nothing(particle),
            (.., Some(particle), Some(inherited)) => {
                return self.check_restricted_particle(schema, particle, inherited, &base.title);
            }
        };
        if !is_narrower {
            self.breach(
                own.at,
                RESTRICTS,
                format!("the content of {} is no restriction of {}", own.title, base.title),
            );
        }
        Ok(())
    }

    fn check_restricted_particle(
        &mut self,
        schema: &Components,
        own: &Particle,
        base: &Particle,
        title: &str,
    ) -> Result<()> {
        let mut comparison = Comparison::new(schema, self.work_left);
        let outcome = comparison.compare(own, base);
        self.spend(comparison.steps(), own.at)?;
        if let Err((at, cause)) = outcome {
            self.breach(at, "cos-particle-restrict", format!("this is no restriction of {title}: {cause}"));
        }
        Ok(())
    }
}

/// Whether a value that is fixed in the base is fixed alike in the restriction.
fn keeps_fixed(own: Option<&Preset>, base: Option<&Preset>, datatype: Option<&Datatype>) -> bool {
    base.filter(|base| base.is_fixed).is_none_or(|base| {
        own.is_some_and(|own| {
            own.is_fixed && datatype.map_or(own.text == base.text, |datatype| own.equals(base, datatype))
        })
    })
}

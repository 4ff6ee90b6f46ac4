//! Simple types (part 1, section 3.14).

use std::sync::Arc;

use dtdsim_core::syntax::words;
use dtdsim_core::{Error, Label, Result};
use dtdsim_datatypes::{Datatype, Facet, Misuse, Restriction, built_in_types, trim};

use super::Builder;
use crate::xsd::components::{
    Attribute, Compositor, Content, Group, Methods, Particle, Simple, Term, TypeId, UNBOUNDED,
};
use crate::xsd::names::{XSD, XSI};
use crate::xsd::source::{Place, Tag};
use crate::xsd::wildcard::{Process, Wildcard};

impl<'d> Builder<'d, '_> {
    pub(super) fn add_built_in_types(&mut self) {
        let xsd = Label::new(XSD);
        let any = self.reserve_type(None, "anyType".into());
        self.schema.global_types.insert(self.schema.names.add(&xsd, "anyType"), any);
        let (wildcard, at) = (Wildcard::any(Process::Lax), Place::default());
        let anything = Particle { min: 0, max: UNBOUNDED, term: Term::Any(wildcard.clone().into()), at };
        let particle =
            Particle::once(Term::Group(Group::new(Compositor::Sequence, vec![anything]).into()), at);
        let any = self.type_mut(any);
        (any.is_simple, any.attributes.wildcard) = (false, Some(wildcard));
        any.content = Content { value: None, particle: Some(particle), is_mixed: true };

        for (datatype, base) in built_in_types() {
            let id = self.reserve_type(None, datatype.built_in_name().into());
            let [name, base] = [datatype.built_in_name(), base].map(|name| self.schema.names.add(&xsd, name));
            self.set_value(id, self.schema.global_types[&base], datatype.clone());
            self.schema.global_types.insert(name, id);
        }
        let xsi = [
            ("type", "QName"),
            ("nil", "boolean"),
            ("schemaLocation", "string"),
            ("noNamespaceSchemaLocation", "anyURI"),
        ];
        for (local, type_name) in xsi {
            let name = self.schema.names.add(&Label::new(XSI), local);
            let id = self.schema.global_types[&self.schema.names.add(&xsd, type_name)];
            let attribute = |simple| (name, Attribute { name, at, simple, is_required: false, preset: None });
            self.schema
                .global_attributes
                .extend(self.schema.types[id.0 as usize].content.value.clone().map(attribute));
        }
    }

    fn set_value(&mut self, id: TypeId, base: TypeId, datatype: Arc<Datatype>) {
        let own = self.type_mut(id);
        (own.base, own.content.value) = (base, Some(Simple { id, datatype }));
    }

    pub(super) fn simple_type(&mut self, id: TypeId, tag: Tag<'d>) -> Result<()> {
        self.type_mut(id).sealed = match tag.get("final") {
            Some("#all") => Methods::EXTENSION | Methods::RESTRICTION | Methods::LIST | Methods::UNION,
            Some(_) => tag.methods("final", Methods::RESTRICTION | Methods::LIST | Methods::UNION)?,
            None => tag.methods(
                "final",
                Methods::EXTENSION | Methods::RESTRICTION | Methods::LIST | Methods::UNION,
            )?,
        };
        let step = tag.first_child();
        let datatype = match step.kind() {
            "restriction" => {
                let base = self.only_part(step, "base", Methods::RESTRICTION)?;
                if base.id == TypeId::ANY_SIMPLE {
                    self.checker.breach(step.at(), "cos-st-restricts", "anySimpleType cannot be restricted");
                }
                return self.restrict(id, &base, step);
            }
            "list" => Datatype::list(self.only_part(step, "itemType", Methods::LIST)?.datatype),
            _ => {
                let members =
                    self.parts(step, words(step.get("memberTypes").unwrap_or_default()), Methods::UNION)?;
                if members.is_empty() {
                    return Err(step.fault("src-simple-type", "<union> needs memberTypes or a <simpleType>"));
                }
                self.type_mut(id).members = members.iter().map(|member| member.id).collect();
                Datatype::union(members.into_iter().map(|member| member.datatype).collect())
            }
        };
        self.set_value(id, TypeId::ANY_SIMPLE, datatype.map_err(|misuse| refusal(step, &misuse))?);
        Ok(())
    }

    /// The simple types that `step` names and holds, from which it derives one by `method`.
    fn parts(
        &mut self,
        step: Tag<'d>,
        named: impl Iterator<Item = &'d str>,
        method: Methods,
    ) -> Result<Vec<Simple>> {
        let mut ids = named.map(|written| self.named_type(step, written)).collect::<Result<Vec<_>>>()?;
        ids.extend(
            step.children()
                .filter(|tag| tag.kind() == "simpleType")
                .map(|tag| self.anonymous_type(tag, step)),
        );
        let parts = ids.iter().map(|&id| self.simple(id, step)).collect::<Result<_>>()?;
        ids.iter().for_each(|&id| self.check_unsealed(id, method, step));
        Ok(parts)
    }

    fn only_part(&mut self, step: Tag<'d>, attribute: &str, method: Methods) -> Result<Simple> {
        let parts = self.parts(step, step.get(attribute).into_iter(), method)?;
        let cause = || format!("<{}> needs either the attribute {attribute} or a <simpleType>", step.kind());
        let [only] = parts.try_into().map_err(|_| step.fault("src-simple-type", cause()))?;
        Ok(only)
    }

    pub(super) fn check_unsealed(&mut self, base: TypeId, method: Methods, step: Tag) {
        if self.schema[base].sealed.has(method) {
            let cause = format!("the type {} is final for {}", self.schema[base].title, step.kind());
            self.checker.breach(step.at(), "final", cause);
        }
    }

    /// The type `id`, built. `user` needs it to be simple.
    pub(super) fn simple(&mut self, id: TypeId, user: Tag) -> Result<Simple> {
        if self.schema[id].is_simple {
            self.complete(id, user)?;
        }
        let simple = self.schema[id].content.value.clone().filter(|_| self.schema[id].is_simple);
        let cause =
            || format!("<{}> needs a simple type, but {} is complex", user.kind(), self.schema[id].title);
        simple.ok_or_else(|| user.fault("src-resolve", cause()))
    }

    /// Makes `id` the type that the facets in `step` narrow `base` to.
    pub(super) fn restrict(&mut self, id: TypeId, base: &Simple, step: Tag) -> Result<()> {
        let mut restriction = Restriction::of(base.datatype.clone());
        for (facet, tag) in step.children().filter_map(|tag| Some((Facet::named(tag.kind())?, tag))) {
            let value = tag.node.text("value").unwrap_or_default();
            restriction.add(facet, value, &tag.node.bindings).map_err(|misuse| refusal(tag, &misuse))?;
            if tag.flag("fixed")? == Some(true) {
                restriction.fix(facet);
            }
            if facet == Facet::Enumeration && base.datatype.built_in_name() == "NOTATION" {
                let name = tag.resolve(trim(value), &mut self.schema.names)?;
                if !self.schema.notations.contains(&name) {
                    self.checker.breach(
                        tag.at(),
                        "enumeration-required-notation",
                        format!("no notation is called {value}"),
                    );
                }
            }
        }
        let (datatype, breaches) = restriction.finish().map_err(|misuse| refusal(step, &misuse))?;
        breaches.into_iter().for_each(|Misuse { rule, cause }| self.checker.breach(step.at(), rule, cause));
        self.type_mut(id).members = self.schema[base.id].members.clone();
        self.set_value(id, base.id, datatype);
        Ok(())
    }
}

fn refusal(tag: Tag, misuse: &Misuse) -> Error {
    match misuse.rule {
        Misuse::LIMIT => Error::limit(&misuse.cause).at(tag.location()),
        rule => tag.fault(rule, &misuse.cause),
    }
}

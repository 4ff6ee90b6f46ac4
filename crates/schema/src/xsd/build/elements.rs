//! Element declarations, substitution groups and identity constraints (part 1, sections 3.3 and 3.11).

use dtdsim_core::Result;
use dtdsim_core::syntax::is_space;

use super::Builder;
use crate::xsd::components::{Constraint, ConstraintKind, Element, ElementId, Methods, TypeId};
use crate::xsd::limits;
use crate::xsd::names::Symbol;
use crate::xsd::source::{Space, Tag, version};
use crate::xsd::xpath::Path;

impl<'d> Builder<'d, '_> {
    pub(super) fn reserve_element(&mut self, name: Symbol, tag: Tag) -> ElementId {
        self.schema.elements.push(Element {
            name,
            at: tag.at(),
            type_id: TypeId::ANY,
            is_abstract: false,
            is_nillable: false,
            preset: None,
            sealed: Methods::NONE,
            blocked: Methods::NONE,
            head: None,
            substitutes: Vec::new(),
            constraints: 0..0,
        });
        ElementId(self.schema.elements.len() as u32 - 1)
    }

    pub(super) fn global_element(&mut self, id: ElementId, tag: Tag<'d>) -> Result<ElementId> {
        if let Some(written) = tag.get("substitutionGroup") {
            if written.contains(is_space) {
                return Err(
                    tag.fault(version::RULE, format!("a list in substitutionGroup {}", version::UNSUPPORTED))
                );
            }
            let name = self.name(tag, written)?;
            let number = self.definition(Space::Element, name, tag)?;
            self.built(number, tag)?;
            let head = ElementId(self.numbers[number]);
            let type_id = self.schema[head].type_id;
            let element = &mut self.schema.elements[id.0 as usize];
            (element.head, element.type_id) = (Some(head), type_id);
        }
        self.declare_element(id, tag)
    }

    /// The element that a content model declares or refers to at `tag`.
    pub(super) fn local_element(&mut self, tag: Tag<'d>) -> Result<ElementId> {
        if let Some(written) =
            self.reference(tag, &["type", "form", "default", "fixed", "nillable", "block"])?
        {
            let name = self.name(tag, written)?;
            return Ok(ElementId(self.numbers[self.definition(Space::Element, name, tag)?]));
        }
        let name = tag.local_name("elementFormDefault", &mut self.schema.names)?;
        let id = self.reserve_element(name, tag);
        self.declare_element(id, tag)
    }

    /// The `ref` of a local declaration, or `None` if it has a name. A `ref` rules out the `excluded`.
    pub(super) fn reference(&self, tag: Tag<'d>, excluded: &[&str]) -> Result<Option<&'d str>> {
        let fault = |cause: String| Err(tag.fault(&format!("src-{}", tag.kind()), cause));
        let extra = excluded.iter().copied().find(|attribute| tag.get(attribute).is_some());
        match (tag.get("name"), tag.get("ref"), extra.or(tag.children().next().map(Tag::kind))) {
            (Some(_), None, _) => Ok(None),
            (None, Some(written), None) => Ok(Some(written)),
            (None, Some(_), Some(extra)) => fault(format!("<{}> with ref cannot have {extra}", tag.kind())),
            _ => fault(format!("<{}> needs either name or ref", tag.kind())),
        }
    }

    /// The type that a declaration names or holds.
    pub(super) fn declared_type(&mut self, tag: Tag<'d>) -> Result<Option<TypeId>> {
        match (tag.get("type"), tag.child(&["simpleType", "complexType"])) {
            (Some(written), None) => self.named_type(tag, written).map(Some),
            (None, inner) => Ok(inner.map(|inner| self.anonymous_type(inner, tag))),
            (Some(_), Some(inner)) => {
                let cause = format!("both the attribute type and a <{}> are given", inner.kind());
                Err(tag.fault(&format!("src-{}", tag.kind()), cause))
            }
        }
    }

    fn declare_element(&mut self, id: ElementId, tag: Tag<'d>) -> Result<ElementId> {
        let (type_id, first_constraint) = (self.declared_type(tag)?, self.schema.constraints.len());
        for constraint in tag.children().filter(|child| matches!(child.kind(), "unique" | "key" | "keyref")) {
            self.add_constraint(constraint)?;
        }
        let (element, derivation) =
            (&mut self.schema.elements[id.0 as usize], Methods::EXTENSION | Methods::RESTRICTION);
        element.type_id = type_id.unwrap_or(element.type_id);
        element.constraints = first_constraint..self.schema.constraints.len();
        element.is_abstract = tag.flag("abstract")? == Some(true);
        element.is_nillable = tag.flag("nillable")? == Some(true);
        element.preset = tag.preset()?;
        element.sealed = tag.methods("final", derivation)?;
        element.blocked = tag.methods("block", derivation | Methods::SUBSTITUTION)?;
        Ok(id)
    }

    fn add_constraint(&mut self, tag: Tag<'d>) -> Result<()> {
        let (name, number) =
            (self.schema.names.add(&tag.document.target, tag.name()), self.schema.constraints.len());
        if *self.constraint_numbers.entry(name).or_insert(number) != number {
            self.checker.breach(
                tag.at(),
                "sch-props-correct",
                format!("two identity constraints are called {}", tag.name()),
            );
        }
        let mut paths = tag.children().map(|part| {
            let written = part.get("xpath").unwrap_or_default();
            let wrong = |cause: &str| {
                part.fault(&format!("c-{}-xpath", part.kind()), format!("in the path \"{written}\", {cause}"))
            };
            let paths = Path::parse_all(written, &part.node.bindings, &mut self.schema.names)
                .map_err(|cause| wrong(&cause))?;
            if part.kind() == "selector" && paths.iter().any(|path| path.attribute.is_some()) {
                return Err(wrong("a selector picks an attribute"));
            }
            Ok((written.to_owned(), paths))
        });
        let (_, selector) = paths.next().transpose()?.unwrap_or_default();
        let fields = paths.collect::<Result<_>>()?;
        let kind = if tag.kind() == "key" { ConstraintKind::Key } else { ConstraintKind::Unique };
        self.key_references.extend((tag.kind() == "keyref").then_some((number, tag)));
        self.schema.constraints.push(Constraint { name, kind, selector, fields });
        Ok(())
    }

    pub(super) fn link_key_references(&mut self) -> Result<()> {
        let references = std::mem::take(&mut self.key_references);
        let is_reference = |number| references.binary_search_by_key(&number, |&(number, _)| number).is_ok();
        for &(number, tag) in &references {
            let written = tag.get("refer").unwrap_or_default();
            let name = self.name(tag, written)?;
            let key = self.constraint_numbers.get(&name).copied().filter(|&key| !is_reference(key));
            let key =
                key.ok_or_else(|| tag.fault("src-resolve", format!("no key or unique is called {written}")))?;
            let constraints = &mut self.schema.constraints;
            let (own, wanted) = (constraints[number].fields.len(), constraints[key].fields.len());
            if own != wanted {
                return Err(tag.fault(
                    "c-props-correct",
                    format!("this keyref has {own} fields, but {written} has {wanted}"),
                ));
            }
            constraints[number].kind = ConstraintKind::KeyRef(key);
        }
        Ok(())
    }

    /// Tells each head of a substitution group which elements may stand for it (section 3.3.6).
    pub(super) fn gather_substitutes(&mut self) -> Result<()> {
        for member in self.schema.element_ids() {
            let mut next = self.schema[member].head;
            while let Some(head) = next {
                self.checker.spend(limits::NESTING, self.schema[member].at)?;
                let (own, above) = (self.schema[member].type_id, &self.schema[head]);
                let is_barred = |(methods, by_types): (Methods, _)| methods.meets(above.blocked | by_types);
                let is_blocked = above.blocked.has(Methods::SUBSTITUTION)
                    || self.schema.derivation(own, above.type_id).is_some_and(is_barred);
                next = above.head;
                self.schema.elements[head.0 as usize].substitutes.extend((!is_blocked).then_some(member));
            }
        }
        Ok(())
    }
}

//! Complex types (part 1, section 3.4.2).

use dtdsim_core::Result;

use super::Builder;
use crate::xsd::components::{Compositor, Content, Methods, Particle, Simple, Term, TypeId};
use crate::xsd::source::{Tag, version};

impl<'d> Builder<'d, '_> {
    pub(super) fn complex_type(&mut self, id: TypeId, tag: Tag<'d>) -> Result<()> {
        let wrapper = tag.child(&["simpleContent", "complexContent"]);
        let step = wrapper.map_or(tag, Tag::first_child);
        let base = step.get("base").map_or(Ok(TypeId::ANY), |written| self.named_type(step, written))?;
        self.complete(base, step)?;
        let method = if step.kind() == "extension" { Methods::EXTENSION } else { Methods::RESTRICTION };
        self.check_unsealed(base, method, step);

        let is_mixed =
            wrapper.map_or(Ok(None), |wrapper| wrapper.flag("mixed"))?.or(tag.flag("mixed")?) == Some(true);
        let content = match wrapper.map(Tag::kind) {
            Some("simpleContent") => {
                Content { value: Some(self.simple_content(base, step)?), ..Content::default() }
            }
            _ if self.schema[base].is_simple => {
                let cause =
                    format!("the type {} is simple, so it needs <simpleContent>", self.schema[base].title);
                return Err(step.fault("src-ct", cause));
            }
            _ => {
                let own = self.own_content(step, is_mixed)?;
                if method == Methods::EXTENSION { self.extend(base, own, step)? } else { own }
            }
        };
        let attributes = self.derived_attributes(base, step)?;
        let (own, derivation) = (self.type_mut(id), Methods::EXTENSION | Methods::RESTRICTION);
        (own.base, own.method, own.content, own.attributes) = (base, method, content, attributes);
        (own.sealed, own.blocked) = (tag.methods("final", derivation)?, tag.methods("block", derivation)?);
        own.is_abstract = tag.flag("abstract")? == Some(true);
        Ok(())
    }

    fn simple_content(&mut self, base: TypeId, step: Tag<'d>) -> Result<Simple> {
        let (inherited, title) = (self.schema[base].content.value.clone(), self.schema[base].title.clone());
        let no_value =
            || step.fault("src-ct", format!("the type {title} has no simple content to derive from"));
        if step.kind() == "extension" {
            return inherited.ok_or_else(no_value);
        }
        if self.schema[base].is_simple {
            self.checker.breach(
                step.at(),
                "src-ct",
                format!("the simple type {title} can only be extended here"),
            );
        }
        let narrowed = match step.child(&["simpleType"]) {
            Some(tag) => {
                let id = self.anonymous_type(tag, step);
                self.simple(id, step)?
            }
            None => inherited.ok_or_else(no_value)?,
        };
        let id = self.reserve_type(None, title);
        self.restrict(id, &narrowed, step)?;
        self.simple(id, step)
    }

    /// The content that `step` itself gives.
    fn own_content(&mut self, step: Tag<'d>, is_mixed: bool) -> Result<Content> {
        let Some(tag) = step.child(&["group", "all", "choice", "sequence"]) else {
            return Ok(Content { is_mixed, ..Content::default() });
        };
        let says_nothing = |particle: &Particle| {
            tag.kind() != "group" && tag.node.children.is_empty() && particle.is_emptiable()
        };
        let particle = self.particle(tag)?.filter(|particle| !says_nothing(particle));
        Ok(Content { value: None, particle, is_mixed })
    }

    /// The content of `base`, and then `own`.
    fn extend(&mut self, base: TypeId, own: Content, step: Tag) -> Result<Content> {
        const RULE: &str = "cos-ct-extends";
        let (inherited, title) = (self.schema[base].content.clone(), &self.schema[base].title);
        let is_empty =
            |content: &Content| content.value.is_none() && content.particle.is_none() && !content.is_mixed;
        if is_empty(&own) || is_empty(&inherited) {
            return Ok(if is_empty(&own) { inherited } else { own });
        }
        if inherited.value.is_some() {
            return Err(step
                .fault(RULE, format!("the type {title} has simple content, to which nothing can be added")));
        }
        if own.is_mixed != inherited.is_mixed {
            self.checker.breach(
                step.at(),
                RULE,
                format!("either both this type and {title} are mixed, or neither"),
            );
        }
        let particle = match (inherited.particle, own.particle) {
            (Some(first), Some(second)) if first.is_all() && second.is_all() => {
                return Err(step.fault(version::RULE, format!("extending <all> {}", version::UNSUPPORTED)));
            }
            (Some(first), Some(second)) => Some(Particle::once(
                Term::Group(self.group(Compositor::Sequence, vec![first, second], step)?),
                step.at(),
            )),
            (first, second) => first.or(second),
        };
        Ok(Content { value: None, particle, is_mixed: own.is_mixed || inherited.is_mixed })
    }
}

//! Particles, model groups and wildcards (part 1, sections 3.7 to 3.10).

use std::sync::Arc;

use dtdsim_core::syntax::words;
use dtdsim_core::{Error, Label, Result};
use dtdsim_datatypes::is_uri;

use super::{Builder, Built, too_deep};
use crate::xsd::components::{Compositor, Group, Particle, Term};
use crate::xsd::limits;
use crate::xsd::names::Namespace;
use crate::xsd::source::{Space, Tag, version};
use crate::xsd::wildcard::{Process, Wildcard};

const ALL_LIMITED: &str = "cos-all-limited";

impl<'d> Builder<'d, '_> {
    /// `None` if it may not occur at all.
    pub(super) fn particle(&mut self, tag: Tag<'d>) -> Result<Option<Particle>> {
        let term = match tag.kind() {
            "element" => Term::Element(self.local_element(tag)?),
            "any" => Term::Any(Arc::new(self.wildcard(tag)?)),
            "group" => match self.referred(Space::Group, tag)? {
                Built::Group(group) => Term::Group(group),
                _ => unreachable!("a name in the space of groups is a group's"),
            },
            _ => Term::Group(self.deeper(tag, |builder| builder.model_group(tag))?),
        };
        let (min, max) = tag.occurs()?;
        let particle = Particle { min, max, term, at: tag.at() };
        if particle.is_all() && (max > 1 || (max == 0 && tag.kind() == "all")) {
            return Err(tag.fault(ALL_LIMITED, "<all> must have a maxOccurs of 1"));
        }
        Ok((max > 0).then_some(particle))
    }

    /// The `all`, `choice` or `sequence` at `tag`.
    pub(super) fn model_group(&mut self, tag: Tag<'d>) -> Result<Arc<Group>> {
        let compositor = match tag.kind() {
            "all" => Compositor::All,
            "choice" => Compositor::Choice,
            _ => Compositor::Sequence,
        };
        let mut particles = Vec::new();
        for child in tag.children() {
            particles.extend(self.particle(child)?);
            if compositor == Compositor::All && particles.last().is_some_and(|member| member.max > 1) {
                return Err(
                    child.fault(version::RULE, format!("repeating within <all> {}", version::UNSUPPORTED))
                );
            }
        }
        self.group(compositor, particles, tag)
    }

    pub(super) fn group(
        &mut self,
        compositor: Compositor,
        particles: Vec<Particle>,
        tag: Tag,
    ) -> Result<Arc<Group>> {
        if particles.iter().any(Particle::is_all) {
            return Err(tag.fault(ALL_LIMITED, "<all> must be the whole of a content model"));
        }
        match Group::new(compositor, particles) {
            group if group.depth > limits::NESTING => Err(too_deep(tag)),
            group if group.size > limits::PARTICLES => {
                let cause = format!("a content model has over {} particles", limits::PARTICLES);
                Err(Error::limit(cause).at(tag.location()))
            }
            group => Ok(Arc::new(group)),
        }
    }

    /// The `any` or `anyAttribute` at `tag`.
    pub(super) fn wildcard(&mut self, tag: Tag) -> Result<Wildcard> {
        let choices = [("strict", Process::Strict), ("lax", Process::Lax), ("skip", Process::Skip)];
        let process = tag.choice("processContents", &choices)?.unwrap_or(Process::Strict);
        let names = &mut self.schema.names;
        let target = names.add_namespace(&tag.document.target);
        let namespace = |word| match word {
            "##targetNamespace" => Ok(target),
            "##local" => Ok(Namespace::ABSENT),
            uri if is_uri(uri) => Ok(names.add_namespace(&Label::new(uri))),
            _ => Err(tag.wrong_value("namespace", "##any, ##other or a list of namespaces")),
        };
        Ok(match tag.get("namespace").unwrap_or("##any") {
            "##any" => Wildcard::any(process),
            "##other" => Wildcard { is_negated: true, listed: [target, Namespace::ABSENT].into(), process },
            list => Wildcard {
                is_negated: false,
                listed: words(list).map(namespace).collect::<Result<_>>()?,
                process,
            },
        })
    }
}

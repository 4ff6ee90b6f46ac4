//! Pruning a DTD.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::{Error, Label, Result};
use dtdsim_schema::relaxng::{ExpandedName, NameClass, Operator};
use dtdsim_xml::dtd::{self, AttributeDeclaration, AttributeKind, Content, Dtd, Particle};

use super::{keep_values, used_values};
use crate::evidence::{Evidence, Tag, Usage};
use crate::learn::in_documents;
use crate::limits;
use crate::model::{Attribute, Definition, Model, Pattern, Presence, Repetition};
use crate::write::entity_declaration;

/// `evidence` has the names as they are written, and so has the result.
pub fn prune_dtd(dtd: &Dtd, evidence: &Evidence) -> Result<Model> {
    let numbers = BTreeMap::from_iter(dtd.declarations().iter().map(|(name, _)| name).zip(0..));
    let element =
        |name: &Label| numbers.get(name).map_or(Pattern::NotAllowed, |&number| Pattern::Element(number));
    let (unused, mut definitions) = (Usage::default(), Vec::new());
    for (name, content) in dtd.declarations().iter() {
        let usage = evidence.elements.get(&written(name)).map_or(&unused, |element| &element.overall);
        let child = |name: &Label| {
            if usage.children.contains_key(&written(name)) { element(name) } else { Pattern::NotAllowed }
        };
        let content = match &**content {
            _ if usage.count.occurrences == 0 => Pattern::Empty,
            Content::Empty => Pattern::Empty,
            Content::Any => Pattern::mixed(usage.children.keys().map(|tag| element(&tag.local))),
            Content::Mixed(names) => Pattern::mixed(names.iter().map(child)),
            Content::Children(particles) => match children(particles, child)? {
                // White space is allowed only beside children, so one of them must stay.
                Pattern::Empty if usage.padded > 0 => optional_child(&children(particles, element)?),
                // No document has this element as it must be, which is for the original to say.
                Pattern::NotAllowed => children(particles, element)?,
                pruned => pruned,
            },
        };
        let declared = dtd.attributes(name).all().map(|(declared, _)| declared);
        definitions.push(Definition {
            title: name.to_string(),
            comment: if usage.count.documents == 0 {
                "unused".into()
            } else {
                in_documents(usage.count, evidence)
            },
            names: NameClass::Name(written(name).expanded()),
            attributes: declared.filter_map(|declared| attribute(declared, usage, evidence)).collect(),
            content,
        });
    }
    let start = Pattern::choice(evidence.roots().map(|(tag, _)| element(&tag.local)));
    let mut model = Model { start, definitions, declarations: entities(dtd, evidence), ..Model::default() };
    model.drop_impossible();
    model.put_in_order();
    Ok(model)
}

fn written(name: &Label) -> Tag {
    Tag { local: name.clone(), ..Tag::default() }
}

/// The content model that `particles` spell, with `child` for each name.
fn children(particles: &[Particle], child: impl Fn(&Label) -> Pattern) -> Result<Pattern> {
    // Each with the depth of its groups.
    let mut operands: Vec<(Pattern, usize)> = Vec::new();
    for particle in particles {
        let (count, operator, how) = match *particle {
            Particle::Name(ref name) => {
                operands.push((child(name), 0));
                continue;
            }
            Particle::Sequence(count) => (count, Operator::Group, Repetition::ONCE),
            Particle::Choice(count) => (count, Operator::Choice, Repetition::ONCE),
            Particle::Optional => (1, Operator::Group, Repetition::OPTIONAL),
            Particle::ZeroOrMore => (1, Operator::Group, Repetition::ZERO_OR_MORE),
            Particle::OneOrMore => (1, Operator::Group, Repetition::ONE_OR_MORE),
        };
        let (parts, depths): (Vec<_>, Vec<usize>) = operands.drain(operands.len() - count..).unzip();
        let depth = depths.into_iter().max().unwrap_or(0) + usize::from(count > 1);
        if depth > limits::GROUP_NESTING {
            return Err(Error::limit(format!(
                "a content model has groups over {} deep",
                limits::GROUP_NESTING
            )));
        }
        operands.push((Pattern::join(operator, parts).repeated(how), depth));
    }
    Ok(operands.pop().map_or(Pattern::Empty, |(pattern, _)| pattern))
}

/// The least of `content` that still allows a child, given that it allows none.
fn optional_child(content: &Pattern) -> Pattern {
    let with_only = |kept: usize| {
        content.with_elements(&mut |number| {
            if number == kept { Pattern::Element(number) } else { Pattern::NotAllowed }
        })
    };
    content
        .elements()
        .map(with_only)
        .find(|pattern| *pattern != Pattern::Empty)
        .unwrap_or_else(|| content.clone())
}

/// An attribute stays if it is used, or if it must be there or is there by default.
fn attribute(declared: &AttributeDeclaration, usage: &Usage, evidence: &Evidence) -> Option<Attribute> {
    let tag = written(&declared.name.qualified);
    let used = usage.attributes.get(&tag);
    let presence = match (declared.presence, declared.default.as_deref()) {
        (dtd::Presence::Required, _) => Presence::Required,
        (dtd::Presence::Fixed, Some(value)) => Presence::Fixed(value.into()),
        (_, Some(value)) => Presence::Default(value.into()),
        (_, None) => used.map(|_| Presence::Optional)?,
    };
    let value = match (&declared.kind, declared.kind.enumeration()) {
        (AttributeKind::Text, _) => Pattern::Text,
        (kind, None) => Pattern::data(kind.keyword()),
        (_, Some(listed)) => {
            let all = Pattern::choice(listed.values().map(Pattern::token));
            let mut values = used_values(used.into_iter());
            values.iter_mut().for_each(|values| values.extend(declared.default.as_deref()));
            values
                .map(|values| keep_values(&all, &values))
                .filter(|kept| *kept != Pattern::NotAllowed)
                .unwrap_or(all)
        }
    };
    let comment = used.map_or("unused".into(), |used| in_documents(used.values.count, evidence));
    Some(Attribute { name: tag.expanded(), value, presence, comment })
}

/// The internal entities of `dtd` that the documents refer to, directly or through others.
fn entities(dtd: &Dtd, evidence: &Evidence) -> Vec<String> {
    let mut wanted = Vec::from_iter(evidence.entities.keys().map(|(name, _)| name.as_str()));
    let mut found = BTreeSet::new();
    while let Some(name) = wanted.pop() {
        if let Some(text) = dtd.entity_text(name).filter(|&text| found.insert((name, text))) {
            wanted.extend(crate::observe::entities_in(text));
        }
    }
    found.into_iter().map(|(name, text)| entity_declaration(name, text)).collect()
}

impl Model {
    /// Turns the names as a DTD has them into names in namespaces, by what each prefix means in `evidence`.
    pub(crate) fn resolve_prefixes(&mut self, evidence: &Evidence) {
        let mut tags = Vec::from_iter(evidence.tags());
        tags.sort_by_key(|&(_, occurrences)| occurrences);
        let prefixed = tags.iter().filter(|(tag, _)| !tag.prefix.as_str().is_empty());
        let meanings = BTreeMap::from_iter(prefixed.map(|(tag, _)| (tag.prefix.as_str(), &tag.namespace)));
        let elements = tags.iter().filter(|(tag, _)| evidence.elements.contains_key(tag));
        let elements = BTreeMap::from_iter(elements.map(|(tag, _)| (tag.as_written().local, tag.expanded())));
        let resolved = |name: &ExpandedName| match name.local.as_str().rsplit_once(':') {
            Some((prefix, local)) => {
                ExpandedName::new(meanings.get(prefix).copied().cloned().unwrap_or_default(), local)
            }
            None => name.clone(),
        };
        for definition in &mut self.definitions {
            let name = definition.name();
            let name = elements.get(&name.local).cloned().unwrap_or_else(|| resolved(&name));
            (definition.title, definition.names) = (name.local.to_string(), NameClass::Name(name));
            definition
                .attributes
                .retain(|attribute| !written(&attribute.name.local).is_namespace_declaration());
            definition.attributes.iter_mut().for_each(|attribute| attribute.name = resolved(&attribute.name));
        }
    }
}

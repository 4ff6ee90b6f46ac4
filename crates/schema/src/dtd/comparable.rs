//! What a DTD says of each tag, for comparison with another schema.

use std::collections::BTreeMap;

use dtdsim_core::limits::PATTERN_NESTING;
use dtdsim_core::{Error, Label, Result};
use dtdsim_xml::dtd::{AttributeDeclaration, Content, Dtd, Particle, Presence};

use crate::differences::{Alphabet, AttributeUse, Comparable, TEXT, Tag, Values};
use crate::relaxng::ExpandedName;
use crate::terms::{Term, Terms};

impl Comparable for Dtd {
    fn representatives(&self) -> Vec<ExpandedName> {
        Vec::new()
    }

    fn tags(&self, alphabet: &Alphabet, terms: &mut Terms<Label>) -> Result<BTreeMap<Label, Tag>> {
        let (mut tags, mut any) = (BTreeMap::<Label, Tag>::new(), None);
        let all_names = || self.declarations().iter().map(|(name, _)| name);
        for (name, content) in self.declarations().iter() {
            let too_deep =
                || Error::limit(format!("the content model of {name} is nested over {PATTERN_NESTING} deep"));
            let content = match &**content {
                Content::Empty => Term::EMPTY,
                Content::Any => *any.get_or_insert_with(|| mixed(all_names(), alphabet, terms)),
                Content::Mixed(names) => mixed(names.iter(), alphabet, terms),
                Content::Children(particles) => children(particles, alphabet, terms).ok_or_else(too_deep)?,
            };
            let attributes = self.attributes(name).all();
            let attributes = attributes.filter_map(|(declared, _)| {
                Some((alphabet.attribute(&declared.name)?, attribute_use(declared)))
            });
            let tag = tags.entry(alphabet.tag(name)).or_default();
            tag.contents.push(content);
            tag.attributes.push(attributes.collect());
        }
        Ok(tags)
    }
}

fn attribute_use(
    AttributeDeclaration { kind, presence, default, .. }: &AttributeDeclaration,
) -> AttributeUse {
    let mut values = Values::default();
    match (presence, default, kind.enumeration()) {
        (Presence::Fixed, Some(fixed), _) => values.add_literal(fixed),
        (.., Some(listed)) => listed.values().for_each(|value| values.add_literal(value)),
        (.., None) => values.add_type(kind.keyword()),
    }
    AttributeUse {
        is_required: *presence == Presence::Required,
        values,
        default: default.as_deref().map(String::from),
    }
}

fn mixed<'n>(names: impl Iterator<Item = &'n Label>, alphabet: &Alphabet, terms: &mut Terms<Label>) -> Term {
    let labels = names.map(|name| alphabet.tag(name)).chain([TEXT.into()]);
    let leaves: Vec<_> = labels.map(|label| terms.leaf(label)).collect();
    let any = terms.choice(&leaves);
    terms.zero_or_more(any)
}

/// `None` past the limit on nesting.
fn children(particles: &[Particle], alphabet: &Alphabet, terms: &mut Terms<Label>) -> Option<Term> {
    let mut stack: Vec<(Term, usize)> = Vec::new();
    for particle in particles {
        let count = match *particle {
            Particle::Name(_) => 0,
            Particle::Sequence(count) | Particle::Choice(count) => count,
            _ => 1,
        };
        let (parts, depths): (Vec<_>, Vec<_>) = stack.drain(stack.len() - count..).unzip();
        let term = match particle {
            Particle::Name(name) => terms.leaf(alphabet.tag(name)),
            Particle::Sequence(_) => terms.group(&parts),
            Particle::Choice(_) => terms.choice(&parts),
            Particle::Optional => terms.optional(parts[0]),
            Particle::ZeroOrMore => terms.zero_or_more(parts[0]),
            Particle::OneOrMore => terms.one_or_more(parts[0]),
        };
        let depth = 1 + depths.into_iter().max().unwrap_or(0);
        if depth > PATTERN_NESTING {
            return None;
        }
        stack.push((term, depth));
    }
    stack.pop().map(|(term, _)| term)
}

//! A schema's content models as terms, so that it can be compared with one in any language.

use std::collections::BTreeMap;

use dtdsim_core::{Error, Label, Result};
use dtdsim_datatypes::{Datatype, Variety};
use rustc_hash::FxHashMap;

use super::components::{self, Components, Compositor, Particle, TypeId, UNBOUNDED};
use super::limits;
use super::names::Symbol;
use super::wildcard::Wildcard;
use crate::differences::{Alphabet, AttributeUse, AttributeUses, Comparable, Tag, Values, text};
use crate::relaxng::{ExpandedName, NameClass};
use crate::terms::{Term, Terms};

impl Comparable for Components {
    fn representatives(&self) -> Vec<ExpandedName> {
        let declared = self.states().into_iter().map(|(name, _)| self.expanded_name(name));
        let wildcards = self.type_ids().flat_map(|id| self.model(id).wildcards());
        declared
            .chain(wildcards.flat_map(|(_, wildcard)| self.name_class(wildcard).representatives()))
            .collect()
    }

    fn tags(&self, alphabet: &Alphabet, terms: &mut Terms<Label>) -> Result<BTreeMap<Label, Tag>> {
        let mut translator = Translator { schema: self, alphabet, terms };
        let (mut tags, mut contents) = (BTreeMap::<Label, Tag>::new(), FxHashMap::default());
        for (name, id) in self.states() {
            let content = contents.entry(id).or_insert_with(|| translator.content(id)).clone()?;
            let tag = tags.entry(self.names.local(name).clone()).or_default();
            tag.namespaces.insert(self.names.uri_of(name).clone());
            tag.contents.push(content);
            tag.attributes.push(self.attribute_uses(id));
        }
        Ok(tags)
    }
}

impl Components {
    fn expanded_name(&self, name: Symbol) -> ExpandedName {
        ExpandedName { local: self.names.local(name).clone(), namespace: self.names.uri_of(name).clone() }
    }

    fn attribute_uses(&self, id: TypeId) -> AttributeUses {
        let (attributes, mut uses) = (&self[id].attributes, AttributeUses::new());
        for attribute in &attributes.declared {
            let default = attribute.preset.as_ref().map(|preset| preset.text.clone());
            let mut own =
                AttributeUse { is_required: attribute.is_required, default, ..AttributeUse::default() };
            match &attribute.preset {
                Some(fixed) if fixed.is_fixed => own.values.add_literal(&fixed.text),
                _ => add_values(&attribute.simple.datatype, &mut own.values),
            }
            uses.insert(AttributeUse::name(&self.expanded_name(attribute.name)), own);
        }
        if let Some(class) = attributes.wildcard.as_ref().map(|wildcard| self.name_class(wildcard)) {
            for name in class.representatives().iter().filter(|name| class.contains(name)) {
                uses.entry(AttributeUse::name(name)).or_default().values.add_type("text");
            }
        }
        uses
    }

    fn name_class(&self, wildcard: &Wildcard) -> NameClass {
        let uris = wildcard.listed.iter().map(|&namespace| self.names.uri(namespace).clone());
        let listed =
            uris.map(|uri| NameClass::Wildcard { namespace: Some(uri), except: Vec::new() }).collect();
        if wildcard.is_negated {
            NameClass::Wildcard { namespace: None, except: listed }
        } else {
            NameClass::Choice(listed)
        }
    }
}

fn add_values(datatype: &Datatype, values: &mut Values) {
    match (datatype.enumeration(), datatype.variety()) {
        (Some(literals), _) => literals.iter().for_each(|literal| values.add_literal(literal)),
        (_, Variety::Union(members)) if !datatype.has_own_facets() => {
            members.iter().for_each(|member| add_values(member, values))
        }
        _ => values.add_type(&datatype.to_string()),
    }
}

struct Translator<'t> {
    schema: &'t Components,
    alphabet: &'t Alphabet,
    terms: &'t mut Terms<Label>,
}

impl Translator<'_> {
    fn content(&mut self, id: TypeId) -> Result<Term> {
        let own = &self.schema[id];
        if let Some(simple) = &own.content.value {
            return Ok(text(self.terms, simple.datatype.allows("", &())));
        }
        if own.content.particle.as_ref().is_some_and(|particle| weight(particle) > limits::PARTICLES as u64) {
            return Err(Error::limit(format!(
                "the counts in the type {} are too large to compare",
                own.title
            )));
        }
        let children = own.content.particle.as_ref().map_or(Term::EMPTY, |particle| self.particle(particle));
        let between = if own.content.is_mixed { text(self.terms, true) } else { Term::EMPTY };
        Ok(self.terms.interleave(&[children, between]))
    }

    fn particle(&mut self, particle: &Particle) -> Term {
        let schema = self.schema;
        let once = match &particle.term {
            components::Term::Any(wildcard) => self.alphabet.any_of(&schema.name_class(wildcard), self.terms),
            &components::Term::Element(head) => {
                let members = schema[head].substitutes.iter().chain([&head]).map(|&member| &schema[member]);
                let names = members
                    .filter(|member| !member.is_abstract)
                    .map(|member| schema.names.local(member.name));
                let leaves: Vec<_> = names.map(|name| self.terms.leaf(name.clone())).collect();
                self.terms.choice(&leaves)
            }
            components::Term::Group(group) => {
                let parts: Vec<_> = group.particles.iter().map(|member| self.particle(member)).collect();
                match group.compositor {
                    Compositor::Sequence => self.terms.group(&parts),
                    Compositor::Choice => self.terms.choice(&parts),
                    Compositor::All => self.terms.interleave(&parts),
                }
            }
        };
        let (needed, further) = match (particle.min, particle.max) {
            (0, UNBOUNDED) => (0, self.terms.zero_or_more(once)),
            (min, UNBOUNDED) => (min - 1, self.terms.one_or_more(once)),
            (min, max) => (min, self.up_to(once, max - min)),
        };
        let needed = self.terms.group(&vec![once; needed as usize]);
        self.terms.group(&[needed, further])
    }

    /// `term` up to `count` times, in as many steps as `count` has binary digits.
    fn up_to(&mut self, term: Term, count: u64) -> Term {
        if count == 0 {
            return Term::EMPTY;
        }
        let is_odd = count % 2 == 1;
        let (first, rest) = if is_odd {
            let pair = self.terms.group(&[term, term]);
            (self.terms.optional(term), self.up_to(pair, count / 2))
        } else {
            (term, self.up_to(term, count - 1))
        };
        let both = self.terms.group(&[first, rest]);
        if is_odd { both } else { self.terms.optional(both) }
    }
}

/// How large `particle` is with its needed rounds written out, and all those that can be empty.
fn weight(particle: &Particle) -> u64 {
    let Some(group) = particle.group() else { return particle.min.max(1) };
    let rounds =
        if group.is_emptiable && particle.max != UNBOUNDED { particle.max } else { particle.min.max(1) };
    group.particles.iter().map(weight).fold(1, u64::saturating_add).saturating_mul(rounds)
}

//! Pruning a RELAX NG grammar.

use dtdsim_schema::relaxng::{self, ElementId, Grammar, NameClass, Operator, PatternId};
use rustc_hash::FxHashMap;

use super::{keep_values, used_values};
use crate::evidence::{Evidence, Tag, Usage};
use crate::learn::in_documents;
use crate::model::{Attribute, Datatype, Definition, Model, Pattern, Presence, Repetition};

/// `evidence` goes by namespaces.
pub fn prune_grammar(grammar: &Grammar, evidence: &Evidence) -> Model {
    let definition = |(_, element): (ElementId, &relaxng::Element)| {
        let used = Vec::from_iter(
            evidence.elements.iter().filter(|(tag, _)| element.names.contains(&tag.expanded())),
        );
        let usages = Vec::from_iter(used.iter().map(|(_, element)| &element.overall));
        let children = usages.iter().flat_map(|usage| usage.children.keys()).collect();
        let content = match usages.is_empty() {
            true => Pattern::NotAllowed,
            false => Pruner { grammar, usages: &usages, children, known: FxHashMap::default() }
                .pattern(element.content),
        };
        let title = match &element.names {
            NameClass::Name(name) => name.local.to_string(),
            _ => element.definition.as_ref().map_or("any".into(), ToString::to_string),
        };
        let comment = match usages[..] {
            [only] => in_documents(only.count, evidence),
            _ => format!("for {} names", usages.len()),
        };
        let (attributes, content) = lift_attributes(content, &usages, evidence);
        Definition { title, comment, names: element.names.clone(), attributes, content }
    };
    let children = evidence.roots().map(|(tag, _)| tag).collect();
    let start =
        Pruner { grammar, usages: &[], children, known: FxHashMap::default() }.pattern(grammar.start());
    let mut model =
        Model { start, definitions: grammar.elements().map(definition).collect(), ..Model::default() };
    model.drop_impossible();
    model.put_in_order();
    model
}

/// Prunes the content of one element pattern.
struct Pruner<'p> {
    grammar: &'p Grammar,
    /// Those of the names that it matches.
    usages: &'p [&'p Usage],
    children: Vec<&'p Tag>,
    known: FxHashMap<PatternId, Pattern>,
}

impl Pruner<'_> {
    fn pattern(&mut self, id: PatternId) -> Pattern {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        let pruned = match &self.grammar[id] {
            relaxng::Pattern::Element(element) => {
                let names = &self.grammar[*element].names;
                let is_used = self.children.iter().any(|child| names.contains(&child.expanded()));
                if is_used { Pattern::Element(element.index()) } else { Pattern::NotAllowed }
            }
            relaxng::Pattern::Attribute(names, value) => self.attribute(names, *value),
            relaxng::Pattern::Join(operator, parts) => {
                Pattern::join(*operator, parts.iter().map(|&part| self.pattern(part)))
            }
            relaxng::Pattern::OneOrMore(part) => self.pattern(*part).repeated(Repetition::ONE_OR_MORE),
            _ => whole(self.grammar, id),
        };
        self.known.insert(id, pruned.clone());
        pruned
    }

    fn attribute(&self, names: &NameClass, value: PatternId) -> Pattern {
        let all = self.usages.iter().flat_map(|usage| &usage.attributes);
        let used = Vec::from_iter(all.filter(|(tag, _)| names.contains(&tag.expanded())).map(|(_, own)| own));
        if used.is_empty() {
            return Pattern::NotAllowed;
        }
        let value = whole(self.grammar, value);
        match used_values(used.into_iter()).map(|used| keep_values(&value, &used)).unwrap_or(value) {
            Pattern::NotAllowed => Pattern::NotAllowed,
            value => Pattern::Attribute(names.clone(), Box::new(value)),
        }
    }
}

/// A pattern of text or values, as it is.
fn whole(grammar: &Grammar, id: PatternId) -> Pattern {
    let datatype = |own: &relaxng::Datatype| Datatype {
        library: own.library().into(),
        name: own.name().into(),
        parameters: own.parameters().to_vec(),
    };
    let part = |id: &PatternId| whole(grammar, *id);
    match &grammar[id] {
        relaxng::Pattern::Empty => Pattern::Empty,
        relaxng::Pattern::Text => Pattern::Text,
        relaxng::Pattern::Join(operator, parts) => Pattern::join(*operator, parts.iter().map(part)),
        relaxng::Pattern::OneOrMore(repeated) => part(repeated).repeated(Repetition::ONE_OR_MORE),
        relaxng::Pattern::List(words) => Pattern::List(Box::new(part(words))),
        // The prefix of such a value means what it does only in the file where it is written.
        relaxng::Pattern::Value(own, _) if ["QName", "NOTATION"].contains(&own.name()) => Pattern::NotAllowed,
        relaxng::Pattern::Value(own, literal) => Pattern::Value(datatype(own), literal.written.clone()),
        relaxng::Pattern::Data(own, except) => {
            Pattern::Data(datatype(own), except.as_ref().map(part).map(Box::new))
        }
        relaxng::Pattern::NotAllowed | relaxng::Pattern::Element(_) | relaxng::Pattern::Attribute(..) => {
            Pattern::NotAllowed
        }
    }
}

/// Takes out of `content` the attributes that depend on nothing else, so that each has a line and a count.
fn lift_attributes(content: Pattern, usages: &[&Usage], evidence: &Evidence) -> (Vec<Attribute>, Pattern) {
    let lifted = |part: &Pattern| {
        let (part, presence) = match part {
            Pattern::Repeat(Repetition::OPTIONAL, part) => (&**part, Presence::Optional),
            _ => (part, Presence::Required),
        };
        let Pattern::Attribute(NameClass::Name(name), value) = part else { return None };
        let used =
            usages.first()?.attributes.iter().find(|(tag, _)| usages.len() == 1 && tag.expanded() == *name);
        let comment = used.map(|(_, own)| in_documents(own.values.count, evidence)).unwrap_or_default();
        Some(Attribute { name: name.clone(), value: (**value).clone(), presence, comment })
    };
    let mut attributes = Vec::new();
    let rest = lift(content, &mut |part| lifted(part).map(|attribute| attributes.push(attribute)).is_some());
    (attributes, rest)
}

/// `pattern` without the parts of its groups that `takes` takes.
fn lift(pattern: Pattern, takes: &mut impl FnMut(&Pattern) -> bool) -> Pattern {
    match pattern {
        Pattern::Join(operator @ (Operator::Group | Operator::Interleave), parts) => {
            Pattern::join(operator, Vec::from_iter(parts.into_iter().map(|part| lift(part, takes))))
        }
        _ if takes(&pattern) => Pattern::Empty,
        _ => pattern,
    }
}

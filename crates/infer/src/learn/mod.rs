//! From evidence to the model of a schema.

mod content;
mod contexts;
mod expression;
mod graph;
mod ids;
mod phrases;
mod sharing;
mod support;
#[cfg(test)]
mod tests;
mod values;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use dtdsim_core::prose::counted;
use dtdsim_schema::relaxng::NameClass;

use self::content::{Children, Shuffling};
use self::ids::Identities;
use self::phrases::Phrases;
use self::values::value_pattern;
use crate::SchemaFormat;
use crate::evidence::{AttributeUsage, Count, Evidence, Field, Tag, Usage};
use crate::model::{Attribute, Definition, Model, Pattern, Presence};

pub(crate) use self::ids::has_only_references;
pub(crate) use self::support::{Closure, Support};
pub(crate) use self::values::datatypes;

/// The local name that stands for all the elements of a namespace.
pub const WILDCARD: &str = "*";

/// What a model is for.
#[derive(Clone, Copy)]
pub struct Purpose {
    pub format: SchemaFormat,
    /// Whether a validator will pass over some elements, to whose IDs nothing may then refer.
    pub skips_elements: bool,
    /// Whether rare markup has been left out, and so is not to come back as markup that is to be expected.
    pub is_strict: bool,
}

/// The tightest model that the format can express, of evidence that has the names by which the format goes.
pub fn learn(evidence: &Evidence, Purpose { format, skips_elements, is_strict }: Purpose) -> Model {
    let mut learner = Learner {
        evidence,
        format,
        support: Support { documents: evidence.documents },
        identities: Identities::of(evidence),
        phrases: if is_strict { Phrases::default() } else { Phrases::of(evidence) },
        sees_all_ids: !skips_elements,
        types: Vec::new(),
        numbers: BTreeMap::new(),
    };
    let mut roots = Vec::from_iter(evidence.roots());
    roots.sort_by_key(|(_, usage)| Reverse(usage.count.documents));
    let start = Pattern::choice(Vec::from_iter(roots.into_iter().map(|(tag, _)| learner.element(None, tag))));
    let mut definitions = Vec::new();
    while let Some(&next) = learner.types.get(definitions.len()) {
        definitions.push(learner.definition(next));
    }
    let mut model = Model { start, definitions, ..Model::default() };
    sharing::share_equal_types(&mut model);
    model.put_in_order();
    model
}

/// The elements that one definition is for.
#[derive(Clone, Copy)]
struct Type<'e> {
    tag: &'e Tag,
    /// `None` for all the contexts that have no type of their own.
    parent: Option<&'e Tag>,
    usage: &'e Usage,
}

struct Learner<'e> {
    evidence: &'e Evidence,
    format: SchemaFormat,
    support: Support,
    identities: Identities<'e>,
    phrases: Phrases<'e>,
    sees_all_ids: bool,
    /// Those referred to so far, in the order of their numbers.
    types: Vec<Type<'e>>,
    /// The number of the type of an element under a parent. Under `None`, that of its general type.
    numbers: BTreeMap<(&'e Tag, Option<&'e Tag>), usize>,
}

impl<'e> Learner<'e> {
    /// A reference to the type that `tag` has under `parent`.
    fn element(&mut self, parent: Option<&'e Tag>, tag: &'e Tag) -> Pattern {
        if let Some(&number) = self.numbers.get(&(tag, parent)) {
            return Pattern::Element(number);
        }
        let Some(element) = self.evidence.elements.get(tag) else { return Pattern::NotAllowed };
        let own = (parent.filter(|parent| self.may_be_local(parent, tag)))
            .and_then(|parent| element.by_parent.get(&Some(parent.clone())))
            .filter(|own| contexts::stands_apart(own, element, self.support));
        let chosen = Type { tag, parent: own.and(parent), usage: own.unwrap_or(&element.overall) };
        let number = *self.numbers.entry((tag, chosen.parent)).or_insert_with(|| {
            self.types.push(chosen);
            self.types.len() - 1
        });
        self.numbers.insert((tag, parent), number);
        Pattern::Element(number)
    }

    /// Whether the language can give `tag` a type of its own under `parent`.
    fn may_be_local(&self, parent: &Tag, tag: &Tag) -> bool {
        match self.format {
            SchemaFormat::Dtd => false,
            SchemaFormat::Xsd => tag.namespace == parent.namespace || tag.namespace.as_str().is_empty(),
            SchemaFormat::Rnc | SchemaFormat::Rng => true,
        }
    }

    fn definition(&mut self, Type { tag, parent, usage }: Type<'e>) -> Definition {
        let mut attributes = Vec::from_iter(&usage.attributes);
        attributes.sort_by_key(|(_, attribute)| Reverse(attribute.values.count.occurrences));
        let attributes =
            attributes.into_iter().map(|(name, own)| self.attribute(tag, usage, name, own)).collect();
        let documents = in_documents(usage.count, self.evidence);
        let (title, comment) = match parent {
            Some(Tag { local: parent, .. }) => {
                (format!("{parent}.{}", tag.local), format!("under {parent} {documents}"))
            }
            None => (tag.local.to_string(), documents),
        };
        let names = match tag.local.as_str() {
            WILDCARD => NameClass::Wildcard { namespace: Some(tag.namespace.clone()), except: Vec::new() },
            _ => NameClass::Name(tag.expanded()),
        };
        Definition { title, comment, names, attributes, content: self.content(tag, usage) }
    }

    fn content(&mut self, tag: &'e Tag, usage: &'e Usage) -> Pattern {
        let shuffling = match self.format {
            SchemaFormat::Dtd => Shuffling::Nowhere,
            SchemaFormat::Xsd => Shuffling::AsWhole,
            SchemaFormat::Rnc | SchemaFormat::Rng => Shuffling::Anywhere,
        };
        if !usage.children.is_empty() {
            let children = Children::of(usage, self.evidence, self.support);
            if usage.has_text() || (self.format == SchemaFormat::Dtd && usage.spaced_alone > 0) {
                let phrases = Vec::from_iter(self.phrases.expected_in(usage, self.support));
                let all = children.tags.into_iter().chain(phrases);
                return Pattern::mixed(all.map(|child| self.element(Some(tag), child)));
            }
            let mut element = |place: usize| self.element(Some(tag), children.tags[place]);
            return children.pattern(shuffling).with_elements(&mut element);
        }
        // Only in RELAX NG may an empty element hold white space.
        let needs_room = usage.padded > 0 && matches!(self.format, SchemaFormat::Dtd | SchemaFormat::Xsd);
        match (usage.text.filled(), needs_room) {
            (0, false) => Pattern::Empty,
            (0, true) => Pattern::token(""),
            _ => value_pattern(&usage.text, &[], Field::Text, self.support),
        }
    }

    fn attribute(&self, element: &Tag, usage: &Usage, tag: &Tag, attribute: &AttributeUsage) -> Attribute {
        let (written, defaults) =
            (attribute.values.count, Vec::from_iter(attribute.defaults.keys().map(String::as_str)));
        let reference = (self.identities.reference_type(element, tag))
            .filter(|(_, overall)| self.sees_all_ids && self.support.is_enough(overall.values.count));
        let value = match reference {
            _ if self.identities.is_id(element, tag) => Pattern::data("ID"),
            Some((name, _)) => Pattern::data(name),
            None if written.occurrences == 0 || tag.is_namespace_declaration() => Pattern::Text,
            None if crate::observe::is_named_as_id(element, tag) => Pattern::Text,
            None => value_pattern(&attribute.values, &defaults, Field::Attribute, self.support),
        };
        let is_always_written =
            written.occurrences >= usage.count.occurrences && !tag.is_namespace_declaration();
        let presence = match defaults[..] {
            [only] => Presence::Default(only.into()),
            [] if is_always_written && self.support.is_ample(written) => Presence::Required,
            _ => Presence::Optional,
        };
        Attribute { name: tag.expanded(), value, presence, comment: in_documents(written, self.evidence) }
    }
}

/// What a comment says of something that has this count.
pub fn in_documents(count: Count, evidence: &Evidence) -> String {
    match count.documents {
        0 => "only as a default".into(),
        // A document that has one name under two prefixes counts for both.
        documents => format!("in {}", counted(documents.min(evidence.documents), "document")),
    }
}

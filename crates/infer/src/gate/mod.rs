//! A gate for new documents: it reports the markup that an accepted corpus never has.

mod values;
mod watch;

use std::collections::BTreeMap;

use dtdsim_core::{Error, Label, Result};
use dtdsim_read::Reader;
use dtdsim_schema::relaxng::ExpandedName;
use rustc_hash::FxHashMap;

use self::values::Expectation;
use crate::evidence::{AttributeUsage, Evidence, Field, Tag, Usage};
use crate::learn::{Support, has_only_references};
use crate::observe::is_named_as_id;

pub use self::watch::Watch;

/// What some accepted documents use. Threads share it.
pub struct Gate {
    /// The number of each element, by its local name and namespace.
    numbers: FxHashMap<ExpandedName, usize>,
    elements: Vec<Accepted>,
}

/// What the elements of one name have in the accepted documents.
struct Accepted {
    name: ExpandedName,
    /// The numbers of their parents, with `None` for a root, and how often each is.
    parents: BTreeMap<Option<usize>, u64>,
    attributes: BTreeMap<ExpandedName, Option<Expectation>>,
    has_text: bool,
    text: Option<Expectation>,
}

impl Gate {
    /// The gate that lets through the documents of `accepted`, and all that are marked up like them.
    pub fn new(accepted: &Evidence) -> Result<Self> {
        if accepted.documents == 0 {
            return Err(Error::usage("nothing is accepted: no readable document has anything in this view"));
        }
        let (evidence, support) = (accepted.by_namespace(), Support { documents: accepted.documents });
        let numbers = FxHashMap::from_iter(evidence.elements.keys().map(Tag::expanded).zip(0..));
        let elements = evidence.elements.iter().map(|(tag, element)| {
            let parent = |(parent, usage): (&Option<Tag>, &Usage)| {
                (
                    parent.as_ref().and_then(|parent| numbers.get(&parent.expanded()).copied()),
                    usage.count.occurrences,
                )
            };
            let attribute = |(name, own): (&Tag, &AttributeUsage)| {
                let is_identifier = own.ids > 0 || has_only_references(own) || is_named_as_id(tag, name);
                let defaults = Vec::from_iter(own.defaults.keys().map(String::as_str));
                let expectation = Expectation::of(&own.values, &defaults, Field::Attribute, support);
                (name.expanded(), expectation.filter(|_| !is_identifier))
            };
            let usage = &element.overall;
            let is_field = usage.mixed.occurrences == 0 && !is_named_as_id(tag, tag);
            Accepted {
                name: tag.expanded(),
                parents: element.by_parent.iter().map(parent).collect(),
                attributes: usage.attributes.iter().map(attribute).collect(),
                has_text: usage.has_text(),
                text: Expectation::of(&usage.text, &[], Field::Text, support).filter(|_| is_field),
            }
        });
        Ok(Self { elements: elements.collect(), numbers })
    }

    /// A handler for one thread, which follows the view of `reader`.
    pub fn watch<'g>(&'g self, reader: &'g Reader) -> Watch<'g> {
        Watch::new(self, reader)
    }
}

impl std::fmt::Debug for Gate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Gate").field("elements", &self.elements.len()).finish_non_exhaustive()
    }
}

/// The first of the `accepted` words that the fewest slips turn into `found`.
fn nearest<'a>(found: &str, accepted: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let folded = found.to_lowercase();
    accepted.min_by_key(|word| (strsim::osa_distance(&folded, &word.to_lowercase()), *word != found))
}

/// The accepted name that is most like `found`, with its namespace if that is the difference.
fn nearest_name<'a>(
    found: &ExpandedName,
    accepted: impl Iterator<Item = &'a ExpandedName> + Clone,
) -> Option<String> {
    let local = nearest(found.local.as_str(), accepted.clone().map(|name| name.local.as_str()))?;
    let namesakes = accepted.filter(|name| name.local.as_str() == local);
    let name = namesakes.min_by_key(|name| name.namespace != found.namespace)?;
    Some(if name.namespace == found.namespace {
        local.into()
    } else {
        format!("{local} {}", within(&name.namespace))
    })
}

fn within(namespace: &Label) -> String {
    match namespace.as_str() {
        "" => "in no namespace".into(),
        uri => format!("in the namespace {uri}"),
    }
}

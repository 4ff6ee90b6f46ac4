//! The fields of record data: each attribute, and each element that holds text and no children.

use std::cmp::Reverse;
use std::ops::Deref;

use dtdsim_core::format::Format;
use dtdsim_core::table::{Cell, Tabular};

use crate::evidence::{Evidence, Kind, Tag, Usage, Values};
use crate::learn::datatypes;

/// How many of a field's formats a row shows.
const FORMATS_SHOWN: usize = 3;

/// The fields of some collections: by collection, and then by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(Vec<Field>);

/// One field of one collection.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// The name of the collection.
    pub collection: String,
    /// Such as `book/title` or `book@lang`.
    pub name: String,
    /// How often it occurs, and in how many documents.
    pub occurrences: u64,
    /// See `occurrences`.
    pub documents: u64,
    /// The share of its owners, such as `book` elements, in which it is there and not empty.
    pub filled: f64,
    /// The narrowest datatypes of XML Schema that have all its values. There are none if it is always empty.
    pub datatypes: Vec<&'static str>,
    /// The least and the greatest of its numbers, or of its dates if it has more of those.
    pub range: Option<[String; 2]>,
    /// The lengths of its shortest and longest values that are not empty, in characters.
    pub lengths: Option<[u64; 2]>,
    /// The number of different values, if they are few and short enough to be known.
    pub values: Option<usize>,
    /// Its formats, commonest first, each with its share of the values that are not empty. Of a field with
    /// very many, only those that are sure to be commoner than any that was not counted.
    pub formats: Vec<(Format, f64)>,
    /// The commonest datatype and its share, where other values make the field a string.
    pub mostly: Option<(&'static str, f64)>,
}

impl Fields {
    /// Adds those of one more collection.
    pub fn add(&mut self, collection: &str, evidence: &Evidence) {
        let (evidence, start) = (evidence.as_written(), self.0.len());
        for (tag, element) in &evidence.elements {
            let usage = &element.overall;
            for (name, attribute) in
                usage.attributes.iter().filter(|(name, _)| !name.is_namespace_declaration())
            {
                let filled = share(attribute.values.filled(), usage.count.occurrences);
                self.0.extend(Field::new(collection, format!("{tag}@{name}"), &attribute.values, filled));
            }
            for (parent, own) in element.by_parent.iter().filter(|(_, own)| is_leaf(own)) {
                let name = parent.as_ref().map_or(tag.to_string(), |parent| format!("{parent}/{tag}"));
                let filled = presence(&evidence, parent.as_ref(), tag)
                    * share(own.text.filled(), own.count.occurrences);
                self.0.extend(Field::new(collection, name, &own.text, filled));
            }
        }
        self.0[start..].sort_by(|a, b| a.name.cmp(&b.name));
    }
}

/// Whether the elements hold nothing but text. One that only carries attributes is no field itself.
fn is_leaf(usage: &Usage) -> bool {
    usage.text.filled() > usage.mixed.occurrences
        || (usage.children.is_empty() && usage.attributes.is_empty())
}

/// The share of the elements called `parent` that have a `child`.
fn presence(evidence: &Evidence, parent: Option<&Tag>, child: &Tag) -> f64 {
    let Some(parent) = parent.and_then(|parent| evidence.elements.get(parent)) else { return 1.0 };
    let holders = parent.overall.children.get(child).map_or(0, |child| child.holders.occurrences);
    share(holders, parent.overall.count.occurrences)
}

fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

impl Field {
    /// `None` for an attribute that only a DTD supplies.
    fn new(collection: &str, name: String, values: &Values, filled: f64) -> Option<Self> {
        let kinds = || values.kinds.iter().filter(|(kind, _)| **kind != Kind::Empty);
        let among = |has: &dyn Fn(Kind) -> bool| -> u64 {
            kinds().filter(|(kind, _)| has(**kind)).map(|(_, count)| count.occurrences).sum()
        };
        let typed = datatypes(kinds().map(|(&kind, _)| kind));
        let commonest = kinds().map(|(&kind, _)| (among(&|other| kind.includes(other)), kind)).max();
        let mostly = commonest
            .filter(|&(times, kind)| typed.is_none() && kind != Kind::Text && 2 * times > values.filled());
        let range =
            if among(&Kind::is_moment) > among(&Kind::is_number) { &values.moments } else { &values.numbers };
        let mut formats = values.formats.clone();
        formats.retain(|&(_, times)| times >= values.of_other_formats());
        formats.sort_by_key(|&(_, times)| Reverse(times));
        (values.count.occurrences > 0).then(|| Self {
            collection: collection.into(),
            name,
            occurrences: values.count.occurrences,
            documents: values.count.documents,
            filled,
            range: range.clone().filter(|_| typed.is_some() || mostly.is_some()),
            datatypes: match &typed {
                Some(kinds) => kinds.iter().map(|kind| kind.datatype()).collect(),
                None => Vec::from_iter((values.filled() > 0).then_some(Kind::Text.datatype())),
            },
            lengths: values.lengths,
            values: values.listed().map(|listed| listed.keys().filter(|value| !value.is_empty()).count()),
            formats: formats
                .into_iter()
                .map(|(format, times)| (format, share(times, values.filled())))
                .collect(),
            mostly: mostly.map(|(times, kind)| (kind.datatype(), share(times, values.filled()))),
        })
    }
}

impl Deref for Fields {
    type Target = [Field];

    fn deref(&self) -> &[Field] {
        &self.0
    }
}

impl Tabular for Fields {
    fn header(&self) -> Vec<String> {
        let header = "field occurrences documents filled datatype min max min_length max_length values formats note collection";
        header.split(' ').map(String::from).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.iter().map(|field| {
            let formats = field
                .formats
                .iter()
                .take(FORMATS_SHOWN)
                .map(|(format, share)| format!("{format} ({})", percent(*share)));
            let present = |text: String| Some(text).filter(|text| !text.is_empty()).into();
            let end = |at: usize| field.range.as_ref().map(|range| &range[at]).into();
            let length = |at: usize| field.lengths.map(|lengths| lengths[at]).into();
            vec![
                (&field.name).into(),
                field.occurrences.into(),
                field.documents.into(),
                field.filled.into(),
                present(field.datatypes.join(" or ")),
                end(0),
                end(1),
                length(0),
                length(1),
                field.values.into(),
                present(Vec::from_iter(formats).join(", ")),
                field.mostly.map(|(datatype, share)| format!("{} {datatype}", percent(share))).into(),
                (&field.collection).into(),
            ]
        })
    }
}

/// A share that is neither none nor all never shows as one.
fn percent(share: f64) -> String {
    match (100.0 * share).round() {
        0.0 if share > 0.0 => "<1%".into(),
        100.0 if share < 1.0 => ">99%".into(),
        percent => format!("{percent}%"),
    }
}

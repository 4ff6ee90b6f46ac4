//! What the gate expects of a field's values.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use dtdsim_core::format::Format;
use dtdsim_core::prose::one_of;
use dtdsim_core::syntax::collapse_space;
use dtdsim_schema::quoted;

use super::nearest;
use crate::evidence::{Field, Kind, Value, Values};
use crate::learn::{Closure, Support, datatypes};

/// A row costs its reader only a look, so a vocabulary is taken for closed sooner than in a schema.
const VOCABULARY: Closure =
    Closure { most_values: usize::MAX, witnesses: 3, witnesses_a_value: 2, witnesses_a_singleton: 4 };
/// A field has a format only with so many values, and so many for each way of writing them.
const FEWEST_VALUES: u64 = 3;
const VALUES_A_SHAPE: u64 = 5;
const MOST_SHAPES: usize = 4;

/// A field that has none of these takes any value, as identifiers and free text do.
pub enum Expectation {
    /// One of these terms.
    Terms(Vec<String>),
    /// A number, date or the like, of one of these kinds.
    Kinds { kinds: Vec<Kind>, formats: Vec<Format> },
    /// A code that is written in one of these formats. Whether the number of digits counts is `is_exact`.
    Formats { formats: Vec<Format>, is_exact: bool, may_be_empty: bool },
}

impl Expectation {
    /// `defaults` are accepted too.
    pub fn of(values: &Values, defaults: &[&str], field: Field, support: Support) -> Option<Self> {
        if let Some(listed) = support.vocabulary(values, field, &VOCABULARY) {
            let terms = listed.keys().map(|term| &**term).chain(defaults.iter().copied());
            return Some(Self::Terms(terms.map(String::from).collect()));
        }
        if support.witnesses(values.count) < FEWEST_VALUES.min(support.documents)
            || values.filled() < FEWEST_VALUES
        {
            return None;
        }
        let mut formats = values.formats.clone();
        formats.sort_by_key(|&(_, times)| Reverse(times));
        let formats = Vec::from_iter(formats.into_iter().map(|(format, _)| format));
        match datatypes(values.kinds.keys().copied().chain(defaults.iter().map(|value| Kind::of(value)))) {
            // An address identifies something.
            Some(kinds) if kinds.contains(&Kind::Uri) => None,
            Some(kinds) => Some(Self::Kinds { kinds, formats }),
            None => Self::of_codes(values, formats),
        }
    }

    fn of_codes(values: &Values, formats: Vec<Format>) -> Option<Self> {
        let shapes = BTreeSet::from_iter(formats.iter().map(shape));
        let is_code = |format: &Format| {
            let format = format.as_str();
            format.contains('9') && !format.contains('#') && !is_serial(format) && !format.contains("a a")
        };
        let is_settled = shapes.len() == 1 || values.filled() >= VALUES_A_SHAPE * shapes.len() as u64;
        if !(values.of_other_formats() == 0
            && formats.iter().all(is_code)
            && is_settled
            && shapes.len() <= MOST_SHAPES)
        {
            return None;
        }
        // As in a date: several runs of digits, all padded to a width that never changes.
        let is_padded = |format: &Format| {
            let runs = Vec::from_iter(format.as_str().split(|c| c != '9').filter(|run| !run.is_empty()));
            runs.len() > 1 && runs.iter().all(|run| run.len() > 1) && !format.as_str().contains('a')
        };
        let is_exact = shapes.len() == formats.len() && formats.iter().all(is_padded);
        Some(Self::Formats { formats, is_exact, may_be_empty: values.kinds.contains_key(&Kind::Empty) })
    }

    /// If `value` departs from it: the rule, and the end of a sentence that starts with the value.
    pub fn departure(&self, value: &Value) -> Option<(&'static str, String)> {
        let formats = match self {
            Self::Terms(terms) => return novel_term(value, terms).map(|detail| ("novel-value", detail)),
            Self::Kinds { kinds, .. } if kinds.iter().any(|kind| kind.includes(value.kind)) => return None,
            Self::Kinds { formats, .. } => formats,
            Self::Formats { may_be_empty: true, .. } if value.kind == Kind::Empty => return None,
            Self::Formats { formats, .. } if formats.contains(&value.format) => return None,
            Self::Formats { formats, is_exact: false, .. }
                if formats.iter().any(|own| shape(own) == shape(&value.format)) =>
            {
                return None;
            }
            Self::Formats { formats, .. } => formats,
        };
        let found = match self {
            _ if value.kind == Kind::Empty => "is empty, as no accepted value is".into(),
            Self::Kinds { kinds, .. } if formats.contains(&value.format) => {
                let names =
                    kinds.iter().filter(|&&kind| kind != Kind::Empty).map(|kind| kind.datatype().into());
                return Some((
                    "novel-format",
                    format!("is no {}, as every accepted value is", one_of(&Vec::from_iter(names))),
                ));
            }
            _ => format!("has the new format {}", value.format),
        };
        let accepted = nearest(value.format.as_str(), formats.iter().map(Format::as_str))?;
        Some(("novel-format", format!("{found}; the nearest accepted is {accepted}")))
    }
}

fn novel_term(value: &Value, terms: &[String]) -> Option<String> {
    let text = value.text.unwrap_or("\0");
    let is_accepted = |text: &str| terms.iter().any(|term| term == text);
    if is_accepted(text) || is_accepted(&collapse_space(text)) {
        return None;
    }
    let accepted = nearest(text, terms.iter().map(String::as_str))?;
    Some(format!("is a new value; the nearest accepted is {}", quoted(accepted)))
}

/// A format with each run of digits as one.
fn shape(format: &Format) -> String {
    let mut characters = Vec::from_iter(format.as_str().replace("9+", "9").chars());
    characters.dedup_by(|a, b| (*a, *b) == ('9', '9'));
    characters.into_iter().collect()
}

/// Whether letters and digits run into one another, as in `p12` or a hash, which marks an identifier.
fn is_serial(format: &str) -> bool {
    format.contains("a9") && !format.contains("99a99:")
}

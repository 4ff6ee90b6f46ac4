//! Markup as the choices that a document makes: of elements, their order, attributes, values and formats.

use std::hash::BuildHasher;

use dtdsim_core::Label;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// The option of having no further child, or no further attribute.
pub const NOTHING: &str = "";

/// A point at which a document chooses. `L` is a label, or a reference to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Occasion<L = Label> {
    /// Which elements to use at all.
    Vocabulary,
    /// What to put next in an element, after a child or at the start.
    Children(L, Option<L>),
    /// Which attributes to give an element.
    Attributes(L),
    /// How to write an element's attribute or, with none, the text of a childless element.
    Formats(L, Option<L>),
    /// Which values to give an element's attribute.
    Values(L, L),
}

impl<L> Occasion<L> {
    fn map<'l, M>(&'l self, change: impl Fn(&'l L) -> M) -> Occasion<M> {
        match self {
            Self::Vocabulary => Occasion::Vocabulary,
            Self::Children(parent, previous) => {
                Occasion::Children(change(parent), previous.as_ref().map(change))
            }
            Self::Attributes(element) => Occasion::Attributes(change(element)),
            Self::Formats(element, attribute) => {
                Occasion::Formats(change(element), attribute.as_ref().map(change))
            }
            Self::Values(element, attribute) => Occasion::Values(change(element), change(attribute)),
        }
    }

    /// Whether it concerns elements alone, as all in a profile of format version 1 do.
    pub fn is_structural(&self) -> bool {
        matches!(self, Self::Vocabulary | Self::Children(..))
    }

    /// Whether its options are data, which may be as many as the documents.
    pub fn is_open_ended(&self) -> bool {
        matches!(self, Self::Formats(..) | Self::Values(..))
    }
}

impl Occasion {
    /// The same with its labels borrowed.
    pub fn borrowed(&self) -> Occasion<&Label> {
        self.map(|label| label)
    }
}

impl Occasion<&Label> {
    /// The same with labels of its own.
    pub fn cloned(&self) -> Occasion {
        self.map(|&label| label.clone())
    }
}

/// An option taken on some occasion: the name of an element or attribute, a format, a value or [`NOTHING`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Choice<'d> {
    /// The occasion.
    pub occasion: Occasion<&'d Label>,
    /// The option.
    pub option: &'d str,
}

/// A choice that one document makes.
#[derive(Clone, Copy, Debug)]
pub struct Made<'d> {
    /// The choice.
    pub choice: Choice<'d>,
    /// How often.
    pub count: u64,
    /// The first line that shows it, if lines were asked for.
    pub line: u64,
}

impl<'d> Choice<'d> {
    /// Whether it only marks that a document has the element, and so could have given it attributes.
    pub fn is_marker(&self) -> bool {
        matches!(self.occasion, Occasion::Attributes(_)) && self.option == NOTHING
    }

    /// The hash of its occasion, and its own.
    #[inline]
    pub(crate) fn hashes(&self) -> (u64, u64) {
        let occasion = FxBuildHasher.hash_one(self.occasion);
        (occasion, FxBuildHasher.hash_one((occasion, self.option)))
    }

    /// The element whose markup it is.
    pub fn element(&self) -> &'d str {
        use Occasion::*;
        match self.occasion {
            Vocabulary => self.option,
            Children(element, _) | Attributes(element) | Formats(element, _) | Values(element, _) => {
                element.as_str()
            }
        }
    }

    /// What a document that makes it has, such as "`head` first in `div`".
    pub fn words(&self) -> String {
        match (self.occasion, self.option) {
            (Occasion::Vocabulary, element) => format!("`{element}`"),
            (Occasion::Children(parent, None), NOTHING) => format!("childless `{parent}`"),
            (Occasion::Children(parent, None), next) => format!("`{next}` first in `{parent}`"),
            (Occasion::Children(parent, Some(previous)), NOTHING) => {
                format!("`{previous}` last in `{parent}`")
            }
            (Occasion::Children(parent, Some(previous)), next) => {
                format!("`{next}` after `{previous}` in `{parent}`")
            }
            (Occasion::Attributes(element), attribute) => format!("`{attribute}` on `{element}`"),
            (Occasion::Values(element, attribute), value) => {
                format!("`{attribute}=\"{value}\"` on `{element}`")
            }
            (Occasion::Formats(element, Some(attribute)), format) => {
                format!("`{attribute}` on `{element}` {}", format_words(format))
            }
            (Occasion::Formats(element, None), format) => format!("`{element}` {}", format_words(format)),
        }
    }

    /// The pattern by which `dtdsim find` lists its places.
    pub fn pattern(&self) -> String {
        let option = self.option;
        match self.occasion {
            Occasion::Vocabulary => option.into(),
            Occasion::Children(parent, previous) => {
                format!("{parent}/{}+{option}", previous.map_or("", Label::as_str))
            }
            Occasion::Attributes(element) => format!("{element}@{option}"),
            Occasion::Values(element, attribute) => format!("{element}@{attribute}={option}"),
            Occasion::Formats(element, None) if option.is_empty() => format!("{element}="),
            Occasion::Formats(element, Some(attribute)) if option.is_empty() => {
                format!("{element}@{attribute}=")
            }
            Occasion::Formats(element, None) => format!("{element}~{option}"),
            Occasion::Formats(element, Some(attribute)) => format!("{element}@{attribute}~{option}"),
        }
    }
}

/// How a value of this format is written, such as "written like `9999-99-99`".
pub(crate) fn format_words(format: &str) -> String {
    match format {
        "" => "left empty".into(),
        "text" => "written as free text".into(),
        "a" => "written as one word".into(),
        _ => format!("written like `{format}`"),
    }
}

/// A document's choices, each once, with those of one occasion together. The order depends on them alone.
pub fn merged<'d>(choices: impl Iterator<Item = Made<'d>>) -> Vec<Made<'d>> {
    let mut merged = Vec::from_iter(choices);
    // Hashes compare much faster than labels do.
    merged.sort_by_cached_key(|Made { choice, .. }| {
        (FxBuildHasher.hash_one(choice.occasion), FxBuildHasher.hash_one(choice.option))
    });
    merged.dedup_by(|repeat, kept| {
        let is_repeat = repeat.choice == kept.choice;
        if is_repeat {
            kept.count += repeat.count;
            kept.line = kept.line.min(repeat.line);
        }
        is_repeat
    });
    merged
}

/// The runs of `choices` that share an occasion.
pub fn by_occasion<'c, 'd>(
    choices: &'c [Made<'d>],
) -> impl Iterator<Item = (Occasion<&'d Label>, &'c [Made<'d>])> {
    choices.chunk_by(|a, b| a.choice.occasion == b.choice.occasion).map(|run| (run[0].choice.occasion, run))
}

//! Facets: the ways in which a type can be narrowed.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dtdsim_core::syntax::{collapse_space, is_space};
use rustc_hash::FxHashSet;

use crate::pattern::Pattern;
use crate::{Value, trim};

/// A kind of constraint on values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named as in the specification")]
pub enum Facet {
    Length,
    MinLength,
    MaxLength,
    Pattern,
    Enumeration,
    WhiteSpace,
    MinInclusive,
    MinExclusive,
    MaxInclusive,
    MaxExclusive,
    TotalDigits,
    FractionDigits,
}

const NAMES: [(Facet, &str); 12] = [
    (Facet::Length, "length"),
    (Facet::MinLength, "minLength"),
    (Facet::MaxLength, "maxLength"),
    (Facet::Pattern, "pattern"),
    (Facet::Enumeration, "enumeration"),
    (Facet::WhiteSpace, "whiteSpace"),
    (Facet::MinInclusive, "minInclusive"),
    (Facet::MinExclusive, "minExclusive"),
    (Facet::MaxInclusive, "maxInclusive"),
    (Facet::MaxExclusive, "maxExclusive"),
    (Facet::TotalDigits, "totalDigits"),
    (Facet::FractionDigits, "fractionDigits"),
];

impl Facet {
    /// The facet that a schema calls `name`.
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| *known == name).map(|&(facet, _)| facet)
    }

    /// What a schema calls it.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub(crate) fn is_bound(self) -> bool {
        matches!(self, Self::MinInclusive | Self::MinExclusive | Self::MaxInclusive | Self::MaxExclusive)
    }

    pub(crate) fn is_length(self) -> bool {
        matches!(self, Self::Length | Self::MinLength | Self::MaxLength)
    }

    /// Whether it limits something from below.
    pub(crate) fn is_lower(self) -> bool {
        matches!(self, Self::MinLength | Self::MinInclusive | Self::MinExclusive)
    }

    pub(crate) fn is_exclusive(self) -> bool {
        matches!(self, Self::MinExclusive | Self::MaxExclusive)
    }

    /// Whether something passes that stands in this `order` to the facet's value.
    pub(crate) fn passes(self, order: Ordering) -> bool {
        match order {
            Ordering::Equal => !self.is_exclusive(),
            _ if self == Self::Length => false,
            Ordering::Greater => self.is_lower(),
            Ordering::Less => !self.is_lower(),
        }
    }
}

impl fmt::Display for Facet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What is done to white space before a value is read, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WhiteSpace {
    #[default]
    Preserve,
    Replace,
    Collapse,
}

impl WhiteSpace {
    #[inline]
    pub fn apply(self, text: &str) -> Cow<'_, str> {
        let has_control = |text: &str| text.bytes().fold(false, |any, byte| any | (byte < b' '));
        match self {
            Self::Replace if has_control(text) => text.replace(is_space, " ").into(),
            Self::Preserve | Self::Replace => text.into(),
            Self::Collapse => match trim(text) {
                word if !word.bytes().fold(false, |any, byte| any | (byte <= b' ')) => word.into(),
                words if has_control(words) || words.contains("  ") => collapse_space(words).into(),
                words => words.into(),
            },
        }
    }
}

/// All that the steps of a type's derivation ask of a value, the latest last.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facets {
    pub white_space: WhiteSpace,
    /// One for each step that has any.
    pub patterns: Vec<Arc<Pattern>>,
    pub enumeration: Option<Arc<Enumeration>>,
    /// Limits on length and on digits.
    pub counts: Vec<(Facet, usize)>,
    /// Limits on order, as written.
    pub bounds: Vec<(Facet, Arc<str>)>,
    /// Those that no further step may change.
    pub fixed: Vec<Facet>,
}

impl Facets {
    pub fn ask_nothing(&self) -> bool {
        self.ask_only_bounds() && self.bounds.is_empty()
    }

    pub fn ask_only_bounds(&self) -> bool {
        self.patterns.is_empty() && self.enumeration.is_none() && self.counts.is_empty()
    }

    pub fn count(&self, facet: Facet) -> Option<usize> {
        self.counts.iter().rfind(|(other, _)| *other == facet).map(|&(_, count)| count)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Enumeration {
    pub written: Vec<String>,
    pub values: FxHashSet<Value>,
}

//! Attributes as start tags have them.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::names::NameId;

/// Up to this many attributes, comparing each two is quicker than hashing them.
const FEW: usize = 16;

/// An attribute, by its places in a table of names and in a text.
#[derive(Clone)]
pub struct WrittenAttribute {
    pub name: NameId,
    /// Where its value lies.
    pub span: Range<usize>,
    /// Its value, where that is not just what is written.
    pub normalised: Option<Box<str>>,
    /// If not, no declared type can change the value.
    pub may_have_spaces: bool,
}

impl WrittenAttribute {
    #[inline(always)]
    pub fn plain(name: NameId, span: Range<usize>) -> Self {
        Self { name, span, normalised: None, may_have_spaces: true }
    }

    #[inline]
    pub fn value<'v>(&'v self, text: &'v str) -> &'v str {
        self.normalised.as_deref().unwrap_or_else(|| self.source(text))
    }

    #[inline]
    pub fn source<'t>(&self, text: &'t str) -> &'t str {
        &text[self.span.clone()]
    }
}

/// The first attribute whose name an earlier one has.
#[inline(always)]
pub fn repeated(attributes: &[WrittenAttribute]) -> Option<&WrittenAttribute> {
    if attributes.len() > FEW {
        return repeated_among_many(attributes);
    }
    let is_repeat =
        |&index: &usize| attributes[..index].iter().any(|earlier| earlier.name == attributes[index].name);
    (1..attributes.len()).find(is_repeat).map(|index| &attributes[index])
}

#[cold]
fn repeated_among_many(attributes: &[WrittenAttribute]) -> Option<&WrittenAttribute> {
    let mut seen = FxHashSet::default();
    attributes.iter().find(|attribute| !seen.insert(attribute.name))
}

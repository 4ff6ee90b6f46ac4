//! The things that can happen to a node.

use dtdsim_core::Label;
use dtdsim_diff::Node;
use dtdsim_diff::document::Attribute;

/// A text that loses or gains this many words, and twice as many as the other way, is more than corrected.
const NOTABLE_WORDS: usize = 4;

/// One thing that happened, or failed to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Event {
    /// The node is there on both sides, with the same label or another.
    Stays,
    Moves,
    /// The node goes, and what it holds stays.
    Unwrapped,
    /// It goes with all that it holds.
    Deleted,
    Wraps,
    Inserted,
    Text(TextChange),
    Attribute(Label, AttributeChange),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextChange {
    Kept,
    Reworded,
    Cut,
    Extended,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum AttributeChange {
    Kept,
    Changed,
    Dropped,
    /// Its value is now that of this attribute.
    Renamed(Label),
    Added,
    /// It is not added, though it usually is.
    Missing,
}

impl TextChange {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Reworded => "reworded",
            Self::Cut => "cut",
            Self::Extended => "extended",
        }
    }
}

impl AttributeChange {
    pub fn name(&self) -> String {
        match self {
            Self::Kept => "kept".into(),
            Self::Changed => "changed".into(),
            Self::Dropped => "dropped".into(),
            Self::Renamed(name) => format!("becomes @{name}"),
            Self::Added => "added".into(),
            Self::Missing => "not added".into(),
        }
    }
}

/// For a text that `lost` and `gained` so many words.
pub(crate) fn text_change(lost: usize, gained: usize) -> TextChange {
    let outweighs = |more: usize, fewer: usize| more >= NOTABLE_WORDS && more >= 2 * fewer;
    match (lost, gained) {
        (0, 0) => TextChange::Kept,
        _ if outweighs(lost, gained) => TextChange::Cut,
        _ if outweighs(gained, lost) => TextChange::Extended,
        _ => TextChange::Reworded,
    }
}

pub(crate) fn attribute_changes(old: Node, new: Node) -> Vec<(Label, AttributeChange)> {
    let name = |attribute: &Attribute| attribute.name.qualified.clone();
    let unprefixed = |attribute: &Attribute| name(attribute).as_str().rsplit(':').next().map(String::from);
    let mut unexplained = Vec::from_iter(new.attributes());
    let mut take = |fits: &dyn Fn(&Attribute) -> bool| {
        unexplained.iter().position(fits).map(|place| unexplained.remove(place))
    };

    let (mut changes, mut rest) = (Vec::new(), Vec::new());
    for attribute in old.attributes() {
        match take(&|other| *other == attribute) {
            Some(_) => changes.push((name(&attribute), AttributeChange::Kept)),
            None => rest.push(attribute),
        }
    }
    for attribute in rest {
        let successor = take(&|other| other.value == attribute.value)
            .or_else(|| take(&|other| other.name == attribute.name))
            .or_else(|| take(&|other| unprefixed(other) == unprefixed(&attribute)));
        let change = match successor {
            None => AttributeChange::Dropped,
            Some(other) if other.name == attribute.name => AttributeChange::Changed,
            Some(other) => AttributeChange::Renamed(name(&other)),
        };
        changes.push((name(&attribute), change));
    }
    changes.extend(unexplained.iter().map(|attribute| (name(attribute), AttributeChange::Added)));
    changes
}

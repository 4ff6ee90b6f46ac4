//! When an element gets a type of its own under some parent.

use super::support::Support;
use crate::evidence::{ElementUsage, Kind, Usage};

/// A context needs so many witnesses, and so does the one that it differs from.
const WITNESSES: u64 = 5;
/// What is in so many documents is as sure as what is in all.
const MANY_DOCUMENTS: u64 = 100;
/// A habit is what all but one in so many elements have.
const ONE_EXCEPTION_IN: u64 = 10;

/// Whether `own`, which is one of the contexts of `element`, is well known and clearly unlike another.
pub fn stands_apart(own: &Usage, element: &ElementUsage, support: Support) -> bool {
    let is_known = |usage: &Usage| {
        let children = usage.children.values().map(|child| child.holders);
        let attributes = usage.attributes.values().map(|attribute| attribute.values.count);
        let traits = children.chain(attributes).chain(usage.successions.values().copied());
        support.witnesses(usage.count) >= WITNESSES
            && support.is_enough(usage.count)
            && support.is_settled(usage.count, traits.filter(|count| count.occurrences > 0))
    };
    let is_everywhere = |usage: &Usage| usage.count.documents >= support.documents.min(MANY_DOCUMENTS);
    let differs = |other: &Usage| {
        let (lacks, adds) = (lacks_a_habit(own, other), lacks_a_habit(other, own));
        // Where one only has more than the other, that may be chance, so it takes more to show.
        let has_more = lacks_a_child(own, other) || lacks_a_child(other, own);
        (lacks && adds)
            || is_typed_unlike(own, other)
            || (has_more && is_everywhere(own) && is_everywhere(other))
    };
    is_known(own) && element.by_parent.values().any(|other| differs(other) && is_known(other))
}

/// Whether nearly all the elements of `usage` are among so many `occurrences`.
fn is_habit(occurrences: u64, usage: &Usage) -> bool {
    usage.count.occurrences.saturating_sub(occurrences) * ONE_EXCEPTION_IN <= usage.count.occurrences
}

/// Whether `usage` never has a child, attribute or text that nearly all of `other` have.
fn lacks_a_habit(usage: &Usage, other: &Usage) -> bool {
    let mut attributes = other.attributes.iter().filter(|(tag, _)| !usage.attributes.contains_key(tag));
    lacks_a_child(usage, other)
        || attributes.any(|(_, own)| is_habit(own.values.count.occurrences, other))
        || (!usage.has_text() && is_habit(other.mixed.occurrences + other.text.filled(), other))
}

/// The same for a child of elements that have no text. In running text, any child may turn up.
fn lacks_a_child(usage: &Usage, other: &Usage) -> bool {
    let mut children = other.children.iter().filter(|(tag, _)| !usage.children.contains_key(tag));
    !other.has_text() && children.any(|(_, child)| is_habit(child.holders.occurrences, other))
}

/// Whether the text of `usage` always has a datatype, and that of `other` hardly ever.
fn is_typed_unlike(usage: &Usage, other: &Usage) -> bool {
    let untyped = |usage: &Usage| usage.text.kinds.get(&Kind::Text).map_or(0, |count| count.occurrences);
    usage.text.filled() > 0 && untyped(usage) == 0 && is_habit(untyped(other), other)
}

//! Pruning a schema to what a corpus uses.
//!
//! Pruning only takes alternatives away, so whatever the result allows the original allows. It takes away
//! none that a document uses, so a document that is valid under the original stays valid.

mod dtd;
mod relaxng;
mod xsd;

use std::collections::BTreeSet;

use dtdsim_core::syntax::words;

use crate::evidence::AttributeUsage;
use crate::model::Pattern;

pub use self::dtd::prune_dtd;
pub use self::relaxng::prune_grammar;
pub use self::xsd::prune_xsd;

/// The values that `attributes` have, and each word in them, if all are known.
fn used_values<'e>(attributes: impl Iterator<Item = &'e AttributeUsage>) -> Option<BTreeSet<&'e str>> {
    let mut used = BTreeSet::new();
    for attribute in attributes {
        let written = attribute.values.listed()?.keys().map(|value| &**value);
        for value in written.chain(attribute.defaults.keys().map(String::as_str)) {
            used.extend(words(value).chain([value]));
        }
    }
    Some(used)
}

/// `pattern` without the listed values that are not `used`.
fn keep_values(pattern: &Pattern, used: &BTreeSet<&str>) -> Pattern {
    match pattern {
        // In any other type, one value has several spellings.
        Pattern::Value(datatype, value) if ["token", "string"].contains(&datatype.name.as_str()) => {
            let is_used =
                used.contains(value.as_str()) || used.contains(&*dtdsim_core::syntax::collapse_space(value));
            if is_used { pattern.clone() } else { Pattern::NotAllowed }
        }
        Pattern::Join(operator, parts) => {
            Pattern::join(*operator, parts.iter().map(|part| keep_values(part, used)))
        }
        Pattern::Repeat(how, part) => keep_values(part, used).repeated(*how),
        Pattern::List(words) => match keep_values(words, used) {
            Pattern::NotAllowed => Pattern::NotAllowed,
            words => Pattern::List(Box::new(words)),
        },
        _ => pattern.clone(),
    }
}

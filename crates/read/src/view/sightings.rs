//! Which names the documents use, so that a misspelt option does not pass in silence.

use std::collections::BTreeSet;
use std::sync::Mutex;

use dtdsim_core::prose::nearest_hint;
use dtdsim_core::sync::lock;
use dtdsim_xml::Name;

use super::View;

/// Every spelling of the element and attribute names that a run has met.
#[derive(Debug, Default)]
pub struct Sightings {
    elements: Mutex<BTreeSet<String>>,
    /// Each as `NAME` and as `ELEMENT@NAME`.
    attributes: Mutex<BTreeSet<String>>,
}

/// Nobody types a longer namespace into an option, and spelling it out for each name would cost memory.
const LONGEST_URI: usize = 1000;

/// The ways in which an option may name `name`: local, as written, and `{URI}local`.
pub fn spellings(name: &Name) -> Vec<String> {
    let is_typeable = name.namespace.as_str().len() <= LONGEST_URI;
    let expanded = is_typeable.then(|| format!("{{{}}}{}", name.namespace, name.local));
    [name.local.to_string(), name.qualified.to_string()].into_iter().chain(expanded).collect()
}

/// The same for an attribute of `element`.
pub(super) fn attribute_spellings(element: &Name, attribute: &Name) -> Vec<String> {
    let elements = spellings(element);
    let owners = std::iter::once("").chain(elements.iter().map(String::as_str));
    let owned =
        owners.flat_map(|owner| spellings(attribute).into_iter().map(move |name| format!("{owner}@{name}")));
    spellings(attribute).into_iter().chain(owned).collect()
}

impl Sightings {
    pub(super) fn element(&self, spellings: &[String]) {
        lock(&self.elements).extend(spellings.iter().cloned());
    }

    pub(super) fn attribute(&self, spellings: &[String]) {
        lock(&self.attributes).extend(spellings.iter().cloned());
    }

    /// A note for each name in `view` that matched nothing, with the nearest name that would.
    pub fn unmatched(&self, view: &View) -> Vec<String> {
        let (elements, attributes) = (lock(&self.elements), lock(&self.attributes));
        if elements.is_empty() {
            return Vec::new();
        }
        let options = [
            ("root", &view.root, &*elements),
            ("ignore", &view.ignore, &*elements),
            ("unwrap", &view.unwrap, &*elements),
            ("attr", &view.attr, &*attributes),
        ];
        let mut notes = Vec::new();
        for (option, names, seen) in options {
            notes.extend(names.iter().filter(|&name| !seen.contains(name)).map(|name| {
                format!(
                    "--{option} {name} matches nothing{}",
                    nearest_hint(name, seen.iter().map(String::as_str))
                )
            }));
        }
        notes
    }
}

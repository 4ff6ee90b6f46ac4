//! One attribute of the elements in one context, in one document.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::values::DraftValues;
use crate::evidence::{Tag, XSI_NAMESPACE, is_plain_name};
use crate::limits;

/// The IDs of a document, by their hashes, each with the number of the attribute that has it.
pub type Ids = FxHashMap<u64, usize>;

pub struct DraftAttribute {
    pub element: Tag,
    pub tag: Tag,
    pub is_instance_type: bool,
    /// Whether the document has it, written or by default.
    pub is_met: bool,
    /// Whether its name, or the document's DTD, says that it is an ID.
    pub may_be_id: bool,
    pub written: u64,
    pub values: DraftValues,
    pub defaults: Vec<String>,
    pub ids: u64,
    pub lists: u64,
    /// The hashes of the names in its values, unless some value is no list of names.
    names: Vec<u64>,
    has_only_names: bool,
}

impl DraftAttribute {
    pub fn new(element: Tag, tag: Tag) -> Self {
        let is_instance_type = tag.namespace.as_str() == XSI_NAMESPACE && tag.local.as_str() == "type";
        let (is_met, may_be_id, written, values, defaults, ids, lists, names) = Default::default();
        let has_only_names = true;
        Self {
            element,
            tag,
            is_instance_type,
            is_met,
            may_be_id,
            written,
            values,
            defaults,
            ids,
            lists,
            names,
            has_only_names,
        }
    }

    /// Adds a written value. `number` is this attribute's own.
    #[inline]
    pub fn add(&mut self, value: &str, number: usize, ids: &mut Ids) {
        self.written += 1;
        if !self.values.add(value) {
            return;
        }
        if self.may_be_id
            && is_plain_name(value)
            && ids.len() < limits::IDS
            && let Entry::Vacant(vacancy) = ids.entry(xxh3_64(value.as_bytes()))
        {
            vacancy.insert(number);
            self.ids += 1;
        } else if self.has_only_names {
            self.add_names(value);
        }
    }

    fn add_names(&mut self, value: &str) {
        self.has_only_names = self.names.len() < limits::IDS && value.split(' ').all(is_plain_name);
        if self.has_only_names {
            self.lists += u64::from(value.contains(' '));
            self.names.extend(value.split(' ').map(|name| xxh3_64(name.as_bytes())));
        }
    }

    /// The numbers of the attributes whose IDs it lists, if every one of its values is a list of IDs.
    pub fn targets(&self, ids: &Ids) -> Option<BTreeSet<usize>> {
        let may_refer = self.has_only_names && self.ids == 0 && !self.names.is_empty();
        may_refer.then(|| self.names.iter().map(|name| ids.get(name).copied()).collect())?
    }

    pub fn clear(&mut self) {
        (self.is_met, self.written, self.ids, self.lists, self.has_only_names) = (false, 0, 0, 0, true);
        self.values.clear();
        self.defaults.clear();
        self.names.clear();
    }
}

/// Whether `attribute` is called `id`, or something like `book_id` on a `book`.
pub fn is_named_as_id(element: &Tag, attribute: &Tag) -> bool {
    let name = attribute.local.as_str().to_ascii_lowercase();
    let owner = name.strip_suffix("id").map(|owner| owner.trim_end_matches(['-', '_', ':']));
    owner.is_some_and(|owner| {
        ["", "xml"].contains(&owner) || owner.eq_ignore_ascii_case(element.local.as_str())
    })
}

//! Names: checked and interned once, and resolved against the namespaces in scope.

use std::num::NonZeroU32;
use std::rc::Rc;

use dtdsim_core::Label;
use dtdsim_core::syntax::{self, QualifiedName};
use rustc_hash::FxHashMap;

use super::Name;

/// How many bytes are compared at once.
pub const BLOCK: usize = 32;
const GUESS_BITS: u32 = 11;

/// The legal names that one thread has met.
pub struct Names {
    known: Vec<Known>,
    ids: FxHashMap<Box<[u8]>, NameId>,
    /// The name last met with each hash, which nearly always saves looking it up.
    guesses: Box<[Option<NameId>; 1 << GUESS_BITS]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct NameId(NonZeroU32);

pub struct Known {
    /// Shared with the attributes that have it, which is cheaper than a copy of its labels.
    pub name: Rc<QualifiedName>,
    /// As the last element that had it resolved it, which the next nearly always does too.
    pub of_element: Name,
    /// The number of a document whose DTD gives elements of this name no namespace declarations.
    pub binds_nothing_in: u64,
    pub len: usize,
    /// Its first bytes, and then zeros.
    pub start: [u8; BLOCK],
}

impl Default for Names {
    fn default() -> Self {
        Self { known: Vec::new(), ids: FxHashMap::default(), guesses: Box::new([None; _]) }
    }
}

impl std::ops::Index<NameId> for Names {
    type Output = Known;

    #[inline(always)]
    fn index(&self, id: NameId) -> &Known {
        &self.known[id.0.get() as usize - 1]
    }
}

impl std::ops::IndexMut<NameId> for Names {
    #[inline(always)]
    fn index_mut(&mut self, id: NameId) -> &mut Known {
        &mut self.known[id.0.get() as usize - 1]
    }
}

impl Names {
    /// `None` if `written` is no XML name.
    pub fn get(&mut self, written: &str) -> Option<NameId> {
        if let Some(&id) = self.ids.get(written.as_bytes()) {
            return Some(id);
        }
        let name = syntax::is_name(written).then(|| Rc::new(QualifiedName::new(written)))?;
        let of_element = Name {
            qualified: name.qualified.clone(),
            local: name.local.clone(),
            namespace: Label::default(),
        };
        let start = std::array::from_fn(|at| written.as_bytes().get(at).copied().unwrap_or(0));
        self.known.push(Known { name, of_element, binds_nothing_in: 0, len: written.len(), start });
        let id = NameId(NonZeroU32::new(self.known.len() as u32)?);
        self.ids.insert(written.as_bytes().into(), id);
        Some(id)
    }

    /// Brings [`Known::of_element`] up to date for an element that starts under `namespaces`.
    #[inline(always)]
    pub fn resolve_element(&mut self, id: NameId, namespaces: &Namespaces) {
        let Known { name, of_element, .. } = &mut self[id];
        let namespace = name.prefix.as_ref().map_or(&namespaces.default, |prefix| namespaces.uri(prefix));
        if !of_element.namespace.is_clone_of(namespace) {
            of_element.namespace = namespace.clone();
        }
    }

    /// What the first `len` bytes of `written` are likely to be.
    #[inline(always)]
    pub fn guess(&self, written: &[u8; BLOCK], len: usize) -> Option<NameId> {
        self.guesses[guess_slot(written, len)]
    }

    /// What they are, if that is a name met before. It will be the next guess.
    pub fn recall(&mut self, written: &[u8; BLOCK], len: usize) -> Option<NameId> {
        let id = *self.ids.get(&written[..len])?;
        self.guesses[guess_slot(written, len)] = Some(id);
        Some(id)
    }
}

/// A hash of a name's first eight bytes, its last byte and its length.
#[inline(always)]
fn guess_slot(written: &[u8; BLOCK], len: usize) -> usize {
    let first = u64::from_le_bytes(written.as_chunks().0[0]) << (8 * 8_usize.saturating_sub(len));
    let mixed = first.rotate_left(23) ^ (u64::from(written[(len - 1) % BLOCK]) << 8 | len as u64);
    (mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - GUESS_BITS)) as usize
}

/// The namespace bindings in scope. The default namespace is bound to the empty prefix.
pub struct Namespaces {
    empty: Label,
    default: Label,
    prefixed: FxHashMap<Label, Label>,
    /// Each binding's prefix, and the URI that it hides.
    hidden: Vec<(Label, Label)>,
}

impl Default for Namespaces {
    fn default() -> Self {
        let empty = Label::default();
        let prefixed = FxHashMap::from_iter([("xml".into(), roxmltree::NS_XML_URI.into())]);
        Self { default: empty.clone(), empty, prefixed, hidden: Vec::new() }
    }
}

impl Namespaces {
    /// A mark to which [`Namespaces::restore`] can go back.
    pub fn mark(&self) -> usize {
        self.hidden.len()
    }

    pub fn bind(&mut self, prefix: &Label, uri: Label) {
        let bound = self.uri_of(prefix);
        if *bound != uri {
            let hidden = std::mem::replace(bound, uri);
            self.hidden.push((prefix.clone(), hidden));
        }
    }

    /// The same for a URI as written, which is most often the one already bound.
    pub fn bind_written(&mut self, prefix: &Label, uri: &str) {
        if self.uri(prefix).as_str() != uri {
            self.bind(prefix, Label::new(uri));
        }
    }

    #[inline]
    pub fn restore(&mut self, mark: usize) {
        while self.hidden.len() > mark
            && let Some((prefix, uri)) = self.hidden.pop()
        {
            *self.uri_of(&prefix) = uri;
        }
    }

    /// The URI that `prefix` stands for, which is empty if nothing binds it.
    #[inline]
    pub fn uri(&self, prefix: &Label) -> &Label {
        if *prefix == self.empty { &self.default } else { self.prefixed.get(prefix).unwrap_or(&self.empty) }
    }

    pub fn in_scope(&self) -> impl Iterator<Item = (&Label, &Label)> {
        self.prefixed.iter().chain([(&self.empty, &self.default)]).filter(|(_, uri)| **uri != self.empty)
    }

    fn uri_of(&mut self, prefix: &Label) -> &mut Label {
        if *prefix == self.empty {
            &mut self.default
        } else {
            self.prefixed.entry(prefix.clone()).or_insert_with(|| self.empty.clone())
        }
    }

    #[inline(always)]
    pub fn of_element(&self, name: &QualifiedName) -> Name {
        self.resolve(name, &self.default)
    }

    #[inline(always)]
    pub fn of_attribute(&self, name: &QualifiedName) -> Name {
        self.resolve(name, &self.empty)
    }

    #[inline(always)]
    fn resolve(&self, name: &QualifiedName, unprefixed: &Label) -> Name {
        let namespace = name.prefix.as_ref().map_or(unprefixed, |prefix| self.uri(prefix));
        Name { qualified: name.qualified.clone(), local: name.local.clone(), namespace: namespace.clone() }
    }
}

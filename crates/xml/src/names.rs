//! Names, each checked once and then known by its number.

use std::sync::{Arc, Mutex};

use dtdsim_core::Label;
use dtdsim_core::sync::lock;
use dtdsim_core::syntax::{self, QualifiedName};
use rustc_hash::FxHashMap;

use crate::Name;

/// A name's place in a table of [`QualifiedName`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NameId(u32);

impl NameId {
    /// Adds `name` to `table`.
    pub fn added(table: &mut Vec<QualifiedName>, name: QualifiedName) -> Self {
        table.push(name);
        Self(table.len() as u32 - 1)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Numbers the legal names that one parser meets. A thread that scans ahead for it has a clone.
#[derive(Clone, Default)]
pub struct Register(Arc<Mutex<Entries>>);

#[derive(Default)]
struct Entries {
    ids: FxHashMap<Box<[u8]>, NameId>,
    names: Vec<QualifiedName>,
}

impl Register {
    /// `None` if `written` is no XML name.
    pub fn id(&self, written: &[u8]) -> Option<NameId> {
        let mut entries = lock(&self.0);
        if let Some(&id) = entries.ids.get(written) {
            return Some(id);
        }
        let name = str::from_utf8(written).ok().filter(|name| syntax::is_name(name))?;
        let id = NameId::added(&mut entries.names, QualifiedName::new(name));
        entries.ids.insert(written.into(), id);
        Some(id)
    }
}

/// The parser's own copy of its register, which it reads without a lock.
#[derive(Default)]
pub struct Names {
    pub register: Register,
    pub table: Vec<QualifiedName>,
    /// In the same order.
    pub elements: Vec<ElementName>,
}

/// A name as the last element that had it resolved it.
pub struct ElementName {
    pub name: Name,
    pub ordinary_in: Scope,
    /// Whether the DTD there gives it any attribute by default.
    pub has_defaults: bool,
}

/// Stands for all that decides what a start tag means: the DTD, the namespaces and the open inclusions.
///
/// An element that changes none of that is *ordinary*, and any other opens a new scope.
/// No tag stands in the default one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Scope(u64);

impl Scope {
    /// Makes this the next, and gives that.
    pub fn fresh(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

impl std::ops::Index<NameId> for Names {
    type Output = QualifiedName;

    fn index(&self, id: NameId) -> &QualifiedName {
        &self.table[id.index()]
    }
}

impl Names {
    /// `None` if `written` is no XML name.
    pub fn get(&mut self, written: &str) -> Option<NameId> {
        let id = self.register.id(written.as_bytes())?;
        if id.index() >= self.table.len() {
            self.catch_up();
        }
        Some(id)
    }

    /// Copies the names that have been registered since it last did.
    pub fn catch_up(&mut self) {
        for name in &lock(&self.register.0).names[self.table.len()..] {
            self.table.push(name.clone());
            let (qualified, local) = (name.qualified.clone(), name.local.clone());
            let name = Name { qualified, local, namespace: Label::default() };
            self.elements.push(ElementName { name, ordinary_in: Scope::default(), has_defaults: false });
        }
    }
}

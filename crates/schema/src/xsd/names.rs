//! The names that a schema uses, as small numbers.

use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_xml::Element;
use rustc_hash::FxHashMap;

pub const XSD: &str = "http://www.w3.org/2001/XMLSchema";
pub const XSI: &str = "http://www.w3.org/2001/XMLSchema-instance";
pub const XML: &str = "http://www.w3.org/XML/1998/namespace";

/// A namespace and a local name. All the names of a namespace that the schema does not use share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

/// A namespace. All those that the schema does not use share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Namespace(Symbol);

impl Symbol {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Namespace {
    const UNKNOWN: Self = Self(Symbol(0));
    /// That of the names that have none.
    pub const ABSENT: Self = Self(Symbol(1));
}

#[derive(Debug)]
pub struct Names {
    /// The namespace of each symbol, and its local name or, if it stands for the namespace, the URI.
    entries: Vec<(Namespace, Label)>,
    namespaces: FxHashMap<Label, Namespace>,
    /// By local name, which nearly always decides.
    symbols: FxHashMap<Label, Vec<(Label, Symbol)>>,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            entries: vec![(Namespace::UNKNOWN, Label::default()), (Namespace::ABSENT, Label::default())],
            namespaces: FxHashMap::from_iter([(Label::default(), Namespace::ABSENT)]),
            symbols: FxHashMap::default(),
        }
    }
}

impl Names {
    pub fn add_namespace(&mut self, uri: &Label) -> Namespace {
        *self.namespaces.entry(uri.clone()).or_insert_with(|| {
            let namespace = Namespace(Symbol(self.entries.len() as u32));
            self.entries.push((namespace, uri.clone()));
            namespace
        })
    }

    pub fn add(&mut self, uri: &Label, local: &str) -> Symbol {
        let local = Label::new(local);
        self.known(uri, &local).unwrap_or_else(|| {
            let namespace = self.add_namespace(uri);
            let symbol = Symbol(self.entries.len() as u32);
            self.entries.push((namespace, local.clone()));
            self.symbols.entry(local).or_default().push((uri.clone(), symbol));
            symbol
        })
    }

    #[inline]
    fn known(&self, uri: &Label, local: &Label) -> Option<Symbol> {
        self.symbols.get(local)?.iter().find(|(own, _)| own == uri).map(|&(_, symbol)| symbol)
    }

    /// The symbol for any name at all.
    #[inline]
    pub fn find(&self, uri: &Label, local: &Label) -> Symbol {
        self.known(uri, local).unwrap_or_else(|| self.namespaces.get(uri).unwrap_or(&Namespace::UNKNOWN).0)
    }

    /// Whether the schema has this local name, for anything and in any namespace.
    pub fn is_known(&self, local: &Label) -> bool {
        self.symbols.contains_key(local)
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub fn namespace(&self, symbol: Symbol) -> Namespace {
        self.entries[symbol.index()].0
    }

    pub fn local(&self, symbol: Symbol) -> &Label {
        &self.entries[symbol.index()].1
    }

    pub fn uri(&self, namespace: Namespace) -> &Label {
        self.local(namespace.0)
    }

    /// The empty URI.
    pub fn absent(&self) -> Label {
        self.uri(Namespace::ABSENT).clone()
    }

    pub fn uri_of(&self, symbol: Symbol) -> &Label {
        self.uri(self.namespace(symbol))
    }

    /// `{namespace}local`, or the local name alone if it has no namespace.
    pub fn expanded(&self, symbol: Symbol) -> String {
        match self.uri_of(symbol).as_str() {
            "" => self.local(symbol).to_string(),
            uri => format!("{{{uri}}}{}", self.local(symbol)),
        }
    }
}

/// The namespace bindings where a value was written, by prefix. Clones share them.
#[derive(Clone, Debug, Default)]
pub struct Bindings(Arc<[(Label, Label)]>);

impl Bindings {
    pub fn at(element: &Element) -> Self {
        let mut all: Vec<_> =
            element.namespaces_in_scope().map(|(prefix, uri)| (prefix.clone(), uri.clone())).collect();
        all.sort_unstable();
        Self(all.into())
    }

    /// Whether those at `element` can differ from those at its parent. A DTD can bind a prefix by default.
    #[inline]
    pub fn may_change_at(element: &Element) -> bool {
        element.dtd().doctype().is_some()
            || element.specifications().any(|written| written.name.binds.is_some())
    }

    pub fn all(&self) -> &[(Label, Label)] {
        &self.0
    }

    pub fn uri(&self, prefix: &str) -> Option<&Label> {
        self.0.binary_search_by(|(own, _)| own.as_str().cmp(prefix)).ok().map(|at| &self.0[at].1)
    }
}

impl dtdsim_datatypes::Prefixes for Bindings {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        self.uri(prefix).map(Label::as_str)
    }
}

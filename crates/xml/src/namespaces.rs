//! Resolving names against the namespaces in scope.

use dtdsim_core::Label;
use dtdsim_core::syntax::QualifiedName;
use rustc_hash::FxHashMap;

use super::Name;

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

    /// The URI of an attribute's `name`.
    #[inline(always)]
    pub fn uri_of_attribute(&self, name: &QualifiedName) -> &Label {
        name.prefix.as_ref().map_or(&self.empty, |prefix| self.uri(prefix))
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

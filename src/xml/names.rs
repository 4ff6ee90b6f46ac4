//! Names: checked and interned once, and resolved against the namespaces in scope.

use rustc_hash::FxHashMap;

use super::Name;
use crate::Label;
use crate::syntax::{self, QualifiedName};

/// The legal names that one thread has met.
#[derive(Default)]
pub struct Names(FxHashMap<&'static str, QualifiedName>);

impl Names {
    /// `None` if `written` is no XML name.
    #[inline]
    pub fn get(&mut self, written: &str) -> Option<QualifiedName> {
        self.0.get(written).copied().or_else(|| self.learn(written))
    }

    #[cold]
    fn learn(&mut self, written: &str) -> Option<QualifiedName> {
        let name = syntax::is_name(written).then(|| QualifiedName::new(written))?;
        self.0.insert(name.qualified.as_str(), name);
        Some(name)
    }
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
        Self { empty, default: empty, prefixed, hidden: Vec::new() }
    }
}

impl Namespaces {
    /// A mark to which [`Namespaces::restore`] can go back.
    pub fn mark(&self) -> usize {
        self.hidden.len()
    }

    pub fn bind(&mut self, prefix: Label, uri: Label) {
        let hidden = std::mem::replace(self.uri_of(prefix), uri);
        if hidden != uri {
            self.hidden.push((prefix, hidden));
        }
    }

    #[inline]
    pub fn restore(&mut self, mark: usize) {
        while self.hidden.len() > mark
            && let Some((prefix, uri)) = self.hidden.pop()
        {
            *self.uri_of(prefix) = uri;
        }
    }

    fn uri_of(&mut self, prefix: Label) -> &mut Label {
        if prefix == self.empty {
            &mut self.default
        } else {
            self.prefixed.entry(prefix).or_insert(self.empty)
        }
    }

    #[inline]
    pub fn of_element(&self, name: QualifiedName) -> Name {
        self.resolve(name, self.default)
    }

    pub fn of_attribute(&self, name: QualifiedName) -> Name {
        self.resolve(name, self.empty)
    }

    #[inline]
    fn resolve(
        &self,
        QualifiedName { qualified, prefix, local, .. }: QualifiedName,
        unprefixed: Label,
    ) -> Name {
        let namespace =
            prefix.map_or(unprefixed, |prefix| self.prefixed.get(&prefix).copied().unwrap_or(self.empty));
        Name { qualified, local, namespace }
    }
}

//! The names that a schema makes up: prefixes, and what its definitions are called.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::Label;
use dtdsim_schema::relaxng::{ExpandedName, NameClass};
use roxmltree::NS_XML_URI;

use crate::model::{Model, Pattern};

pub struct Naming {
    /// The namespace of the first root element, which needs no prefix.
    pub default: Label,
    /// For each namespace that the model mentions, but the empty one.
    prefixes: BTreeMap<Label, String>,
    /// For each definition.
    pub titles: Vec<String>,
}

impl Naming {
    pub fn of(model: &Model) -> Self {
        let default = model.start.elements().next().map(|root| model.definitions[root].name().namespace);
        let mut naming =
            Self { default: default.unwrap_or_default(), prefixes: BTreeMap::new(), titles: Vec::new() };
        let mut taken = Taken::of(["xml", "xmlns", "xs", "xsd", "local"]);
        for namespace in namespaces(model).into_iter().filter(|uri| !uri.as_str().is_empty()) {
            let prefix = match model.prefixes.get(&namespace) {
                _ if namespace.as_str() == NS_XML_URI => "xml".into(),
                liked => taken.fresh(liked.map_or("ns", Label::as_str)),
            };
            naming.prefixes.insert(namespace, prefix);
        }
        let mut taken = Taken::of(model.instance_types.iter().map(|name| name.local.as_str()));
        for definition in &model.definitions {
            let namespace = definition.name().namespace;
            let prefix = naming.prefixes.get(&namespace).filter(|_| namespace != naming.default);
            let title = definition.title.replace('*', "any");
            naming
                .titles
                .push(taken.fresh(&prefix.map_or(title.clone(), |prefix| format!("{prefix}.{title}"))));
        }
        naming
    }

    /// `wanted`, made longer if need be so that no definition has it.
    pub fn unused_title(&self, wanted: &str) -> String {
        let mut title = wanted.to_owned();
        while self.titles.contains(&title) {
            title.push('_');
        }
        title
    }

    /// The prefix of a namespace that the model mentions. The empty namespace has none.
    pub fn prefix(&self, namespace: &Label) -> Option<&str> {
        self.prefixes.get(namespace).map(String::as_str)
    }

    /// `name`, with the prefix of its namespace.
    pub fn prefixed(&self, name: &ExpandedName) -> String {
        self.prefix(&name.namespace)
            .map_or(name.local.to_string(), |prefix| format!("{prefix}:{}", name.local))
    }

    /// Each prefix that needs declaring, with its namespace.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, &Label)> {
        self.prefixes
            .iter()
            .map(|(uri, prefix)| (prefix.as_str(), uri))
            .filter(|&(prefix, _)| prefix != "xml")
    }
}

/// Names that are in use.
pub struct Taken(BTreeSet<String>);

impl Taken {
    pub fn of<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        Self(names.into_iter().map(String::from).collect())
    }

    /// `wanted`, with a number if it is in use.
    pub fn fresh(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{wanted}{number}");
        }
        name
    }
}

fn namespaces(model: &Model) -> BTreeSet<Label> {
    let mut names = model.instance_types.clone();
    for definition in &model.definitions {
        let of_attributes = definition.content.walk().filter_map(|part| match part {
            Pattern::Attribute(names, _) => Some(names),
            _ => None,
        });
        names.extend(of_attributes.chain([&definition.names]).flat_map(NameClass::representatives));
        names.extend(definition.attributes.iter().map(|attribute| attribute.name.clone()));
    }
    // A wildcard's representative has a `*` for the namespaces that it does not mention.
    names.into_iter().map(|name| name.namespace).filter(|uri| uri.as_str() != "*").collect()
}

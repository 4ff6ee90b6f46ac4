//! An element of a schema document, and reading its attributes.

use dtdsim_core::prose::one_of;
use dtdsim_core::syntax::words;
use dtdsim_core::{Error, Label, Location, Result};
use dtdsim_datatypes::{is_local_name, trim};

use super::tree::{Node, SYNTAX};
use super::{Document, Place, fault};
use crate::xsd::components::{Methods, Preset, UNBOUNDED};
use crate::xsd::names::{Names, Symbol, XSD, XSI};

const METHODS: [(&str, Methods); 5] = [
    ("extension", Methods::EXTENSION),
    ("restriction", Methods::RESTRICTION),
    ("substitution", Methods::SUBSTITUTION),
    ("list", Methods::LIST),
    ("union", Methods::UNION),
];

#[derive(Clone, Copy)]
pub struct Tag<'d> {
    pub node: &'d Node,
    pub document: &'d Document,
    /// The number of the top-level definition in which it stands.
    pub definition: usize,
}

impl<'d> Tag<'d> {
    pub fn root(document: &'d Document) -> Self {
        Self { node: &document.root, document, definition: usize::MAX }
    }

    pub fn kind(self) -> &'static str {
        self.node.tag
    }

    pub fn at(self) -> Place {
        Place { document: self.document.number, line: self.node.line }
    }

    pub fn location(self) -> Location {
        Location::new(self.document.file.path(), self.node.line.into(), 0)
    }

    pub fn fault(self, rule: &str, cause: impl AsRef<str>) -> Error {
        fault(self.location(), rule, cause)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().map(move |node| Self { node, ..self })
    }

    pub fn child(self, kinds: &[&str]) -> Option<Self> {
        self.children().find(|child| kinds.contains(&child.kind()))
    }

    /// Its first child, where its shape promises one.
    pub fn first_child(self) -> Self {
        self.children().next().unwrap_or(self)
    }

    /// An attribute's value, without white space at its ends.
    #[inline]
    pub fn get(self, attribute: &str) -> Option<&'d str> {
        self.node.text(attribute).map(trim)
    }

    pub fn name(self) -> &'d str {
        self.get("name").unwrap_or_default()
    }

    pub fn wrong_value(self, attribute: &str, allowed: &str) -> Error {
        let value = self.get(attribute).unwrap_or_default();
        self.fault(
            SYNTAX,
            format!("the {attribute} of <{}> is \"{value}\", but must be {allowed}", self.kind()),
        )
    }

    /// The meaning of an attribute that has one of a few values.
    pub fn choice<T: Copy>(self, attribute: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let meaning = |value| choices.iter().find(|(own, _)| *own == value).map(|&(_, meaning)| meaning);
        let allowed = || one_of(&choices.iter().map(|(value, _)| value.to_string()).collect::<Vec<_>>());
        self.get(attribute)
            .map(|value| meaning(value).ok_or_else(|| self.wrong_value(attribute, &allowed())))
            .transpose()
    }

    pub fn flag(self, attribute: &str) -> Result<Option<bool>> {
        self.choice(attribute, &[("true", true), ("false", false), ("1", true), ("0", false)])
    }

    pub fn is_qualified(self, attribute: &str) -> Result<Option<bool>> {
        self.choice(attribute, &[("qualified", true), ("unqualified", false)])
    }

    /// The name of a local declaration, which has a namespace if `form` or the schema's `default` says so.
    pub fn local_name(self, default: &str, names: &mut Names) -> Result<Symbol> {
        let is_qualified = self.is_qualified("form")?.or(Self::root(self.document).is_qualified(default)?);
        let absent = names.absent();
        Ok(names.add(if is_qualified == Some(true) { &self.document.target } else { &absent }, self.name()))
    }

    /// The `possible` methods that `block` or `final` names, or else the schema's default for it.
    pub fn methods(self, attribute: &str, possible: Methods) -> Result<Methods> {
        let default = if attribute.starts_with("block") { "blockDefault" } else { "finalDefault" };
        let own = self.get(attribute);
        let written = own.or(Self::root(self.document).get(default)).unwrap_or_default();
        let known = || METHODS.iter().filter(|(_, method)| possible.has(*method));
        if own.is_some()
            && written != "#all"
            && !words(written).all(|word| known().any(|(name, _)| *name == word))
        {
            let names: Vec<_> = known().map(|(name, _)| name.to_string()).collect();
            return Err(self.wrong_value(attribute, &format!("#all or a list of {}", one_of(&names))));
        }
        let named = known().filter(|(name, _)| written == "#all" || words(written).any(|word| word == *name));
        Ok(named.fold(Methods::NONE, |all, &(_, method)| all | method))
    }

    /// `minOccurs` and `maxOccurs`.
    pub fn occurs(self) -> Result<(u64, u64)> {
        let count = |attribute| match self.get(attribute) {
            None => Ok(1),
            Some("unbounded") if attribute == "maxOccurs" => Ok(UNBOUNDED),
            Some(written) => {
                let digits = written.strip_prefix('+').unwrap_or(written);
                let is_count = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
                is_count
                    .then(|| digits.parse().unwrap_or(UNBOUNDED))
                    .ok_or_else(|| self.wrong_value(attribute, "a count"))
            }
        };
        match (count("minOccurs")?, count("maxOccurs")?) {
            (min, max) if min <= max => Ok((min, max)),
            (min, max) => {
                Err(self.fault("p-props-correct", format!("minOccurs is {min}, but maxOccurs is {max}")))
            }
        }
    }

    /// Its `default` or `fixed` value.
    pub fn preset(self) -> Result<Option<Preset>> {
        let preset = |text: &str, is_fixed| Preset {
            text: text.into(),
            bindings: self.node.bindings.clone(),
            is_fixed,
        };
        match (self.node.text("default"), self.node.text("fixed")) {
            (Some(_), Some(_)) => {
                Err(self.fault(&format!("src-{}", self.kind()), "both default and fixed are given"))
            }
            (default, fixed) => Ok(default.or(fixed).map(|text| preset(text, fixed.is_some()))),
        }
    }

    /// The name that `written`, a QName in one of its attributes, refers to.
    pub fn resolve(self, written: &str, names: &mut Names) -> Result<Symbol> {
        let (prefix, local) = written.split_once(':').unwrap_or(("", written));
        if !is_local_name(local) || written.starts_with(':') {
            return Err(self.fault(SYNTAX, format!("\"{written}\" is no qualified name")));
        }
        let absent = names.absent();
        let uri = match self.node.bindings.uri(prefix) {
            Some(uri) => uri,
            None if !prefix.is_empty() => {
                return Err(self.fault("src-resolve", format!("the prefix of {written} is not declared")));
            }
            None if self.document.is_chameleon => &self.document.target,
            None => &absent,
        };
        Ok(names.add(uri, local))
    }

    /// Whether its document may refer to names in the namespace `uri`.
    pub fn sees(self, uri: &Label) -> bool {
        *uri == self.document.target
            || self.document.imports.contains(uri)
            || [XSD, XSI].contains(&uri.as_str())
    }
}

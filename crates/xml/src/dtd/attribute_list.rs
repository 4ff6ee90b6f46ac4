//! ATTLIST declarations.

use std::sync::{Arc, OnceLock};

use dtdsim_core::sync::Cache;
use dtdsim_core::syntax::{self, QualifiedName};
use dtdsim_core::{Error, Label, Result};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use super::AttributeValues;
use super::parser::Parser;

/// One attribute of an ATTLIST.
#[derive(Clone, Debug)]
pub struct AttributeDeclaration {
    pub name: QualifiedName,
    pub kind: AttributeKind,
    pub default: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeKind {
    Text,
    Id,
    /// Any other type: like an ID, its white space is collapsed.
    Tokens,
}

/// Attributes that are declared together.
type Run = Arc<[AttributeDeclaration]>;

/// The attributes in parameter entities, by a hash of their text, or `None` where it is not just attributes.
///
/// Large DTDs give hundreds of elements the same attributes, and related DTDs share most of them.
pub type KnownAttributes = Cache<u128, Option<Run>, 8192>;

/// The attributes that one subset declares for one element.
#[derive(Debug, Default)]
pub struct AttributeList {
    runs: Vec<Run>,
    defaults: OnceLock<Vec<AttributeDeclaration>>,
}

impl AttributeList {
    /// Of two with one name, the first holds.
    pub fn find(&self, name: &Label) -> Option<&AttributeDeclaration> {
        self.all().find(|declared| declared.name.qualified == *name)
    }

    /// Those that hold and have a default, but for namespace declarations.
    pub fn defaults(&self) -> &[AttributeDeclaration] {
        self.defaults.get_or_init(|| {
            let mut seen = FxHashSet::default();
            let holding = self.all().filter(|declared| seen.insert(&declared.name.qualified));
            holding
                .filter(|declared| declared.default.is_some() && declared.name.binds.is_none())
                .cloned()
                .collect()
        })
    }

    fn all(&self) -> impl Iterator<Item = &AttributeDeclaration> {
        self.runs.iter().flat_map(|run| run.iter())
    }
}

impl Parser<'_> {
    /// AttlistDecl ::= '<!ATTLIST' S Name (S AttDef)* S? '>'
    pub(super) fn attribute_list(&mut self) -> Result<()> {
        let element = Label::new(self.input.name()?);
        let (mut runs, mut written) = (Vec::new(), Vec::new());
        while self.space()? && self.input.peek() != Some(b'>') {
            match self.attributes_of_entity() {
                Some(run) if written.is_empty() => runs.push(run),
                Some(run) => runs.extend([written.drain(..).collect(), run]),
                None => written.push(self.attribute()?),
            }
        }
        runs.extend((!written.is_empty()).then(|| written.into()));
        for attribute in runs.iter().flat_map(|run| run.iter()) {
            if let Some((prefix, uri)) = attribute.name.binds.clone().zip(attribute.default.as_ref()) {
                // Ahead of the earlier ones, which are applied later and so win.
                self.subset.bindings.entry(element.clone()).or_default().insert(0, (prefix, Label::new(uri)));
            }
        }
        self.subset.attributes.entry(element).or_default().runs.append(&mut runs);
        Ok(())
    }

    /// Consumes the entity just entered, if it holds whole attributes that mean the same anywhere.
    fn attributes_of_entity(&mut self) -> Option<Run> {
        let frame = &self.input.current;
        let is_fresh = frame.is_inline && frame.text[..frame.at].chars().rev().all(syntax::is_space);
        if !is_fresh || memchr::memchr2(b'%', b'&', frame.text.as_bytes()).is_some() {
            return None;
        }
        let parse = || self.apart(frame.text.clone()).only_attributes();
        let run = self.known_attributes.get(xxh3_128(frame.text.as_bytes()), parse)?;
        self.input.advance(self.input.rest().len());
        Some(run)
    }

    fn only_attributes(mut self) -> Option<Run> {
        let mut attributes = Vec::new();
        while (self.input.eat_space() || attributes.is_empty()) && self.input.peek().is_some() {
            attributes.push(self.attribute().ok()?);
        }
        self.input.peek().is_none().then(|| attributes.into())
    }

    /// AttDef ::= Name S AttType S DefaultDecl
    fn attribute(&mut self) -> Result<AttributeDeclaration> {
        let name = QualifiedName::new(self.input.name()?);
        self.required_space()?;
        let kind = self.attribute_type()?;
        self.required_space()?;
        Ok(AttributeDeclaration { name, kind, default: self.attribute_default(kind)? })
    }

    /// AttType ::= 'CDATA' | TokenizedType | 'NOTATION' S '(' Name ('|' Name)* ')' | '(' Nmtoken ('|' Nmtoken)* ')'
    fn attribute_type(&mut self) -> Result<AttributeKind> {
        let keyword = syntax::leading_name(self.input.rest());
        let kind = match keyword {
            "CDATA" => AttributeKind::Text,
            "ID" => AttributeKind::Id,
            "IDREF" | "IDREFS" | "ENTITY" | "ENTITIES" | "NMTOKEN" | "NMTOKENS" => AttributeKind::Tokens,
            "NOTATION" => {
                self.input.expect("NOTATION")?;
                self.required_space()?;
                return self.enumeration(syntax::leading_name);
            }
            "" => return self.enumeration(syntax::leading_token),
            _ => return Err(self.input.expected("an attribute type such as CDATA")),
        };
        self.input.advance(keyword.len());
        Ok(kind)
    }

    fn enumeration(&mut self, leading: fn(&str) -> &str) -> Result<AttributeKind> {
        self.input.expect("(")?;
        loop {
            self.space()?;
            self.input.word(leading, "a name")?;
            self.space()?;
            if !self.input.eat("|") {
                return self.input.expect(")").map(|()| AttributeKind::Tokens);
            }
        }
    }

    /// DefaultDecl ::= '#REQUIRED' | '#IMPLIED' | (('#FIXED' S)? AttValue)
    fn attribute_default(&mut self, kind: AttributeKind) -> Result<Option<Box<str>>> {
        if self.input.eat("#IMPLIED") || self.input.eat("#REQUIRED") {
            return Ok(None);
        }
        if self.input.eat("#FIXED") {
            self.required_space()?;
        }
        let entity = |name: &str| match self.subset.entities.get(name) {
            None if !self.reaches_outside => {
                Err(Error::malformed(format!("the entity &{name}; is not declared yet")))
            }
            found => Ok(found),
        };
        let value = AttributeValues { entity, budget: &mut self.budget }.normalise(self.input.quoted()?)?;
        Ok(Some(if kind == AttributeKind::Text { value } else { syntax::collapse_space(&value) }.into()))
    }
}

//! Parsing ATTLIST declarations.

use std::sync::Arc;

use dtdsim_core::sync::Cache;
use dtdsim_core::syntax::{self, QualifiedName};
use dtdsim_core::{Error, Label, Result};
use xxhash_rust::xxh3::xxh3_128;

use super::attributes::Run;
use super::parser::Parser;
use super::{AttributeDeclaration, AttributeKind, AttributeValues, Enumeration, Presence};

/// The attributes in parameter entities, by a hash of their text, or `None` where it is not just attributes.
///
/// Large DTDs give hundreds of elements the same attributes, and related DTDs share most of them.
pub type KnownAttributes = Cache<u128, Option<Run>, 8192>;

impl Parser<'_> {
    /// AttlistDecl ::= '<!ATTLIST' S Name (S AttDef)* S? '>'
    pub(super) fn attribute_list(&mut self) -> Result<()> {
        let origin = Arc::new(self.origin());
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
        let list = self.subset.attributes.entry(element).or_default();
        list.runs.extend(runs.into_iter().map(|run| (run, origin.clone())));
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
        let (presence, default) = self.attribute_default(&kind)?;
        Ok(AttributeDeclaration { name, kind, presence, default })
    }

    /// AttType ::= 'CDATA' | TokenizedType | 'NOTATION' S '(' Name ('|' Name)* ')' | '(' Nmtoken ('|' Nmtoken)* ')'
    fn attribute_type(&mut self) -> Result<AttributeKind> {
        let keyword = syntax::leading_name(self.input.rest());
        let kind = match keyword {
            "CDATA" => AttributeKind::Text,
            "ID" => AttributeKind::Id,
            "IDREF" => AttributeKind::IdRef,
            "IDREFS" => AttributeKind::IdRefs,
            "ENTITY" => AttributeKind::Entity,
            "ENTITIES" => AttributeKind::Entities,
            "NMTOKEN" => AttributeKind::NameToken,
            "NMTOKENS" => AttributeKind::NameTokens,
            "NOTATION" => {
                self.input.expect("NOTATION")?;
                self.required_space()?;
                return self.enumeration(syntax::leading_name).map(AttributeKind::Notation);
            }
            "" => return self.enumeration(syntax::leading_token).map(AttributeKind::Enumeration),
            _ => return Err(self.input.expected("an attribute type such as CDATA")),
        };
        self.input.advance(keyword.len());
        Ok(kind)
    }

    fn enumeration(&mut self, leading: fn(&str) -> &str) -> Result<Enumeration> {
        self.input.expect("(")?;
        self.value.clear();
        loop {
            self.space()?;
            self.value.push_str(self.input.word(leading, "a name")?);
            self.space()?;
            if !self.input.eat("|") {
                return self.input.expect(")").map(|()| Enumeration::new(&self.value));
            }
            self.value.push(Enumeration::SEPARATOR);
        }
    }

    /// DefaultDecl ::= '#REQUIRED' | '#IMPLIED' | (('#FIXED' S)? AttValue)
    fn attribute_default(&mut self, kind: &AttributeKind) -> Result<(Presence, Option<Box<str>>)> {
        if self.input.eat("#IMPLIED") {
            return Ok((Presence::Optional, None));
        }
        if self.input.eat("#REQUIRED") {
            return Ok((Presence::Required, None));
        }
        let presence = if self.input.eat("#FIXED") { Presence::Fixed } else { Presence::Optional };
        if presence == Presence::Fixed {
            self.required_space()?;
        }
        let mut undeclared = None;
        let entity = |name: &str| {
            let found = self.subset.entities.get(name);
            if found.is_none() {
                undeclared.get_or_insert_with(|| format!("the entity &{name}; is not declared yet"));
            }
            Ok(found)
        };
        let value = AttributeValues { entity, budget: &mut self.budget }.normalise(self.input.quoted()?)?;
        match undeclared {
            Some(cause) if !self.reaches_outside => return Err(Error::malformed(cause)),
            // An external subset serves many documents, whose internal subsets may declare the entity.
            Some(cause) if self.earlier.is_none() && !self.lacks_module() => {
                self.breach("undeclared-entity", cause)
            }
            _ => {}
        }
        let value = if matches!(kind, AttributeKind::Text) { value } else { without_spare_spaces(&value) };
        Ok((presence, Some(value.into())))
    }
}

/// Whether `value` has a space at either end, or two in a row.
#[inline]
pub fn has_spare_spaces(value: &str) -> bool {
    value.contains(' ') && (value.contains("  ") || value.trim_matches(' ') != value)
}

/// What a value of a type other than CDATA stands for. Other white space came by a reference, and stays.
pub fn without_spare_spaces(value: &str) -> String {
    Vec::from_iter(value.split(' ').filter(|word| !word.is_empty())).join(" ")
}

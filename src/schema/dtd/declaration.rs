//! The four kinds of markup declaration.

use std::sync::Arc;

use super::parser::Parser;
use super::{AttributeDeclaration, AttributeKind, AttributeValues, Entity, EntityValue};
use crate::resource::ExternalId;
use crate::schema::{Content, Particle};
use crate::syntax::{self, QualifiedName, Reference};
use crate::{Error, Label, Result, limits};

/// A parenthesis that is open in a content model.
#[derive(Default)]
struct Group {
    operands: usize,
    separator: Option<&'static str>,
}

impl Parser<'_> {
    /// markupdecl ::= elementdecl | AttlistDecl | EntityDecl | NotationDecl
    pub(super) fn markup_declaration(&mut self) -> Result<()> {
        let body = if self.input.eat("<!ELEMENT") {
            Self::element
        } else if self.input.eat("<!ATTLIST") {
            Self::attribute_list
        } else if self.input.eat("<!ENTITY") {
            Self::entity
        } else if self.input.eat("<!NOTATION") {
            Self::notation
        } else {
            return Err(self.input.expected("a declaration such as <!ELEMENT"));
        };
        self.required_space()?;
        body(self)?;
        self.space()?;
        self.input.expect(">")
    }

    /// elementdecl ::= '<!ELEMENT' S Name S ('EMPTY' | 'ANY' | Mixed | children) S? '>'
    fn element(&mut self) -> Result<()> {
        let name = Label::new(self.input.name()?);
        self.required_space()?;
        let content = if self.input.eat("EMPTY") {
            Content::Empty
        } else if self.input.eat("ANY") {
            Content::Any
        } else if self.input.eat("(") {
            self.space()?;
            if self.input.eat("#PCDATA") { self.mixed()? } else { self.children()? }
        } else {
            return Err(self.input.expected("EMPTY, ANY or ("));
        };
        self.subset.elements.push((name, Arc::new(content)));
        Ok(())
    }

    /// Mixed ::= '(' S? '#PCDATA' (S? '|' S? Name)* S? ')*' | '(' S? '#PCDATA' S? ')'
    fn mixed(&mut self) -> Result<Content> {
        let mut names = Vec::new();
        self.space()?;
        while self.input.eat("|") {
            self.space()?;
            names.push(Label::new(self.input.name()?));
            self.space()?;
        }
        if !self.input.eat(")*") {
            self.input.expect(if names.is_empty() { ")" } else { ")*" })?;
        }
        Ok(Content::Mixed(names))
    }

    /// children ::= (choice | seq) ('?' | '*' | '+')?
    /// cp ::= (Name | choice | seq) ('?' | '*' | '+')?
    fn children(&mut self) -> Result<Content> {
        let mut particles = Vec::new();
        let mut open = vec![Group::default()];
        loop {
            if particles.len() + open.len() > limits::CONTENT_MODEL_SIZE {
                let limit = limits::CONTENT_MODEL_SIZE;
                return Err(Error::limit(format!("this content model is past the limit of {limit} parts")));
            }
            self.space()?;
            if self.input.eat("(") {
                open.push(Group::default());
                continue;
            }
            particles.push(Particle::Name(Label::new(self.input.word(syntax::leading_name, "a name or (")?)));
            loop {
                particles.extend(self.repetition());
                let Some(group) = open.last_mut() else { return Ok(Content::Children(particles)) };
                group.operands += 1;
                self.space()?;
                if !self.input.eat(")") {
                    self.separator(group)?;
                    break;
                }
                let combine =
                    if group.separator == Some("|") { Particle::Choice } else { Particle::Sequence };
                particles.push(combine(group.operands));
                open.pop();
            }
        }
    }

    fn repetition(&mut self) -> Option<Particle> {
        let marks = [("?", Particle::Optional), ("*", Particle::ZeroOrMore), ("+", Particle::OneOrMore)];
        marks.into_iter().find(|(mark, _)| self.input.eat(mark)).map(|(_, particle)| particle)
    }

    /// One group never mixes `,` and `|`.
    fn separator(&mut self, group: &mut Group) -> Result<()> {
        let mut allowed =
            [",", "|"].into_iter().filter(|&mark| group.separator.is_none_or(|used| used == mark));
        let Some(mark) = allowed.find(|mark| self.input.eat(mark)) else {
            return Err(self.input.expected(&format!("{} or )", group.separator.unwrap_or(", or |"))));
        };
        group.separator = Some(mark);
        Ok(())
    }

    /// AttlistDecl ::= '<!ATTLIST' S Name (S Name S AttType S DefaultDecl)* S? '>'
    fn attribute_list(&mut self) -> Result<()> {
        let element = Label::new(self.input.name()?);
        let mut attributes = Vec::new();
        while self.space()? && !self.input.rest().starts_with('>') {
            let name = QualifiedName::new(self.input.name()?);
            self.required_space()?;
            let kind = self.attribute_type()?;
            self.required_space()?;
            let default = self.attribute_default(kind)?;
            attributes.push(AttributeDeclaration { name, kind, default });
        }
        for attribute in &attributes {
            if let Some((prefix, uri)) = attribute.name.binds.zip(attribute.default.as_ref()) {
                // Ahead of the earlier ones, which are applied later and so win.
                self.subset.bindings.entry(element).or_default().insert(0, (prefix, Label::new(uri)));
            }
        }
        self.subset.attributes.entry(element).or_default().append(&mut attributes);
        Ok(())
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

    /// EntityDecl ::= '<!ENTITY' S ('%' S)? Name S (EntityValue | ExternalID (S 'NDATA' S Name)?) S? '>'
    fn entity(&mut self) -> Result<()> {
        let is_declared_outside = self.input.current.is_outside || self.input.depth() > 0;
        let is_parameter = self.input.eat("%");
        if is_parameter {
            self.required_space()?;
        }
        let name: Box<str> = self.input.name()?.into();
        self.required_space()?;
        let value = if self.input.rest().starts_with(['"', '\'']) {
            EntityValue::Internal(self.entity_value()?.into())
        } else {
            let (base, id) = (self.input.base().folder(), self.external_id()?);
            if self.space()? && !is_parameter && self.input.eat("NDATA") {
                self.required_space()?;
                self.input.name()?;
                EntityValue::Unparsed
            } else {
                EntityValue::External { id, base }
            }
        };
        let entity = Entity { value, is_declared_outside };
        if is_parameter {
            self.subset.parameters.entry(name).or_insert_with(|| Arc::new(entity));
        } else {
            self.subset.entities.entry(name).or_insert(entity);
        }
        Ok(())
    }

    /// EntityValue ::= '"' ([^%&"] | PEReference | Reference)* '"', or the same in single quotes
    fn entity_value(&mut self) -> Result<String> {
        syntax::split_quoted(self.input.rest())
            .ok_or_else(|| self.input.expected("text in matching quotes"))?;
        let (quote, depth) = (self.input.rest().as_bytes()[0], self.input.depth());
        self.input.advance(1);
        let mut value = String::new();
        loop {
            let rest = self.input.rest();
            // A quote that comes from a parameter entity ends nothing.
            let end = if self.input.depth() == depth { quote } else { b'%' };
            let plain = memchr::memchr3(b'%', b'&', end, rest.as_bytes()).unwrap_or(rest.len());
            value.push_str(&rest[..plain]);
            self.input.advance(plain);
            match self.input.rest().bytes().next() {
                None => drop(self.input.pop()),
                Some(b'%') => self.enter_parameter(true)?,
                Some(b'&') => {
                    let (reference, len) =
                        syntax::reference(self.input.rest()).map_err(|fault| fault.error)?;
                    match reference {
                        Reference::Character(c) => value.push(c),
                        _ => value.push_str(&self.input.rest()[..len]),
                    }
                    self.input.advance(len);
                }
                Some(_) => {
                    self.input.advance(1);
                    return Ok(value);
                }
            }
        }
    }

    /// NotationDecl ::= '<!NOTATION' S Name S (ExternalID | 'PUBLIC' S PubidLiteral) S? '>'
    fn notation(&mut self) -> Result<()> {
        self.input.name()?;
        self.required_space()?;
        let is_public = self.public_id()?.is_some();
        let has_space = self.space()?;
        if !is_public || !self.input.rest().starts_with('>') {
            self.system_literal(has_space)?;
        }
        Ok(())
    }

    /// ExternalID ::= 'SYSTEM' S SystemLiteral | 'PUBLIC' S PubidLiteral S SystemLiteral
    pub(super) fn external_id(&mut self) -> Result<ExternalId> {
        let public = self.public_id()?;
        let has_space = self.space()?;
        Ok(ExternalId { public, system: self.system_literal(has_space)? })
    }

    /// 'SYSTEM' | 'PUBLIC' S PubidLiteral
    fn public_id(&mut self) -> Result<Option<String>> {
        if self.input.eat("SYSTEM") {
            return Ok(None);
        }
        if !self.input.eat("PUBLIC") {
            return Err(self.input.expected("SYSTEM or PUBLIC"));
        }
        self.required_space()?;
        let id = self.input.quoted()?;
        match id.chars().find(|&c| !c.is_ascii_alphanumeric() && !" \r\n-'()+,./:=?;!*#@$_%".contains(c)) {
            Some(c) => Err(Error::malformed(format!("{c:?} may not stand in a public identifier"))),
            None => Ok(Some(syntax::collapse_space(id))),
        }
    }

    fn system_literal(&mut self, follows_space: bool) -> Result<String> {
        if !follows_space {
            return Err(self.input.expected("a space and then a system identifier"));
        }
        Ok(self.input.quoted()?.into())
    }
}

//! Declarations of elements, entities and notations.

use std::sync::Arc;

use dtdsim_core::syntax::{self, Reference};
use dtdsim_core::{Error, Label, Result, limits};
use dtdsim_files::ExternalId;

use super::parser::Parser;
use super::{Entity, EntityValue, Parameter};
use crate::dtd::{Content, Particle};

/// A parenthesis that is open in a content model.
struct Group {
    /// The frame in which it opened.
    frame: usize,
    operands: usize,
    separator: Option<char>,
}

impl Group {
    fn new(frame: usize) -> Self {
        Self { frame, operands: 0, separator: None }
    }
}

impl Parser<'_> {
    /// markupdecl ::= elementdecl | AttlistDecl | EntityDecl | NotationDecl
    pub(super) fn markup_declaration(&mut self) -> Result<()> {
        let frame = self.input.current.serial;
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
        self.input.expect(">")?;
        self.check_nesting(frame, "a declaration");
        Ok(())
    }

    /// elementdecl ::= '<!ELEMENT' S Name S ('EMPTY' | 'ANY' | Mixed | children) S? '>'
    fn element(&mut self) -> Result<()> {
        let origin = self.origin();
        let name = Label::new(self.input.name()?);
        self.required_space()?;
        let frame = self.input.current.serial;
        let content = if self.input.eat("EMPTY") {
            Content::Empty
        } else if self.input.eat("ANY") {
            Content::Any
        } else if self.input.eat("(") {
            self.space()?;
            if self.input.eat("#PCDATA") { self.mixed(frame)? } else { self.children(frame)? }
        } else {
            return Err(self.input.expected("EMPTY, ANY or ("));
        };
        self.subset.elements.push((name, Arc::new(content), origin));
        Ok(())
    }

    /// Mixed ::= '(' S? '#PCDATA' (S? '|' S? Name)* S? ')*' | '(' S? '#PCDATA' S? ')'
    fn mixed(&mut self, frame: usize) -> Result<Content> {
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
        self.check_nesting(frame, "a group");
        Ok(Content::Mixed(names))
    }

    /// children ::= (choice | seq) ('?' | '*' | '+')?
    /// cp ::= (Name | choice | seq) ('?' | '*' | '+')?
    fn children(&mut self, frame: usize) -> Result<Content> {
        let mut particles = Vec::new();
        let mut open = vec![Group::new(frame)];
        loop {
            if particles.len() + open.len() > limits::CONTENT_MODEL_SIZE {
                let limit = limits::CONTENT_MODEL_SIZE;
                return Err(Error::limit(format!("this content model is past the limit of {limit} parts")));
            }
            self.space()?;
            if self.input.eat("(") {
                open.push(Group::new(self.input.current.serial));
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
                self.check_nesting(group.frame, "a group");
                let combine =
                    if group.separator == Some('|') { Particle::Choice } else { Particle::Sequence };
                particles.push(combine(group.operands));
                open.pop();
            }
        }
    }

    fn repetition(&mut self) -> Option<Particle> {
        let particle = match self.input.peek()? {
            b'?' => Particle::Optional,
            b'*' => Particle::ZeroOrMore,
            b'+' => Particle::OneOrMore,
            _ => return None,
        };
        self.input.advance(1);
        Some(particle)
    }

    /// One group never mixes `,` and `|`.
    fn separator(&mut self, group: &mut Group) -> Result<()> {
        match (self.input.peek().map(char::from), group.separator) {
            (Some(mark @ (',' | '|')), used) if used.is_none_or(|used| used == mark) => {
                self.input.advance(1);
                group.separator = Some(mark);
                Ok(())
            }
            (_, Some(used)) => Err(self.input.expected(&format!("{used} or )"))),
            (_, None) => Err(self.input.expected(", or | or )")),
        }
    }

    /// EntityDecl ::= '<!ENTITY' S ('%' S)? Name S (EntityValue | ExternalID (S 'NDATA' S Name)?) S? '>'
    fn entity(&mut self) -> Result<()> {
        let is_declared_outside = self.input.current.is_outside || self.input.depth() > 0;
        let is_parameter = self.input.eat("%");
        if is_parameter {
            self.required_space()?;
        }
        let name: Arc<str> = self.input.name()?.into();
        self.required_space()?;
        let value = if self.input.rest().starts_with(['"', '\'']) {
            EntityValue::Internal(self.entity_value()?)
        } else {
            let (base, id) = (self.input.base().folder(), self.external_id()?);
            if self.space()? && !is_parameter && self.input.eat("NDATA") {
                self.required_space()?;
                let used = (Label::new(self.input.name()?), self.origin());
                self.subset.notations_used.push(used);
                EntityValue::Unparsed
            } else {
                EntityValue::External { id, base }
            }
        };
        if is_parameter {
            self.subset.parameters.entry(name.clone()).or_insert_with(|| Arc::new(Parameter { name, value }));
        } else {
            self.subset.entities.entry(name).or_insert(Entity { value, is_declared_outside });
        }
        Ok(())
    }

    /// EntityValue ::= '"' ([^%&"] | PEReference | Reference)* '"', or the same in single quotes
    fn entity_value(&mut self) -> Result<Arc<str>> {
        syntax::split_quoted(self.input.rest())
            .ok_or_else(|| self.input.expected("text in matching quotes"))?;
        let (quote, depth) = (self.input.rest().as_bytes()[0], self.input.depth());
        self.input.advance(1);
        self.value.clear();
        loop {
            let rest = self.input.rest();
            // A quote that comes from a parameter entity ends nothing.
            let end = if self.input.depth() == depth { quote } else { b'%' };
            let plain = memchr::memchr3(b'%', b'&', end, rest.as_bytes()).unwrap_or(rest.len());
            let written = &rest[..plain];
            if self.input.current.file.is_some() && written.contains('\r') {
                // Section 2.11. In an entity's replacement text, a CR came by a reference and stays.
                self.value.push_str(&written.replace("\r\n", "\n").replace('\r', "\n"));
            } else {
                self.value.push_str(written);
            }
            self.input.advance(plain);
            match self.input.peek() {
                None => drop(self.input.pop()),
                Some(b'%') => self.enter_parameter(true)?,
                Some(b'&') => {
                    let (reference, len) =
                        syntax::reference(self.input.rest()).map_err(|fault| fault.error)?;
                    match reference {
                        Reference::Character(c) => self.value.push(c),
                        _ => self.value.push_str(&self.input.rest()[..len]),
                    }
                    self.input.advance(len);
                }
                Some(_) => {
                    self.input.advance(1);
                    return Ok(self.value.as_str().into());
                }
            }
        }
    }

    /// NotationDecl ::= '<!NOTATION' S Name S (ExternalID | 'PUBLIC' S PubidLiteral) S? '>'
    fn notation(&mut self) -> Result<()> {
        let origin = self.origin();
        self.subset.notations.push((Label::new(self.input.name()?), origin));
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

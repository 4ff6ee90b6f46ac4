//! The outline of a DTD: DOCTYPE, subsets, parameter entities and conditional sections.

use std::sync::{Arc, LazyLock};

use dtdsim_core::limits::{self, ExpansionBudget};
use dtdsim_core::remark::RemarkKind;
use dtdsim_core::syntax;
use dtdsim_core::{Error, ErrorKind, Label, Location, Result};
use dtdsim_files::{Resolver, Resource};
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use super::attribute_list::KnownAttributes;
use super::files::{find_part, read_module};
use super::input::{File, Frame, Input};
use super::{Doctype, EntityValue, Parameter, Subset};

/// Parses one subset.
pub struct Parser<'p> {
    resolver: &'p Resolver,
    pub(super) known_attributes: &'p KnownAttributes,
    pub(super) input: Input,
    /// The internal subset, while the external one is parsed.
    pub(super) earlier: Option<&'p Subset>,
    pub(super) subset: Subset,
    pub(super) budget: ExpansionBudget,
    /// Whether the declaration being parsed uses a parameter entity that could not be read.
    pub(super) has_gap: bool,
    /// Whether there is more to the DTD than the document itself holds.
    pub(super) reaches_outside: bool,
    /// Room in which to expand an entity's value, or to gather an enumeration.
    pub(super) value: String,
    files: FxHashMap<Resource, (Arc<str>, usize)>,
}

impl<'p> Parser<'p> {
    /// Parses `text`, which starts with a DOCTYPE and lies at `start` in `document`. Gives its length too.
    pub fn doctype(
        resolver: &'p Resolver,
        known: &'p KnownAttributes,
        text: &str,
        document: &Resource,
        start: Location,
    ) -> Result<(Doctype, Subset, usize)> {
        let frame = Frame { file: Some(File::new(document.clone(), start)), ..Frame::of(text.into()) };
        let mut parser = Self::new(resolver, known, frame, None);
        let doctype = parser.doctype_declaration().map_err(|error| parser.input.locate(error))?;
        Ok((doctype, parser.subset, parser.input.current.at))
    }

    /// Parses the external subset in `file`, under the parameter entities of `internal`.
    pub fn external_subset(
        resolver: &'p Resolver,
        known: &'p KnownAttributes,
        file: &Resource,
        internal: &'p Subset,
    ) -> Result<Subset> {
        let (text, at) = read_module(resolver, file)?;
        let file = Some(File::whole(file));
        let frame = Frame { at, file, is_outside: true, ..Frame::of(text) };
        let mut parser = Self::new(resolver, known, frame, Some(internal));
        parser.declarations().map_err(|error| parser.input.locate(error))?;
        // Its parameter entities are most of its bulk, and nothing comes after it to use them.
        Ok(Subset { parameters: FxHashMap::default(), ..parser.subset })
    }

    /// A parser for `text` by itself, with nothing declared.
    pub(super) fn apart(&self, text: Arc<str>) -> Self {
        Self::new(self.resolver, self.known_attributes, Frame::of(text), None)
    }

    fn new(
        resolver: &'p Resolver,
        known_attributes: &'p KnownAttributes,
        frame: Frame,
        earlier: Option<&'p Subset>,
    ) -> Self {
        let mut budget = ExpansionBudget::default();
        budget.earn(frame.text.len());
        let (reaches_outside, input) = (frame.is_outside, Input::new(frame));
        let (subset, value, files) = Default::default();
        Self {
            resolver,
            known_attributes,
            input,
            earlier,
            subset,
            budget,
            has_gap: false,
            reaches_outside,
            value,
            files,
        }
    }

    /// doctypedecl ::= '<!DOCTYPE' S Name (S ExternalID)? S? ('[' intSubset ']' S?)? '>'
    fn doctype_declaration(&mut self) -> Result<Doctype> {
        let start = self.input.location();
        self.input.expect("<!DOCTYPE")?;
        self.required_space()?;
        let root = Label::new(self.input.name()?);
        let has_id = self.input.eat_space() && !self.input.rest().starts_with(['[', '>']);
        let id = if has_id { Some(self.external_id()?) } else { None };
        self.reaches_outside = has_id;
        self.input.eat_space();
        if self.input.eat("[") {
            self.declarations()?;
            self.input.expect("]")?;
            self.input.eat_space();
        }
        self.input.expect(">")?;
        Ok(Doctype { root, id, start })
    }

    /// extSubsetDecl ::= (markupdecl | conditionalSect | PEReference | S)*
    fn declarations(&mut self) -> Result<()> {
        // For each open INCLUDE section, how deep in entities it opened, and in which frame.
        let mut sections: Vec<(usize, usize)> = Vec::new();
        loop {
            self.input.eat_space();
            let (rest, depth, is_outside) =
                (self.input.rest(), self.input.depth(), self.input.current.is_outside);
            if rest.is_empty() {
                if !self.input.current.is_inline
                    && sections.last().is_some_and(|&(opened, _)| opened >= depth)
                {
                    return Err(self.input.expected("]]> to end a conditional section"));
                }
                if !self.input.pop() {
                    return Ok(());
                }
            } else if rest.starts_with(']') && depth == 0 && !is_outside {
                return Ok(());
            } else if rest.starts_with('%') {
                self.enter_parameter(false)?;
            } else if rest.starts_with("<!--") {
                self.comment()?;
            } else if rest.starts_with("<?") {
                self.instruction()?;
            } else if is_outside && self.input.eat("<![") {
                let frame = self.input.current.serial;
                if self.conditional_section()? {
                    sections.push((depth, frame));
                }
            } else if let Some((_, frame)) = sections.pop_if(|_| self.input.eat("]]>")) {
                self.check_nesting(frame, "a conditional section");
            } else {
                self.declaration_or_gap()?;
            }
        }
    }

    /// Passes over a declaration that makes no sense only because part of it is in a missing module.
    fn declaration_or_gap(&mut self) -> Result<()> {
        self.has_gap = false;
        match self.markup_declaration() {
            Err(error) if self.has_gap && error.kind() == ErrorKind::Malformed => loop {
                self.space()?;
                match self.input.rest().chars().next() {
                    None => return Err(error),
                    Some('>') => return self.input.expect(">"),
                    Some('"' | '\'') => drop(self.input.quoted()?),
                    Some(other) => self.input.advance(other.len_utf8()),
                }
            },
            result => result,
        }
    }

    /// Comment ::= '<!--' ((Char - '-') | ('-' (Char - '-')))* '-->'
    fn comment(&mut self) -> Result<()> {
        static DASHES: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"--"));
        let len = DASHES
            .find(&self.input.rest().as_bytes()[4..])
            .ok_or_else(|| Error::malformed("this comment never ends"))?;
        self.input.advance(4 + len);
        if self.input.eat("-->") {
            Ok(())
        } else {
            Err(Error::malformed("-- may not stand inside a comment"))
        }
    }

    fn instruction(&mut self) -> Result<()> {
        let (body, _) = self.input.rest()[2..]
            .split_once("?>")
            .ok_or_else(|| Error::malformed("this processing instruction never ends"))?;
        syntax::instruction(body).map_err(|fault| fault.error)?;
        self.input.advance(body.len() + 4);
        Ok(())
    }

    /// conditionalSect ::= '<![' S? ('INCLUDE' | 'IGNORE') S? '[' ... ']]>'
    ///
    /// Says whether the section is included, and otherwise consumes it.
    fn conditional_section(&mut self) -> Result<bool> {
        self.has_gap = false;
        let frame = self.input.current.serial;
        self.space()?;
        let is_included = self.input.eat("INCLUDE");
        if !is_included && !self.input.eat("IGNORE") && !self.has_gap {
            return Err(self.input.expected("INCLUDE or IGNORE"));
        }
        self.space()?;
        self.input.expect("[")?;
        self.check_nesting(frame, "the opening of a conditional section");
        let mut open = usize::from(!is_included);
        while open > 0 {
            let rest = self.input.rest().as_bytes();
            let bracket = memchr::memchr2_iter(b'[', b']', rest)
                .find(|&at| rest[..=at].ends_with(b"<![") || rest[at..].starts_with(b"]]>"));
            match bracket.map(|at| (at, rest[at])) {
                Some((at, b'[')) => {
                    (open, self.input.current.at) = (open + 1, self.input.current.at + at + 1)
                }
                Some((at, _)) => (open, self.input.current.at) = (open - 1, self.input.current.at + at + 3),
                None if self.input.current.is_inline && self.input.pop() => {}
                None => return Err(Error::malformed("this conditional section never ends")),
            }
        }
        Ok(is_included)
    }

    /// Consumes what separates the tokens of a declaration, and says whether there was any.
    /// The start and the end of a parameter entity each count as a space.
    #[inline]
    pub(super) fn space(&mut self) -> Result<bool> {
        let found = self.input.eat_space();
        match self.input.peek() {
            None | Some(b'%') => Ok(self.cross_entities()? || found),
            _ => Ok(found),
        }
    }

    /// Enters and leaves parameter entities until a token comes, and says whether there were any.
    fn cross_entities(&mut self) -> Result<bool> {
        let mut found = false;
        loop {
            let rest = self.input.rest();
            if rest.is_empty() && self.input.current.is_inline {
                self.input.pop();
            } else if rest.strip_prefix('%').is_some_and(|name| name.starts_with(syntax::is_name_start)) {
                self.enter_parameter(true)?;
            } else {
                return Ok(found);
            }
            self.input.eat_space();
            found = true;
        }
    }

    pub(super) fn required_space(&mut self) -> Result<()> {
        if self.space()? { Ok(()) } else { Err(self.input.expected("a space")) }
    }

    /// PEReference ::= '%' Name ';'
    pub(super) fn enter_parameter(&mut self, is_inline: bool) -> Result<()> {
        if is_inline && !self.input.current.is_outside {
            return Err(Error::malformed(
                "in the internal subset, %name; may stand only between declarations",
            ));
        }
        self.input.expect("%")?;
        let start = self.input.current.at;
        let end = start + self.input.name()?.len();
        self.input.expect(";")?;
        self.reaches_outside = true;
        let name = &self.input.current.text[start..end];
        let Some(parameter) = self.parameter(name).cloned() else {
            self.undeclared_parameter(String::from(name));
            return Ok(());
        };
        if self.input.is_open(&parameter) {
            return Err(Error::malformed(format!("the entity %{name}; contains itself")));
        }
        limits::check_entity_nesting(self.input.depth())?;
        let (text, at, file) = match &parameter.value {
            EntityValue::Internal(text) => (text.clone(), 0, None),
            EntityValue::External { id, base } => {
                let Some(file) = find_part(self.resolver, id, base, "a module of a DTD")? else {
                    let detail = format!("its module {} was not found, so try --catalog", id.system);
                    self.remark(RemarkKind::Unchecked, "missing-module", detail);
                    (self.has_gap, self.subset.lacks_module) = (true, true);
                    return Ok(());
                };
                let (text, at) = self.module(&file)?;
                (text, at, Some(File::whole(&file)))
            }
            EntityValue::Unparsed => return Ok(()),
        };
        self.budget.spend(text.len() + if file.is_some() { ExpansionBudget::REOPENING } else { 0 })?;
        let is_outside = self.input.current.is_outside || file.is_some();
        self.input.push(Frame { text, at, entity: Some(parameter), file, is_outside, is_inline, serial: 0 });
        Ok(())
    }

    fn parameter(&self, name: &str) -> Option<&Arc<Parameter>> {
        self.earlier
            .and_then(|earlier| earlier.parameters.get(name))
            .or_else(|| self.subset.parameters.get(name))
    }

    /// Only validity asks that it be declared, so the DTD is used without it.
    fn undeclared_parameter(&mut self, name: String) {
        if !self.lacks_module() {
            self.breach("undeclared-entity", format!("the entity %{name}; is not declared"));
            let note =
                self.input.locate(Error::malformed(format!("%{name}; is not declared, so it was left out")));
            self.resolver.diagnostics().note_on(format!("undeclared %{name};"), note.to_string());
            self.subset.has_undeclared = true;
        }
        (self.has_gap, self.subset.lacks_module) = (true, true);
    }

    fn module(&mut self, file: &Resource) -> Result<(Arc<str>, usize)> {
        if !self.files.contains_key(file) {
            let module = read_module(self.resolver, file)?;
            self.budget.earn(module.0.len());
            self.files.insert(file.clone(), module);
        }
        Ok(self.files[file].clone())
    }
}

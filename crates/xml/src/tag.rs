//! Start and end tags, with their attributes.

use std::ops::Range;
use std::rc::Rc;

use dtdsim_core::syntax::{self, Fault, QualifiedName};
use dtdsim_core::{Error, Reason, Result, limits};
use quick_xml::events::BytesStart;
use quick_xml::events::attributes::AttrError;

use super::content::{Document, OpenElement};
use super::event::{Element, Prolog};
use super::include::{Directive, start_with_base};
use super::names::NameId;
use super::place::Place;

/// An attribute as a start tag has it.
#[derive(Clone)]
pub struct WrittenAttribute {
    pub name: Rc<QualifiedName>,
    /// Where its value lies, counted from the `<` of the tag.
    span: Range<usize>,
    /// Its value, where that is not just what is written.
    normalised: Option<String>,
}

impl WrittenAttribute {
    #[inline(always)]
    pub fn plain(name: Rc<QualifiedName>, span: Range<usize>) -> Self {
        Self { name, span, normalised: None }
    }

    /// One that is not in the tag's text.
    pub fn added(name: QualifiedName, value: String) -> Self {
        Self { name: name.into(), span: 0..0, normalised: Some(value) }
    }

    #[inline]
    pub fn value<'v>(&'v self, tag: &'v str) -> &'v str {
        self.normalised.as_deref().unwrap_or_else(|| self.source(tag))
    }

    #[inline]
    pub fn source<'t>(&self, tag: &'t str) -> &'t str {
        &tag[self.span.clone()]
    }
}

impl Document<'_, '_> {
    /// STag ::= '<' Name (S Attribute)* S? '>'
    pub fn start_tag(&mut self, tag: &BytesStart, place: Place) -> Result<(), Fault> {
        let written = tag.name().0;
        let name = self.parser.names.get(written).ok_or_else(|| bad_element_name(written))?;
        if self.open.is_empty() {
            self.parser.root.get_or_insert(self.parser.names[name].name.qualified.clone());
            if std::mem::replace(&mut self.has_root, true) {
                return Err(Error::from(Reason::SecondRoot).into());
            }
        }
        self.read_attributes(tag).map_err(|fault| fault.after("<".len()))?;
        self.open_element(name, place).map_err(|fault| Fault { offset: fault.offset - place.offset, ..fault })
    }

    /// Starts the element at `place`, whose attributes have been read. A fault's offset is in the passage.
    #[inline(always)]
    pub fn open_element(&mut self, id: NameId, place: Place) -> Result<(), Fault> {
        let located = |error| Fault { offset: place.offset, error };
        if self.open.len() >= limits::DEPTH {
            return Err(located(Reason::TooDeep.into()));
        }
        if self.attributes.len() > 1
            && let Some(again) = repeated(&self.attributes)
        {
            let error = Reason::RepeatedAttribute(again.name.qualified.clone()).into();
            return Err(Fault { offset: place.offset + again.span.start, error });
        }
        self.open.push(OpenElement { name: id, namespaces_mark: self.namespaces.mark() });
        if self.parser.names[id].binds_nothing_in != self.number {
            self.bind_defaults(id).map_err(located)?;
        }
        let tag = place.rest();
        for attribute in &self.attributes {
            if let Some(prefix) = &attribute.name.binds {
                self.namespaces.bind_written(prefix, attribute.value(tag));
            }
        }
        self.parser.names.resolve_element(id, &self.namespaces);
        let (name, namespaces) = (&self.parser.names[id].of_element, &self.namespaces);
        let element = Element { name, place, tag, written: &self.attributes, namespaces, dtd: &self.dtd };
        if self.open.len() == 1 {
            if self.origin.is_none() {
                let (document, xml_models, is_standalone) = (self.file, &self.xml_models, self.is_standalone);
                let prolog = Prolog { document, dtd: &self.dtd, xml_models, root: &element, is_standalone };
                self.handler.prolog(&prolog).map_err(located)?;
            }
            (self.wants_text, self.wants_asides) = (self.handler.wants_text(), self.handler.wants_asides());
        }
        match self.inclusions.enter(&element, self.open.len()) {
            Directive::Pass => match &self.root_base {
                Some(base) if self.open.len() == 1 => start_with_base(self.handler, &element, base),
                _ => self.handler.start(&element),
            },
            Directive::Defer(request) => self.handler.start(&element).and_then(|()| self.defer(&request)),
            Directive::Hide => Ok(()),
            Directive::Include(request) => self.include(&request, place),
        }
        .map_err(located)
    }

    /// Applies the namespace declarations that the DTD gives an element.
    #[cold]
    fn bind_defaults(&mut self, id: NameId) -> Result<()> {
        let (known, mut has_any) = (&mut self.parser.names[id], false);
        for bindings in self.dtd.bindings(&known.name.qualified) {
            self.parser.budget.spend(bindings.len())?;
            bindings.iter().for_each(|(prefix, uri)| self.namespaces.bind(prefix, uri.clone()));
            has_any = true;
        }
        if !has_any {
            known.binds_nothing_in = self.number;
        }
        Ok(())
    }

    /// Attribute ::= Name S? '=' S? AttValue
    fn read_attributes(&mut self, tag: &BytesStart) -> Result<(), Fault> {
        let offset_of = |part: &str| part.as_ptr() as usize - tag.as_ptr() as usize;
        self.attributes.clear();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(bad_attribute)?;
            let (key, value) = (attribute.key.0, &*attribute.value);
            let (at, start) = (offset_of(key), offset_of(value));
            if !syntax::is_space(tag.as_bytes()[at - 1].into()) {
                return Err(Fault::new(at, "attributes need a space between them"));
            }
            let id = self.parser.names.get(key);
            let id = id.ok_or_else(|| Fault::new(at, format!("`{key:.40}` is no attribute name")))?;
            let normalised =
                value.contains(['&', '<', '\t', '\n', '\r']).then(|| self.attribute_value(value));
            let normalised = normalised.transpose().map_err(|error| Fault { offset: start, error })?;
            let span = "<".len() + start.."<".len() + start + value.len();
            self.attributes.push(WrittenAttribute {
                name: self.parser.names[id].name.clone(),
                span,
                normalised,
            });
        }
        Ok(())
    }

    /// ETag ::= '</' Name S? '>'
    pub fn end_tag(&mut self, name: &str) -> Result<()> {
        let cause = match self.open[self.floor..]
            .last()
            .map(|open| &self.parser.names[open.name].name.qualified)
        {
            Some(open) if open.as_str() == name => return self.close(),
            Some(open) => return Err(Reason::MismatchedTag { open: open.clone(), found: name.into() }.into()),
            None if self.floor > 0 => {
                format!("</{name:.60}> closes an element that started outside this entity")
            }
            None => format!("</{name:.60}> closes nothing"),
        };
        Err(Error::malformed(cause))
    }

    /// Ends the innermost element.
    #[inline(always)]
    pub fn close(&mut self) -> Result<()> {
        let was_passed = match self.inclusions.leave(self.open.len()) {
            Ok(was_passed) => was_passed,
            Err(_) if self.handler.ignores_content() => false,
            Err(failure) => self.parser.survive(failure).map(|()| false)?,
        };
        if let Some(open) = self.open.pop() {
            self.namespaces.restore(open.namespaces_mark);
        }
        if was_passed { self.handler.end() } else { Ok(()) }
    }
}

/// The first attribute whose name an earlier one has. A parser has one copy of each name.
fn repeated(attributes: &[WrittenAttribute]) -> Option<&WrittenAttribute> {
    if attributes.len() > 16 {
        let mut seen = rustc_hash::FxHashSet::default();
        return attributes.iter().find(|attribute| !seen.insert(&attribute.name.qualified));
    }
    let mut numbered = attributes.iter().enumerate().skip(1);
    let is_repeat = |&(index, attribute): &(usize, &WrittenAttribute)| {
        attributes[..index].iter().any(|earlier| Rc::ptr_eq(&earlier.name, &attribute.name))
    };
    numbered.find(is_repeat).map(|(_, attribute)| attribute)
}

#[cold]
fn bad_element_name(written: &str) -> Fault {
    match written {
        "" => Fault::new(0, "< starts no tag here; write &lt; for the character itself"),
        _ => Fault::new(1, format!("`{written:.40}` is no element name")),
    }
}

#[cold]
fn bad_attribute(error: AttrError) -> Fault {
    match error {
        AttrError::ExpectedName(at) => Fault::new(at, "an attribute needs a name before its ="),
        AttrError::ExpectedEq(at) | AttrError::ExpectedValue(at) => {
            Fault::new(at, "an attribute needs = and a value")
        }
        AttrError::UnquotedValue(at) | AttrError::ExpectedQuote(at, _) => {
            Fault::new(at, "an attribute's value needs matching quotes")
        }
        AttrError::Duplicated(at, _) => Fault::new(at, "an attribute is given twice"),
    }
}

//! Start and end tags, with their attributes.

use dtdsim_core::syntax::{self, Fault};
use dtdsim_core::{Error, Reason, Result, limits};
use quick_xml::events::BytesStart;
use quick_xml::events::attributes::AttrError;

use super::attribute::{WrittenAttribute, repeated};
use super::content::{Document, OpenElement};
use super::event::{Element, Prolog};
use super::include::{Directive, start_with_base};
use super::names::{ElementName, NameId};
use super::place::Place;

impl Document<'_, '_> {
    /// STag ::= '<' Name (S Attribute)* S? '>'
    pub fn start_tag(&mut self, tag: &BytesStart, place: Place) -> Result<(), Fault> {
        let written = tag.name().0;
        let name = self.parser.names.get(written).ok_or_else(|| bad_element_name(written))?;
        if self.open.is_empty() {
            self.parser.root.get_or_insert(self.parser.names[name].qualified.clone());
            if std::mem::replace(&mut self.has_root, true) {
                return Err(Error::from(Reason::SecondRoot).into());
            }
        }
        let mut attributes = std::mem::take(&mut self.attributes);
        self.read_attributes(tag, place, &mut attributes).map_err(|fault| fault.after("<".len()))?;
        if let Some(again) = repeated(&attributes) {
            let error = Reason::RepeatedAttribute(self.parser.names[again.name].qualified.clone()).into();
            return Err(Fault { offset: again.span.start - place.offset, error });
        }
        self.open_any_element(name, &attributes, place)?;
        self.attributes = attributes;
        Ok(())
    }

    /// Starts the element at `place`, which takes little if its name was ordinary here before.
    #[inline(always)]
    pub fn open_element(
        &mut self,
        id: NameId,
        written: &[WrittenAttribute],
        may_declare: bool,
        place: Place,
    ) -> Result<()> {
        let ElementName { ref name, ordinary_in, has_defaults } = self.parser.names.elements[id.index()];
        if may_declare || ordinary_in != self.scope || self.open.len() >= limits::DEPTH {
            return self.open_any_element(id, written, place);
        }
        let namespaces = &self.namespaces;
        self.open.push(OpenElement { name: id, namespaces_mark: namespaces.mark(), outer_scope: self.scope });
        let (text, names) = (place.passage.text, &self.parser.names.table[..]);
        self.handler.start(&Element {
            name,
            place,
            written,
            text,
            names,
            namespaces,
            dtd: &self.dtd,
            has_defaults,
        })
    }

    #[inline(never)]
    fn open_any_element(&mut self, id: NameId, written: &[WrittenAttribute], place: Place) -> Result<()> {
        if self.open.len() >= limits::DEPTH {
            return Err(Reason::TooDeep.into());
        }
        let (text, namespaces_mark) = (place.passage.text, self.namespaces.mark());
        self.open.push(OpenElement { name: id, namespaces_mark, outer_scope: self.scope });
        let is_root = self.open.len() == 1;
        self.bind_namespaces(id, written, text)?;

        let (names, namespaces) = (&self.parser.names.table[..], &self.namespaces);
        let name = &namespaces.of_element(&names[id.index()]);
        let element =
            Element { name, place, written, text, names, namespaces, dtd: &self.dtd, has_defaults: true };
        if is_root {
            if self.origin.is_none() {
                let (document, xml_models, is_standalone) = (self.file, &self.xml_models, self.is_standalone);
                let prolog = Prolog { document, dtd: &self.dtd, xml_models, root: &element, is_standalone };
                self.handler.prolog(&prolog)?;
            }
            (self.wants_text, self.wants_asides) = (self.handler.wants_text(), self.handler.wants_asides());
        }
        let directive = self.inclusions.enter(&element, self.open.len());
        let known = &mut self.parser.names.elements[id.index()];
        if !matches!(directive, Directive::None) || namespaces.mark() != namespaces_mark {
            self.scope = self.parser.scopes.fresh();
        } else if known.ordinary_in != self.scope {
            let has_defaults = self.dtd.defaults(&name.qualified).next().is_some();
            *known = ElementName { name: name.clone(), ordinary_in: self.scope, has_defaults };
        }
        match directive {
            Directive::None | Directive::Pass => match &self.root_base {
                Some(base) if is_root => start_with_base(self.handler, &element, base),
                _ => self.handler.start(&element),
            },
            Directive::Defer(request) => self.handler.start(&element).and_then(|()| self.defer(&request)),
            Directive::Hide => Ok(()),
            Directive::Include(request) => self.include(&request, place),
        }
    }

    /// Applies the namespace declarations that the DTD gives an element, and then its own.
    fn bind_namespaces(&mut self, id: NameId, written: &[WrittenAttribute], text: &str) -> Result<()> {
        let names = &self.parser.names;
        for bindings in self.dtd.bindings(&names[id].qualified) {
            self.parser.budget.spend(bindings.len())?;
            bindings.iter().for_each(|(prefix, uri)| self.namespaces.bind(prefix, uri.clone()));
        }
        for attribute in written {
            if let Some(prefix) = &names[attribute.name].binds {
                self.namespaces.bind_written(prefix, attribute.value(text));
            }
        }
        Ok(())
    }

    /// Attribute ::= Name S? '=' S? AttValue
    fn read_attributes(
        &mut self,
        tag: &BytesStart,
        place: Place,
        attributes: &mut Vec<WrittenAttribute>,
    ) -> Result<(), Fault> {
        let offset_of = |part: &str| part.as_ptr() as usize - tag.as_ptr() as usize;
        attributes.clear();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(bad_attribute)?;
            let (key, value) = (attribute.key.0, &*attribute.value);
            let (at, start) = (offset_of(key), offset_of(value));
            if !syntax::is_space(tag.as_bytes()[at - 1].into()) {
                return Err(Fault::new(at, "attributes need a space between them"));
            }
            let name = self.parser.names.get(key);
            let name = name.ok_or_else(|| Fault::new(at, format!("`{key:.40}` is no attribute name")))?;
            let normalised =
                value.contains(['&', '<', '\t', '\n', '\r']).then(|| self.attribute_value(value));
            let normalised = normalised.transpose().map_err(|error| Fault { offset: start, error })?;
            let in_passage = place.offset + "<".len() + start;
            let span = in_passage..in_passage + value.len();
            attributes.push(WrittenAttribute {
                normalised: normalised.map(Into::into),
                ..WrittenAttribute::plain(name, span)
            });
        }
        Ok(())
    }

    /// ETag ::= '</' Name S? '>'
    pub fn end_tag(&mut self, name: &str) -> Result<()> {
        let cause = match self.open[self.floor..].last().map(|open| &self.parser.names[open.name].qualified) {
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
        match self.open.pop() {
            Some(open) if open.outer_scope != self.scope => self.close_scope(&open),
            _ => self.handler.end(),
        }
    }

    #[inline(never)]
    fn close_scope(&mut self, closed: &OpenElement) -> Result<()> {
        self.scope = closed.outer_scope;
        self.namespaces.restore(closed.namespaces_mark);
        match self.inclusions.leave(self.open.len() + 1) {
            Ok(true) => self.handler.end(),
            Ok(false) => Ok(()),
            Err(_) if self.handler.ignores_content() => Ok(()),
            Err(failure) => self.parser.survive(failure),
        }
    }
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

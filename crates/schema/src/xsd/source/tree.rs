//! One schema document as a tree, without its annotations, checked for shape as it is read.

use dtdsim_core::prose::{nearest_hint, one_of};
use dtdsim_core::remark::RemarkKind;
use dtdsim_core::syntax::is_blank;
use dtdsim_core::{Error, Location, Result};
use dtdsim_datatypes::{Datatype, is_local_name, is_uri, trim};
use dtdsim_xml::{Attribute, Element, Handler, Place};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::shape::Filling;
use super::{Remarks, fault, version};
use crate::xsd::limits;
use crate::xsd::names::{Bindings, XML, XSD};

/// The rule of the schema for schemas.
pub const SYNTAX: &str = "schema-syntax";

#[derive(Debug)]
pub struct Node {
    pub tag: &'static str,
    pub line: u32,
    /// Each name, and where its value ends in `values`.
    attributes: SmallVec<[(&'static str, usize); 4]>,
    values: String,
    pub bindings: Bindings,
    pub children: Vec<Node>,
}

impl Node {
    #[inline]
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut start = 0;
        self.attributes
            .iter()
            .map(move |&(name, end)| (name, &self.values[std::mem::replace(&mut start, end)..end]))
    }

    /// An attribute's value, as written.
    #[inline]
    pub fn text(&self, name: &str) -> Option<&str> {
        let at = self.attributes.iter().position(|(own, _)| *own == name)?;
        let start = at.checked_sub(1).map_or(0, |before| self.attributes[before].1);
        Some(&self.values[start..self.attributes[at].1])
    }
}

pub(super) struct TreeBuilder<'b> {
    file: &'b str,
    remarks: &'b mut Remarks,
    /// How many more nodes the schema may have.
    room: &'b mut usize,
    open: Vec<(Node, Filling)>,
    /// How many of the open elements are, or lie in, one whose content is not read.
    skipped: usize,
    ids: FxHashSet<Box<str>>,
    root: Option<Node>,
    /// Text where none may stand, which is kept until an event that can fail.
    stray_text: Option<Error>,
}

impl<'b> TreeBuilder<'b> {
    pub fn new(file: &'b str, remarks: &'b mut Remarks, room: &'b mut usize) -> Self {
        let (open, skipped, ids, root, stray_text) = Default::default();
        Self { file, remarks, room, open, skipped, ids, root, stray_text }
    }

    pub fn finish(mut self) -> Result<Node> {
        self.root.take().ok_or_else(|| fault(self.location(0), SYNTAX, "this file holds no schema"))
    }

    fn location(&self, line: u64) -> Location {
        Location::new(self.file, line, 0)
    }

    /// Fits `element` into its parent.
    fn admit(&mut self, element: &Element) -> Result<Filling, (&'static str, String)> {
        let (tag, written) = (element.name.local.as_str(), &element.name.qualified);
        let is_xsd = element.name.namespace.as_str() == XSD;
        let Some((parent, filling)) = self.open.last_mut() else {
            let wrong_root = || (SYNTAX, format!("this is no XSD: <{written}> is not <schema> in {XSD}"));
            return (is_xsd && tag == "schema").then(Filling::of_root).ok_or_else(wrong_root);
        };
        let parent = parent.tag;
        is_xsd.then(|| filling.take(&element.name.local)).flatten().ok_or_else(|| {
            if is_xsd && version::is_new_child(parent, tag) {
                return (version::RULE, format!("<{tag}> in <{parent}> {}", version::UNSUPPORTED));
            }
            let foreign = if is_xsd { "" } else { " of another namespace" };
            (
                SYNTAX,
                format!("in <{parent}>: found <{written}>{foreign}, allowed {}", one_of(&filling.expected())),
            )
        })
    }

    fn node(&mut self, element: &Element, filling: &Filling) -> Result<Node, (&'static str, String)> {
        let (tag, allowed) = (filling.shape.tag.as_str(), &filling.shape.attributes);
        let line = element.line().try_into().unwrap_or(u32::MAX);
        let bindings = match self.open.last() {
            Some((parent, _)) if !Bindings::may_change_at(element) => parent.bindings.clone(),
            _ => self.new_bindings(element),
        };
        let (attributes, values, children) = Default::default();
        let mut node = Node { tag, line, attributes, values, bindings, children };
        for Attribute { name, value } in element.attributes() {
            let (namespace, local) = (name.namespace.as_str(), name.local.as_str());
            match allowed.iter().find(|(own, _)| *own == name.qualified.as_str()) {
                Some(&(name, _)) => {
                    self.check_value(tag, line, name, trim(&value))?;
                    node.values.push_str(&value);
                    node.attributes.push((name, node.values.len()));
                }
                None if (namespace, local) == (XML, "lang") => {
                    self.check_value(tag, line, "xml:lang", trim(&value))?
                }
                None if !namespace.is_empty() && namespace != XSD => {}
                None if version::is_new_attribute(tag, local) => {
                    return Err((version::RULE, format!("{local} on <{tag}> {}", version::UNSUPPORTED)));
                }
                None => {
                    let hint = nearest_hint(local, allowed.iter().map(|&(name, _)| name));
                    return Err((
                        SYNTAX,
                        format!("<{tag}> cannot have the attribute {} here{hint}", name.qualified),
                    ));
                }
            }
        }
        match allowed.iter().find(|&&(name, is_required)| is_required && node.text(name).is_none()) {
            Some((missing, _)) => Err((SYNTAX, format!("<{tag}> needs the attribute {missing}"))),
            None => Ok(node),
        }
    }

    /// Each counts against the limit as an element does.
    fn new_bindings(&mut self, element: &Element) -> Bindings {
        let bindings = Bindings::at(element);
        *self.room = self.room.saturating_sub(bindings.all().len());
        bindings
    }

    /// Checks names, and the values that nothing reads later. A fault in those does no harm.
    fn check_value(
        &mut self,
        tag: &str,
        line: u32,
        name: &str,
        value: &str,
    ) -> Result<(), (&'static str, String)> {
        let wrong = |what| format!("the {name} of <{tag}> is \"{value}\", which is {what}");
        let is_language =
            || Datatype::built_in("language").is_some_and(|language| language.allows(value, &()));
        let cause = match name {
            "name" if !is_local_name(value) => return Err((SYNTAX, wrong("no name without a colon"))),
            "id" if !is_local_name(value) => wrong("no name without a colon"),
            "id" if !self.ids.insert(value.into()) => wrong("taken"),
            "source" | "system" | "schemaLocation" | "targetNamespace" if !is_uri(value) => wrong("no URI"),
            "xml:lang" if !is_language() => wrong("no language"),
            _ => return Ok(()),
        };
        self.remarks.breach(self.location(line.into()), SYNTAX, cause);
        Ok(())
    }
}

impl Handler for TreeBuilder<'_> {
    fn start(&mut self, element: &Element) -> Result<()> {
        if self.skipped > 0 {
            self.skipped += 1;
            return Ok(());
        }
        // On the root the mark is mostly an editor's habit. Any feature that it stands for is named anyway.
        if !self.open.is_empty() && version::is_hidden(element) {
            let cause = format!("<{}> is marked as not for XSD 1.0, and is not applied", element.name.local);
            self.remarks.add(RemarkKind::Annotation, self.location(element.line()), version::RULE, cause);
            self.skipped = 1;
            return Ok(());
        }
        let opened = self.admit(element).and_then(|filling| Ok((self.node(element, &filling)?, filling)));
        let (node, filling) =
            opened.map_err(|(rule, cause)| fault(self.location(element.line()), rule, cause))?;
        if matches!(node.tag, "appinfo" | "documentation") {
            self.skipped = 1;
            return Ok(());
        }
        if self.open.len() >= limits::NESTING {
            return Err(Error::limit(format!("the schema's elements nest over {} deep", limits::NESTING)));
        }
        self.open.push((node, filling));
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        if self.skipped > 0 {
            self.skipped -= 1;
            return Ok(());
        }
        self.stray_text.take().map_or(Ok(()), Err)?;
        let Some((node, filling)) = self.open.pop() else { return Ok(()) };
        if !filling.is_complete() {
            let cause = format!("<{}> needs {}", node.tag, one_of(&filling.expected()));
            return Err(fault(self.location(node.line.into()), SYNTAX, cause));
        }
        match self.open.last_mut() {
            None => self.root = Some(node),
            Some(_) if node.tag == "annotation" => {}
            Some((parent, _)) => {
                let too_many = || Error::limit(format!("the schema has over {} elements", limits::TAGS));
                *self.room = self.room.checked_sub(1).ok_or_else(too_many)?;
                parent.children.push(node);
            }
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, place: Place) {
        if self.skipped == 0
            && !is_blank(text)
            && let Some((node, _)) = self.open.last()
        {
            let error =
                fault(self.location(place.line()), SYNTAX, format!("<{}> cannot hold text", node.tag));
            self.stray_text.get_or_insert(error);
        }
    }
}

//! One file in the XML syntax as a tree, with its entities expanded and without its annotations.

use dtdsim_core::syntax::is_blank;
use dtdsim_core::{Label, Location, Result};
use dtdsim_files::{Resolver, Resource};
use dtdsim_xml::dtd::{DtdLibrary, DtdPolicy};
use dtdsim_xml::{Element, Handler, Name, Parser, Place};

use crate::relaxng::{NAMESPACE, SCHEMATRON_NAMESPACES};

/// A line and a column.
pub type Position = (u64, u64);

#[derive(Default)]
pub struct Tree {
    /// The root, and the elements of the RELAX NG namespace in it, in document order.
    pub nodes: Vec<TreeNode>,
    /// The places that nodes refer to by number.
    pub positions: Vec<Position>,
    /// Where the first Schematron assertion stands.
    pub schematron: Option<Location>,
    open: Vec<usize>,
    /// How many of the open elements are annotations, or lie in one.
    annotations: usize,
}

pub struct TreeNode {
    pub name: Name,
    pub position: usize,
    pub attributes: Vec<(Name, Box<str>)>,
    /// The prefixes that its tag binds, with their URIs.
    pub bindings: Vec<(Label, Label)>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub has_annotation: bool,
    /// Its text, if it is of a kind that holds any.
    pub text: String,
    /// Where its first text that is not blank stands.
    pub words: Option<usize>,
}

impl Tree {
    pub fn read(resolver: &Resolver, file: &Resource) -> Result<Self> {
        let (mut tree, dtds) = (Self::default(), DtdLibrary::new(DtdPolicy::IfUsable { fallback: None }));
        Parser::new(resolver, &dtds).parse(file, &mut tree)?;
        Ok(tree)
    }

    /// For what an entity brings, the line that asks for it.
    fn add_position(&mut self, place: Place) -> usize {
        self.positions.push((place.line(), place.column()));
        self.positions.len() - 1
    }
}

impl Handler for Tree {
    fn start(&mut self, element: &Element) -> Result<()> {
        let (name, parent) = (element.name, self.open.last().copied());
        if let Some(parent) = parent.filter(|_| self.annotations > 0 || name.namespace.as_str() != NAMESPACE)
        {
            self.annotations += 1;
            self.nodes[parent].has_annotation = true;
            if matches!(name.local.as_str(), "assert" | "report")
                && SCHEMATRON_NAMESPACES.contains(&name.namespace.as_str())
            {
                self.schematron.get_or_insert_with(|| element.place.location());
            }
            return Ok(());
        }
        let prefixes = element.specifications().filter_map(|written| written.name.binds.as_ref());
        let node = TreeNode {
            name: name.clone(),
            position: self.add_position(element.place),
            attributes: element
                .attributes()
                .map(|attribute| (attribute.name, attribute.value.into()))
                .collect(),
            bindings: match parent {
                Some(_) => {
                    prefixes.map(|prefix| (prefix.clone(), element.namespace_of(prefix).clone())).collect()
                }
                None => {
                    element.namespaces_in_scope().map(|(prefix, uri)| (prefix.clone(), uri.clone())).collect()
                }
            },
            parent,
            children: Vec::new(),
            has_annotation: false,
            text: String::new(),
            words: None,
        };
        let number = self.nodes.len();
        parent.into_iter().for_each(|parent| self.nodes[parent].children.push(number));
        self.open.push(number);
        self.nodes.push(node);
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        match self.annotations {
            0 => _ = self.open.pop(),
            _ => self.annotations -= 1,
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, place: Place) {
        let Some(&node) = self.open.last().filter(|_| self.annotations == 0) else { return };
        if matches!(self.nodes[node].name.local.as_str(), "value" | "param" | "name") {
            self.nodes[node].text += text;
        } else if !is_blank(text) && self.nodes[node].words.is_none() {
            let mut location = place.location();
            location.advance(&text.as_bytes()[..dtdsim_core::syntax::space_len(text)]);
            self.nodes[node].words = Some(self.positions.len());
            self.positions.push((location.line, location.column));
        }
    }
}

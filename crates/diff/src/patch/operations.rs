//! The operations of RFC 5261, sections 4.3 to 4.5.

use dtdsim_core::prose::counted;
use dtdsim_core::{Error, Label, Result, syntax};

use super::draft::{Body, Child, Class, Draft, Position};
use super::selector::{End, Parser, Selector};
use crate::document::{Name, Node};

pub struct Editor<'d> {
    pub draft: Draft<'d>,
    /// Whether it is an error if `ws` finds no white space. A patch with fingerprints has a better check.
    pub minds_indentation: bool,
}

fn misfit(cause: impl std::fmt::Display) -> Error {
    Error::malformed(format!("the patch does not fit: {cause}"))
}

impl<'d> Editor<'d> {
    pub fn run(&mut self, operation: Node<'d>) -> Result<()> {
        let name = operation.name().local.as_str();
        if !matches!(name, "add" | "replace" | "remove") {
            return Err(Error::malformed(format!(
                "{name} is no operation; a patch has add, replace and remove"
            )));
        }
        let written =
            operation.attribute("sel").ok_or_else(|| Error::malformed(format!("{name} needs a sel")))?;
        let Selector { steps, end } = Parser::new(written, operation).selector()?;
        let mut found = self.draft.select(&steps);
        found.retain(|&at| self.has(at, &end));
        let at = match found[..] {
            [only] => only,
            [] => return Err(misfit(format!("{written} selects nothing"))),
            _ => return Err(misfit(format!("{written} selects {}", counted(found.len(), "node")))),
        };
        match (name, end) {
            ("add", End::Node) => self.add(at, operation),
            ("add", _) => {
                Err(Error::malformed("add selects a node, and names an attribute or namespace in type"))
            }
            ("replace", End::Node) => self.replace(at, operation),
            (_, End::Node) => self.remove(at, operation),
            (_, End::Attribute(attribute)) => {
                let value = (name == "replace").then(|| text_of(operation)).transpose()?;
                let element = self.element(at)?;
                self.draft.elements[element].attributes.retain_mut(|(found, old)| {
                    *found != attribute || value.map(|value| *old = value).is_some()
                });
                Ok(())
            }
            (_, End::Namespace(prefix)) => {
                self.rebind(at, prefix, (name == "replace").then(|| text_of(operation)).transpose()?)
            }
        }
    }

    /// Whether the node at `at` has the attribute or declaration that a selector ends with.
    fn has(&mut self, at: Position, end: &End) -> bool {
        let element = |draft: &mut Draft| draft.open(at);
        match end {
            End::Node => true,
            End::Attribute(name) => element(&mut self.draft).is_some_and(|element| {
                self.draft.elements[element].attributes.iter().any(|found| found.0 == *name)
            }),
            End::Namespace(prefix) => element(&mut self.draft).is_some_and(|element| {
                self.draft.elements[element].declarations.iter().any(|found| found.0.as_str() == *prefix)
            }),
        }
    }

    fn element(&mut self, at: Position) -> Result<usize> {
        self.draft
            .open(at)
            .ok_or_else(|| misfit("this operation needs an element, and its selector finds another node"))
    }

    fn add(&mut self, at: Position, operation: Node<'d>) -> Result<()> {
        if let Some(kind) = operation.attribute("type") {
            return self.add_to_tag(at, kind, operation);
        }
        let Position { parent, index } = match operation.attribute("pos") {
            Some("before") => at,
            Some("after") => Position { index: at.index + 1, ..at },
            Some("prepend") => Position { parent: self.element(at)?, index: 0 },
            None => {
                let parent = self.element(at)?;
                Position { parent, index: self.draft.elements[parent].children.len() }
            }
            Some(other) => {
                return Err(Error::malformed(format!("pos is before, after or prepend, not {other}")));
            }
        };
        let is_beside_root = parent == 0;
        if is_beside_root && (operation.has_text() || operation.children().any(Node::is_element)) {
            return Err(misfit("only comments and instructions can stand beside the root element"));
        }
        let added = Child::all_of(operation).filter(|child| !is_beside_root || child.class != Class::Text);
        self.draft.elements[parent].children.splice(index, 0, added);
        Ok(())
    }

    fn add_to_tag(&mut self, at: Position, kind: &'d str, operation: Node<'d>) -> Result<()> {
        let Selector { steps, end } = Parser::new(kind, operation).selector()?;
        if !steps.is_empty() {
            return Err(Error::malformed(format!("type is @NAME or namespace::PREFIX, not {kind}")));
        } else if self.has(at, &end) {
            return Err(misfit(format!("the element has {kind} already")));
        }
        let (element, value) = (self.element(at)?, text_of(operation)?);
        let element = &mut self.draft.elements[element];
        match end {
            End::Attribute(name) => element.attributes.push((name, value)),
            End::Namespace(prefix) => element.declarations.push((prefix.into(), value.into())),
            End::Node => {}
        }
        Ok(())
    }

    fn replace(&mut self, at: Position, operation: Node<'d>) -> Result<()> {
        let kind = |child: &Child| std::mem::discriminant(&child.class);
        let old = self.draft.child(at);
        let new = if old.is_some_and(|old| old.class == Class::Text) {
            Child::text(text_of(operation)?)
        } else {
            let mut nodes = operation.children().map(Child::node);
            let only = nodes.next().filter(|new| {
                nodes.next().is_none() && !operation.has_text() && old.map(kind) == Some(kind(new))
            });
            Some(only.ok_or_else(|| misfit("replace must hold one node, of the kind that it selects"))?)
        };
        self.draft.elements[at.parent].children.splice(at.index, 1, new);
        Ok(())
    }

    fn remove(&mut self, at: Position, operation: Node) -> Result<()> {
        let children = &mut self.draft.elements[at.parent].children;
        if at.parent == 0
            && children.get(at.index).is_some_and(|child| matches!(child.class, Class::Element { .. }))
        {
            return Err(misfit("the root element cannot be removed"));
        }
        let wanted = match operation.attribute("ws") {
            None => [false, false],
            Some("before") => [true, false],
            Some("after") => [false, true],
            Some("both") => [true, true],
            Some(other) => return Err(Error::malformed(format!("ws is before, after or both, not {other}"))),
        };
        let is_blank = |index: Option<usize>| {
            let body = index.and_then(|index| children.get(index)).map(|child| &child.body);
            matches!(body, Some(Body::Text(text)) if syntax::is_blank(text))
        };
        let taken =
            [wanted[0] && is_blank(at.index.checked_sub(1)), wanted[1] && is_blank(Some(at.index + 1))];
        if taken != wanted && self.minds_indentation {
            return Err(misfit("ws names white space that is not there"));
        }
        let [before, after] = taken.map(usize::from);
        children.splice(at.index - before, before + 1 + after, None);
        Ok(())
    }

    /// Changes or removes a declaration. The names that use it follow it.
    fn rebind(&mut self, at: Position, prefix: &str, namespace: Option<&str>) -> Result<()> {
        let is_it = |found: &(Label, Label)| found.0.as_str() == prefix;
        let element = self.element(at)?;
        self.draft.elements[element].declarations.retain(|found| !is_it(found));
        let mut pending = vec![at];
        while let Some(at) = pending.pop() {
            let Some(parent) = self.draft.open(at) else { continue };
            let inner = &mut self.draft.elements[parent];
            if inner.declarations.iter().any(is_it) {
                continue;
            }
            let names =
                std::iter::once(&mut inner.name).chain(inner.attributes.iter_mut().map(|(name, _)| name));
            for name in names.filter(|name| name.prefix.as_str() == prefix) {
                let namespace =
                    namespace.ok_or_else(|| misfit(format!("{} still uses the prefix", name.qualified)))?;
                *name = Name::new(name.qualified.as_str(), namespace);
            }
            pending.extend((0..inner.children.len()).map(|index| Position { parent, index }));
            self.draft.put_back(at, parent);
        }
        self.draft.elements[element]
            .declarations
            .extend(namespace.map(|namespace| (prefix.into(), namespace.into())));
        Ok(())
    }
}

fn text_of(operation: Node<'_>) -> Result<&str> {
    if operation.is_leaf() { Ok(operation.text()) } else { Err(misfit("this operation may hold only text")) }
}

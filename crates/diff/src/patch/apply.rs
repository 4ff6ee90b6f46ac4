//! Applying a patch: the operations of RFC 5261, sections 4.3 to 4.5.

use std::path::Path;

use dtdsim_core::prose::counted;
use dtdsim_core::{Error, Label, Location, Result, syntax};

use super::draft::{Body, Child, Class, Draft, Position};
use super::selector::{End, Parser, Selector};
use super::{EXTENSIONS, NAMESPACE};
use crate::document::{Document, Name, Node};

/// Which documents a patch may be applied to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    /// Only the one that it was made from, however that is spelt. A patch that does not say fits any.
    #[default]
    Exact,
    /// Any in which each of its selectors finds one node.
    Selectors,
}

/// The text of `document` after `patch`, which is in the file `patch_name`. `read` parses that text, so
/// that nothing is returned but a well-formed document and, where the patch says, the one that it promises.
pub fn apply(
    document: &Document,
    patch: &Document,
    patch_name: &Path,
    fit: Fit,
    read: impl FnOnce(&str) -> Result<Document>,
) -> Result<String> {
    let fail = |cause: &str| Error::malformed(cause).in_file(patch_name);
    // RFC 5261 leaves the root's name open, and its own examples use `diff`.
    let is_patch = |root: &Node| {
        root.name().namespace.as_str() == NAMESPACE || matches!(root.name().local.as_str(), "diff" | "patch")
    };
    let root = patch
        .root()
        .filter(is_patch)
        .ok_or_else(|| fail("this is no XML patch; `dtdsim diff --format patch` writes one"))?;
    let extension = |local: &str| {
        let is_it = |name: &Name| name.namespace.as_str() == EXTENSIONS && name.local.as_str() == local;
        root.attributes().find(|found| is_it(found.name)).map(|found| found.value)
    };
    let [from, to] = ["from", "to"].map(|name| extension(name).filter(|_| fit == Fit::Exact));
    if let Some(from) = from {
        let found = document.fingerprint();
        if found != from {
            let cause = if to == Some(&found) {
                "it has been applied already"
            } else {
                "it was made from another document; --force tries it anyway"
            };
            return Err(fail(&format!("the patch does not fit: {cause}")));
        }
    }

    let mut editor = Editor { draft: Draft::new(document), minds_indentation: extension("from").is_none() };
    for operation in root.children().filter(|child| child.is_element()) {
        editor
            .run(operation)
            .map_err(|error| error.at(Location::new(patch_name, operation.line().into(), 0)))?;
    }
    let doctype = extension("doctype").or(document.doctype()).filter(|doctype| !doctype.is_empty());
    let text = editor.draft.write(document.xml_version().max(patch.xml_version()), doctype);
    let result = read(&text).map_err(|error| match error.ends_the_run() {
        true => error,
        false => fail(&format!("the patch does not fit: the result would be broken: {}", error.cause())),
    })?;
    if to.is_some_and(|to| to != result.fingerprint()) {
        return Err(fail(
            "the result is not the document that the patch was made for; if you edited the patch, use --force",
        ));
    }
    Ok(text)
}

struct Editor<'d> {
    draft: Draft<'d>,
    /// Whether it is an error if `ws` finds no white space. A patch with fingerprints has a better check.
    minds_indentation: bool,
}

fn misfit(cause: impl std::fmt::Display) -> Error {
    Error::malformed(format!("the patch does not fit: {cause}"))
}

impl<'d> Editor<'d> {
    fn run(&mut self, operation: Node<'d>) -> Result<()> {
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

    /// Changes or removes a declaration. The names that use it follow it (RFC 7351, appendix A.2).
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

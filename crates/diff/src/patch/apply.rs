//! Applying a patch, and making sure that it fits.

use std::path::Path;

use dtdsim_core::{Error, Location, Result};

use super::draft::Draft;
use super::operations::Editor;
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

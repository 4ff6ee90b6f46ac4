//! Making and applying XML patches (RFC 7351).

use std::path::Path;

use dtdsim_diff::{Alignment, Document, patch};
use dtdsim_files::Resource;

use super::inputs::Input;
use super::{Fit, documents};
use crate::{Reader, Result};

/// An XML patch document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Patch {
    /// Its text.
    pub text: String,
    /// Whether the two documents are the same, so that it has no operation.
    pub is_empty: bool,
}

/// The patch that turns the document `a` into `b`.
///
/// ```
/// let reader = dtdsim::Reader::default();
/// let [a, b] = [("a.xml", "<p>cat</p>"), ("b.xml", "<p>dog</p>")].map(|(name, text)| reader.resolver.hold(name, text));
/// let patch = reader.resolver.hold("patch.xml", dtdsim::make_patch(&reader, &a, &b)?.text);
/// assert!(dtdsim::apply_patch(&reader, &a, &patch, dtdsim::Fit::Exact)?.ends_with("<p>dog</p>\n"));
/// # Ok::<(), dtdsim::Error>(())
/// ```
pub fn make_patch(reader: &Reader, a: &Path, b: &Path) -> Result<Patch> {
    let [a, b] = &documents::read_both(reader, [&Input::document(reader, a)?, &Input::document(reader, b)?])?;
    let alignment = Alignment::cancellable(a, b, reader.diagnostics().cancellation())?;
    let (text, is_empty) = patch::write(&alignment)?;
    Ok(Patch { text, is_empty })
}

/// The text of `document` after the patch in the file `patch`. It fails if the patch does not fit.
pub fn apply_patch(reader: &Reader, document: &Path, patch: &Path, fit: Fit) -> Result<String> {
    let file = Input::document(reader, document)?;
    // The result is written as XML, which would spoil HTML.
    let original = Document::read(|handler| reader.parser().with_sources(&[]).parse(&file, handler))?;

    // A reader of its own keeps the patch from pulling in documents, and its DOCTYPE from causing a note.
    let apart = Reader::default();
    let held = apart.resolver.hold_from(patch, reader.resolver.open(&reader.resolver.named(patch))?)?;
    let operations = documents::read(&apart, &apart.resolver.named(&held))?;

    patch::apply(&original, &operations, patch, fit, |text| {
        let beside = reader.resolver.hold(file.path().with_file_name("(patched).xml"), text.to_owned());
        documents::read(reader, &Resource::named(&beside))
    })
}

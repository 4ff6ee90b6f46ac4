//! Comparing two documents.

use dtdsim_diff::change::Rows;
use dtdsim_diff::document::{Name, Selection, Treatment};
use dtdsim_diff::{Alignment, Document};
use dtdsim_files::Resource;
use dtdsim_read::view::Rule;

use super::{DiffOptions, FileDiff};
use crate::{Error, Label, Reader, Result, View};

const XINCLUDE: &str = "http://www.w3.org/2001/XInclude";

pub fn compare(options: &DiffOptions, reader: &Reader, files: [&Resource; 2]) -> Result<FileDiff> {
    let [a, b] = &read_both(reader, files)?;
    let mut changes = Alignment::cancellable(a, b, reader.diagnostics().cancellation())?.changes();
    changes.retain(|change| !(options.ignores_spacing && change.is_spacing()));
    note_what_is_left_out(reader, [a, b], files[1], changes.is_empty());

    let mut rows = Rows::new([a, b], options.notation, options.excerpt_bytes);
    let rows = changes.into_iter().map(|change| rows.row(change)).collect();
    Ok(FileDiff { name: None, rows, namespaces: [a, b].map(root_declarations) })
}

/// Both documents, in the reader's view.
pub fn read_both(reader: &Reader, files @ [a, b]: [&Resource; 2]) -> Result<[Document; 2]> {
    let in_view = |file| viewed(reader, file, read(reader, file)?);
    let (a, b) = rayon::join(|| in_view(a), || in_view(b));
    let documents = [a?, b?];
    if documents.iter().all(|document| document.root().is_none()) {
        return Err(Error::usage("the view leaves nothing to compare").in_file(files[0].path()));
    }
    Ok(documents)
}

pub fn read(reader: &Reader, file: &Resource) -> Result<Document> {
    Document::read(|handler| reader.parser().parse(file, handler))
}

fn viewed(reader: &Reader, file: &Resource, document: Document) -> Result<Document> {
    let View { root, ignore, unwrap, rename, .. } = &reader.view;
    let selection = Selection { has_roots: !root.is_empty(), record: file.record().map(u32::from) };
    if !selection.has_roots
        && selection.record.is_none()
        && ignore.is_empty()
        && unwrap.is_empty()
        && rename.is_empty()
    {
        return Ok(document);
    }
    let mut viewer = reader.viewer();
    let view = document.viewed(selection, |name: &Name| {
        let Name { qualified, local, namespace, .. } = name.clone();
        let rule = viewer.rule(&dtdsim_xml::Name { qualified, local, namespace });
        let treatment = match rule {
            Rule { is_ignored: true, .. } => Treatment::Ignore,
            Rule { is_root: true, .. } => Treatment::Root,
            Rule { is_unwrapped: true, .. } => Treatment::Unwrap,
            _ => Treatment::Keep,
        };
        let local = rule.label.as_str().rsplit('}').next().filter(|&local| local != name.local.as_str());
        (treatment, local.map(Label::new))
    });
    match selection.record {
        Some(record) if view.root().is_none() => {
            Err(Error::usage(format!("there is no tree #{record}")).in_file(file.path()))
        }
        _ => Ok(view),
    }
}

fn note_what_is_left_out(
    reader: &Reader,
    documents @ [a, b]: [&Document; 2],
    file: &Resource,
    are_same: bool,
) {
    let (diagnostics, file) = (reader.diagnostics(), file.path().display());
    let [a_doctype, b_doctype] = documents.map(|document| document.whole().doctype().unwrap_or_default());
    if !a_doctype.split_whitespace().eq(b_doctype.split_whitespace()) {
        diagnostics
            .note_on("doctype", format!("the DOCTYPE of {file} has changed, which is no edit by itself"));
    }
    let includes =
        |document: &Document| document.names().iter().any(|name| name.namespace.as_str() == XINCLUDE);
    if are_same && (includes(a) || includes(b)) {
        let note =
            format!("the files that {file} includes are not compared with it; compare the folders for that");
        diagnostics.note_on("inclusions", note);
    }
}

fn root_declarations(document: &Document) -> Vec<(String, String)> {
    let declarations = document.whole().root().into_iter().flat_map(|root| root.declarations());
    declarations.map(|found| (found.prefix.to_string(), found.namespace.to_string())).collect()
}

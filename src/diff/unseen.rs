//! What a comparison of trees does not see.

use std::collections::BTreeSet;
use std::path::Path;

use super::inputs::Input;
use super::{ChangeKind, DiffOptions, DiffRow, documents};
use crate::{Reader, TextLabel, TreeDiff, View};

impl TreeDiff {
    /// Leaves a note if `a` and `b`, which these trees were read from, differ in what the trees leave out.
    pub fn note_other_changes(&self, reader: &Reader, a: &Path, b: &Path) {
        let [Ok(Input::Document(a)), Ok(Input::Document(b))] = [a, b].map(|path| Input::new(reader, path))
        else {
            return;
        };
        let Ok(whole) = documents::compare(&DiffOptions::default(), reader, [&a, &b]) else { return };
        let unseen = whole.rows.iter().filter(|row| self.are_equal() || !is_seen(&reader.view, row));
        let kinds = Vec::from_iter(BTreeSet::from_iter(unseen.map(|row| row.edit.name())));
        if !kinds.is_empty() {
            let kinds = kinds.join(", ");
            reader.diagnostics().note(format!(
                "the files also differ in what these trees leave out ({kinds}); diff without these options shows it"
            ));
        }
    }
}

fn is_seen(view: &View, row: &DiffRow) -> bool {
    match row.edit {
        ChangeKind::Comment | ChangeKind::Instruction => false,
        ChangeKind::Text => view.text == Some(TextLabel::Content),
        ChangeKind::Namespace => view.namespaces,
        _ => row.subject.split_once("/@").is_none_or(|(_, attribute)| {
            let local = |name: &str| name.rsplit(['@', ':', '}']).next().map(String::from);
            view.attr.iter().any(|wanted| local(wanted) == local(attribute))
        }),
    }
}

//! Changes as a person reads them: in a terminal, or side by side on a page.

mod html;
mod passage;
mod terminal;

pub use html::HtmlPage;
pub use terminal::Terminal;

use crate::change::{ChangeKind, Row};

/// What a row does, in a few words, such as "delete note (3 nodes)".
fn title(row: &Row) -> String {
    let edit = row.edit.name();
    let [from, to] = [&row.from, &row.to].map(Option::as_deref);
    let extent = if row.nodes > 1 { format!(" ({} nodes)", row.nodes) } else { String::new() };
    match (row.edit, from, to) {
        (ChangeKind::Bytes, ..) => "the bytes differ".into(),
        (ChangeKind::Move, Some(from), Some(to)) if row.is_of_file() => format!("rename {from} → {to}"),
        _ if row.is_of_file() => format!("{edit} the whole file"),
        (ChangeKind::Text | ChangeKind::Comment | ChangeKind::Instruction, ..) => edit.into(),
        (ChangeKind::Attribute, ..) => {
            format!("{edit} {}", row.subject.rsplit_once("/@").map_or("", |(_, attribute)| attribute))
        }
        (ChangeKind::Relabel | ChangeKind::Namespace, ..) => {
            format!("{edit} {} → {}{extent}", from.unwrap_or("none"), to.unwrap_or("none"))
        }
        _ => format!("{edit} {}{extent}", to.or(from).unwrap_or_default()),
    }
}

/// Whether a row's `from` and `to` are texts to compare word by word, and not names.
fn has_words(row: &Row) -> bool {
    matches!(
        row.edit,
        ChangeKind::Text | ChangeKind::Attribute | ChangeKind::Comment | ChangeKind::Instruction
    )
}

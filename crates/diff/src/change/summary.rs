//! Equal edits, counted.

use std::cmp::Reverse;
use std::fmt;

use dtdsim_core::syntax;
use rustc_hash::FxHashMap;

use super::{ChangeKind, Row};
use crate::words::WordDiff;

/// A longer replacement is too long to quote, and unlikely to come twice.
const LONGEST_QUOTED: usize = 60;

/// Edits that do the same thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// What they do.
    pub edit: ChangeKind,
    /// What they do it to, as in [`Row::subject`]. It is empty if they are grouped wherever they are.
    pub subject: String,
    /// The name, words or value that they all take away.
    pub from: Option<String>,
    /// The name, words or value that they all bring.
    pub to: Option<String>,
    /// How many there are.
    pub count: usize,
    /// The first of them.
    pub example: Row,
    /// The member of a folder or archive that the first is in.
    pub file: Option<String>,
    effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Effect {
    Added,
    Removed,
    Changed,
    Respaced,
}

type Key = (ChangeKind, Effect, String, [Option<String>; 2]);

/// Counts edits by what they do.
#[derive(Debug, Default)]
pub struct Summary {
    groups: Vec<Group>,
    places: FxHashMap<Key, usize>,
}

impl Summary {
    /// Counts `row`, which is in the member `file`.
    pub fn add(&mut self, row: &Row, file: Option<&str>) {
        let (effect, [from, to]) = gist(row);
        // The same words are corrected in whatever element they stand.
        let is_anywhere =
            row.edit == ChangeKind::Text && (effect == Effect::Respaced || from.is_some() || to.is_some());
        let subject = if is_anywhere || row.is_of_file() { String::new() } else { row.subject.clone() };
        let key = (row.edit, effect, subject, [from, to]);
        self.count(key, 1, || (row.clone(), file.map(String::from)));
    }

    /// The groups, largest first. Values and texts that changed in a way of their own count together.
    pub fn groups(self) -> Vec<Group> {
        let general = |group: &Group| (group.edit, group.effect, group.example.subject.clone(), [None, None]);
        let is_lone =
            |group: &Group| group.count == 1 && has_values(group.edit) && group.effect != Effect::Respaced;
        let mut alike: FxHashMap<Key, usize> = FxHashMap::default();
        let is_general = |group: &&Group| is_lone(group) || (group.from.is_none() && group.to.is_none());
        self.groups
            .iter()
            .filter(is_general)
            .for_each(|group| *alike.entry(general(group)).or_default() += 1);
        let mut merged = Self::default();
        for group in self.groups {
            let key = if is_lone(&group) && alike[&general(&group)] > 1 {
                general(&group)
            } else {
                (group.edit, group.effect, group.subject, [group.from, group.to])
            };
            merged.count(key, group.count, || (group.example, group.file));
        }
        merged.groups.sort_by_key(|group| Reverse(group.count));
        merged.groups
    }

    fn count(&mut self, key: Key, count: usize, example: impl FnOnce() -> (Row, Option<String>)) {
        let place = *self.places.entry(key).or_insert_with_key(|key| {
            let ((edit, effect, subject, [from, to]), (example, file)) = (key.clone(), example());
            self.groups.push(Group { edit, subject, from, to, count: 0, example, file, effect });
            self.groups.len() - 1
        });
        self.groups[place].count += count;
    }
}

fn has_values(edit: ChangeKind) -> bool {
    matches!(edit, ChangeKind::Text | ChangeKind::Attribute | ChangeKind::Comment | ChangeKind::Instruction)
}

/// What an edit does, and the `from` and `to` that others may share with it.
fn gist(row: &Row) -> (Effect, [Option<String>; 2]) {
    let values = [&row.from, &row.to];
    let effect = match values {
        [None, _] => Effect::Added,
        [_, None] => Effect::Removed,
        _ => Effect::Changed,
    };
    if row.is_of_file() {
        return (effect, [None, None]);
    } else if !has_values(row.edit) {
        return (effect, values.map(Option::clone));
    }
    let mut parts = values.map(Option::as_deref);
    if row.edit != ChangeKind::Attribute {
        let [from, to] = parts.map(Option::unwrap_or_default);
        let words = WordDiff::new(from, to);
        if words.is_spacing
            || words
                .replacements
                .iter()
                .all(|[a, b]| syntax::is_blank(&from[a.clone()]) && syntax::is_blank(&to[b.clone()]))
        {
            return (Effect::Respaced, [None, None]);
        }
        let mut replacements = words.replacements.into_iter().map(|[a, b]| [&from[a], &to[b]]);
        let only = replacements.next().filter(|first| replacements.all(|other| other == *first));
        parts = only.unwrap_or_default().map(|part| Some(part).filter(|part| !syntax::is_blank(part)));
    }
    let is_quotable = parts.iter().flatten().all(|part| part.chars().count() <= LONGEST_QUOTED);
    (effect, parts.map(|part| part.filter(|_| is_quotable).map(syntax::collapse_space)))
}

/// The group as a sentence, such as "hi became emph 412 times".
impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (subject, from, to) = (&self.subject, self.from.as_deref(), self.to.as_deref());
        let verb = match self.effect {
            Effect::Added => "was added",
            Effect::Removed => "was removed",
            Effect::Changed => "changed",
            Effect::Respaced => "changed in spacing alone",
        };
        let [old, new] = [from, to].map(|name| name.unwrap_or("no namespace"));
        match self.edit {
            ChangeKind::Move if self.example.is_of_file() => f.write_str("a file was renamed"),
            _ if self.example.is_of_file() => write!(f, "a file {verb}"),
            ChangeKind::Relabel | ChangeKind::Namespace => write!(f, "`{old}` became `{new}`"),
            ChangeKind::Delete => write!(f, "`{old}` was deleted"),
            ChangeKind::Insert => write!(f, "`{new}` was inserted"),
            ChangeKind::Unwrap => write!(f, "`{old}` was unwrapped"),
            ChangeKind::Wrap => write!(f, "`{new}` was put around content"),
            ChangeKind::Move => write!(f, "`{new}` moved"),
            ChangeKind::Attribute => match (from, to) {
                (Some(from), Some(to)) => write!(f, "`{subject}` went from \"{from}\" to \"{to}\""),
                (Some(value), None) | (None, Some(value)) => write!(f, "`{subject}=\"{value}\"` {verb}"),
                (None, None) => write!(f, "`{subject}` {verb}"),
            },
            kind => {
                let what = match kind {
                    ChangeKind::Comment => "a comment",
                    ChangeKind::Instruction => "an instruction",
                    _ => "text",
                };
                let place = if kind == ChangeKind::Text { String::new() } else { format!(" in {what}") };
                match (from, to) {
                    (Some(from), Some(to)) => write!(f, "\"{from}\" became \"{to}\"{place}"),
                    (Some(from), None) => write!(f, "\"{from}\" was removed{place}"),
                    (None, Some(to)) => write!(f, "\"{to}\" was added{place}"),
                    (None, None) if subject.is_empty() => write!(f, "{what} {verb}"),
                    (None, None) => write!(f, "{what} in `{subject}` {verb}"),
                }
            }
        }?;
        if self.count == 1 { f.write_str(" once") } else { write!(f, " {} times", self.count) }
    }
}

//! The changed words of a text, with some of the words around them.

use dtdsim_core::syntax;

use crate::words::{WordDiff, one_line};

/// What became of a part of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Same,
    Removed,
    Added,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Span {
    pub mark: Mark,
    /// On one line, with white space made visible where it is all that changed.
    pub text: String,
}

/// How much is shown, in characters.
#[derive(Clone, Copy)]
pub struct Extent {
    /// On each side of a change.
    pub context: usize,
    /// Of what one change removes or adds.
    pub change: usize,
}

/// The passages in which `from` and `to` differ. Changes that lie close together share one.
pub fn passages(from: &str, to: &str, extent: Extent) -> Vec<Vec<Span>> {
    let WordDiff { replacements, is_spacing } = WordDiff::new(from, to);
    let same = |text: String| Span { mark: Mark::Same, text };
    let mut passages: Vec<Vec<Span>> = Vec::new();
    let mut shown = 0;
    for [removed, added] in replacements {
        let between = one_line(&from[shown..removed.start]);
        match passages.last_mut() {
            Some(passage) if between.chars().nth(2 * extent.context).is_none() => passage.push(same(between)),
            last => {
                last.into_iter().for_each(|passage| passage.push(same(start_of(&between, extent.context))));
                passages.push(vec![same(end_of(&between, extent.context))]);
            }
        }
        shown = removed.end;
        let parts = [(Mark::Removed, &from[removed]), (Mark::Added, &to[added])];
        let spans = parts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(mark, text)| {
            let text =
                if is_spacing || syntax::is_blank(text) { visible_space(text) } else { one_line(text) };
            Span { mark, text: shortened(text, extent.change) }
        });
        passages.last_mut().into_iter().for_each(|passage| passage.extend(spans.clone()));
    }
    if let Some(passage) = passages.last_mut() {
        passage.push(same(start_of(&one_line(&from[shown..]), extent.context)));
    }
    passages
}

fn visible_space(text: &str) -> String {
    let sign = |c| match c {
        '\n' => '↵',
        '\t' => '⇥',
        '\r' => '␍',
        _ => '·',
    };
    text.chars().map(sign).collect()
}

fn shortened(text: String, length: usize) -> String {
    match text.chars().nth(length) {
        Some(_) => start_of(&text, length / 2) + end_of(&text, length / 2).trim_start_matches('…'),
        None => text,
    }
}

/// The whole words among the first `length` characters.
pub fn start_of(text: &str, length: usize) -> String {
    let Some((cut, _)) = text.char_indices().nth(length) else { return text.into() };
    let words =
        text[..cut].rfind(' ').filter(|&space| space > 0).map_or(&text[..cut], |space| &text[..=space]);
    format!("{words}…")
}

/// The whole words among the last `length` characters.
fn end_of(text: &str, length: usize) -> String {
    let Some((cut, _)) = text.char_indices().nth_back(length) else { return text.into() };
    let words = text[cut..].trim_end().find(' ').map_or(&text[cut..], |space| &text[cut + space..]);
    format!("…{words}")
}

//! Cutting text into words, and finding those that changed.

use dtdsim_core::syntax;

use crate::document::REFERENCE;
use crate::sequence::{self, Ranges};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Space,
    Letter,
    /// Punctuation, or a character of a script that puts no spaces between words.
    Single,
}

fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => Class::Letter,
        ' ' | '\t' | '\n' | '\r' => Class::Space,
        // Latin-1 signs; Thai, Lao and Tibetan; Khmer; punctuation and symbols; Chinese and Japanese; emoji.
        '\0'..='\u{BF}'
        | '\u{E00}'..='\u{FFF}'
        | '\u{1780}'..='\u{17FF}'
        | '\u{2000}'..='\u{2BFF}'
        | '\u{2E00}'..='\u{9FFF}'
        | '\u{FF00}'..='\u{FFEF}'
        | '\u{1F000}'.. => Class::Single,
        _ => Class::Letter,
    }
}

/// The parts of `text`: words, runs of white space, single marks and references to unread entities.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let len = match class(first) {
            Class::Single if first == REFERENCE => text.find(';').map_or(text.len(), |end| end + 1),
            Class::Single => first.len_utf8(),
            run => text.find(|c| class(c) != run).unwrap_or(text.len()),
        };
        let (token, rest) = text.split_at(len);
        text = rest;
        Some(token)
    })
}

/// The tokens of `text` that are not white space.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text).filter(|token| !is_space(token))
}

/// `text` with one space for each run of white space, at its ends too.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if !syntax::is_space(c) {
            line.push(c);
        } else if !line.ends_with(' ') {
            line.push(' ');
        }
    }
    line
}

fn is_space(token: &str) -> bool {
    token.starts_with(syntax::is_space)
}

/// How two texts differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordDiff {
    /// Each range of bytes in the first text, with the one that replaces it in the second.
    pub replacements: Vec<Ranges>,
    /// Whether nothing differs but the kind or amount of white space. Otherwise such differences are left
    /// out, since a changed word often moves every line end after it.
    pub is_spacing: bool,
}

impl WordDiff {
    /// Compares two texts word by word.
    pub fn new(from: &str, to: &str) -> Self {
        let tokens = [from, to].map(|text| Vec::from_iter(tokens(text)));
        let [a, b] = tokens
            .each_ref()
            .map(|tokens| tokens.iter().map(|&token| if is_space(token) { " " } else { token }));
        let mut differences = sequence::differences(a, b);
        let is_spacing = differences.is_empty();
        if is_spacing {
            let unequal = (0..tokens[0].len()).filter(|&at| tokens[0][at] != tokens[1][at]);
            differences.extend(unequal.map(|at| [at..at + 1, at..at + 1]));
        }
        // A lone space or mark between two changes is no reason to show them apart.
        differences.dedup_by(|next, last| {
            let between = &tokens[0][last[0].end..next[0].start];
            let is_slight =
                !is_spacing && matches!(between, [only] if !only.starts_with(char::is_alphanumeric));
            if is_slight {
                (last[0].end, last[1].end) = (next[0].end, next[1].end);
            }
            is_slight
        });
        let offsets = tokens.map(|tokens| running_totals(tokens.iter().map(|token| token.len())));
        let in_bytes = |ranges: Ranges| {
            [0, 1].map(|side| offsets[side][ranges[side].start]..offsets[side][ranges[side].end])
        };
        Self { replacements: differences.into_iter().map(in_bytes).collect(), is_spacing }
    }
}

/// 0, and then the sum of the `amounts` up to each.
pub fn running_totals(amounts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut total = 0;
    let totals = amounts.map(|amount| {
        total += amount;
        total
    });
    std::iter::once(0).chain(totals).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replaced<'t>(from: &'t str, to: &'t str) -> Vec<(&'t str, &'t str)> {
        WordDiff::new(from, to).replacements.into_iter().map(|[a, b]| (&from[a], &to[b])).collect()
    }

    #[test]
    fn changed_words_are_found_whatever_the_line_ends() {
        assert_eq!(replaced("sat on teh\n   mat.", "sat\n on the mat."), [("teh", "the")]);
        assert_eq!(replaced("a big red dog", "a small blue dog"), [("big red", "small blue")]);
        assert_eq!(replaced("今日は晴れ", "今日は雨れ"), [("晴", "雨")]);
        assert_eq!(replaced("see\0mdash;so", "see—so"), [("\0mdash;", "—")]);
    }

    #[test]
    fn spacing_is_shown_when_nothing_else_changed() {
        assert_eq!(replaced("a b  c", "a b c"), [("  ", " ")]);
        assert!(WordDiff::new("a b  c", "a b c").is_spacing);
    }
}

//! Following `--root`, `--ignore` and `--unwrap`, for sinks that take elements and text as they are written.

use dtdsim_core::location::characters;
use dtdsim_core::syntax::{is_space, space_len};
use dtdsim_read::Reader;
use dtdsim_read::view::Viewer;
use dtdsim_xml::Element;

use crate::evidence::Value;
use crate::limits;

/// Says which events a view keeps.
pub struct Sieve<'r> {
    /// `None` if it keeps them all.
    viewer: Option<Viewer<'r>>,
}

impl<'r> Sieve<'r> {
    pub fn new(reader: &'r Reader) -> Self {
        let view = &reader.view;
        let keeps_all = view.root.is_empty() && view.ignore.is_empty() && view.unwrap.is_empty();
        Self { viewer: (!keeps_all).then(|| reader.viewer()) }
    }

    /// Forgets a document that broke off.
    pub fn reset(&mut self) {
        self.viewer.iter_mut().for_each(Viewer::reset);
    }

    #[inline]
    pub fn keeps_start(&mut self, element: &Element) -> bool {
        self.viewer.as_mut().is_none_or(|viewer| viewer.enter(element))
    }

    #[inline]
    pub fn keeps_end(&mut self) -> bool {
        self.viewer.as_mut().is_none_or(Viewer::leave)
    }

    #[inline]
    pub fn keeps_text(&self) -> bool {
        self.viewer.as_ref().is_none_or(Viewer::keeps_text)
    }

    pub fn ignores_content(&self) -> bool {
        self.viewer.as_ref().is_some_and(Viewer::ignores_content)
    }
}

/// The text of an element without children, less the white space around it. Only its start is held.
#[derive(Default)]
pub struct LeafText {
    start: String,
    /// Up to the last character that is no white space: how many bytes, and how many characters.
    bytes: usize,
    length: u64,
    /// The white space after that.
    trailing: usize,
}

impl LeafText {
    #[inline]
    pub fn clear(&mut self) {
        self.start.clear();
        (self.bytes, self.length, self.trailing) = (0, 0, 0);
    }

    #[inline]
    pub fn push(&mut self, piece: &str) {
        let piece = if self.is_blank() { &piece[space_len(piece)..] } else { piece };
        if piece.is_empty() {
            return;
        }
        let content = piece.trim_end_matches(is_space);
        if !content.is_empty() {
            let gap = std::mem::take(&mut self.trailing);
            self.bytes += gap + content.len();
            self.length += gap as u64 + characters(content.as_bytes());
        }
        self.trailing += piece.len() - content.len();
        if self.bytes <= limits::VALUE_BYTES {
            let room = limits::VALUE_BYTES - self.start.len();
            self.start += &piece[..piece.floor_char_boundary(room)];
        }
    }

    #[inline]
    pub fn is_blank(&self) -> bool {
        self.bytes == 0
    }

    /// The text, unless it is too long to have been held.
    #[inline]
    pub fn whole(&self) -> Option<&str> {
        self.start.get(..self.bytes)
    }

    pub fn value(&self) -> Value<'_> {
        self.whole().map_or(Value::long(self.length), Value::of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_is_the_same_wherever_it_is_cut() {
        let (long, wide) = ("é".repeat(limits::VALUE_BYTES), " ".repeat(2 * limits::VALUE_BYTES));
        for text in
            ["", " \n", " a é \t", &format!("{wide}a{wide}"), &format!("a{wide}b"), &format!(" {long} ")]
        {
            let trimmed = text.trim();
            for (cut, _) in text.char_indices() {
                let mut leaf = LeafText::default();
                [&text[..cut], &text[cut..]].into_iter().for_each(|piece| leaf.push(piece));
                assert_eq!(leaf.whole(), Some(trimmed).filter(|text| text.len() <= limits::VALUE_BYTES));
                assert_eq!(leaf.value().length, trimmed.chars().count() as u64);
            }
        }
    }
}

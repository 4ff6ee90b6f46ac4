//! The first of the two passes over ordinary markup: finding its tags, and writing them on a tape.
//!
//! What follows a `<` is read without regard to what came before. The steps for one tag therefore do not
//! wait for those of the last, and another thread can take them. The price is that a tag on the tape may
//! lie inside a comment, which the second pass, in `plain`, knows and steps over.
//!
//! Guessing a branch wrongly costs more than reading a tag. So one loop finds where text stops, one reads
//! the first piece of each tag, and only the third, for attributes, has branches that vary.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u8x64};

use crate::attribute::{WrittenAttribute, repeated};
use crate::names::{NameId, Register};
use crate::pieces::{Kind, Piece, Pieces, WORD};

/// So many bytes are searched at once. What is left at the end of a text is not scanned.
const BLOCK: usize = 64;
/// So many go through one loop before the next.
const STRETCH: usize = 64 * BLOCK;
/// So many stops are written for each block, whether it has them or not.
const STOPS_AT_ONCE: usize = 4;
/// Within a tag, a piece ends at a quote or `>`. Its first piece also ends at any byte up to this one,
/// which takes in white space, `!` and `&`.
const LAST_ENDING_BYTE: u8 = b'\'';

/// The tags of a part of some text.
#[derive(Default)]
pub struct Tape {
    /// Those from `len` on are left from earlier texts.
    tags: Vec<Tag>,
    len: usize,
    attributes: Vec<WrittenAttribute>,
    /// How many of the tags the second pass is done with.
    pub passed: usize,
    /// The offset at which that part ends.
    pub end: usize,
}

/// A place at which text stops. Unless it is a whole start, end or empty-element tag, only its start is known.
#[derive(Clone, Copy, Default)]
pub struct Tag {
    pub start: u32,
    pub end: u32,
    pub name: NameId,
    pub kind: Kind,
    /// See [`Piece::may_declare`].
    pub may_declare: bool,
    attributes: u16,
    first_attribute: u32,
}

impl Tape {
    /// Makes ready for another text.
    pub fn clear(&mut self) {
        self.attributes.clear();
        (self.len, self.passed, self.end) = (0, 0, 0);
    }

    /// The tags that the second pass has yet to take.
    #[inline(always)]
    pub fn ahead(&self) -> &[Tag] {
        &self.tags[self.passed..self.len]
    }

    #[inline(always)]
    pub fn attributes_of(&self, tag: &Tag) -> &[WrittenAttribute] {
        &self.attributes[tag.first_attribute as usize..][..tag.attributes.into()]
    }
}

/// Writes tapes. One for each thread.
pub struct Scanner {
    level: Level,
    pieces: Pieces,
}

impl Scanner {
    pub fn new(level: Level, register: Register) -> Self {
        Self { level, pieces: Pieces::new(register) }
    }

    /// One for another thread, which gives names the same numbers.
    pub fn twin(&self) -> Self {
        Self::new(self.level, self.pieces.register.clone())
    }

    /// Fills `tape` with the tags that start in `part` of `text`. Says whether any of that was long enough to scan.
    pub fn scan(&mut self, text: &str, part: Range<usize>, tape: &mut Tape) -> bool {
        let bytes = &text.as_bytes()[..text.len().min(u32::MAX as usize)];
        let len = part.end.min(bytes.len().saturating_sub(WORD)).saturating_sub(part.start) / BLOCK * BLOCK;
        tape.clear();
        tape.end = part.start + len;
        if len > 0 {
            dispatch!(self.level, simd => self.scan_blocks(simd, bytes, part.start..part.start + len, tape));
        }
        len > 0
    }

    #[inline(always)]
    fn scan_blocks<S: Simd>(&mut self, simd: S, bytes: &[u8], part: Range<usize>, tape: &mut Tape) {
        let mut stops = [0; STRETCH + STOPS_AT_ONCE];
        for base in part.clone().step_by(STRETCH) {
            let count = find_stops(simd, &bytes[base..part.end.min(base + STRETCH)], &mut stops);
            if tape.tags.len() < tape.len + count {
                tape.tags.resize(tape.len + count, Tag::default());
            }
            let tags = &mut tape.tags[tape.len..][..count];
            tape.len += count;

            // The stops that are done with make room for the numbers of the tags that are not.
            let mut unfinished = 0;
            for (number, tag) in tags.iter_mut().enumerate() {
                let start = base + usize::from(stops[number]);
                let (Piece { kind, name, .. }, len) = self.first_piece(simd, &bytes[start..]);
                *tag = Tag { start: start as u32, end: (start + len) as u32, name, kind, ..Tag::default() };
                stops[unfinished] = number as u16;
                unfinished += usize::from(kind == Kind::Opening);
            }
            for &number in &stops[..unfinished] {
                self.finish(simd, bytes, &mut tags[usize::from(number)], &mut tape.attributes);
            }
        }
    }

    /// The piece that `rest` starts with, and its length.
    #[inline(always)]
    fn first_piece<S: Simd>(&mut self, simd: S, rest: &[u8]) -> (Piece, usize) {
        let Some(word) = rest.first_chunk() else { return Default::default() };
        let vector = u8x32::load_array_ref(simd, word);
        match (vector.simd_le(LAST_ENDING_BYTE) | vector.simd_eq(b'>')).to_bitmask() as u32 {
            0 => self.long_piece(rest, |byte| byte <= LAST_ENDING_BYTE),
            ends => self.short_piece(simd, word, ends),
        }
    }

    #[inline(always)]
    fn later_piece<S: Simd>(&mut self, simd: S, rest: &[u8]) -> (Piece, usize) {
        let Some(word) = rest.first_chunk() else { return Default::default() };
        let vector = u8x32::load_array_ref(simd, word);
        match (vector.simd_eq(b'"') | vector.simd_eq(b'\'') | vector.simd_eq(b'>')).to_bitmask() as u32 {
            0 => self.long_piece(rest, |byte| matches!(byte, b'"' | b'\'')),
            ends => self.short_piece(simd, word, ends),
        }
    }

    #[inline(always)]
    fn short_piece<S: Simd>(&mut self, simd: S, word: &[u8; WORD], ends: u32) -> (Piece, usize) {
        let len = ends.trailing_zeros() as usize + 1;
        (self.pieces.get(simd, word, len), len)
    }

    /// It looks no further than the next stop, so that the time stays linear.
    #[cold]
    #[inline(never)]
    fn long_piece(&self, rest: &[u8], is_end: fn(u8) -> bool) -> (Piece, usize) {
        let last = rest[1..].iter().position(|&byte| is_end(byte) || b"<>]".contains(&byte));
        last.map_or_else(Default::default, |last| (self.pieces.parse(&rest[..last + 2]), last + 2))
    }

    /// (S Name '=' AttValue)* S? '/'? '>', after the name of `tag`. Anything else leaves the tag as it is.
    #[inline(always)]
    fn finish<S: Simd>(
        &mut self,
        simd: S,
        bytes: &[u8],
        tag: &mut Tag,
        attributes: &mut Vec<WrittenAttribute>,
    ) -> Option<()> {
        let (mut at, first, mut may_declare) = (tag.end as usize - 1, attributes.len(), false);
        let kind = loop {
            // Indentation would make pieces long.
            while let [..=b' ', ..=b' ', ..] = bytes[at..] {
                at += 1;
            }
            let (piece, len) = self.later_piece(simd, &bytes[at..]);
            at += len;
            match piece.kind {
                Kind::Attribute => {
                    let attribute = plain_value(simd, bytes, piece.name, at)?;
                    at = attribute.span.end + 1;
                    attributes.push(attribute);
                    may_declare |= piece.may_declare;
                }
                Kind::Closing => break Kind::Start,
                Kind::ClosingOfEmpty => break Kind::Empty,
                _ => return None,
            }
        };
        if repeated(&attributes[first..]).is_none() {
            let (first_attribute, attributes) = (first as u32, (attributes.len() - first).try_into().ok()?);
            *tag = Tag { end: at as u32, kind, may_declare, attributes, first_attribute, ..*tag };
        }
        Some(())
    }
}

/// Writes the offset of each `<`, `&` and `]]` in `stretch`, and of a few lone `]`. Gives their number.
#[inline(always)]
fn find_stops<S: Simd>(simd: S, stretch: &[u8], stops: &mut [u16; STRETCH + STOPS_AT_ONCE]) -> usize {
    let mut count = 0;
    for (number, block) in stretch.as_chunks::<BLOCK>().0.iter().enumerate() {
        let vector = u8x64::load_array_ref(simd, block);
        let brackets = vector.simd_eq(b']').to_bitmask();
        let may_precede_bracket = brackets >> 1 | 1 << (BLOCK - 1);
        let markup = (vector.simd_eq(b'<') | vector.simd_eq(b'&')).to_bitmask();
        let mut found = markup | brackets & may_precede_bracket;
        let mut written = count;
        count += found.count_ones() as usize;
        loop {
            for stop in &mut stops[written..written + STOPS_AT_ONCE] {
                *stop = (number * BLOCK) as u16 + found.trailing_zeros() as u16;
                found &= found.wrapping_sub(1);
            }
            written += STOPS_AT_ONCE;
            if found == 0 {
                break;
            }
        }
    }
    count
}

/// The attribute whose value starts at `start`, after its quote, if that has no reference or control character.
#[inline(always)]
fn plain_value<S: Simd>(simd: S, bytes: &[u8], name: NameId, start: usize) -> Option<WrittenAttribute> {
    let (quote, mut at, mut spaces) = (bytes[start - 1], start, 0);
    loop {
        let vector = u8x32::load_array_ref(simd, bytes.get(at..)?.first_chunk()?);
        let ends = vector.simd_eq(quote) | vector.simd_eq(b'<') | vector.simd_eq(b'&') | vector.simd_lt(b' ');
        let ends = ends.to_bitmask();
        let before_first_end = ends.wrapping_sub(1) & !ends;
        spaces |= vector.simd_eq(b' ').to_bitmask() & before_first_end;
        if ends != 0 {
            let end = at + ends.trailing_zeros() as usize;
            let attribute = WrittenAttribute {
                may_have_spaces: spaces != 0,
                ..WrittenAttribute::plain(name, start..end)
            };
            return (bytes[end] == quote).then_some(attribute);
        }
        at += WORD;
    }
}

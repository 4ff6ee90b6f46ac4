//! The pieces that tags are made of, such as `<p>`, `</p>`, `<ref ` and ` target="`.
//!
//! A document has few that differ, so each is parsed once, and then known by its bytes.

use dtdsim_core::syntax;
use fearless_simd::prelude::*;
use fearless_simd::u8x32;

use crate::names::{NameId, Register};

/// So many bytes are compared at once. A longer piece is parsed each time.
pub const WORD: usize = 32;
/// The table starts small, for the sake of tiny documents, and grows when it has missed once for every so many places.
const FEWEST_PLACES: usize = 1 << 6;
const MOST_PLACES: usize = 1 << 13;
const PLACES_FOR_A_MISS: usize = 4;

/// What a piece is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// '<' Name '>'
    Start,
    /// '</' Name '>'
    End,
    /// '<' Name '/>'
    Empty,
    /// '<' Name, and one character of white space
    Opening,
    /// S Name '=', and a quote
    Attribute,
    /// S? '>'
    Closing,
    /// S? '/>'
    ClosingOfEmpty,
    /// Anything else: a reference, a comment, odd spacing, a fault.
    #[default]
    Other,
}

#[derive(Clone, Copy, Default)]
pub struct Piece {
    pub kind: Kind,
    pub name: NameId,
    /// Whether it is an attribute that may change what the element's content means, as `xmlns` does.
    pub may_declare: bool,
}

/// The piece last met with each hash.
pub struct Pieces {
    pub register: Register,
    /// Their number is a power of two.
    places: Vec<Known>,
    misses: usize,
}

#[derive(Clone, Copy, Default)]
struct Known {
    /// The piece, and whatever followed it.
    word: [u8; WORD],
    piece: Piece,
}

impl Pieces {
    pub fn new(register: Register) -> Self {
        Self { register, places: vec![Known::default(); FEWEST_PLACES], misses: 0 }
    }

    /// The piece that is the first `len` bytes of `word`. Its last byte is of a kind that ends it.
    #[inline(always)]
    pub fn get<S: Simd>(&mut self, simd: S, word: &[u8; WORD], len: usize) -> Piece {
        let known = &self.places[self.place(word, len)];
        let same = u8x32::load_array_ref(simd, word).simd_eq(u8x32::load_array_ref(simd, &known.word));
        if (!same.to_bitmask() as u32) << (WORD - len) == 0 { known.piece } else { self.learn(word, len) }
    }

    /// A hash of its first and last eight bytes.
    #[inline(always)]
    fn place(&self, word: &[u8; WORD], len: usize) -> usize {
        let eight_at = |at: usize| word[at..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
        let last = len.clamp(8, WORD) - 8;
        let beyond = 8 * (last + 8 - len);
        let mixed = eight_at(0).wrapping_add(eight_at(last).wrapping_mul(3)) << beyond;
        ((mixed ^ mixed >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize & (self.places.len() - 1)
    }

    #[cold]
    #[inline(never)]
    fn learn(&mut self, word: &[u8; WORD], len: usize) -> Piece {
        self.misses += 1;
        if self.misses * PLACES_FOR_A_MISS > self.places.len() && self.places.len() < MOST_PLACES {
            self.places = vec![Known::default(); (8 * self.places.len()).min(MOST_PLACES)];
        }
        let (place, piece) = (self.place(word, len), self.parse(&word[..len]));
        self.places[place] = Known { word: *word, piece };
        piece
    }

    pub fn parse(&self, bytes: &[u8]) -> Piece {
        let is_space = |byte: &u8| syntax::is_space((*byte).into());
        let spaces = bytes.iter().take_while(|byte| is_space(byte)).count();
        let (kind, name) = match (spaces, &bytes[spaces..]) {
            (_, b">") => return Piece { kind: Kind::Closing, ..Piece::default() },
            (_, b"/>") => return Piece { kind: Kind::ClosingOfEmpty, ..Piece::default() },
            (0, [b'<', b'/', name @ .., b'>']) => (Kind::End, name),
            (0, [b'<', name @ .., b'/', b'>']) => (Kind::Empty, name),
            (0, [b'<', name @ .., b'>']) => (Kind::Start, name),
            (0, [b'<', name @ .., last]) if is_space(last) => (Kind::Opening, name),
            (1.., [name @ .., b'=', b'"' | b'\'']) => (Kind::Attribute, name),
            _ => return Piece::default(),
        };
        let may_declare = kind == Kind::Attribute && (name.starts_with(b"xmlns") || name == b"xml:base");
        self.register.id(name).map_or_else(Piece::default, |name| Piece { kind, name, may_declare })
    }
}

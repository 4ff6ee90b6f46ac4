//! Values, for telling whether two strings mean the same.

use smallvec::SmallVec;

/// What a string stands for under a datatype. `1.0` and `+1` are one decimal, and neither is a string.
///
/// It is held as bytes that no other value has, so comparing and hashing are those of a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value(SmallVec<[u8; 64]>);

impl Value {
    /// No part of a value holds this byte, since UTF-8 never does.
    const END_OF_PART: u8 = 0xFF;

    /// The same for equal values, and only for them.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Starts an atom of the primitive type numbered `primitive`.
    pub(crate) fn begin(&mut self, primitive: u8) {
        self.0.push(primitive);
    }

    /// Adds bytes whose number follows from the primitive type.
    pub(crate) fn push_fixed(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub(crate) fn push_text(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
        self.0.push(Self::END_OF_PART);
    }

    pub(crate) fn push_ascii(&mut self, characters: impl Iterator<Item = u8>) {
        self.0.extend(characters.chain([Self::END_OF_PART]));
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0);
    }
}

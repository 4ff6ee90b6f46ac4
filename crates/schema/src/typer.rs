//! How a schema language places a document's elements.

use std::vec::Drain;

use dtdsim_core::Result;
use dtdsim_xml::{Element, Place, Prolog};

/// Follows one document after another through a schema. Callers use it through [`Typing`](crate::Typing).
pub trait Typer: Send {
    /// Starts a document. The one before it may have broken off anywhere.
    fn begin(&mut self, prolog: &Prolog) -> Result<()>;

    /// An element starts. Its placement is `None` if it hangs on what follows, and so is that of
    /// every later element until [`Typer::settle`] has given them.
    fn start(&mut self, element: &Element) -> Result<Option<Placement>>;

    /// The innermost open element ends.
    fn end(&mut self);

    /// All the placements that [`Typer::start`] has left open, in document order, if they are known now.
    /// It is asked after every tag while any are open, and must give them by the root's end.
    fn settle(&mut self) -> Option<Drain<'_, Placement>> {
        None
    }

    /// Whether [`Typer::text`] does anything.
    fn wants_text(&self) -> bool;

    /// Character data. One run of text may come in several pieces.
    fn text(&mut self, text: &str, place: Place);
}

/// What a schema makes of one element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// A fingerprint of the declaration that governs it, or 0 without a schema.
    pub declaration: u64,
    /// Which of the places that its parent's content model has for it, it takes.
    pub occurrence: u64,
}

/// One number for a sorted set of occurrences, which has several where a content model is not
/// deterministic. An element that the model does not name counts as the first occurrence.
pub(crate) fn occurrence_number(occurrences: &[u32]) -> u64 {
    match *occurrences {
        [] => 0,
        [only] => only.into(),
        _ => {
            let bytes: Vec<u8> = occurrences.iter().flat_map(|number| number.to_le_bytes()).collect();
            xxhash_rust::xxh3::xxh3_64(&bytes) | 1 << 63
        }
    }
}

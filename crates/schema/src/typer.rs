//! What every schema language does for a document.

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

//! The hashes that guide an alignment. No result rests on them: equal hashes only suggest equal content.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub fn of_text(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

pub fn of_text_after(earlier: u64, text: &str) -> u64 {
    xxh3_64_with_seed(text.as_bytes(), earlier)
}

/// The hash of a sequence, from that of its `earlier` part and that of the `next` item.
pub fn then(earlier: u64, next: u64) -> u64 {
    /// 2^64 divided by the golden ratio, which spreads bits well.
    const SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
    let product = u128::from(earlier.rotate_left(23) ^ next) * u128::from(SPREAD);
    (product >> 64) as u64 ^ product as u64
}

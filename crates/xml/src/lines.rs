//! The line of any offset in a text, in a few steps.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

const BLOCK: usize = 64;

/// Where a text's lines end: at each LF, and at each CR that no LF follows.
pub struct LineEnds(Vec<Block>);

struct Block {
    /// A bit for each byte.
    ends: u64,
    ends_before: u64,
}

impl LineEnds {
    pub fn of(text: &str) -> Self {
        let (whole, rest) = text.as_bytes().as_chunks::<BLOCK>();
        let mut last = [0; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        let (mut blocks, mut ends_before) = (Vec::with_capacity(whole.len() + 1), 0);
        dispatch!(Level::new(), simd => {
            for number in 0..=whole.len() {
                let vector = u8x64::load_array_ref(simd, whole.get(number).unwrap_or(&last));
                let (feeds, returns) = (vector.simd_eq(b'\n').to_bitmask(), vector.simd_eq(b'\r').to_bitmask());
                let next_is_feed = text.as_bytes().get((number + 1) * BLOCK) == Some(&b'\n');
                let before_feeds = feeds >> 1 | u64::from(next_is_feed) << (BLOCK - 1);
                let ends = feeds | returns & !before_feeds;
                blocks.push(Block { ends, ends_before });
                ends_before += u64::from(ends.count_ones());
            }
        });
        Self(blocks)
    }

    /// How many lie before `offset`.
    #[inline]
    pub fn before(&self, offset: usize) -> u64 {
        let Block { ends, ends_before } = self.0[offset / BLOCK];
        let earlier_bytes = (1 << (offset % BLOCK)) - 1;
        ends_before + u64::from((ends & earlier_bytes).count_ones())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_end_counts_once_wherever_a_block_ends() {
        for lead in 0..BLOCK {
            let text = "x".repeat(lead) + &"a\r\nb\r\rc\n\n\r\n".repeat(8);
            let is_end = |&at: &usize| match text.as_bytes()[at..] {
                [b'\r', b'\n', ..] => false,
                ref rest => matches!(rest[0], b'\r' | b'\n'),
            };
            let ends = LineEnds::of(&text);
            for offset in 0..=text.len() {
                assert_eq!(ends.before(offset), (0..offset).filter(is_end).count() as u64);
            }
        }
    }
}

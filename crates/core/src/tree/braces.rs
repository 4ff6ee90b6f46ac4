//! Checking a bracket tree by the places of its braces, 64 bytes at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// The number of nodes, if `text` is a tree with no escape and no space around it.
///
/// Of any other text, it takes a parser to tell.
pub(super) fn count_plain_nodes(text: &[u8]) -> Option<usize> {
    // Up to its last brace, the root must stay open.
    let [b'{', inside @ .., b'}'] = text else { return None };
    let (words, rest) = inside.as_chunks::<64>();
    // Any brace may follow a child, so the padding may too.
    let mut padded = [b'{'; 64];
    padded[..rest.len()].copy_from_slice(rest);
    let mut tally = Tally { nodes: 1, depth: 1, follows_child: false };
    dispatch!(Level::new(), simd => {
        for word in words {
            tally.add(u8x64::from_slice(simd, word), u64::MAX)?;
        }
        tally.add(u8x64::from_slice(simd, &padded), (1 << rest.len()) - 1)
    })?;
    (tally.depth == 1).then_some(tally.nodes)
}

struct Tally {
    nodes: usize,
    depth: usize,
    /// Whether the last byte ended a node.
    follows_child: bool,
}

impl Tally {
    /// Takes in the `wanted` ones of `bytes`, unless they are not plainly within a tree.
    #[inline(always)]
    fn add<S: Simd>(&mut self, bytes: u8x64<S>, wanted: u64) -> Option<()> {
        let opens = bytes.simd_eq(b'{').to_bitmask();
        let closes = bytes.simd_eq(b'}').to_bitmask();
        let after_children = closes << 1 | u64::from(self.follows_child);
        if after_children & !(opens | closes) != 0 || bytes.simd_eq(b'\\').any_true() {
            return None;
        }
        let (mut unseen, mut closed, mut is_root_open) = (closes, 0, true);
        while unseen != 0 {
            let opened = (opens & (unseen ^ (unseen - 1))).count_ones() as usize;
            closed += 1;
            is_root_open &= self.depth + opened > closed;
            unseen &= unseen - 1;
        }
        let opened = (opens & wanted).count_ones() as usize;
        self.nodes += opened;
        self.depth = is_root_open.then(|| self.depth + opened - closed)?;
        self.follows_child = closes >> 63 == 1;
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::tree::Tree;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(2000) })]

        #[test]
        fn it_counts_just_what_the_parser_takes(
            mut text in r"\{a?(\{a{0,9}(\{b?\}){0,3}\}){0,20}\}",
            (place, stray) in (0..200_usize, r"[{}a]{0,2}"),
        ) {
            text.insert_str(place % (text.len() + 1), &stray);
            let parsed = text.parse::<Tree>().ok().map(|tree| tree.len());
            prop_assert_eq!(count_plain_nodes(text.as_bytes()), parsed);
        }
    }
}

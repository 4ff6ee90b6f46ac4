//! Loops whose lanes are separate tables. Each cell of theirs is a whole cache line.

use fearless_simd::prelude::*;

use super::Lane;

/// The most vectors that make up a line.
const PARTS: usize = 4;

type Line = [[u8; 16]; PARTS];

/// A node of the second tree, as a strip of its forests meets it.
#[derive(Clone, Copy, Debug)]
pub struct StripStep {
    pub node: u32,
    /// The line of the forests that end just before its subtree.
    pub far: u32,
    /// The first lane whose forest holds the node.
    pub lane: u32,
}

/// The recurrence of [`advance`](super::along::advance), with a line for each of `steps` after
/// line 0, which is the empty forest.
#[inline(always)]
pub fn advance_strip<S: Simd, L: Lane, V: SimdBase<S, Element = L>>(
    zero: V,
    next: &mut [L],
    last: &[L],
    far: &[L],
    gains: &[L],
    steps: &[StripStep],
) {
    let simd = zero.token();
    let mut caps = [L::default(); 2 * super::LINE];
    caps[L::PER_LINE..].fill(L::from_units(L::LARGEST));
    let mut best = [zero; PARTS];
    let lines = next.chunks_exact_mut(L::PER_LINE).zip(last.chunks_exact(L::PER_LINE)).skip(1);
    for ((next, last), step) in lines.zip(steps) {
        let gain = V::splat(simd, gains[step.node as usize]);
        let far = &far[step.far as usize * L::PER_LINE..][..L::PER_LINE];
        let caps = &caps[L::PER_LINE - step.lane as usize % L::PER_LINE..][..L::PER_LINE];
        for (part, best) in best.iter_mut().enumerate().take(L::PER_LINE / V::LEN) {
            let lanes = part * V::LEN..(part + 1) * V::LEN;
            let gain = gain.min(V::from_slice(simd, &caps[lanes.clone()]));
            *best = best.max(V::from_slice(simd, &far[lanes.clone()]) + gain);
            best.max(V::from_slice(simd, &last[lanes.clone()])).store_slice(&mut next[lanes]);
        }
    }
}

/// Transposes the square made of lines `from_lines` of `from` into lines `to_lines` of `to`.
#[inline(always)]
pub fn transpose<S: Simd, L: Lane, V: SimdBase<S, Element = L>>(
    zero: V,
    to: &mut [L],
    to_lines: &[u32],
    from: &[L],
    from_lines: &[u32],
) {
    let simd = zero.token();
    let side = L::PER_BLOCK;
    let (from, to): (&[Line], &mut [Line]) = (bytemuck::cast_slice(from), bytemuck::cast_slice_mut(to));
    for (to_part, from_lines) in (0..PARTS).zip(from_lines.chunks_exact(side)) {
        let sources: [&Line; 16] = std::array::from_fn(|row| &from[from_lines[row % side] as usize]);
        for (from_part, to_lines) in (0..PARTS).zip(to_lines.chunks_exact(side)) {
            let mut square = [V::Block::splat(simd, L::default()); 16];
            for (row, source) in square.iter_mut().zip(sources).take(side) {
                bytemuck::cast_slice_mut(row.as_mut_slice()).copy_from_slice(&source[from_part]);
            }
            for _ in 0..side.ilog2() {
                let old = square;
                for row in 0..side / 2 {
                    (square[2 * row], square[2 * row + 1]) = old[row].interleave(old[row + side / 2]);
                }
            }
            for (row, &line) in square.iter().zip(to_lines) {
                to[line as usize][to_part].copy_from_slice(bytemuck::cast_slice(row.as_slice()));
            }
        }
    }
}

/// Adds two symbols to the alignment of one string with a line of others, where `gains` has what
/// each symbol gains at each place.
#[inline(always)]
pub fn align_strings<S: Simd, L: Lane, V: SimdBase<S, Element = L>>(
    zero: V,
    lines: &mut [L],
    gains: [&[L]; 2],
) {
    let simd = zero.token();
    let [first, second] = gains.map(|gains| gains.chunks_exact(L::PER_LINE));
    // The cells to the left in the old row, in the row between, and in the new one.
    let mut left = [[zero; 3]; PARTS];
    for ((line, first), second) in lines.chunks_exact_mut(L::PER_LINE).zip(first).zip(second) {
        for (part, left) in left.iter_mut().enumerate().take(L::PER_LINE / V::LEN) {
            let lanes = part * V::LEN..(part + 1) * V::LEN;
            let old = V::from_slice(simd, &line[lanes.clone()]);
            let between = (left[0] + V::from_slice(simd, &first[lanes.clone()])).max(old).max(left[1]);
            let new = (left[1] + V::from_slice(simd, &second[lanes.clone()])).max(between).max(left[2]);
            new.store_slice(&mut line[lanes]);
            *left = [old, between, new];
        }
    }
}

//! Loops whose lanes are neighbouring columns of one long row.

use fearless_simd::prelude::*;

use super::{Lane, Row};

#[inline(always)]
pub fn lanes<S: Simd, V: SimdBase<S>>(_: V) -> usize {
    V::LEN
}

/// Adds a node to the forest that `row` stands for:
/// `row[j] = max(row[j], row[j - 1], far[j] + gains[j])`, within each segment.
///
/// `gains` includes `offsets`, which rise from one segment to the next by more than a segment can
/// gain, so one running maximum serves them all. Offsets start again at each of `ends`.
#[inline(always)]
pub fn advance<S: Simd, L: Lane, V: SimdBase<S, Element = L>>(
    zero: V,
    row: &mut [L],
    far: &[L],
    gains: &[L],
    offsets: &[L],
    ends: &[u32],
) {
    let simd = zero.token();
    let last_lane = V::ByteVector::from_fn(simd, |byte| (16 - size_of::<L>() + byte % size_of::<L>()) as u8);
    // Knowing this pattern, the compiler would turn one shuffle into two.
    let last_lane = std::hint::black_box(last_lane);
    let mut start = 0;
    for &end in ends {
        let run = std::mem::replace(&mut start, end as usize)..end as usize;
        let [far, gains, offsets] =
            [far, gains, offsets].map(|cells| cells[run.clone()].chunks_exact(V::LEN));
        let (mut carry, mut earlier_peaks) = (zero, zero);
        for (((cells, far), gains), offsets) in
            row[run].chunks_exact_mut(V::LEN).zip(far).zip(gains).zip(offsets)
        {
            let rising = running_max_in_blocks(zero, V::from_slice(simd, far) + V::from_slice(simd, gains));
            let peaks = rising.swizzle_dyn_within_blocks(last_lane);
            let before = max_of_blocks_before(carry, earlier_peaks, peaks);
            (carry, earlier_peaks) = (before.max(peaks), peaks);
            let best = rising.max(before) - V::from_slice(simd, offsets);
            best.max(V::from_slice(simd, cells)).store_slice(cells);
        }
    }
}

#[inline(always)]
fn running_max_in_blocks<S: Simd, V: SimdBase<S>>(zero: V, mut vector: V) -> V {
    let zero = zero.to_bytes();
    if size_of::<V::Element>() <= 1 {
        vector = vector.max(V::from_bytes(zero.slide_within_blocks::<15>(vector.to_bytes())));
    }
    if size_of::<V::Element>() <= 2 {
        vector = vector.max(V::from_bytes(zero.slide_within_blocks::<14>(vector.to_bytes())));
    }
    if size_of::<V::Element>() <= 4 {
        vector = vector.max(V::from_bytes(zero.slide_within_blocks::<12>(vector.to_bytes())));
    }
    vector.max(V::from_bytes(zero.slide_within_blocks::<8>(vector.to_bytes())))
}

/// For each block, the maximum of all blocks before it. `carry` covers those that lie a whole
/// vector or more back, and the rest are among `earlier` and `peaks`.
#[inline(always)]
fn max_of_blocks_before<S: Simd, V: SimdBase<S>>(mut carry: V, earlier: V, peaks: V) -> V {
    let (earlier, peaks) = (earlier.to_bytes(), peaks.to_bytes());
    if V::ByteVector::LEN > 16 {
        carry = carry.max(V::from_bytes(earlier.slide::<16>(peaks)));
    }
    if V::ByteVector::LEN > 32 {
        let rest = V::from_bytes(earlier.slide::<32>(peaks)).max(V::from_bytes(earlier.slide::<48>(peaks)));
        carry = carry.max(rest);
    }
    carry
}

/// A byte of the code for a lane that [`look_back`] sets to 0.
const NOTHING: u8 = 32;

/// The code that makes [`look_back`] fill `column` from `back` columns earlier, or with 0 for
/// `None`. Where that is beyond its reach it also gives 0, and the flag is false.
#[inline]
pub fn shuffle_code<L: Lane>(code: &mut [u8], column: usize, back: Option<usize>) -> bool {
    let window = back.and_then(|back| (column % L::PER_BLOCK + 1 + L::PER_BLOCK).checked_sub(back));
    for (byte, code) in code.iter_mut().enumerate() {
        *code = window.map_or(NOTHING, |lane| (lane * size_of::<L>() + byte) as u8);
    }
    window.is_some() || back.is_none()
}

/// Fills each lane of `far` from a little earlier in `row`, as [`shuffle_code`] has arranged.
#[inline(always)]
pub fn look_back<S: Simd, L: Lane, V: SimdBase<S, Element = L, ByteVector: SimdInt<S>>>(
    zero: V,
    far: &mut [L],
    row: &Row<L>,
    codes: &[u8],
) {
    let simd = zero.token();
    let [older, newer] = [1 + L::PER_BLOCK, 1].map(|lanes| row.shifted(lanes).chunks_exact(V::LEN));
    let codes = codes.chunks_exact(V::ByteVector::LEN);
    for (((far, older), newer), code) in far.chunks_exact_mut(V::LEN).zip(older).zip(newer).zip(codes) {
        let code = V::ByteVector::from_slice(simd, code);
        let older = V::from_slice(simd, older).to_bytes().swizzle_dyn_within_blocks(code & 15);
        let newer = V::from_slice(simd, newer).to_bytes().swizzle_dyn_within_blocks(code & 15);
        let found = (code & 16).simd_eq(0).select(older, newer);
        let found = code.simd_eq(NOTHING).select(zero.to_bytes(), found);
        V::from_bytes(found).store_slice(far);
    }
}

/// A vector's worth of columns that stand for consecutive nodes.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub column: u32,
    pub node: u32,
}

/// Adds values by node to values by column. A piece may overrun, since the next one mends that.
#[inline(always)]
pub fn spread<S: Simd, L: Lane, V: SimdBase<S, Element = L>>(
    zero: V,
    sums: &mut Row<L>,
    by_column: &Row<L>,
    by_node: &Row<L>,
    pieces: &[Piece],
) {
    let simd = zero.token();
    let (sums, by_column, by_node) = (sums.overhanging_mut(), by_column.overhanging(), by_node.overhanging());
    for piece in pieces {
        let [columns, nodes] =
            [piece.column, piece.node].map(|start| start as usize..start as usize + V::LEN);
        let sum = V::from_slice(simd, &by_column[columns.clone()]) + V::from_slice(simd, &by_node[nodes]);
        sum.store_slice(&mut sums[columns]);
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, u16x8, u16x16, u16x32};

    use super::*;

    /// Any processor can run the code for the widest vectors, in pieces.
    #[test]
    fn the_running_maximum_is_the_same_in_vectors_of_every_length() {
        let gains =
            Vec::from_iter((0..256_u16).map(|column| column * 7 % 61 + column * 13 % 17 * (column / 8)));
        let (zeros, ends) = ([0; 256], [96, 256]);
        let best =
            |column: usize| gains[if column < 96 { 0 } else { 96 }..=column].iter().copied().max().unwrap();
        let mut rows = [zeros; 3];
        dispatch!(Level::new(), simd => {
            advance(u16x8::splat(simd, 0), &mut rows[0], &zeros, &gains, &zeros, &ends);
            advance(u16x16::splat(simd, 0), &mut rows[1], &zeros, &gains, &zeros, &ends);
            advance(u16x32::splat(simd, 0), &mut rows[2], &zeros, &gains, &zeros, &ends);
        });
        assert_eq!(rows, [std::array::from_fn(best); 3]);
    }
}

//! Loops whose lanes are neighbouring columns of one long row.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Lane;

#[inline(always)]
pub fn lanes<S: Simd, V: SimdBase<S>>(_: V) -> usize {
    V::LEN
}

/// Adds a node to the forest that `row` stands for:
/// `row[j] = max(row[j], row[j - 1], far[j] + gains[j])`, within each segment.
///
/// `row` and `far` include offsets, which rise from one segment to the next by more than a segment can
/// gain, so one running maximum serves all the segments of each of `runs`.
///
/// That maximum is most of the work. Unless it `SETTLES` the row, it is left for a later node to take.
#[inline(always)]
pub fn advance<const SETTLES: bool, S: Simd, L: Lane, V: SimdBase<S, Element = L>>(
    zero: V,
    row: &mut [L],
    far: &[L],
    gains: &[L],
    runs: &[Range<usize>],
) {
    let simd = zero.token();
    let (far, gains) = (&far[..row.len()], &gains[..row.len()]);
    for run in runs {
        let mut running = RunningMax::new(zero);
        let [far, gains] = [&far[run.clone()], &gains[run.clone()]];
        let inputs = far.chunks_exact(V::LEN).zip(gains.chunks_exact(V::LEN));
        for (cells, (far, gains)) in row[run.clone()].chunks_exact_mut(V::LEN).zip(inputs) {
            let best =
                (V::from_slice(simd, far) + V::from_slice(simd, gains)).max(V::from_slice(simd, cells));
            if SETTLES { running.next(best) } else { best }.store_slice(cells);
        }
    }
}

/// How each column finds the cell before its node's subtree.
#[derive(Clone, Copy)]
pub struct LookBack<'a, L> {
    /// For a cell in the same vector or the one before, its [`shuffle_code`].
    pub codes: &'a [u8],
    /// For any other, its value. The rest are 0.
    pub distant: &'a [L],
}

/// [`advance`] for a leaf, whose far cells are in `row` itself.
///
/// If `KEEPS_FAR`, they go to `far` for its ancestors.
#[inline(always)]
pub fn advance_leaf<
    const SETTLES: bool,
    const KEEPS_FAR: bool,
    S: Simd,
    L: Lane,
    V: SimdBase<S, Element = L>,
>(
    zero: V,
    row: &mut [L],
    far: &mut [L],
    LookBack { codes, distant }: LookBack<L>,
    gains: &[L],
    runs: &[Range<usize>],
) {
    let simd = zero.token();
    let codes: &[L] = bytemuck::cast_slice(codes);
    let len = row.len();
    let (far, codes, distant, gains) = (&mut far[..len], &codes[..len], &distant[..len], &gains[..len]);
    for run in runs {
        let (mut running, mut before) = (RunningMax::new(zero), zero);
        let looks = codes[run.clone()].chunks_exact(V::LEN).zip(distant[run.clone()].chunks_exact(V::LEN));
        let inputs = looks.zip(gains[run.clone()].chunks_exact(V::LEN));
        let outputs =
            row[run.clone()].chunks_exact_mut(V::LEN).zip(far[run.clone()].chunks_exact_mut(V::LEN));
        for ((cells, far), ((code, distant), gains)) in outputs.zip(inputs) {
            let old = V::from_slice(simd, cells);
            let near = before.concat_swizzle_dyn_precise(old, V::from_slice(simd, code).to_bytes());
            let looked_up = near.max(V::from_slice(simd, distant));
            if KEEPS_FAR {
                looked_up.store_slice(far);
            }
            let best = (looked_up + V::from_slice(simd, gains)).max(old);
            if SETTLES { running.next(best) } else { best }.store_slice(cells);
            before = old;
        }
    }
}

/// The running maximum of the lanes of one vector after another.
///
/// Each stage doubles the lanes that a lane has the maximum of, until they span a vector.
struct RunningMax<V> {
    /// What went into each stage last.
    earlier: [V; 6],
    best: V,
}

impl<V> RunningMax<V> {
    #[inline(always)]
    fn new(zero: V) -> Self
    where
        V: Copy,
    {
        Self { earlier: [zero; 6], best: zero }
    }

    #[inline(always)]
    fn next<S: Simd>(&mut self, mut vector: V) -> V
    where
        V: SimdBase<S>,
    {
        macro_rules! stages {
            ($($stage:literal)*) => {$({
                const BYTES: usize = 1 << $stage;
                if (size_of::<V::Element>()..V::ByteVector::LEN).contains(&BYTES) {
                    let earlier = std::mem::replace(&mut self.earlier[$stage], vector).to_bytes();
                    vector = vector.max(V::from_bytes(match V::ByteVector::LEN {
                        16 => earlier.slide::<{ 16_usize.saturating_sub(BYTES) }>(vector.to_bytes()),
                        32 => earlier.slide::<{ 32 - BYTES }>(vector.to_bytes()),
                        _ => earlier.slide::<{ 64 - BYTES }>(vector.to_bytes()),
                    }));
                }
            })*};
        }
        stages!(0 1 2 3 4 5);
        self.best = self.best.max(vector);
        self.best
    }
}

/// Each byte of the code for a lane that a shuffle sets to 0.
pub const NOTHING: u8 = u8::MAX;

/// Writes the `code` for one lane that makes a shuffle take `lane` of two vectors.
#[inline]
pub fn shuffle_code<L: Lane>(code: &mut [u8], lane: usize) {
    for (byte, code) in code[..size_of::<L>()].iter_mut().enumerate() {
        *code = (lane * size_of::<L>() + byte) as u8;
    }
}

/// Shuffles, each of which takes some lanes of two neighbouring vectors.
#[derive(Debug, Default)]
pub struct Shuffles {
    /// Where the two vectors start.
    pub sources: Vec<u32>,
    /// A vector for each.
    pub codes: Vec<u8>,
}

/// Makes each vector of `to` that of `base` plus what one of `first` takes from `from`. Each of `further`
/// then adds to the vector that starts at its one of `targets`.
#[inline(always)]
pub fn gather<S: Simd, L: Lane, V: SimdBase<S, Element = L>>(
    zero: V,
    to: &mut [L],
    [base, from]: [&[L]; 2],
    [first, further]: [&Shuffles; 2],
    targets: &[u32],
) {
    let simd = zero.token();
    let vectors = to.chunks_exact_mut(V::LEN).zip(base.chunks_exact(V::LEN));
    for ((to, base), (&source, code)) in
        vectors.zip(first.sources.iter().zip(first.codes.chunks_exact(V::ByteVector::LEN)))
    {
        (V::from_slice(simd, base) + shuffled(zero, from, source, code)).store_slice(to);
    }
    for (&target, (&source, code)) in
        targets.iter().zip(further.sources.iter().zip(further.codes.chunks_exact(V::ByteVector::LEN)))
    {
        let to = &mut to[target as usize..target as usize + V::LEN];
        (V::from_slice(simd, to) + shuffled(zero, from, source, code)).store_slice(to);
    }
}

#[inline(always)]
fn shuffled<S: Simd, L: Lane, V: SimdBase<S, Element = L>>(
    zero: V,
    from: &[L],
    source: u32,
    code: &[u8],
) -> V {
    let simd = zero.token();
    let (low, high) = from[source as usize..source as usize + 2 * V::LEN].split_at(V::LEN);
    V::from_slice(simd, low)
        .concat_swizzle_dyn_precise(V::from_slice(simd, high), V::ByteVector::from_slice(simd, code))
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
        let (zeros, runs) = ([0; 256], [0..96, 96..256]);
        let best =
            |column: usize| gains[if column < 96 { 0 } else { 96 }..=column].iter().copied().max().unwrap();
        let mut rows = [zeros; 3];
        dispatch!(Level::new(), simd => {
            advance::<true, _, _, _>(u16x8::splat(simd, 0), &mut rows[0], &zeros, &gains, &runs);
            advance::<true, _, _, _>(u16x16::splat(simd, 0), &mut rows[1], &zeros, &gains, &runs);
            advance::<true, _, _, _>(u16x32::splat(simd, 0), &mut rows[2], &zeros, &gains, &runs);
        });
        assert_eq!(rows, [std::array::from_fn(best); 3]);
    }
}

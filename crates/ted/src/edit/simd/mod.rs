//! The inner loops, written once for every lane type and instruction set.
//!
//! Each loop is generic in its vector type, and [`Kernels`] picks the processor's widest.

mod across;
mod along;
mod lane;

use fearless_simd::{Level, Simd, dispatch};

pub use across::StripStep;
pub use along::{Piece, shuffle_code};
pub(super) use lane::with_lane;
pub use lane::{LINE, Lane, Pool, Row, Width};

/// The loops, for one instruction set.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(pub Level);

/// Calls `$kernel` with the native vector of `$lane` at this instruction set.
macro_rules! run {
    ($kernels:expr, $lane:ty, $($kernel:ident)::+, $($argument:expr),*) => {
        dispatch!($kernels.0, simd => $($kernel)::+(native::<_, $lane>(simd), $($argument),*))
    };
}

/// A vector of zeros, which tells a kernel its vector type.
#[inline(always)]
fn native<S: Simd, L: Lane>(simd: S) -> L::Vector<S> {
    fearless_simd::SimdBase::splat(simd, L::default())
}

impl Kernels {
    /// How many of `L` a vector holds.
    pub fn lanes<L: Lane>(self) -> usize {
        run!(self, L, along::lanes,)
    }

    /// See [`along::advance`].
    pub fn advance<L: Lane>(self, row: &mut [L], far: &[L], gains: &[L], offsets: &[L], ends: &[u32]) {
        run!(self, L, along::advance, row, far, gains, offsets, ends);
    }

    /// See [`along::look_back`].
    pub fn look_back<L: Lane>(self, far: &mut [L], row: &Row<L>, codes: &[u8]) {
        run!(self, L, along::look_back, far, row, codes);
    }

    /// See [`along::spread`].
    pub fn spread<L: Lane>(self, sums: &mut Row<L>, by_column: &Row<L>, by_node: &Row<L>, pieces: &[Piece]) {
        run!(self, L, along::spread, sums, by_column, by_node, pieces);
    }

    /// See [`across::advance_strip`].
    pub fn advance_strip<L: Lane>(
        self,
        next: &mut [L],
        [last, far]: [&[L]; 2],
        gains: &[L],
        steps: &[StripStep],
    ) {
        run!(self, L, across::advance_strip, next, last, far, gains, steps);
    }

    /// See [`across::transpose`].
    pub fn transpose<L: Lane>(self, to: &mut [L], to_lines: &[u32], from: &[L], from_lines: &[u32]) {
        run!(self, L, across::transpose, to, to_lines, from, from_lines);
    }

    /// See [`across::align_strings`].
    pub fn align_strings<L: Lane>(self, lines: &mut [L], gains: [&[L]; 2]) {
        run!(self, L, across::align_strings, lines, gains);
    }
}

//! The inner loops, written once for every lane type and instruction set.
//!
//! Each loop is generic in its vector type, and [`Kernels`] picks the processor's widest.

mod across;
mod along;
mod lane;
mod nested;

use std::ops::Range;

use fearless_simd::{Level, Simd, SimdBase, dispatch, u16x16, u16x32};

pub use across::StripStep;
pub use along::{LookBack, NOTHING, Shuffles, shuffle_code};
pub(super) use lane::with_lane;
pub use lane::{LINE, Lane, Pool, Row, Width};
pub use nested::NestedNode;

/// The most tables that [`Kernels::fill_nested`] fills at once.
pub const NESTED_LANES: usize = 32;

/// The loops, for one instruction set.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(pub Level);

/// Calls `$kernel` with the native vector of `$lane` at this instruction set.
macro_rules! run {
    ($kernels:expr, $lane:ty, $($kernel:ident)::+, $($argument:expr),*) => {
        dispatch!($kernels.0, simd => $($kernel)::+(native::<_, $lane>(simd), $($argument),*))
    };
    ($kernels:expr, $lane:ty, $module:ident::$kernel:ident<$($flag:ident),+>, $($argument:expr),*) => {
        dispatch!($kernels.0, simd => {
            $module::$kernel::<$($flag,)+ _, _, _>(native::<_, $lane>(simd), $($argument),*)
        })
    };
}

/// A vector of zeros, which tells a kernel its vector type.
#[inline(always)]
fn native<S: Simd, L: Lane>(simd: S) -> L::Vector<S> {
    SimdBase::splat(simd, L::default())
}

impl Kernels {
    /// How many of `L` a vector holds.
    pub fn lanes<L: Lane>(self) -> usize {
        run!(self, L, along::lanes,)
    }

    /// See [`along::advance`].
    pub fn advance<const SETTLES: bool, L: Lane>(
        self,
        row: &mut [L],
        far: &[L],
        gains: &[L],
        runs: &[Range<usize>],
    ) {
        run!(self, L, along::advance<SETTLES>, row, far, gains, runs);
    }

    /// See [`along::advance_leaf`].
    pub fn advance_leaf<const SETTLES: bool, const KEEPS_FAR: bool, L: Lane>(
        self,
        [row, far]: [&mut [L]; 2],
        looks: LookBack<L>,
        gains: &[L],
        runs: &[Range<usize>],
    ) {
        run!(self, L, along::advance_leaf<SETTLES, KEEPS_FAR>, row, far, looks, gains, runs);
    }

    /// See [`along::gather`].
    pub fn gather<L: Lane>(
        self,
        to: &mut [L],
        [base, from]: [&[L]; 2],
        shuffles: [&Shuffles; 2],
        targets: &[u32],
    ) {
        run!(self, L, along::gather, to, [base, from], shuffles, targets);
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

    /// See [`nested::fill_nested`]. `depths` has the most tables that hold a node of either tree.
    #[inline]
    pub fn fill_nested(
        self,
        cells: &mut Vec<u16>,
        trees: [&[NestedNode]; 2],
        depths: [usize; 2],
        gain: impl Fn(usize, usize) -> u16,
    ) -> u16 {
        let is_narrow = depths[0] * depths[1] <= NESTED_LANES / 2;
        let lanes = if is_narrow { NESTED_LANES / 2 } else { NESTED_LANES };
        let len = (trees[0].len() + 1) * (trees[1].len() + 1) * lanes;
        cells.resize(cells.len().max(len + u16::PER_LINE), 0);
        let aligned = cells.as_ptr().align_offset(LINE).min(u16::PER_LINE);
        let cells = &mut cells[aligned..];
        dispatch!(self.0, simd => match is_narrow {
            true => nested::fill_nested(u16x16::splat(simd, 0), cells, trees, depths[1], gain),
            false => nested::fill_nested(u16x32::splat(simd, 0), cells, trees, depths[1], gain),
        })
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

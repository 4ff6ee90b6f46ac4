//! The number types that a vector lane can hold, and rows of them.

use std::ops::{Deref, DerefMut, Sub};

use fearless_simd::{Simd, SimdBase, SimdElement};

use crate::edit::gains::LARGEST_GAIN;

/// The bytes of a cache line, which are also those of the widest vector.
pub const LINE: usize = 64;

/// A type that holds a gain exactly.
pub trait Lane: SimdElement + bytemuck::Pod + Send + Sync {
    type Vector<S: Simd>: SimdBase<S, Element = Self, ByteVector = S::u8s>;
    const LARGEST: u64;
    const PER_LINE: usize = LINE / size_of::<Self>();
    /// Lanes in the 16 bytes within which every processor can shuffle.
    const PER_BLOCK: usize = 16 / size_of::<Self>();

    fn from_units(units: u64) -> Self;
    fn units(self) -> u64;
    /// A difference that wraps around, as those of vectors do.
    fn minus(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($lane:ty, $vector:ident, $largest:expr, $minus:ident;)*) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;
            const LARGEST: u64 = $largest as u64;

            fn from_units(units: u64) -> Self {
                units as Self
            }

            fn units(self) -> u64 {
                self as u64
            }

            fn minus(self, other: Self) -> Self {
                self.$minus(other)
            }
        }
    )*};
}

// The widest lane is a float holding whole numbers: AVX2 and NEON have no maximum of 64-bit integers.
lanes! {
    u8, u8s, u8::MAX, wrapping_sub;
    u16, u16s, u16::MAX, wrapping_sub;
    u32, u32s, u32::MAX, wrapping_sub;
    f64, f64s, LARGEST_GAIN, sub;
}

/// A choice among the [`Lane`] types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    U8 = 1,
    U16 = 2,
    U32 = 4,
    F64 = 8,
}

/// Evaluates `$body` with `$lane` naming the type that `$width` chooses.
macro_rules! with_lane {
    ($width:expr, $lane:ident => $body:expr) => {
        with_lane!($width, $lane => $body; U8 u8, U16 u16, U32 u32, F64 f64)
    };
    ($width:expr, $lane:ident => $body:expr; $($variant:ident $type:ty),*) => {
        match $width {$(
            $crate::edit::simd::Width::$variant => {
                type $lane = $type;
                $body
            }
        )*}
    };
}
pub(in crate::edit) use with_lane;

/// Lanes that start on a cache line, with a line of readable margin after them.
#[derive(Debug, Default)]
pub struct Row<L> {
    cells: Vec<L>,
    start: usize,
    end: usize,
}

impl<L: Lane> Row<L> {
    pub fn zeroed(len: usize) -> Self {
        let cells = vec![L::default(); len + 2 * L::PER_LINE];
        let start = cells.as_ptr().addr().wrapping_neg() % LINE / size_of::<L>();
        Self { cells, start, end: start + len }
    }

    pub fn copy_of(cells: &[L]) -> Self {
        let mut row = Self::zeroed(cells.len());
        row.copy_from_slice(cells);
        row
    }

    /// The row and the margin after it, for a vector that starts near the end.
    pub fn overhanging(&self) -> &[L] {
        &self.cells[self.start..]
    }
}

impl<L> Deref for Row<L> {
    type Target = [L];

    fn deref(&self) -> &[L] {
        &self.cells[self.start..self.end]
    }
}

impl<L> DerefMut for Row<L> {
    fn deref_mut(&mut self) -> &mut [L] {
        &mut self.cells[self.start..self.end]
    }
}

/// Rows of one length, kept for reuse. They come back holding whatever was left in them.
#[derive(Debug)]
pub struct Pool<L> {
    len: usize,
    spare: Vec<Row<L>>,
}

impl<L: Lane> Pool<L> {
    pub fn new(len: usize) -> Self {
        Self { len, spare: Vec::new() }
    }

    pub fn take(&mut self) -> Row<L> {
        self.spare.pop().unwrap_or_else(|| Row::zeroed(self.len))
    }

    pub fn give(&mut self, rows: impl IntoIterator<Item = Row<L>>) {
        self.spare.extend(rows);
    }
}

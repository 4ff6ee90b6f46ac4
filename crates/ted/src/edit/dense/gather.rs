//! Adding the cells of one row to those of another, whose order differs.

use crate::edit::simd::{Kernels, Lane, NOTHING, Shuffles, shuffle_code};

/// The source of a cell that takes nothing.
pub const NO_SOURCE: u32 = u32::MAX;

const UNPLACED: u8 = u8::MAX;

/// Cells that lie together mostly come from cells that lie together, and so move by one shuffle.
#[derive(Debug, Default)]
pub struct Gather {
    /// One for each vector.
    first: Shuffles,
    further: Shuffles,
    targets: Vec<u32>,
}

impl Gather {
    /// `sources` has a place below `end` for each cell of some whole lines.
    pub fn new<L: Lane>(sources: &[u32], end: usize, kernels: Kernels) -> Self {
        let lanes = kernels.lanes::<L>();
        // A window is the two vectors that one shuffle reads.
        let (vector_bytes, window_bits) = (lanes * size_of::<L>(), (2 * lanes).ilog2());
        let mut gather = Self::default();
        gather.first.codes.reserve(sources.len() * size_of::<L>());
        // The windows that the vector in hand reads, their codes, and each window's place among them.
        // The first place is for the cells with no source.
        let (mut windows, mut codes) = (Vec::new(), vec![NOTHING; (lanes + 2) * vector_bytes]);
        let no_window = (end >> window_bits) + 1;
        let mut places = vec![UNPLACED; no_window + 1];
        places[no_window] = 0;
        for (target, sources) in (0..).step_by(lanes).zip(sources.chunks_exact(lanes)) {
            for (lane, &source) in sources.iter().enumerate() {
                let window = no_window.min((source >> window_bits) as usize);
                if places[window] == UNPLACED {
                    windows.push(window);
                    places[window] = windows.len() as u8;
                }
                let code = &mut codes[usize::from(places[window]) * vector_bytes + lane * size_of::<L>()..];
                shuffle_code::<L>(code, source as usize & (2 * lanes - 1));
            }
            if windows.is_empty() {
                windows.push(0);
            }
            for (rank, (window, code)) in
                windows.drain(..).zip(codes.chunks_exact_mut(vector_bytes).skip(1)).enumerate()
            {
                let shuffles = if rank == 0 { &mut gather.first } else { &mut gather.further };
                shuffles.sources.push((window << window_bits) as u32);
                shuffles.codes.extend_from_slice(code);
                gather.targets.extend((rank > 0).then_some(target));
                code.fill(NOTHING);
                places[window] = UNPLACED;
            }
        }
        gather
    }

    /// Makes each cell of `to` that of `base` plus its source in `from`, which has whole pairs of lines.
    pub fn add<L: Lane>(&self, to: &mut [L], base: &[L], from: &[L], kernels: Kernels) {
        kernels.gather(to, [base, from], [&self.first, &self.further], &self.targets);
    }
}

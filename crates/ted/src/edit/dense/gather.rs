//! Copying cells between rows whose orders differ.

use crate::edit::simd::{Kernels, Lane, NOTHING, Window, shuffle_code};

/// Copies `to[a] = from[b]` for each `(a, b)`.
#[derive(Debug, Default)]
pub struct Moves(pub Vec<(u32, u32)>);

impl Moves {
    #[inline]
    pub fn apply<L: Copy>(&self, to: &mut [L], from: &[L]) {
        self.0.iter().for_each(|&(a, b)| to[a as usize] = from[b as usize]);
    }
}

/// The same on vectors, where cells that lie together come from cells that lie together.
#[derive(Debug, Default)]
pub struct Gather {
    windows: Vec<Window>,
    codes: Vec<u8>,
    stragglers: Moves,
}

impl Gather {
    /// A shuffle takes about as long as moving this many cells singly.
    const FEWEST_SHUFFLED: u8 = 3;

    /// `moves` are in order of their targets, and their sources lie below `sources`.
    pub fn new<L: Lane>(moves: &[(u32, u32)], sources: usize, kernels: Kernels) -> Self {
        /// What the vector in hand takes from two vectors of the source.
        #[derive(Clone, Copy, Default)]
        struct Demand {
            cells: u8,
            codes_end: u32,
        }
        let lanes = kernels.lanes::<L>() as u32;
        let window_of = |source: u32| (source >> (2 * lanes).ilog2()) as usize;
        let vector_bytes = lanes as usize * size_of::<L>();
        let (mut gather, mut demands) =
            (Self::default(), vec![Demand::default(); window_of(sources as u32) + 1]);
        for group in moves.chunk_by(|a, b| a.0 ^ b.0 < lanes) {
            group.iter().for_each(|&(_, from)| demands[window_of(from)].cells += 1);
            for &(to, from) in group {
                let demand = &mut demands[window_of(from)];
                if demand.cells < Self::FEWEST_SHUFFLED {
                    gather.stragglers.0.push((to, from));
                    continue;
                }
                let (lane, source_lane) = (to & (lanes - 1), from & (2 * lanes - 1));
                if demand.codes_end == 0 {
                    gather.windows.push(Window { to: to - lane, from: from - source_lane });
                    gather.codes.resize(gather.codes.len() + vector_bytes, NOTHING);
                    demand.codes_end = gather.codes.len() as u32;
                }
                let code = demand.codes_end as usize - vector_bytes + lane as usize * size_of::<L>();
                shuffle_code::<L>(&mut gather.codes[code..], source_lane as usize);
            }
            group.iter().for_each(|&(_, from)| demands[window_of(from)] = Demand::default());
        }
        gather
    }

    /// Cells that are no target become 0. `to` must have whole lines, and `from` whole pairs of lines.
    pub fn apply<L: Lane>(&self, to: &mut [L], from: &[L], kernels: Kernels) {
        kernels.gather(to, from, &self.windows, &self.codes);
        self.stragglers.apply(to, from);
    }
}

//! Which pairs a table needs, and how they are cut into shards and blocks.

use std::ops::Range;

use dtdsim_core::Shard;

/// A run of cells in one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strip {
    pub row: usize,
    /// Places among the columns.
    pub columns: Range<usize>,
}

/// Groups strips into blocks large enough to keep every thread and vector lane busy, yet small
/// enough to hold.
pub fn blocks(mut strips: &[Strip]) -> impl Iterator<Item = &[Strip]> {
    const ENOUGH_ROWS: usize = 256;
    const ENOUGH_CELLS: usize = 1 << 16;
    const MOST_CELLS: usize = 1 << 22;
    std::iter::from_fn(move || {
        let mut cells = 0;
        let last = strips.iter().zip(1..).position(|(strip, rows)| {
            cells += strip.columns.len();
            cells >= if rows < ENOUGH_ROWS { MOST_CELLS } else { ENOUGH_CELLS }
        });
        strips.split_off(..last.map_or(strips.len(), |last| last + 1)).filter(|block| !block.is_empty())
    })
}

/// A shard's cells: consecutive ones, so that the shards in order are the whole in order.
///
/// A cell costs its row's weight times its column's, and goes to the shard where that cost
/// starts. With `whole_rows` it follows the first cell of its strip.
pub fn cut(shard: Shard, strips: Vec<Strip>, [rows, columns]: [&[u64]; 2], whole_rows: bool) -> Vec<Strip> {
    let weight = |weight: u64| u128::from(weight.max(1));
    let mut before = vec![0];
    columns.iter().for_each(|&column| before.push(before[before.len() - 1] + weight(column)));
    let cost_up_to = |strip: &Strip, end: u128| weight(rows[strip.row]) * (end - before[strip.columns.start]);
    let cost = |strip: &Strip| cost_up_to(strip, before[strip.columns.end]);
    let total: u128 = strips.iter().map(cost).sum();
    let stretch = shard.stretch(total);

    let mut spent = 0;
    let own_part = |strip: Strip| {
        let [start, end] = [stretch.start, stretch.end].map(|bound| {
            let lies_before =
                |&at: &u128| spent + if whole_rows { 0 } else { cost_up_to(&strip, at) } < bound;
            strip.columns.start + before[strip.columns.clone()].partition_point(lies_before)
        });
        spent += cost(&strip);
        (start < end).then_some(Strip { row: strip.row, columns: start..end })
    };
    strips.into_iter().filter_map(own_part).collect()
}

/// A shard's part of a list whose items take this much `work`.
pub fn cut_list(shard: Shard, work: &[u64]) -> Range<usize> {
    let whole = Strip { row: 0, columns: 0..work.len() };
    cut(shard, vec![whole], [&[1], work], false).pop().map_or(0..0, |own| own.columns)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn triangle(size: usize) -> Vec<Strip> {
        (0..size).map(|row| Strip { row, columns: row + 1..size }).collect()
    }

    fn cells(strips: &[Strip]) -> Vec<(usize, usize)> {
        strips.iter().flat_map(|strip| strip.columns.clone().map(|column| (strip.row, column))).collect()
    }

    #[test]
    fn shards_in_order_are_the_whole_and_differ_by_one_cell_of_work_at_most() {
        for (size, parts) in [(1, 3), (2, 5), (9, 1), (40, 7), (40, 1000)] {
            let weights: Vec<u64> = (0..size as u64).map(|index| 1 + index * index % 23).collect();
            let work =
                |cells: &[(usize, usize)]| cells.iter().map(|&(a, b)| weights[a] * weights[b]).sum::<u64>();
            let shards = |whole_rows| -> Vec<_> {
                let cut = |part| super::cut(Shard { part, parts }, triangle(size), [&weights; 2], whole_rows);
                (1..=parts).map(|part| cells(&cut(part))).collect()
            };
            let whole = cells(&triangle(size));
            assert_eq!(shards(false).concat(), whole);
            assert_eq!(shards(true).concat(), whole);
            let fair = work(&whole) / u64::from(parts);
            assert!(shards(false).iter().all(|shard| work(shard).abs_diff(fair) <= 23 * 23));
            assert!(shards(true).iter().filter_map(|shard| shard.last()).all(|&(_, last)| last == size - 1));
        }
    }

    #[test]
    fn blocks_hold_every_strip_once() {
        let strips = triangle(1000);
        let blocks: Vec<_> = blocks(&strips).collect();
        assert!(blocks.len() > 1);
        assert_eq!(blocks.concat(), strips);
    }

    #[test]
    fn a_shard_counts_from_one() {
        assert_eq!("2/8".parse(), Ok(Shard { part: 2, parts: 8 }));
        assert!(["0/8", "9/8", "1/0", "3", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
    }
}

//! The kinds of character beyond ASCII that a pattern tells apart.

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};
use rustc_hash::FxHashMap;

const FIRST: char = '\u{80}';

#[derive(Debug)]
pub(super) struct Alphabet {
    /// Where each stretch of characters starts. No class begins or ends within one.
    starts: Vec<char>,
    /// The character that stands for each stretch. Stretches that are in the same classes share it.
    stand_ins: Vec<char>,
}

impl Alphabet {
    pub fn of(classes: &[ClassUnicode]) -> Self {
        let ranges = classes.iter().flat_map(ClassUnicode::ranges);
        let edges = ranges.flat_map(|range| [Some(range.start()), (range.end()..=char::MAX).nth(1)]);
        let mut starts: Vec<_> = edges.flatten().filter(|&edge| edge > FIRST).chain([FIRST]).collect();
        starts.sort_unstable();
        starts.dedup();

        // Each class splits every kind in two: what is in the class becomes a new kind.
        let (mut kinds, mut count) = (vec![0_usize; starts.len()], 1);
        for class in classes {
            let mut new_kinds = FxHashMap::default();
            for stretch in stretches(&starts, class) {
                let unused = count + new_kinds.len();
                kinds[stretch] = *new_kinds.entry(kinds[stretch]).or_insert(unused);
            }
            count += new_kinds.len();
        }
        let (mut chosen, mut unused) = (FxHashMap::default(), FIRST..=char::MAX);
        let choose = |kind| *chosen.entry(kind).or_insert_with(|| unused.next().unwrap_or(char::MAX));
        Self { stand_ins: kinds.into_iter().map(choose).collect(), starts }
    }

    pub fn stand_in(&self, c: char) -> char {
        if c.is_ascii() { c } else { self.stand_ins[self.starts.partition_point(|&start| start <= c) - 1] }
    }

    /// The characters that stand for those of `class`.
    pub fn narrow(&self, class: &ClassUnicode) -> ClassUnicode {
        let ascii = class.iter().filter(|range| range.start().is_ascii());
        let ascii = ascii.map(|range| ClassUnicodeRange::new(range.start(), range.end().min('\x7F')));
        let others = stretches(&self.starts, class).map(|stretch| self.stand_ins[stretch]);
        ClassUnicode::new(ascii.chain(others.map(|c| ClassUnicodeRange::new(c, c))))
    }
}

/// The stretches that `class` covers.
fn stretches(starts: &[char], class: &ClassUnicode) -> impl Iterator<Item = usize> {
    class.iter().flat_map(|range| {
        starts.partition_point(|&start| start < range.start())
            ..starts.partition_point(|&start| start <= range.end())
    })
}

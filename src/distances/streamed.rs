//! The distances of a pairs file that is never held whole.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use dtdsim_core::progress::Meter;
use dtdsim_core::table::sheet;
use dtdsim_read::{InlinePairs, PairBlock};
use dtdsim_ted::edit::Observer;
use rustc_hash::FxHashSet;

use crate::{Costs, Diagnostics, Engine, Error, ErrorKind, Label, Pricing, Reader, Result, Shard};

/// The distances of a file of bracket trees, computed a block of rows at a time.
#[derive(Debug)]
pub struct StreamedDistances<'a> {
    pricing: &'a Pricing,
    costs: Cow<'a, Costs>,
    pairs: InlinePairs<'a>,
    diagnostics: &'a Diagnostics,
}

impl Pricing {
    /// Checks the pairs file `file`, to compare its pairs in memory that does not grow with their number.
    ///
    /// It gives `None` where [`Pricing::listed`] is needed, since a distance depends on more than its row:
    /// if a cell names a file, with a model, or with costs that have too many digits to be summed exactly.
    pub fn streamed<'a>(&'a self, reader: &'a Reader, file: &Path) -> Result<Option<StreamedDistances<'a>>> {
        if self.model().is_some() {
            return Ok(None);
        }
        let pairs = InlinePairs::check(reader, file)?;
        let Some(pairs) = pairs.filter(|pairs| self.costs().are_exact_up_to(pairs.most_nodes)) else {
            return Ok(None);
        };
        let (labels, diagnostics) = (labels_in_use(self.costs(), &pairs)?, reader.diagnostics());
        let costs = self.costs_respelt(|| labels.iter().collect(), diagnostics);
        Ok(Some(StreamedDistances { pricing: self, costs, pairs, diagnostics }))
    }
}

/// The labels of `pairs` that `costs` list, in either Unicode form.
fn labels_in_use(costs: &Costs, pairs: &InlinePairs) -> Result<FxHashSet<Label>> {
    let (labels, mut in_use) = (costs.labels(), FxHashSet::default());
    let listed = FxHashSet::from_iter(labels.iter().map(|label| sheet::composed(label.as_str())));
    if !listed.is_empty() {
        pairs.each_block(|block| {
            let is_listed = |label: &&Label| listed.contains(&*sheet::composed(label.as_str()));
            in_use.extend(block.trees.labels().iter().filter(is_listed).cloned());
            Ok(())
        })?;
    }
    Ok(in_use)
}

impl StreamedDistances<'_> {
    /// Hands `take` the two names and the distance of each pair, in order: all, or those `within` a
    /// distance, of the whole list or one `shard`.
    pub fn each_pair(
        &self,
        within: Option<f64>,
        shard: Option<Shard>,
        mut take: impl FnMut([&str; 2], f64) -> Result<()>,
    ) -> Result<()> {
        let meter = self.diagnostics.progress("comparing", self.pairs.count);
        let mut names = Names::new(self.pairs.path());
        let mut share = shard.map(|shard| Share { stretch: shard.stretch(self.pairs.work), spent: 0 });
        self.pairs.each_block(|block| {
            let rows = share.as_mut().map_or(0..block.lines.len(), |share| share.rows_of(&block));
            meter.advance((block.lines.len() - rows.len()) as u64);
            let watch = BlockWatch { distances: self, lines: block.lines, meter: &meter };
            let engine = Engine::for_packed(block.trees, &self.costs, self.pricing.ops);
            let engine = self.pricing.set_up(engine, self.diagnostics);
            let distances = engine.packed_distances(block.trees, rows.clone(), &watch)?;
            for (&line, distance) in block.lines[rows].iter().zip(distances) {
                if within.is_none_or(|within| distance <= within) {
                    take(names.on(line), distance)?;
                }
            }
            Ok(())
        })
    }
}

/// A shard's stretch of the work, and the work of the rows so far.
struct Share {
    stretch: Range<u128>,
    spent: u128,
}

impl Share {
    /// The rows of the next `block` whose work starts within the stretch.
    fn rows_of(&mut self, block: &PairBlock) -> Range<usize> {
        let nodes = |tree: usize| block.trees.tree(tree).sizes.len() as u128;
        let mut rows = 0..0;
        for row in 0..block.lines.len() {
            rows.start += usize::from(self.spent < self.stretch.start);
            rows.end += usize::from(self.spent < self.stretch.end);
            self.spent += nodes(2 * row) * nodes(2 * row + 1);
        }
        rows
    }
}

/// Spells `file:line:column` for both trees of a row, with no allocation.
struct Names {
    names: [String; 2],
    stem_len: usize,
}

impl Names {
    fn new(file: &Path) -> Self {
        let stem = format!("{}:", file.display());
        Self { stem_len: stem.len(), names: [stem.clone(), stem] }
    }

    fn on(&mut self, line: u64) -> [&str; 2] {
        let mut digits = itoa::Buffer::new();
        let line = digits.format(line);
        for (name, column) in self.names.iter_mut().zip([":1", ":2"]) {
            name.truncate(self.stem_len);
            name.push_str(line);
            name.push_str(column);
        }
        self.names.each_ref().map(String::as_str)
    }
}

/// Shows progress within a block, and reports the pairs that fail.
struct BlockWatch<'a> {
    distances: &'a StreamedDistances<'a>,
    lines: &'a [u64],
    meter: &'a Meter,
}

impl Observer for BlockWatch<'_> {
    fn advanced(&self, pairs: usize) {
        self.meter.advance(pairs as u64);
    }

    fn failed(&self, a: usize, _: usize, error: Error) {
        if error.kind() != ErrorKind::Cancelled {
            let pair = Names::new(self.distances.pairs.path()).on(self.lines[a / 2]).join(" and ");
            self.distances.diagnostics.broken(error.in_file(pair));
        }
    }
}

//! What did not go the usual way: in one conversion, or in each of many.

use std::path::Path;

use dtdsim_core::prose::counted;
use dtdsim_core::tree::tell_texts_from_tags;
use dtdsim_migration::{Content, Reviewer};
use rayon::prelude::*;

use super::listed::share_of;
use super::tree_diff::{EDIT_COLUMNS, edit_cells, one_of_each};
use crate::{
    Cell, Diagnostics, Error, NamedTree, Oddity, PairDistance, PairsInput, Pricing, Reader, Result, Review,
    Shard, Tabular,
};

/// How many kinds of usual edit a summary names.
const USUAL_KINDS_NAMED: usize = 5;

/// Two trees, and how the conversion of one into the other compares with those that a model knows.
///
/// As a table it has a row for each kind of unusual edit, with its surprise as the `cost`.
#[derive(Clone, Debug)]
pub struct ModelDiff {
    /// The tree to start from, and the one to arrive at.
    pub trees: [NamedTree; 2],
    /// What is usual in it, and what is not.
    pub review: Review,
}

impl ModelDiff {
    /// The usual edits in one line, if there are any.
    pub fn summary(&self) -> Option<String> {
        let usual = &self.review.usual;
        let mut named = Vec::from_iter(
            usual.iter().take(USUAL_KINDS_NAMED).map(|(edit, count)| format!("{edit} ({count})")),
        );
        let others = usual.len() - named.len();
        named.extend((others > 0).then(|| format!("and {}", counted(others, "other kind"))));
        let edits = counted(usual.iter().map(|(_, count)| count).sum::<usize>(), "usual edit");
        (!usual.is_empty()).then(|| format!("{edits}: {}", named.join(", ")))
    }
}

impl Tabular for ModelDiff {
    fn header(&self) -> Vec<String> {
        EDIT_COLUMNS.iter().chain(&["detail", "count", "lines"]).map(|&name| name.into()).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.review.oddities.iter().map(|Oddity { edit, detail, surprise, sites, nodes, lines }| {
            let known_lines = Vec::from_iter(lines.iter().filter(|&&line| line > 0).map(u32::to_string));
            let mut cells = edit_cells(edit, sites, *nodes, *surprise);
            cells.extend([detail.into(), lines.len().into(), known_lines.join(" ").into()]);
            cells
        })
    }
}

/// Conversions with their reviews. As a table, its `distance` is [`Review::oddness`].
#[derive(Clone, Debug, Default)]
pub struct Ranking(pub Vec<RankedPair>);

/// One conversion among many.
#[derive(Clone, Debug)]
pub struct RankedPair {
    /// The names of the tree before, and after.
    pub names: [String; 2],
    /// 1 for the oddest.
    pub rank: usize,
    /// What is usual in it, and what is not.
    pub review: Review,
}

impl Tabular for Ranking {
    fn header(&self) -> Vec<String> {
        PairDistance::HEADER.iter().chain(&["rank", "unusual", "oddest"]).map(|&name| name.into()).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.0.iter().map(|RankedPair { names: [a, b], rank, review }| {
            let (kinds, oddest) = (review.oddities.len(), review.oddities.first().map(Oddity::description));
            vec![a.into(), b.into(), review.oddness().into(), (*rank).into(), kinds.into(), oddest.into()]
        })
    }
}

impl Pricing {
    /// Holds the conversion of `a` into `b`, which have one tree each, against the model.
    ///
    /// ```
    /// use dtdsim::{Examples, Lesson, Pricing, Reader};
    ///
    /// let mut reader = Reader::default();
    /// let examples = Examples::Pairs("fixtures/vendors/pairs.tsv".as_ref());
    /// let pricing = Pricing::of_model(Lesson::default().learn(&mut reader, examples, |_, _| Ok(()))?)?;
    /// let [a, b] = ["fixtures/vendors/ours/tides.xml", "fixtures/vendors/theirs/tides.xml"];
    /// for oddity in pricing.review_files(&reader, a.as_ref(), b.as_ref())?.review.oddities {
    ///     println!("line {}: {}", oddity.sites[0].line, oddity.description());
    /// }
    /// # Ok::<(), dtdsim::Error>(())
    /// ```
    pub fn review_files(&self, reader: &Reader, a: &Path, b: &Path) -> Result<ModelDiff> {
        let reviewer = self.reviewer(reader.diagnostics())?;
        let read = |path: &Path| reader.annotated_trees::<Content>(path);
        let [(a, a_content), (b, b_content)] = one_of_each(reader, [a, b], read, |(named, _)| named)?;
        let mut trees = [a, b];
        tell_texts_from_tags(&mut trees);
        self.with_stand_ins(&trees, reader.diagnostics());
        let review =
            reviewer.review([&trees[0].tree, &trees[1].tree], [a_content.as_ref(), b_content.as_ref()])?;
        Ok(ModelDiff { trees, review })
    }

    /// Reviews each pair of `input`, or of one `shard` of it, in their order.
    ///
    /// A pair that is too large is left out and reported to the diagnostics.
    pub fn rank(&self, reader: &Reader, input: PairsInput, shard: Option<Shard>) -> Result<Ranking> {
        let diagnostics = reader.diagnostics();
        let reviewer = self.reviewer(diagnostics)?;
        let (list, contents) = input.read_annotated::<Content>(reader)?;
        self.with_stand_ins(&list.trees, diagnostics);
        let pairs = share_of(&list, shard);
        let meter = diagnostics.progress("comparing", pairs.len() as u64);
        let review = |&(a, b): &(usize, usize)| {
            diagnostics.cancellation().check()?;
            let names = [a, b].map(|place| list.trees[place].name.clone());
            let review = reviewer.review(
                [a, b].map(|place| &list.trees[place].tree),
                [a, b].map(|place| contents[place].as_ref()),
            );
            meter.advance(1);
            let review = review.map_err(|error| error.in_file(names.join(" and ")))?;
            Ok(RankedPair { names, rank: 0, review })
        };
        let mut ranked = Vec::new();
        for result in pairs.par_iter().with_max_len(1).map(review).collect::<Vec<Result<_>>>() {
            match result {
                Ok(pair) => ranked.push(pair),
                Err(error) if error.ends_the_run() => return Err(error),
                Err(error) => diagnostics.broken(error),
            }
        }
        let mut by_oddness = Vec::from_iter(&mut ranked);
        by_oddness.sort_by(|a, b| b.review.oddness().total_cmp(&a.review.oddness()));
        by_oddness.into_iter().zip(1..).for_each(|(pair, rank)| pair.rank = rank);
        Ok(Ranking(ranked))
    }

    fn reviewer(&self, diagnostics: &Diagnostics) -> Result<Reviewer<'_>> {
        let model = self.model().ok_or_else(|| Error::usage("only a model can tell what is usual"))?;
        Reviewer::new(model, self.memory, diagnostics.cancellation())
    }
}

//! The gist of a model: what becomes of each label.

use dtdsim_core::Label;
use dtdsim_core::table::{Cell, Tabular};

use super::alphabet::NO_NODE;
use super::kernel::IMPOSSIBLE;
use super::model::Model;

/// How many of a label's outcomes its row shows.
const OUTCOMES_SHOWN: usize = 3;

/// What becomes of each source label, commonest first, and then of no node.
#[derive(Clone, Debug)]
pub struct Fates(pub Vec<Fate>);

/// What a model does with one source label.
#[derive(Clone, Debug)]
pub struct Fate {
    /// The label; `None` stands for insertions.
    pub from: Option<Label>,
    /// The probability of all its operations together.
    pub probability: f64,
    /// What it may become, with each outcome's share, likeliest first. `None` is deletion.
    pub outcomes: Vec<(Option<Label>, f64)>,
    /// On how many nodes that rests, if the model knows.
    pub count: Option<f64>,
    /// What usually happens to their attributes under the likeliest outcome.
    pub remark: Option<String>,
}

impl Model {
    /// What becomes of each label.
    pub fn fates(&self) -> Fates {
        let fate = |from| {
            let row = self.table.row(from);
            let skipped = usize::from(from == NO_NODE);
            let total: f64 = row.iter().skip(skipped).sum();
            let share = |to| (self.targets.label(to).cloned(), row[to] / total.max(IMPOSSIBLE));
            let mut outcomes: Vec<_> = (skipped..self.targets.codes()).map(share).collect();
            outcomes.sort_by(|(_, a), (_, b)| b.total_cmp(a));
            let count = self.counts.as_ref().map(|counts| counts.row(from).iter().skip(skipped).sum());
            let label = self.sources.label(from);
            let remark =
                outcomes.first().and_then(|(to, _)| self.remark(label, to.as_ref())).map(String::from);
            Fate { from: label.cloned(), probability: total, outcomes, count, remark }
        };
        let mut fates: Vec<Fate> = (1..self.sources.codes()).map(fate).collect();
        // A conditional table gives all labels the same total, but for rounding.
        fates.sort_by(|a, b| (b.probability as f32).total_cmp(&(a.probability as f32)));
        fates.push(fate(NO_NODE));
        Fates(fates)
    }
}

impl Fates {
    fn has_counts(&self) -> bool {
        self.0.iter().any(|fate| fate.count.is_some())
    }

    fn has_remarks(&self) -> bool {
        self.0.iter().any(|fate| fate.remark.is_some())
    }
}

/// Each label with its likeliest outcomes, in whole percent.
impl Tabular for Fates {
    fn header(&self) -> Vec<String> {
        let always = ["from", "becomes", "%", "or", "%", "or", "%"];
        let further = [self.has_counts().then_some("count"), self.has_remarks().then_some("attributes")];
        always.into_iter().chain(further.into_iter().flatten()).map(String::from).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let has_remarks = self.has_remarks();
        self.0.iter().map(move |Fate { from, outcomes, count, remark, .. }| {
            let mut cells = vec![from.as_ref().map_or("(inserted)".into(), Cell::from)];
            let in_percent = outcomes.iter().map(|(to, share)| (to, (100.0 * share).round()));
            for (to, percent) in in_percent.take_while(|&(_, percent)| percent > 0.0).take(OUTCOMES_SHOWN) {
                cells.extend([to.as_ref().map_or("(deleted)".into(), Cell::from), percent.into()]);
            }
            cells.resize(1 + 2 * OUTCOMES_SHOWN, Cell::Empty);
            cells.extend(count.map(|count| Cell::from(count.round())));
            cells.extend(has_remarks.then(|| Cell::from(remark.as_ref())));
            cells
        })
    }
}

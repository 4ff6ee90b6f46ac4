//! What each edit operation costs.

use std::collections::BTreeSet;

use dtdsim_core::{Error, Label, Result};
use rustc_hash::FxHashMap;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

/// What a deletion or an insertion takes.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    VariantArray,
    EnumString,
    EnumMessage,
    IntoStaticStr,
    serde::Serialize,
    serde::Deserialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Ops {
    /// One node, whose children take its place
    #[default]
    Node,
    /// A node with all that it holds (Selkow's distance)
    Subtree,
}

/// An edit as its `from` and `to` labels. No `from` is an insertion, and no `to` a deletion.
pub type Operation = (Option<Label>, Option<Label>);

/// The costs of the operations that a table leaves out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unlisted {
    /// Deleting a node.
    pub delete: f64,
    /// Inserting a node.
    pub insert: f64,
    /// Changing a label.
    pub relabel: f64,
    /// Keeping a label.
    pub keep: f64,
}

impl Default for Unlisted {
    fn default() -> Self {
        Self { delete: 1.0, insert: 1.0, relabel: 1.0, keep: 0.0 }
    }
}

/// A cost for every operation. By default they are unit costs: 0 to keep a label, otherwise 1.
///
/// Costs need not be symmetric, nor obey the triangle inequality. They are counted as whole
/// multiples of their last decimal place, so fewer places mean narrower lanes and more speed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Costs {
    pub(super) listed: FxHashMap<Operation, f64>,
    pub(super) unlisted: Unlisted,
}

impl Costs {
    /// The most that deleting or inserting one node may cost.
    pub const LARGEST: f64 = 1e9;

    /// Costs with no operation listed yet.
    pub fn with_unlisted(unlisted: Unlisted) -> Result<Self> {
        [unlisted.delete, unlisted.insert].into_iter().try_for_each(|cost| check(cost, false))?;
        [unlisted.relabel, unlisted.keep].into_iter().try_for_each(|cost| check(cost, true))?;
        Ok(Self { listed: FxHashMap::default(), unlisted })
    }

    /// Lists an operation. An infinite cost forbids a relabelling.
    pub fn set(&mut self, operation: Operation, cost: f64) -> Result<()> {
        check(cost, matches!(operation, (Some(_), Some(_))))?;
        self.listed.insert(operation, cost);
        Ok(())
    }

    /// The labels of the listed operations.
    pub fn labels(&self) -> BTreeSet<Label> {
        self.listed.keys().flat_map(|(from, to)| [from, to]).flatten().cloned().collect()
    }

    /// The same costs, with each listed label replaced by its `spellings`. A row of its own stands.
    #[must_use]
    pub fn respelt(&self, spellings: impl Fn(&Label) -> Vec<Label>) -> Self {
        let of = |label: &Option<Label>| {
            label.as_ref().map_or(vec![None], |label| spellings(label).into_iter().map(Some).collect())
        };
        let mut rows = Vec::from_iter(&self.listed);
        rows.sort_unstable_by_key(|&(operation, _)| operation);
        let mut listed = FxHashMap::default();
        for ((from, to), cost) in rows {
            for operation in
                of(from).into_iter().flat_map(|from| of(to).into_iter().map(move |to| (from.clone(), to)))
            {
                let own_cost = self.listed.get(&operation);
                listed.insert(operation, *own_cost.unwrap_or(cost));
            }
        }
        Self { listed, unlisted: self.unlisted }
    }

    /// The cost of `operation`.
    pub fn of(&self, operation: Operation) -> f64 {
        self.listed.get(&operation).copied().unwrap_or(match operation {
            (Some(_), None) => self.unlisted.delete,
            (None, Some(_)) => self.unlisted.insert,
            (from, to) if from == to => self.unlisted.keep,
            _ => self.unlisted.relabel,
        })
    }

    /// [`Costs::of`], for labels that are borrowed.
    pub fn between(&self, from: Option<&Label>, to: Option<&Label>) -> f64 {
        self.of((from.cloned(), to.cloned()))
    }
}

fn check(cost: f64, is_relabelling: bool) -> Result<()> {
    if cost.is_nan() || cost < 0.0 {
        Err(Error::malformed(format!("a cost is 0 or more, not {cost}")))
    } else if cost > Costs::LARGEST && !is_relabelling {
        Err(Error::malformed(format!("a deletion or insertion costs at most {}, not {cost}", Costs::LARGEST)))
    } else {
        Ok(())
    }
}

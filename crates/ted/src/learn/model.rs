//! A learned table of edit probabilities.

use std::sync::Arc;

use dtdsim_core::view::View;
use dtdsim_core::{Error, Label, Result};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use super::alphabet::Alphabet;
use super::habits::Habits;
use super::neighbours::Trial;
use super::vote::Voting;
use crate::edit::{Operation, Ops};

/// The most labels on either side of a model, whose table has a cell for each pair of them.
pub(super) const MOST_LABELS: usize = 2000;

/// What training makes as large as it can.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    VariantArray,
    EnumString,
    EnumMessage,
    IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    /// The probability of the pairs, as in the paper
    Joint,
    /// The probability of each pair's second tree, given its first
    Conditional,
    /// The chance that a tree's nearest neighbour has its class
    Neighbours,
}

/// What a model holds besides its probabilities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// What it was trained for.
    pub objective: Objective,
    /// What one insertion or deletion covers.
    pub ops: Ops,
    /// A factor on every edit's probability, which charges for where its node stands.
    pub shape_weight: f64,
    /// How its trees were read, if that is known.
    pub view: Option<View>,
}

impl Settings {
    /// Passes a shape weight that a model can have.
    pub fn check_shape_weight(weight: f64) -> Result<f64> {
        let is_valid = (1e-12..=1e12).contains(&weight);
        let fault = || Error::malformed(format!("a shape weight lies between 1e-12 and 1e12, not {weight}"));
        is_valid.then_some(weight).ok_or_else(fault)
    }
}

/// The probability `delta` of each edit operation, and of termination (equation 1).
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(super) sources: Alphabet,
    pub(super) targets: Alphabet,
    /// By source code, then by target code.
    pub(super) table: DMatrix<f64>,
    pub(super) settings: Settings,
    /// How often EM expected each operation in its last pass.
    pub(super) counts: Option<DMatrix<f64>>,
    /// See [`Voting::sharpness`].
    pub(super) sharpness: Option<f64>,
    /// Whether an unseen label takes after the one that is spelt most like it.
    pub(super) goes_by_spelling: bool,
    pub(super) trial: Option<Trial>,
    pub(super) habits: Option<Arc<Habits>>,
}

impl Model {
    /// A model whose table is all zeros.
    pub(super) fn blank(sources: Alphabet, targets: Alphabet, settings: Settings) -> Result<Self> {
        let labels = sources.labels().len().max(targets.labels().len());
        if labels > MOST_LABELS {
            return Err(Error::limit(format!(
                "there are {labels} different labels, and a model holds at most {MOST_LABELS} a side; \
                 leave out an --attr with many values, or --text=content: text guides the training of pairs anyway"
            )));
        }
        Ok(Self {
            table: DMatrix::zeros(sources.codes(), targets.codes()),
            sources,
            targets,
            settings,
            counts: None,
            sharpness: None,
            goes_by_spelling: false,
            trial: None,
            habits: None,
        })
    }

    /// What the model holds besides its probabilities.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How it did on held-out trees, if it was trained on enough trees in classes.
    pub fn trial(&self) -> Option<Trial> {
        self.trial
    }

    /// The way of voting that did best on those trees, under [`Score::Best`](super::Score::Best).
    pub fn voting(&self) -> Option<Voting> {
        self.sharpness.map(Voting::weighted)
    }

    /// What it remembers of the documents that it was trained on, if it was.
    pub fn habits(&self) -> Option<&Habits> {
        self.habits.as_deref()
    }

    /// The same model with these habits.
    #[must_use]
    pub fn with_habits(self, habits: Habits) -> Self {
        Self { habits: Some(habits.into()), ..self }
    }

    /// How often EM found an operation in its examples, summed over all scripts by their probability.
    pub fn count(&self, from: Option<&Label>, to: Option<&Label>) -> Option<f64> {
        Some(self.counts.as_ref()?[(self.sources.code(from)?, self.targets.code(to)?)])
    }

    /// What else usually changes where `from` becomes `to`.
    pub(super) fn remark(&self, from: Option<&Label>, to: Option<&Label>) -> Option<&str> {
        let (labels, remarks) = ((from?, to?), &self.habits()?.remarks);
        let place = remarks.binary_search_by(|(from, to, _)| (from, to).cmp(&labels)).ok()?;
        Some(&remarks[place].2)
    }

    /// The same model over other operations, if any are given.
    #[must_use]
    pub fn with_ops(mut self, ops: Option<Ops>) -> Self {
        self.settings.ops = ops.unwrap_or(self.settings.ops);
        self
    }

    /// The model that gives `(b, a)` the probability that this one gives `(a, b)`.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self {
            sources: self.targets,
            targets: self.sources,
            table: self.table.transpose(),
            counts: self.counts.map(|counts| counts.transpose()),
            habits: None,
            ..self
        }
    }

    /// Whether `label` is on either side of the table.
    pub fn has_seen(&self, label: &Label) -> bool {
        self.sources.code(Some(label)).or(self.targets.code(Some(label))).is_some()
    }

    /// The view to read documents with, when the user has `asked` for one: the model's own.
    ///
    /// Only `--root` may differ, since it chooses trees and leaves them as they are.
    pub fn view_given(&self, asked: &View) -> Result<View> {
        let Some(own) = &self.settings.view else { return Ok(asked.clone()) };
        let root = if asked.root.is_empty() { &own.root } else { &asked.root };
        let view = View { root: root.clone(), ..own.clone() };
        let options = view.options();
        match asked.options().into_iter().find(|option| !options.contains(option)) {
            None => Ok(view),
            Some(option) => Err(Error::usage(format!(
                "this model was trained without {option}; leave that out, or train again with it"
            ))),
        }
    }

    /// Every operation of the table with its probability, likeliest first.
    pub fn operations(&self) -> Vec<(Operation, f64)> {
        let codes =
            (0..self.sources.codes()).flat_map(|from| (0..self.targets.codes()).map(move |to| (from, to)));
        let named = |(from, to)| {
            let operation = (self.sources.label(from).cloned(), self.targets.label(to).cloned());
            (operation, self.table[(from, to)])
        };
        let mut operations: Vec<_> = codes.map(named).collect();
        operations.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        operations
    }

    /// The share of the nodes labelled `from` that become `to` or, with no `from`, the share of those
    /// labelled `to` that are inserted. `None` if the model has not seen such nodes.
    pub fn share(&self, from: Option<&Label>, to: Option<&Label>) -> Option<f64> {
        let all = match from {
            Some(_) => self.table.row(self.sources.code(from)?).sum(),
            None => self.table.column(self.targets.code(to)?).sum(),
        };
        (all > 0.0).then(|| self.listed(from, to).unwrap_or(0.0) / all)
    }

    /// The probability of an operation whose labels both have their place in the table.
    pub(super) fn listed(&self, from: Option<&Label>, to: Option<&Label>) -> Option<f64> {
        Some(self.table[(self.sources.code(from)?, self.targets.code(to)?)])
    }
}

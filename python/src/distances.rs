//! `distance` and `distances`.

#![expect(clippy::too_many_arguments, reason = "they are Python's keywords")]

use dtdsim::{Engine, Lineup, NamedTree, Ops, Pairs, Pricing, Score};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::optional_choice;
use crate::errors::{exception, usage};
use crate::model::Model;
use crate::reading::Reading;
use crate::sources::{self, Source};
use crate::{costs, results, work};

/// Up to this product of their sizes, two trees take microseconds: less than winning back the lock may.
const TINY: usize = 32 * 32;
/// Up to this, they take too little time for Ctrl-C or other threads to matter.
const SMALL: usize = 500 * 500;

/// The keywords that say what edits cost.
struct Edits<'a, 'py> {
    costs: Option<&'a Bound<'py, PyAny>>,
    model: Option<&'a Model>,
    ops: Option<Ops>,
    normalise: bool,
    score: Option<Score>,
}

impl Edits<'_, '_> {
    fn reading(&self, keywords: Option<&Bound<PyDict>>) -> PyResult<Reading> {
        let mut reading = Reading::new(keywords)?;
        if let Some(model) = self.model {
            reading.follow(&model.0)?;
        }
        Ok(reading)
    }

    fn pricing(&self, from: &[NamedTree], to: &[NamedTree]) -> PyResult<Pricing> {
        let pricing = match (self.costs, self.model) {
            (Some(_), Some(_)) => return Err(usage("give costs or a model, not both")),
            (_, None) if self.score.is_some() => return Err(usage("score needs a model")),
            (Some(costs), None) => costs::pricing(costs, from, to)?,
            (None, Some(model)) => Pricing::of_model(model.0.clone()).map_err(exception)?,
            (None, None) => Pricing::default(),
        };
        Ok(pricing.with_ops(self.ops).normalised(self.normalise).with_score(self.score))
    }
}

/// The cost of the cheapest way to turn tree `a` into tree `b` by deleting, inserting and relabelling nodes.
///
/// A tree is bracket text such as "{a{b}}", XML or HTML text, a Path, an lxml or ElementTree element, a
/// (label, [children]) pair, an object with `children` and a `label` or `name`, or a Tree.
///
/// costs: a mapping from (old, new) to a cost, a function of old and new, or the path of a table.
///     `old` is None for an insertion, and `new` for a deletion. What is left out, or None, costs 1;
///     keeping a label costs 0.
/// model: a Model from `train`, in place of costs. `score` chooses its distance: "normalised" (the
///     default), "joint" or "best".
/// ops: "node" (the default), or "subtree" to delete and insert only whole subtrees.
/// normalise: give 2d / (cost of deleting a + cost of inserting b + d), which lies between 0 and 1.
#[pyfunction]
#[pyo3(signature = (a, b, *, costs=None, model=None, ops=None, normalise=false, score=None, **reading))]
pub fn distance<'py>(
    a: &Bound<'py, PyAny>,
    b: &Bound<'py, PyAny>,
    costs: Option<&Bound<'py, PyAny>>,
    model: Option<&Model>,
    ops: Option<&str>,
    normalise: bool,
    score: Option<&str>,
    reading: Option<&Bound<PyDict>>,
) -> PyResult<f64> {
    let py = a.py();
    let (ops, score) = (optional_choice("ops", ops)?, optional_choice("score", score)?);
    let edits = Edits { costs, model, ops, normalise, score };
    let reading = edits.reading(reading)?;
    let sources = vec![Source::new(a, &reading.view)?, Source::new(b, &reading.view)?];
    let trees = sources::trees(py, sources, &reading)?;
    let pricing = edits.pricing(&trees[..1], &trees[1..])?;

    let pair = [&trees[0].tree, &trees[1].tree];
    let size = pair[0].len().saturating_mul(pair[1].len());
    if model.is_none() && size <= SMALL {
        let compute = || {
            let engine = Engine::new(&pair, pricing.costs(), ops.unwrap_or_default());
            engine.normalised(normalise).distance_on_this_thread(0, 1)
        };
        return if size <= TINY { compute() } else { py.detach(compute) }.map_err(exception);
    }
    work::run(py, |diagnostics| {
        let list = Pairs { trees, pairs: vec![(0, 1)] };
        Ok(pricing.listed(&list, diagnostics)?.pairs(None, None)?.0[0].distance)
    })
}

/// The distance from each of `trees` to each of `against`, or to each of `trees`, as a NumPy matrix.
///
/// It suits scikit-learn's metric="precomputed", and is much faster than calling `distance` for each pair.
/// Trees and keywords are those of `distance`.
#[pyfunction]
#[pyo3(signature = (trees, against=None, *, costs=None, model=None, ops=None, normalise=false, score=None, **reading))]
pub fn distances<'py>(
    trees: &Bound<'py, PyAny>,
    against: Option<&Bound<'py, PyAny>>,
    costs: Option<&Bound<'py, PyAny>>,
    model: Option<&Model>,
    ops: Option<&str>,
    normalise: bool,
    score: Option<&str>,
    reading: Option<&Bound<PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = trees.py();
    let (ops, score) = (optional_choice("ops", ops)?, optional_choice("score", score)?);
    let edits = Edits { costs, model, ops, normalise, score };
    let reading = edits.reading(reading)?;
    let mut sources = Source::each_of(trees, &reading.view)?;
    let height = sources.len();
    if let Some(against) = against {
        sources.extend(Source::each_of(against, &reading.view)?);
    }
    let mut rows = sources::trees(py, sources, &reading)?;
    let lineup = match against.map(|_| rows.split_off(height)) {
        Some(columns) => Lineup::against(rows, columns),
        None => Lineup::among(rows),
    };
    let (pricing, width) = (edits.pricing(lineup.rows(), lineup.columns())?, lineup.columns().len());

    results::array(py, &[height, width], |cells| {
        work::run(py, |diagnostics| {
            pricing.distances(&lineup, diagnostics)?.each_row(|row, values| {
                cells[row * width..]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(cell, value)| *cell = value.to_ne_bytes());
                Ok(())
            })
        })
    })
}

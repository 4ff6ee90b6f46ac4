//! Costs, from a mapping, a function or a file.

use std::collections::BTreeSet;
use std::path::PathBuf;

use dtdsim::{Costs, Error, Label, NamedTree, Pricing};
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::arguments::{is_text_or_path, wrong_type};
use crate::errors::{exception, usage};
use crate::reading::Reading;

/// So many listed costs take about 4 GB.
const MOST_CALLS: usize = 25_000_000;

/// Prices the edits from any of `from` to any of `to`.
pub fn pricing(costs: &Bound<PyAny>, from: &[NamedTree], to: &[NamedTree]) -> PyResult<Pricing> {
    if let Ok(mapping) = costs.cast::<PyMapping>() {
        of_mapping(mapping).map(Pricing::of_costs)
    } else if costs.is_callable() {
        of_function(costs, &labels(from), &labels(to)).map(Pricing::of_costs)
    } else if is_text_or_path(costs)? {
        let file: PathBuf = costs.extract()?;
        Reading::default().run(costs.py(), |reader| Pricing::read_costs(reader, &file))
    } else {
        Err(wrong_type("costs are a mapping, a function or a path", costs))
    }
}

fn of_mapping(mapping: &Bound<PyMapping>) -> PyResult<Costs> {
    let mut costs = Costs::default();
    for item in mapping.items()? {
        let (key, cost): (Bound<PyAny>, f64) = item.extract()?;
        let Ok((from, to)) = key.extract::<(Option<String>, Option<String>)>() else {
            return Err(usage(format!("a key of costs is a pair of labels or None, not {}", key.repr()?)));
        };
        let [from, to] = [from, to].map(|text| text.as_deref().map(Label::new));
        set(&mut costs, from, to, cost)?;
    }
    Ok(costs)
}

fn of_function(function: &Bound<PyAny>, from: &[Option<Label>], to: &[Option<Label>]) -> PyResult<Costs> {
    if from.len().saturating_mul(to.len()) > MOST_CALLS {
        let (from, to) = (from.len() - 1, to.len() - 1);
        return Err(exception(Error::limit(format!("{from} by {to} labels are too many for a function"))));
    }
    let (py, unit, mut costs) = (function.py(), Costs::default(), Costs::default());
    let as_text = |label: &Option<Label>| label.as_ref().map(Label::as_str).into_pyobject(py);
    let new_texts: Vec<_> = to.iter().map(as_text).collect::<Result<_, _>>()?;
    for old in from {
        py.check_signals()?;
        let old_text = as_text(old)?;
        for (new, new_text) in to.iter().zip(&new_texts).filter(|(new, _)| old.is_some() || new.is_some()) {
            let cost: Option<f64> = function.call1((&old_text, new_text))?.extract()?;
            // The engine is fastest with the fewest costs listed.
            if let Some(cost) = cost.filter(|&cost| cost != unit.between(old.as_ref(), new.as_ref())) {
                set(&mut costs, old.clone(), new.clone(), cost)?;
            }
        }
    }
    Ok(costs)
}

fn set(costs: &mut Costs, from: Option<Label>, to: Option<Label>, cost: f64) -> PyResult<()> {
    let text = |label: &Option<Label>| label.as_ref().map_or("None".into(), |label| format!("{label:?}"));
    costs.set((from.clone(), to.clone()), cost).map_err(|error| {
        exception(error.reworded(|cause| format!("from {} to {}: {cause}", text(&from), text(&to))))
    })
}

/// `None`, and then the different labels of `trees`.
fn labels(trees: &[NamedTree]) -> Vec<Option<Label>> {
    let different: BTreeSet<&Label> = trees.iter().flat_map(|named| named.tree.labels()).collect();
    [None].into_iter().chain(different.into_iter().cloned().map(Some)).collect()
}

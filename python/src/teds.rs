//! `teds`.

use std::borrow::Cow;

use dtdsim::{Result, TableScore, Teds};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyMapping, PyString};
use rayon::prelude::*;

use crate::arguments::{OneOrMore, is_text_or_path, wrong_type};
use crate::errors::{exception, note, usage};
use crate::{results, work};

/// Two tables of so many bytes in all take too little time for Ctrl-C to matter.
const SMALL: usize = 32_000;

/// TEDS, the similarity of a predicted HTML table to the true one, as PubTabNet's script computes it.
///
/// Equal tables score 1. A prediction that is None, empty or no table scores 0. Unlike that script, it
/// also scores a bare <table>. Two lists of equal length give a NumPy array, computed on all threads.
///
/// structure_only: leave out the content of cells.
/// unwrap: the elements to drop while their content stays, which the script calls ignore_nodes.
#[pyfunction]
#[pyo3(signature = (predicted_html, true_html, structure_only=false, *, unwrap=None))]
pub fn teds<'py>(
    predicted_html: &Bound<'py, PyAny>,
    true_html: &Bound<'py, PyAny>,
    structure_only: bool,
    unwrap: Option<OneOrMore<String>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = true_html.py();
    let mut teds = Teds::default();
    (teds.structure_only, teds.unwrap) = (structure_only, unwrap.unwrap_or_default().0);
    if let Ok(truth) = html(true_html) {
        let pair = [html(predicted_html)?, truth];
        let score = if pair[0].len() + pair[1].len() <= SMALL {
            py.detach(|| teds.score(&pair[0], &pair[1])).map_err(exception)?
        } else {
            scores(py, teds, &[pair])?[0]
        };
        if let Some(flaw) = score.flaw_in_truth {
            note(py, &format!("the true table scores 0: {flaw}"))?;
        }
        return score.value.into_bound_py_any(py);
    }

    let (predictions, truths) = (items(predicted_html)?, items(true_html)?);
    if predictions.len() != truths.len() {
        return Err(usage(format!(
            "there are {} predictions for {} tables",
            predictions.len(),
            truths.len()
        )));
    }
    let pairs =
        predictions.iter().zip(&truths).map(|(predicted, truth)| Ok([html(predicted)?, html(truth)?]));
    let scores = scores(py, teds, &pairs.collect::<PyResult<Vec<_>>>()?)?;
    let mut flaws =
        scores.iter().enumerate().filter_map(|(place, score)| Some((place, score.flaw_in_truth?)));
    if let Some((place, flaw)) = flaws.next() {
        note(
            py,
            &format!("{} of the true tables score 0, first at index {place}: {flaw}", flaws.count() + 1),
        )?;
    }
    results::array(py, &[scores.len()], |cells| {
        cells.iter_mut().zip(&scores).for_each(|(cell, score)| *cell = score.value.to_ne_bytes());
        Ok(())
    })
}

fn scores(py: Python, mut teds: Teds, pairs: &[[Cow<str>; 2]]) -> PyResult<Vec<TableScore>> {
    work::run(py, |diagnostics| {
        teds.cancellation = diagnostics.cancellation().clone();
        pairs.par_iter().map(|[predicted, truth]| teds.score(predicted, truth)).collect::<Result<_>>()
    })
}

fn items<'py>(list: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    if is_text_or_path(list)? || list.cast::<PyMapping>().is_ok() {
        return Err(wrong_type("expected two strings of HTML, or two lists of them", list));
    }
    list.try_iter()?.collect()
}

/// What is not Unicode is replaced. None, and the NaN that pandas has for it, are empty.
fn html<'a>(object: &'a Bound<PyAny>) -> PyResult<Cow<'a, str>> {
    if let Ok(text) = object.cast::<PyString>() {
        Ok(text.to_string_lossy())
    } else if let Ok(bytes) = object.cast::<PyBytes>() {
        Ok(String::from_utf8_lossy(bytes.as_bytes()))
    } else if object.is_none() || object.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan()) {
        Ok("".into())
    } else {
        Err(wrong_type("a table is a string of HTML", object))
    }
}

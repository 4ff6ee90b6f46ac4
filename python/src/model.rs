//! The class `Model`, and `train`.

use std::path::{Path, PathBuf};

use dtdsim::{Error, Examples, Lesson, Pricing, Reader, Start};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyType};

use crate::arguments::{is_text_or_path, optional_choice};
use crate::errors::{exception, usage};
use crate::reading::Reading;
use crate::results::Rows;
use crate::sources::{self, Document, Source};
use crate::work;

/// Learned edit probabilities, for `distance(..., model=...)`. It can be pickled.
///
/// `train` and `Model.load` make one. `text` is the content of a saved model, or a table of probabilities.
#[pyclass(frozen, module = "dtdsim")]
pub struct Model(pub dtdsim::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        dtdsim::Model::parse(Path::new("<model>"), text).map(Self).map_err(exception)
    }

    /// Reads a model that `save` or `dtdsim train-ed` wrote.
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        let pricing = Reading::default().run(py, |reader| Pricing::read_model(reader, &path))?;
        Ok(Self(pricing.model().expect("it was read from a model").clone()))
    }

    /// Writes the model, for `Model.load` or the command line's --model.
    fn save(&self, path: PathBuf) -> PyResult<()> {
        std::fs::write(&path, self.saved()?).map_err(|error| exception(Error::from(error).in_file(&path)))
    }

    /// Each operation with its probability, as rows for pandas.DataFrame.
    fn rows(&self) -> PyResult<Rows> {
        Rows::of(&self.0).map_err(exception)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (String,))> {
        Ok((py.get_type::<Self>(), (String::from_utf8(self.saved()?)?,)))
    }
}

impl Model {
    fn saved(&self) -> PyResult<Vec<u8>> {
        let mut saved = Vec::new();
        self.0.save(&mut saved).map_err(exception)?;
        Ok(saved)
    }
}

/// Learns which edits turn the first tree of each pair into the second, and gives a Model.
///
/// pairs: pairs of whatever `distance` takes, or the path of a pairs file.
/// objective: "joint" (the default) or "conditional".
/// ops: "node" (the default) or "subtree".
/// passes: the most passes over the pairs.
/// start: a Model to go on from.
#[pyfunction]
#[pyo3(signature = (pairs, *, objective=None, ops=None, passes=None, seed=None, start=None, **reading))]
pub fn train(
    pairs: &Bound<PyAny>,
    objective: Option<&str>,
    ops: Option<&str>,
    passes: Option<usize>,
    seed: Option<u64>,
    start: Option<&Model>,
    reading: Option<&Bound<PyDict>>,
) -> PyResult<Model> {
    let (py, mut reading) = (pairs.py(), Reading::new(reading)?);
    let mut lesson = Lesson::default();
    lesson.objective = optional_choice("objective", objective)?;
    lesson.ops = optional_choice("ops", ops)?;
    lesson.passes = passes;
    lesson.seed = seed.unwrap_or(lesson.seed);
    if let Some(Model(earlier)) = start {
        lesson.start = Start::From(earlier.clone().into());
        reading.follow(earlier)?;
    }
    if is_text_or_path(pairs)? {
        let file: PathBuf = pairs.extract()?;
        return learn(py, &lesson, &reading, |_| file);
    }

    let mut sources = Vec::new();
    for pair in pairs.try_iter()? {
        let pair = Source::each_of(&pair?, &reading.view)?;
        if pair.len() != 2 {
            return Err(usage(format!("a pair has two trees, not {}", pair.len())));
        }
        sources.extend(pair);
    }
    let (documents, all) = (sources.iter().filter(|source| source.is_document()).count(), sources.len());
    if documents == all && all > 0 {
        let documents = sources.into_iter().filter_map(Source::into_document);
        return learn(py, &lesson, &reading, |reader| hold_pairs_file(reader, documents));
    }
    let mut training = lesson.training(false).map_err(exception)?;
    // Trees that were made elsewhere may have had any view.
    training.settings.view = (documents > 0).then(|| reading.view.clone().normalised());
    let trees = sources::trees(py, sources, &reading)?;
    let places = Vec::from_iter((0..all).step_by(2).map(|first| (first, first + 1)));
    work::run(py, |diagnostics| training.on_pairs(&trees, &places, diagnostics, |_, _| Ok(()))).map(Model)
}

/// Learns from a pairs file, whose documents also teach by their text and attributes.
fn learn(
    py: Python,
    lesson: &Lesson,
    reading: &Reading,
    file: impl FnOnce(&Reader) -> PathBuf + Send,
) -> PyResult<Model> {
    reading.run(py, |reader| {
        let file = file(reader);
        lesson.learn(reader, Examples::Pairs(&file), |_, _| Ok(())).map(Model)
    })
}

/// Gives `reader` a pairs file that lists `documents`, two a row.
fn hold_pairs_file(reader: &Reader, documents: impl Iterator<Item = Document>) -> PathBuf {
    let mut table = String::from("a\tb\n");
    for ((place, document), separator) in documents.enumerate().zip(['\t', '\n'].into_iter().cycle()) {
        let path = document.path(reader, &sources::name(place));
        table += &format!("\"{}\"{separator}", path.display().to_string().replace('"', "\"\""));
    }
    reader.resolver.hold("<pairs>", table)
}

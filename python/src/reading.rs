//! The keywords that say how documents are read.

use std::path::PathBuf;

use dtdsim::{Reader, Resolver, Result, Schema, TextLabel, View};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{OneOrMore, choice};
use crate::errors::exception;
use crate::work;

#[derive(Default)]
pub struct Reading {
    pub view: View,
    schema: Option<PathBuf>,
    catalogs: Vec<PathBuf>,
    allowed: Vec<PathBuf>,
    globs: Vec<String>,
    pub skips_broken: bool,
}

impl Reading {
    pub fn new(keywords: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let mut reading = Self::default();
        for (keyword, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
            reading.set(keyword.extract()?, &value)?;
        }
        Ok(reading)
    }

    fn set(&mut self, keyword: &str, value: &Bound<PyAny>) -> PyResult<()> {
        let names = || value.extract().map(|OneOrMore(names)| names);
        let paths = || value.extract().map(|OneOrMore(paths)| paths);
        match keyword {
            "root" => self.view.root = names()?,
            "ignore" => self.view.ignore = names()?,
            "unwrap" => self.view.unwrap = names()?,
            "attr" => self.view.attr = names()?,
            "rename" => self.view.rename = value.extract()?,
            "text" => {
                self.view.text = match value.extract::<bool>() {
                    Ok(is_wanted) => is_wanted.then_some(TextLabel::Leaf),
                    Err(_) => Some(choice(keyword, value.extract()?)?),
                }
            }
            "namespaces" => self.view.namespaces = value.extract()?,
            "schema" => self.schema = value.extract()?,
            "catalog" => self.catalogs = paths()?,
            "allow" => self.allowed = paths()?,
            "glob" => self.globs = names()?,
            "skip_broken" => self.skips_broken = value.extract()?,
            _ => return Err(PyTypeError::new_err(format!("unexpected keyword argument '{keyword}'"))),
        }
        Ok(())
    }

    /// Reads documents as `model`'s examples were read.
    pub fn follow(&mut self, model: &dtdsim::Model) -> PyResult<()> {
        self.view = model.view_given(&self.view.clone().normalised()).map_err(exception)?;
        Ok(())
    }

    /// Runs `job` with a reader, as [`work::run`] does.
    pub fn run<T: Send>(&self, py: Python, job: impl FnOnce(&mut Reader) -> Result<T> + Send) -> PyResult<T> {
        work::run(py, |diagnostics| {
            let outcome = job(&mut self.reader(Resolver::new(diagnostics.clone()))?);
            if self.skips_broken {
                diagnostics
                    .take_broken()
                    .iter()
                    .for_each(|error| diagnostics.note(format!("skipped {error}")));
            }
            outcome
        })
    }

    fn reader(&self, mut resolver: Resolver) -> Result<Reader> {
        self.catalogs.iter().try_for_each(|catalog| resolver.add_catalog(catalog))?;
        resolver.add_usual_catalogs();
        self.allowed.iter().try_for_each(|folder| resolver.allow(folder))?;
        let schema = match &self.schema {
            None => Schema::Own,
            Some(none) if none.as_os_str() == "none" => Schema::None,
            Some(file) => Schema::load(&resolver, file)?,
        };
        let mut reader = Reader::new(resolver, self.view.clone(), schema);
        reader.choose_documents(&self.globs)?;
        Ok(reader)
    }
}

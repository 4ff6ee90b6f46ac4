//! Models in files.

use std::io::Write;
use std::path::Path;

use dtdsim_core::{Error, Label, Location, Result};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::alphabet::NO_NODE;
use super::habits::Habits;
use super::model::{Model, Objective, Settings};
use super::neighbours::Trial;
use super::printed::from_table;

const FORMAT: &str = "dtdsim edit model";
/// Version 1 has nothing after the probabilities.
const VERSION: u64 = 2;

/// How far a sum may be from 1: enough for a table that was typed with a few decimals.
const TOLERANCE: f64 = 1e-3;

/// What every version of the saved form starts with.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    #[serde(flatten)]
    header: Header,
    #[serde(flatten)]
    settings: Settings,
    from: Vec<Label>,
    to: Vec<Label>,
    /// A row for no node and then for each of `from`; columns likewise for `to`.
    probabilities: Vec<Vec<f64>>,
    counts: Option<Vec<Vec<f64>>>,
    sharpness: Option<f64>,
    #[serde(default)]
    goes_by_spelling: bool,
    trial: Option<Trial>,
    habits: Option<Habits>,
}

impl Model {
    /// Writes the model in its saved form.
    pub fn save(&self, out: &mut dyn Write) -> Result<()> {
        let rows = |table: &DMatrix<f64>| table.row_iter().map(|row| row.iter().copied().collect()).collect();
        let saved = Saved {
            header: Header { format: FORMAT.into(), version: VERSION },
            settings: self.settings.clone(),
            from: self.sources.labels().to_vec(),
            to: self.targets.labels().to_vec(),
            probabilities: rows(&self.table),
            counts: self.counts.as_ref().map(rows),
            sharpness: self.sharpness,
            goes_by_spelling: self.goes_by_spelling,
            trial: self.trial,
            habits: self.habits().cloned(),
        };
        serde_json::to_writer(&mut *out, &saved).map_err(std::io::Error::from)?;
        Ok(writeln!(out)?)
    }

    /// Reads `text`, the content of `file`: a saved model, or a table of probabilities.
    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        let is_saved =
            text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
        let model = if is_saved { from_saved(file, text) } else { from_table(file, text) };
        model.and_then(Self::checked).map_err(|error| error.in_file(file))
    }

    /// Passes a table that is a joint or a conditional distribution, and records which.
    fn checked(mut self) -> Result<Self> {
        Settings::check_shape_weight(self.settings.shape_weight)?;
        self.table.iter().try_for_each(|&value| check_probability(value))?;
        if !is_joint(&self.table) && is_conditional(&self.table) {
            self.settings.objective = Objective::Conditional;
        } else if !is_joint(&self.table) {
            return Err(Error::malformed(format!(
                "this is no distribution: its probabilities add up to {:.6}, not 1",
                self.table.sum()
            )));
        }
        if self.table[(NO_NODE, NO_NODE)] == 0.0 {
            return Err(Error::malformed(
                "this is no distribution, since no script ends: termination, with from and to both empty, \
                 needs a probability above 0",
            ));
        }
        Ok(self)
    }
}

/// Equation 1.
pub(super) fn is_joint(table: &DMatrix<f64>) -> bool {
    (table.sum() - 1.0).abs() <= TOLERANCE
}

/// Whether, whichever label or end comes next in the source, the operations open to it add up to 1.
pub(super) fn is_conditional(table: &DMatrix<f64>) -> bool {
    let end = table[(NO_NODE, NO_NODE)];
    let insertions = table.row(NO_NODE).sum() - end;
    let of_labels = table.row_iter().skip(1).map(|row| row.sum());
    of_labels.chain([end]).all(|sum| (insertions + sum - 1.0).abs() <= TOLERANCE)
}

pub(super) fn is_sharpness(value: &f64) -> bool {
    (0.0..=1000.0).contains(value)
}

pub(super) fn check_probability(value: f64) -> Result<()> {
    let fault = || Error::malformed(format!("a probability lies between 0 and 1, not {value}"));
    (0.0..=1.0).contains(&value).then_some(()).ok_or_else(fault)
}

fn from_saved(file: &Path, text: &str) -> Result<Model> {
    let damaged = |error: serde_json::Error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        let place = Location::new(file, error.line() as u64, error.column() as u64);
        Error::malformed(format!("this is no edit model, or a damaged one: {cause}")).at(place)
    };
    let Header { format, version } = serde_json::from_str(text).map_err(damaged)?;
    if format != FORMAT {
        return Err(Error::malformed(format!("this is no edit model: its format is {format:?}")));
    } else if !(1..=VERSION).contains(&version) {
        return Err(Error::malformed(format!(
            "this model has format version {version}, and this dtdsim reads up to version {VERSION}"
        )));
    }
    let saved: Saved = serde_json::from_str(text).map_err(damaged)?;
    let blank = Model::blank(saved.from.iter().collect(), saved.to.iter().collect(), saved.settings)?;
    let (height, width) = blank.table.shape();
    let has_labels = blank.sources.labels() == saved.from && blank.targets.labels() == saved.to;
    let table = |rows: Vec<Vec<f64>>| {
        if !has_labels || rows.len() != height || rows.iter().any(|row| row.len() != width) {
            return Err(Error::malformed("this model is damaged: its labels do not fit its table"));
        }
        Ok(DMatrix::from_fn(height, width, |from, to| rows[from][to]))
    };
    if !saved.sharpness.iter().all(is_sharpness) {
        return Err(Error::malformed("this model is damaged: its sharpness is out of range"));
    }
    Ok(Model {
        table: table(saved.probabilities)?,
        counts: saved.counts.map(table).transpose()?,
        sharpness: saved.sharpness,
        goes_by_spelling: saved.goes_by_spelling,
        trial: saved.trial,
        habits: saved.habits.map(Into::into),
        ..blank
    })
}

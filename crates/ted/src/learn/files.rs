//! Models in files: saved as JSON, or printed as a table.

use std::io::Write;
use std::path::Path;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::view::View;
use dtdsim_core::{Error, Label, Location, Result};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use super::alphabet::{Alphabet, NO_NODE};
use super::model::{Model, Objective, Settings};
use crate::edit::{OperationTable, Ops, operation_cell};

const FORMAT: &str = "dtdsim edit model";
const VERSION: u64 = 1;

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
}

/// Every operation's probability, as a table that [`Model::parse`] reads back as the same model.
impl Tabular for Model {
    fn header(&self) -> Vec<String> {
        ["from", "to", "probability", "shape_weight", "ops", "view"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let Settings { ops, shape_weight, view, .. } = &self.settings;
        let view = view.iter().flat_map(View::options).collect::<Vec<_>>().join(" ");
        let cell = |label: Option<Label>| Cell::from(label.map(|label| operation_cell(Some(&label))));
        self.operations().into_iter().map(move |((from, to), probability)| {
            let ops = Cell::from(<&str>::from(ops));
            vec![cell(from), cell(to), probability.into(), (*shape_weight).into(), ops, view.clone().into()]
        })
    }
}

impl Model {
    /// Writes the model in its saved form.
    pub fn save(&self, out: &mut dyn Write) -> Result<()> {
        let saved = Saved {
            header: Header { format: FORMAT.into(), version: VERSION },
            settings: self.settings.clone(),
            from: self.sources.labels().to_vec(),
            to: self.targets.labels().to_vec(),
            probabilities: self.table.row_iter().map(|row| row.iter().copied().collect()).collect(),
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

fn check_probability(value: f64) -> Result<()> {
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
    } else if version != VERSION {
        return Err(Error::malformed(format!(
            "this model has format version {version}, and this dtdsim reads version {VERSION}"
        )));
    }
    let Saved { settings, from, to, probabilities, .. } = serde_json::from_str(text).map_err(damaged)?;
    let mut model = Model::blank(from.iter().collect(), to.iter().collect(), settings)?;
    let (height, width) = model.table.shape();
    let has_shape = probabilities.len() == height && probabilities.iter().all(|row| row.len() == width);
    if !has_shape || model.sources.labels() != from || model.targets.labels() != to {
        return Err(Error::malformed("this model is damaged: its labels do not fit its table"));
    }
    model.table = DMatrix::from_fn(height, width, |from, to| probabilities[from][to]);
    Ok(model)
}

fn from_table(file: &Path, text: &str) -> Result<Model> {
    let table = OperationTable::parse(file, text, "probability")?;
    let weight = |cell: &str| {
        let weight = cell.replacen(',', ".", 1).parse().ok()?;
        Settings::check_shape_weight(weight).ok()
    };
    let settings = Settings {
        objective: Objective::Joint,
        ops: setting(&table, "ops", |cell| cell.parse().ok())?.unwrap_or(Ops::Node),
        shape_weight: setting(&table, "shape_weight", weight)?.unwrap_or(1.0),
        // A view column that is empty means no options; without the column, any view will do.
        view: setting(&table, "view", |cell| View::from_options(cell.split_whitespace()))?
            .or_else(|| column(&table, "view").map(|_| View::default())),
    };
    let sources: Alphabet = table.rows.iter().filter_map(|row| row.operation.0.as_ref()).collect();
    let targets: Alphabet = table.rows.iter().filter_map(|row| row.operation.1.as_ref()).collect();
    let mut model = Model::blank(sources, targets, settings)?;
    for row in &table.rows {
        check_probability(row.value).map_err(|error| table.fault(row.line, error.cause()))?;
        let (from, to) = &row.operation;
        if let Some(codes) = model.sources.code(from.as_ref()).zip(model.targets.code(to.as_ref())) {
            model.table[codes] = row.value;
        }
    }
    Ok(model)
}

fn column(table: &OperationTable, name: &str) -> Option<usize> {
    table.further_columns.iter().position(|found| found.replace([' ', '-'], "_") == name)
}

/// The one value in the column `name`, whose other cells repeat it or are empty.
fn setting<T: PartialEq>(
    table: &OperationTable,
    name: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(column) = column(table, name) else { return Ok(None) };
    let mut first = None;
    for (line, cell) in table.rows.iter().map(|row| (row.line, &row.further[column])) {
        if cell.is_empty() || first.as_ref().is_some_and(|&(_, spelling, _)| spelling == cell) {
            continue;
        }
        let value =
            parse(cell).ok_or_else(|| table.fault(line, format!("{cell:?} is not a valid {name}")))?;
        match &first {
            Some((earlier, _, known)) if *known != value => {
                return Err(
                    table.fault(line, format!("a model has one {name}, and line {earlier} gives another"))
                );
            }
            Some(_) => {}
            None => first = Some((line, cell, value)),
        }
    }
    Ok(first.map(|(_, _, value)| value))
}

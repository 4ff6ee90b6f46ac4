//! A model as a table, which gives the same distances when it is read back.

use std::path::Path;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::view::View;
use dtdsim_core::{Label, Result};

use super::alphabet::Alphabet;
use super::files::{check_probability, is_sharpness};
use super::model::{Model, Objective, Settings};
use crate::edit::{OperationTable, Ops, operation_cell};

/// In the column `unseen`: see [`Model::with_stand_ins`].
const BY_SPELLING: &str = "spelling";

/// Every operation, likeliest first. The last columns are there only if the model has something for them.
impl Tabular for Model {
    fn header(&self) -> Vec<String> {
        let further = [
            self.counts.is_some().then_some("count"),
            self.habits.is_some().then_some("attributes"),
            self.sharpness.is_some().then_some("sharpness"),
            self.goes_by_spelling.then_some("unseen"),
        ];
        let always = ["from", "to", "probability", "shape_weight", "ops", "view"];
        always.into_iter().chain(further.into_iter().flatten()).map(String::from).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let Settings { ops, shape_weight, view, .. } = &self.settings;
        let view = view.iter().flat_map(View::options).collect::<Vec<_>>().join(" ");
        let cell = |label: Option<&Label>| Cell::from(label.is_some().then(|| operation_cell(label)));
        self.operations().into_iter().map(move |((from, to), probability)| {
            let (from, to, ops) = (from.as_ref(), to.as_ref(), Cell::from(<&str>::from(ops)));
            let mut cells = vec![
                cell(from),
                cell(to),
                probability.into(),
                (*shape_weight).into(),
                ops,
                view.clone().into(),
            ];
            cells.extend(self.count(from, to).map(|count| Cell::from((100.0 * count).round() / 100.0)));
            cells.extend(self.habits.as_ref().map(|_| Cell::from(self.remark(from, to))));
            cells.extend(self.sharpness.map(Cell::from));
            cells.extend(self.goes_by_spelling.then_some(Cell::from(BY_SPELLING)));
            cells
        })
    }
}

pub(super) fn from_table(file: &Path, text: &str) -> Result<Model> {
    let table = OperationTable::parse(file, text, "probability")?;
    let number = |cell: &str| cell.replacen(',', ".", 1).parse().ok();
    let weight = |cell: &str| Settings::check_shape_weight(number(cell)?).ok();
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
    model.sharpness = setting(&table, "sharpness", |cell| number(cell).filter(is_sharpness))?;
    model.goes_by_spelling = setting(&table, "unseen", |cell| (cell == BY_SPELLING).then_some(()))?.is_some();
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

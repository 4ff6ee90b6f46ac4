//! Tables of `from`, `to` and a value: costs, or a model's probabilities.

use std::path::{Path, PathBuf};

use dtdsim_core::table::sheet::{self, Row};
use dtdsim_core::tree::{Tree, TreeBuilder};
use dtdsim_core::{Error, Label, Location, Result};
use rustc_hash::FxHashMap;

use crate::edit::{Costs, Operation};

/// A table with a value for each of some edit operations.
#[derive(Debug)]
pub struct OperationTable {
    file: PathBuf,
    /// The names of the columns besides `from`, `to` and the value, in lower case.
    pub further_columns: Vec<String>,
    /// The rows, each with an operation of its own.
    pub rows: Vec<OperationRow>,
}

/// A row of an [`OperationTable`].
#[derive(Debug)]
pub struct OperationRow {
    /// Its line in the file.
    pub line: u64,
    /// Its labels, `None` for an empty cell.
    pub operation: Operation,
    /// Its value: any number but NaN.
    pub value: f64,
    /// A cell for each of [`OperationTable::further_columns`].
    pub further: Vec<String>,
}

/// Where the cells of a row stand.
struct Layout {
    from: usize,
    to: usize,
    value: usize,
    further: Vec<usize>,
    width: usize,
}

impl Layout {
    const HEADERLESS: Self = Self { from: 0, to: 1, value: 2, further: Vec::new(), width: 3 };

    fn of_header(header: &Row, value_name: &str) -> Option<Self> {
        let find = |name| column(header, name);
        let (from, to, value, width) = (find("from")?, find("to")?, find(value_name)?, header.cells.len());
        let further = (0..width).filter(|column| ![from, to, value].contains(column)).collect();
        Some(Self { from, to, value, further, width })
    }

    fn read(&self, row: &Row, value_name: &str) -> Result<OperationRow, String> {
        if row.cells.len() > self.width {
            return Err(format!(
                "this row has {} cells where the table has {} columns; quote a cell that holds the separator",
                row.cells.len(),
                self.width
            ));
        }
        Ok(OperationRow {
            line: row.line,
            operation: (label(row.cell(self.from)), label(row.cell(self.to))),
            value: number(row.cell(self.value)).map_err(|fault| format!("the {value_name} {fault}"))?,
            further: self.further.iter().map(|&column| row.cell(column).to_owned()).collect(),
        })
    }
}

impl OperationTable {
    /// Reads `text`, the content of `file`, whose values stand under `value_name`.
    ///
    /// Columns may come in any order, below any title. Three columns need no header.
    pub fn parse(file: &Path, text: &str, value_name: &str) -> Result<Self> {
        let is_header = |row: &Row| column(row, "from").is_some() && column(row, "to").is_some();
        let is_bare = |row: &Row| row.cells.len() == 3 && number(row.cell(2)).is_ok();
        let rows = sheet::read(file, text, |row| is_header(row) || is_bare(row))?;
        let mut table = Self { file: file.into(), further_columns: Vec::new(), rows: Vec::new() };
        let no_header = format!("this table needs the header: from, to, {value_name}");
        let (layout, body) = match rows.iter().position(is_header) {
            Some(at) if !rows[..at].iter().any(is_bare) => {
                let layout = Layout::of_header(&rows[at], value_name);
                let layout = layout.ok_or_else(|| table.fault(rows[at].line, no_header))?;
                table.further_columns =
                    layout.further.iter().map(|&c| rows[at].cell(c).to_lowercase()).collect();
                (layout, &rows[at + 1..])
            }
            _ if rows.first().is_some_and(is_bare) => (Layout::HEADERLESS, &rows[..]),
            _ => return Err(table.fault(rows.first().map_or(0, |row| row.line), no_header)),
        };
        let mut earlier = FxHashMap::default();
        for row in body.iter().filter(|row| Layout::of_header(row, value_name).is_none()) {
            let row = layout.read(row, value_name).map_err(|cause| table.fault(row.line, cause))?;
            match earlier.insert(row.operation.clone(), (row.line, row.value)) {
                None => table.rows.push(row),
                Some((_, value)) if value == row.value => {}
                Some((line, _)) => {
                    return Err(
                        table.fault(row.line, format!("line {line} gives this edit another {value_name}"))
                    );
                }
            }
        }
        Ok(table)
    }

    /// An error on `line` of the table's file.
    pub fn fault(&self, line: u64, cause: impl Into<String>) -> Error {
        Error::malformed(cause).at(Location::new(&self.file, line, 0))
    }
}

impl Costs {
    /// Reads a table of `from`, `to` and `cost`. What it leaves out keeps its unit cost.
    pub fn parse(file: &Path, text: &str) -> Result<Self> {
        let table = OperationTable::parse(file, text, "cost")?;
        let mut costs = Self::default();
        // A model's row for termination is no edit.
        for row in table.rows.iter().filter(|row| row.operation != (None, None)) {
            costs
                .set(row.operation.clone(), row.value)
                .map_err(|error| table.fault(row.line, error.cause()))?;
        }
        Ok(costs)
    }
}

fn column(header: &Row, name: &str) -> Option<usize> {
    header.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name))
}

/// A label as a table spells it: in braces if it would otherwise be misread, as when it is empty.
pub fn operation_cell(label: Option<&Label>) -> String {
    let Some(label) = label else { return String::new() };
    if self::label(label.as_str().trim()).as_ref() == Some(label) {
        return label.to_string();
    }
    let mut node = TreeBuilder::default();
    node.open(label.clone(), 0);
    node.close().map(|tree| tree.to_string()).unwrap_or_default()
}

fn label(cell: &str) -> Option<Label> {
    let in_braces = cell.starts_with('{').then(|| cell.parse::<Tree>().ok()).flatten();
    match in_braces {
        Some(tree) if tree.len() == 1 => Some(tree.label(0).clone()),
        _ => (!cell.is_empty()).then(|| Label::new(cell)),
    }
}

/// Reads a number with a decimal point or comma. The error completes "the cost ...".
fn number(cell: &str) -> Result<f64, String> {
    let value = cell.replacen(',', ".", 1).parse::<f64>().ok().filter(|value| !value.is_nan());
    let may_be_thousands = cell.split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
    });
    match value {
        None if cell.is_empty() => Err("is missing".into()),
        None => Err(format!("{cell:?} is not a number")),
        Some(value) if may_be_thousands => {
            Err(format!("{cell:?} is ambiguous: write {value} or {}", cell.replace(',', "")))
        }
        Some(value) => Ok(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Costs> {
        Costs::parse(Path::new("c"), text)
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let clean = parse("from\tto\tcost\na\tb\t0.5\n\tb\t2\n{}\t\t3\n").unwrap();
        assert_eq!(clean.of((None, Some("b".into()))), 2.0);
        assert_eq!(clean.of((Some("".into()), None)), 3.0);
        for text in [
            "a,b,0.5\n,b,2\n{},,3",
            "My costs, v2;;\r\n\r\nFrom;To;COST;\r\na;b;0,5;\r\n;;;\r\n;b;2\r\n{};;3\r\n",
            "cost, note, to, from\r.5, why, b, a\r2,,b\r\"3\",,,{}\r",
        ] {
            assert_eq!(parse(text).unwrap(), clean, "{text:?}");
        }
    }

    #[test]
    fn a_fault_has_its_line_and_cause() {
        for (text, message) in [
            ("from,to,cost\r\r\ra,b,x", "c:4: the cost \"x\" is not a number"),
            ("from,to,cost\na,b,0,5", "c:2: this row has 4 cells"),
            ("from;to;cost\na;b;1,500", "c:2: the cost \"1,500\" is ambiguous: write 1.5 or 1500"),
            ("from,to,cost\na,b,-1", "c:2: a cost is 0 or more"),
            ("from,to,cost\na,,inf", "c:2: a deletion or insertion costs at most"),
            ("from,to,cost\na,b,1\n\na,b,2", "c:4: line 2 gives this edit another cost"),
            ("from,to,probability\na,b,1", "c:1: this table needs the header: from, to, cost"),
            ("", "c: this table needs the header"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn every_label_survives_its_cell() {
        for text in ["a", "", " a", "{}", "{a}", "{urn:x}a", "a\\"] {
            assert_eq!(label(operation_cell(Some(&text.into())).trim()), Some(text.into()));
        }
    }
}

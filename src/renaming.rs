//! New names for elements, so that two vocabularies can be compared.

use std::collections::BTreeMap;
use std::path::Path;

use dtdsim_core::syntax::is_name;
use dtdsim_core::table::sheet::{self, Row};

use crate::{Error, Label, Location, Model, Resolver, Result};

/// What the two columns of a table of names may be headed.
const HEADINGS: [[&str; 2]; 5] =
    [["old", "new"], ["from", "to"], ["source", "target"], ["before", "after"], ["old name", "new name"]];

/// The value of [`View::rename`](crate::View::rename) that `sources` give.
///
/// Each is `OLD=NEW`, several such with commas between, a table of two columns, or a learned model. A model
/// renames each element that it turns into one other more often than not.
pub fn renamings(resolver: &Resolver, sources: &[String]) -> Result<BTreeMap<String, String>> {
    let mut all = BTreeMap::new();
    for source in sources {
        let path = Path::new(source);
        let is_file = !source.contains('=') || path.exists() || resolver.holds(path);
        for (old, new) in if is_file { of_file(resolver, path)? } else { of_pairs(source)? } {
            if let Some(other) = all.insert(old.clone(), new.clone()).filter(|other| *other != new) {
                return Err(Error::usage(format!("--rename gives {old} two new names, {other} and {new}")));
            }
        }
    }
    all.retain(|old, new| old != new);
    Ok(all)
}

fn of_pairs(text: &str) -> Result<Vec<(String, String)>> {
    let pair = |text: &str| {
        let names = text.rsplit_once('=').map(|(old, new)| (old.trim(), new.trim()));
        let (old, new) = names.filter(|&(old, new)| is_element(old) && is_element(new)).ok_or_else(|| {
            Error::usage(format!("--rename {text} is no file, and no OLD=NEW of two element names"))
        })?;
        Ok((old.into(), new.into()))
    };
    text.split(',').map(pair).collect()
}

fn of_file(resolver: &Resolver, file: &Path) -> Result<Vec<(String, String)>> {
    let text = resolver.read_text(&resolver.named(file))?;
    if text.trim_start().starts_with("{\"") {
        return Ok(of_model(&Model::parse(file, &text)?));
    }
    let rows = sheet::read(file, &text, |row| row.cells.iter().filter(|cell| is_element(cell)).count() > 1)?;
    let column =
        |row: &Row, heading: &str| row.cells.iter().position(|cell| cell.eq_ignore_ascii_case(heading));
    let headed = |row: &Row| HEADINGS.iter().find_map(|[old, new]| column(row, old).zip(column(row, new)));
    let (first, (old, new)) =
        match rows.iter().enumerate().find_map(|(index, row)| Some((index, headed(row)?))) {
            Some((header, _)) if column(&rows[header], "probability").is_some() => {
                return Ok(of_model(&Model::parse(file, &text)?));
            }
            Some((header, columns)) => (header + 1, columns),
            None => (rows.iter().position(|row| row.cells.len() > 1).unwrap_or(0), (0, 1)),
        };
    if first == rows.len() {
        return Err(Error::usage("this table has no names").in_file(file));
    }
    let pair = |row: &Row| match (row.cell(old), row.cell(new)) {
        (old, new) if is_element(old) && is_element(new) => Ok((old.into(), new.into())),
        _ => Err(Error::usage("a row needs an element's old name and its new one")
            .at(Location::new(file, row.line, 0))),
    };
    rows[first..].iter().map(pair).collect()
}

fn of_model(model: &Model) -> Vec<(String, String)> {
    let tag =
        |label: &Label| label.as_str().split('[').next().filter(|tag| is_element(tag)).map(String::from);
    let mut new_names = BTreeMap::<String, Vec<Option<String>>>::new();
    for fate in model.fates().0 {
        let usual =
            fate.outcomes.iter().find(|(_, share)| *share > 0.5).and_then(|(to, _)| tag(to.as_ref()?));
        if let Some(old) = fate.from.as_ref().and_then(tag) {
            new_names.entry(old).or_default().push(usual);
        }
    }
    // Under --attr one element has several labels, which must agree.
    let agreed = new_names.into_iter().filter(|(_, new)| new.iter().all(|one| *one == new[0]));
    agreed.filter_map(|(old, mut new)| Some((old, new.pop()??))).collect()
}

/// A local name, a name as written, or `{URI}local`.
fn is_element(name: &str) -> bool {
    is_name(name.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or(name, |(_, local)| local))
}

//! What `classify` prints, by whichever method it chose.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::table::Cell;
use dtdsim_core::{Error, Label, Result};

use crate::cli::output::OutputArgs;
use crate::cli::say;
use crate::cli::table::{Style, TableWriter};

/// A wider confusion table is no use on standard error.
const MOST_CLASSES_SHOWN: usize = 30;

pub struct Verdicts {
    pub score_names: Vec<String>,
    pub rows: Vec<Verdict>,
}

pub struct Verdict {
    pub document: String,
    pub collection: Label,
    /// The class that the input gave it.
    pub actual: Option<Label>,
    pub scores: Vec<Cell<'static>>,
}

impl Verdicts {
    pub fn print(self, output: &OutputArgs, only_confusion: bool, is_quiet: bool) -> Result<()> {
        let confusion = Confusion::of(&self.rows);
        match &confusion {
            Some(confusion) if only_confusion => {
                output.table(&confusion.header(), |table| confusion.rows(table))?
            }
            None if only_confusion => {
                return Err(Error::usage("--confusion needs inputs that carry classes"));
            }
            _ => self.print_rows(output, confusion.is_some())?,
        }
        let Some(confusion) = confusion.filter(|_| !is_quiet) else { return Ok(()) };
        say(&confusion.accuracy());
        if !only_confusion && confusion.classes.len() <= MOST_CLASSES_SHOWN {
            let mut text = Vec::new();
            let mut table = TableWriter::new(&mut text, Style::Aligned, &confusion.header())?;
            confusion.rows(&mut table)?;
            table.finish()?;
            String::from_utf8_lossy(&text).lines().for_each(say);
        }
        Ok(())
    }

    fn print_rows(self, output: &OutputArgs, with_actual: bool) -> Result<()> {
        let scores = self.score_names.iter().map(String::as_str);
        let header =
            ["document", "collection"].into_iter().chain(scores).chain(with_actual.then_some("actual"));
        output.table(&Vec::from_iter(header), |table| {
            self.rows.into_iter().try_for_each(|Verdict { document, collection, actual, scores }| {
                let actual = with_actual.then(|| actual.into());
                table.row([document.into(), collection.into()].into_iter().chain(scores).chain(actual))
            })
        })
    }
}

/// How many documents of each class went to each collection.
struct Confusion {
    classes: BTreeSet<Label>,
    counts: BTreeMap<Label, BTreeMap<Label, usize>>,
}

impl Confusion {
    /// `None` if no document has a class.
    fn of(verdicts: &[Verdict]) -> Option<Self> {
        let mut confusion = Self { classes: BTreeSet::new(), counts: BTreeMap::new() };
        for (actual, chosen) in
            verdicts.iter().filter_map(|verdict| Some((verdict.actual?, verdict.collection)))
        {
            confusion.classes.extend([actual, chosen]);
            *confusion.counts.entry(actual).or_default().entry(chosen).or_default() += 1;
        }
        (!confusion.counts.is_empty()).then_some(confusion)
    }

    fn accuracy(&self) -> String {
        let right: usize = self.counts.iter().filter_map(|(actual, row)| row.get(actual)).sum();
        let all: usize = self.counts.values().flat_map(BTreeMap::values).sum();
        format!("accuracy: {:.2}% ({right} of {all})", 100.0 * right as f64 / all as f64)
    }

    fn header(&self) -> Vec<&str> {
        ["actual"].into_iter().chain(self.classes.iter().map(|class| class.as_str())).collect()
    }

    fn rows(&self, table: &mut TableWriter) -> Result<()> {
        self.counts.iter().try_for_each(|(&actual, row)| {
            let counts = self.classes.iter().map(|chosen| row.get(chosen).copied().unwrap_or(0).into());
            table.row([actual.into()].into_iter().chain(counts))
        })
    }
}

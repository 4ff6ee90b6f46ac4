//! TEDS for tables in files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dtdsim_core::prose::counted;
use dtdsim_files::Resource;
use rayon::prelude::*;

pub use dtdsim_teds::{TableFlaw, TableScore, Teds};

use crate::grid::Value;
use crate::{Cell, Diagnostics, Error, Pairs, Reader, Result, Tabular};

/// The heading of every column of scores.
pub(crate) const TEDS: &str = "teds";

/// An HTML file that should hold a table.
#[derive(Clone, Debug)]
pub struct TableFile {
    /// Its path.
    pub name: String,
    /// Its text, which is empty if it is missing or unreadable.
    pub html: String,
}

impl TableFile {
    /// The files of `inputs`, in order; within a folder or archive, by path.
    pub fn read_all(reader: &Reader, inputs: &[PathBuf]) -> Result<Vec<Self>> {
        documents(reader, inputs)?.par_iter().map(|file| Self::read(reader, file)).collect()
    }

    /// A file that cannot be read is reported to the diagnostics, and is then like an empty one.
    fn read(reader: &Reader, file: &Resource) -> Result<Self> {
        let html = match reader.resolver.open(file).and_then(|stream| dtdsim_html::read_text(file, stream)) {
            Ok(html) => html,
            Err(error) if error.ends_the_run() => return Err(error),
            Err(error) => {
                reader.diagnostics().broken(error.in_file(file.path()));
                String::new()
            }
        };
        Ok(Self { name: file.path().display().to_string(), html })
    }

    /// Its score against `truth`, with a note if either is no table. NaN stands for a pair that is too large.
    pub(crate) fn score(&self, truth: &Self, teds: &Teds, diagnostics: &Diagnostics) -> Result<f64> {
        let score = match teds.score(&self.html, &truth.html) {
            Ok(score) => score,
            Err(error) if error.ends_the_run() => return Err(error),
            Err(error) => {
                diagnostics.broken(error.in_file(format!("{} and {}", self.name, truth.name)));
                return Ok(f64::NAN);
            }
        };
        for (file, flaw) in [(self, score.flaw_in_prediction), (truth, score.flaw_in_truth)] {
            flaw.inspect(|flaw| diagnostics.note(format!("{} scores 0: {flaw}", file.name)));
        }
        Ok(score.value)
    }
}

/// Predicted tables, each with its true one.
///
/// ```
/// use dtdsim::{Reader, TablePairs, Teds};
///
/// let reader = Reader::default();
/// let [predicted, truth] = ["fixtures/tables/predicted", "fixtures/tables/truth"].map(std::path::Path::new);
/// let pairs = TablePairs::by_name(&reader, predicted, truth)?;
/// let scores = pairs.scores(&Teds::default(), reader.diagnostics())?;
/// assert_eq!(scores.values[1], 1.0);
/// # Ok::<(), dtdsim::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TablePairs(pub Vec<[TableFile; 2]>);

impl TablePairs {
    /// The pairs that `file` lists, as two columns of paths.
    pub fn listed(reader: &Reader, file: &Path) -> Result<Self> {
        let folder = file.parent().unwrap_or(Path::new(""));
        let read = |cell: &String| {
            let table = TableFile::read(reader, &reader.resolver.named(&folder.join(cell)))?;
            Ok::<_, Error>(TableFile { name: cell.clone(), ..table })
        };
        let rows = Pairs::cells(reader, file)?;
        rows.par_iter().map(|[a, b]| Ok([read(a)?, read(b)?])).collect::<Result<_>>().map(Self)
    }

    /// Each file of the folder or archive `truth`, with its namesake in `predicted` or else an empty one.
    pub fn by_name(reader: &Reader, predicted: &Path, truth: &Path) -> Result<Self> {
        let by_name = |input: &Path| {
            let files = documents(reader, &[input.into()])?.into_iter();
            Ok::<_, Error>(BTreeMap::from_iter(files.map(|file| (file.relative_path().to_owned(), file))))
        };
        let (predictions, truths) = (by_name(predicted)?, by_name(truth)?);
        let strays = Vec::from_iter(predictions.iter().filter(|(name, _)| !truths.contains_key(*name)));
        if let Some((_, first)) = strays.first() {
            let (files, first) = (counted(strays.len(), "prediction"), first.path().display());
            if strays.len() == predictions.len() {
                return Err(Error::usage(format!(
                    "no prediction has the name of a true table, such as {first}; --against scores all pairs"
                )));
            }
            reader.diagnostics().note(format!("passed over {files} with no true table, such as {first}"));
        }
        let pair = |(name, true_file): (&PathBuf, &Resource)| {
            let prediction = match predictions.get(name) {
                Some(file) => TableFile::read(reader, file)?,
                None => TableFile { name: predicted.join(name).display().to_string(), html: String::new() },
            };
            Ok([prediction, TableFile::read(reader, true_file)?])
        };
        truths.par_iter().map(pair).collect::<Result<_>>().map(Self)
    }

    /// The score of each pair.
    pub fn scores(&self, teds: &Teds, diagnostics: &Diagnostics) -> Result<TableScores<'_>> {
        let meter = diagnostics.progress("comparing", self.0.len() as u64);
        let score = |[predicted, truth]: &[TableFile; 2]| {
            predicted.score(truth, teds, diagnostics).inspect(|_| meter.advance(1))
        };
        Ok(TableScores { pairs: self, values: self.0.par_iter().map(score).collect::<Result<_>>()? })
    }
}

/// The scores of some [`TablePairs`].
#[derive(Clone, Debug)]
pub struct TableScores<'p> {
    /// The pairs.
    pub pairs: &'p TablePairs,
    /// A score for each. NaN stands for a pair that is too large, which the diagnostics then report.
    pub values: Vec<f64>,
}

impl Tabular for TableScores<'_> {
    fn header(&self) -> Vec<String> {
        ["a", "b", TEDS].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        let pairs = self.pairs.0.iter().zip(&self.values);
        pairs.map(|([a, b], &value)| vec![(&a.name).into(), (&b.name).into(), value.cell()])
    }
}

fn documents(reader: &Reader, inputs: &[PathBuf]) -> Result<Vec<Resource>> {
    let documents = reader.sorted_documents(&reader.collections(inputs)?)?;
    Ok(documents.into_iter().map(|(_, file)| file).collect())
}

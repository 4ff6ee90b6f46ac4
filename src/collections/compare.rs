//! How alike each two of many collections are.

use std::io::Write;
use std::ops::Range;
use std::sync::Mutex;

use dtdsim_core::progress::Meter;
use dtdsim_core::sync::lock;
use dtdsim_corpus::counting::{Sampling, Wants};
use dtdsim_corpus::documents::Documents;
use dtdsim_corpus::gathering::Gathering;
use dtdsim_corpus::similarity::{Evidence, Local, Scratch};
use dtdsim_report::{Dossier, Matrix, Report, Sense};
use rayon::prelude::*;

use super::notes::{self, Zeros};
use crate::grid::{Axis, Grid, Strip};
use crate::{
    Collection, Comparison, Counts, Diagnostics, Error, Grouping, Measure, Reader, Result, Smoothing, Strays,
    Wide,
};

/// The name of the pooled collection.
const ALL: &str = "All";

/// How to compare collections, as `dtdsim matrix` does.
///
/// ```
/// use dtdsim::{Compare, Reader};
///
/// let reader = Reader::default();
/// let collections = reader.collections(&["corpora/novelist-a".into(), "corpora/novelist-b".into()])?;
/// let similarities = Compare::default().prepare(&reader, &collections, &[])?;
/// let matrix = similarities.matrix()?;
/// assert_eq!(format!("{:.4}", matrix.values[0][1].to_f64()), "0.6709");
/// # Ok::<(), dtdsim::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Compare {
    /// What to compute for each pair.
    pub measure: Measure,
    /// Whether to add the rows pooled, as one more called `All`.
    pub all: bool,
    /// The pseudo-counts of [`Smoothing`], or 0 for none.
    pub smooth: f64,
    /// How documents form collections. A manifest applies to the rows alone.
    pub grouping: Grouping,
    /// What to do with strays.
    pub strays: Strays,
    /// Whether to keep the examples and documents that [`Similarities::write_report`] shows.
    pub for_report: bool,
}

/// Collections that have been read and modelled. Their values are computed when asked for.
///
/// Values that would mislead on their own get a note in the reader's [`Diagnostics`].
pub struct Similarities<'r> {
    reader: &'r Reader,
    measure: Measure,
    compared: Compared,
    models: Models,
    /// How to ask for the same table on a command line, but for the measure.
    arguments: Option<Vec<String>>,
    zeros: Mutex<Zeros>,
}

enum Models {
    OfCounts(Comparison),
    Local(Local),
}

/// The collections of a run: the rows, and then any columns that are not rows.
pub(super) struct Compared {
    pub collections: Vec<Collection>,
    pub evidence: Vec<Evidence>,
    /// Each is empty unless the result is a report.
    documents: Vec<Documents>,
    pub rows: usize,
    pub pooled_row: Option<usize>,
}

impl Compare {
    /// Reads `rows`, to compare each with each of `against` or, if that is empty, with one another.
    pub fn prepare<'r>(
        &self,
        reader: &'r Reader,
        rows: &[Collection],
        against: &[Collection],
    ) -> Result<Similarities<'r>> {
        let mut compared = self.read(reader, rows, against)?;
        let pool = self.pool(&compared.evidence, reader.diagnostics());
        if self.all {
            compared.add_pooled_row()?;
        }
        if self.measure.is_of_whole_trees() {
            notes::rulers(reader, &compared)?;
        }
        let smoothing = pool.as_ref().map(|pool| Smoothing { pseudo_counts: self.smooth, pool });
        let counts: Vec<_> = compared.evidence.iter().map(|evidence| &evidence.counts).collect();
        let models = match self.measure {
            Measure::Local => Models::Local(compared.local(reader.diagnostics())),
            _ => Models::OfCounts(Comparison::new(&counts, self.measure, smoothing)?),
        };
        let arguments = notes::arguments(reader, rows, against, &self.grouping);
        Ok(Similarities {
            reader,
            measure: self.measure,
            compared,
            models,
            arguments,
            zeros: Mutex::new(Zeros::new(self.measure)),
        })
    }

    fn read(&self, reader: &Reader, rows: &[Collection], against: &[Collection]) -> Result<Compared> {
        let mut inputs = self.grouping.arrange(reader, rows)?;
        let row_inputs = inputs.len();
        inputs.extend(match self.grouping {
            Grouping::Manifest(_) => against.to_vec(),
            _ => self.grouping.arrange(reader, against)?,
        });
        let gathering =
            Gathering { reader, strays: self.strays, wants: self.wants(), beside_documents: false };
        let groups = gathering.grouped::<Dossier>(&inputs, &self.grouping)?;

        let rows = groups.partition_point(|group| group.input < row_inputs);
        if rows == 0 || (rows == groups.len() && !against.is_empty()) {
            return Err(Error::usage("there are no readable documents to compare"));
        }
        if self.for_report && rows > Report::MOST_ROWS {
            let most = Report::MOST_ROWS;
            return Err(Error::limit(format!(
                "a page holds at most {most} collections; --format svg takes more"
            )));
        }
        let parts = groups
            .into_iter()
            .map(|group| (group.collection, group.summary.evidence, group.summary.documents));
        let (collections, evidence, documents) = parts.collect();
        Ok(Compared { collections, evidence, documents, rows, pooled_row: None })
    }

    /// The note on a cosine or coemission of 0 goes on to the local measure, and so needs samples too.
    fn wants(&self) -> Wants {
        let samples = match self.measure {
            _ if self.for_report => Sampling::AttributesAndText,
            Measure::Js | Measure::Quadratic => Sampling::None,
            _ => Sampling::Attributes,
        };
        Wants { schema: self.measure != Measure::Local, lines: self.for_report, samples, ..Wants::COUNTS }
    }

    /// The counts to smooth towards, if any.
    fn pool(&self, evidence: &[Evidence], diagnostics: &Diagnostics) -> Option<Counts> {
        if self.smooth == 0.0 {
            return None;
        }
        if !self.measure.is_of_whole_trees() {
            let measure = self.measure.name();
            diagnostics
                .note(format!("--smooth has no effect on {measure}, which is never 0 for a shared habit"));
            return None;
        }
        Some(Evidence::pooled(evidence).counts)
    }
}

impl Compared {
    fn add_pooled_row(&mut self) -> Result<()> {
        if self.collections.iter().any(|collection| collection.name == ALL) {
            return Err(Error::usage(format!(
                "a collection is already called {ALL}: rename it with NAME=PATH"
            )));
        }
        self.evidence.insert(self.rows, Evidence::pooled(&self.evidence[..self.rows]));
        self.collections.insert(self.rows, Collection { name: ALL.into(), sources: Vec::new() });
        self.pooled_row = Some(self.rows);
        self.rows += 1;
        Ok(())
    }

    /// The collections, made ready for the local measure.
    pub fn local(&self, diagnostics: &Diagnostics) -> Local {
        let presences = Vec::from_iter(self.evidence.iter().map(|evidence| &evidence.presence));
        if let Some(old) = presences.iter().position(|presence| presence.lacks_attributes) {
            let name = &self.collections[old].name;
            diagnostics.note(format!("{name} is from a profile of format version 1, which has no attributes, so local compares only elements; fit it again"));
        }
        Local::new(&presences)
    }

    /// The index of the first column's collection.
    pub fn first_column(&self) -> usize {
        if self.rows < self.collections.len() { self.rows } else { 0 }
    }
}

impl Similarities<'_> {
    /// Every value, in memory.
    pub fn matrix(&self) -> Result<Matrix<'_, Wide>> {
        let matrix = self.grid().whole(|strips, progress| self.values(strips, progress))?;
        self.note_zeros()?;
        Ok(matrix)
    }

    /// Writes one self-contained HTML page, with a heat map, a map and an explanation of each pair.
    ///
    /// It needs the rows compared with one another, and shows examples only with [`Compare::for_report`].
    pub fn write_report(&self, out: &mut dyn Write) -> Result<()> {
        if self.compared.first_column() > 0 {
            return Err(Error::usage(
                "this format needs the inputs compared with one another: leave out --against",
            ));
        }
        let Compared { evidence, documents, .. } = &self.compared;
        let cancellation = self.reader.diagnostics().cancellation();
        Report { matrix: self.matrix()?, collections: evidence, documents, cancellation }.write(out)
    }

    /// The table's rows and columns, for going through more pairs than memory holds, or only some.
    ///
    /// Its methods take [`Self::values`]. Call [`Self::note_zeros`] afterwards.
    pub fn grid(&self) -> Grid<'_> {
        fn axis(side: &[Collection]) -> Axis<'_> {
            side.iter().map(|collection| (collection.name.as_str(), 1)).collect()
        }
        let (rows, columns) = self.compared.collections.split_at(self.compared.rows);
        Grid {
            diagnostics: self.reader.diagnostics(),
            rows: axis(rows),
            against: (!columns.is_empty()).then(|| axis(columns)),
            measure: self.measure.name(),
            sense: self.sense(),
            is_symmetric: true,
        }
    }

    /// The values of each strip.
    pub fn values(&self, strips: &[Strip], progress: &Meter) -> Result<Vec<Vec<Wide>>> {
        let first_column = self.compared.first_column();
        let of_strip = |&Strip { row, ref columns }: &Strip| {
            let values = self.row(row, first_column + columns.start..first_column + columns.end);
            progress.advance(columns.len() as u64);
            values
        };
        let rows: Vec<Vec<Wide>> = strips.par_iter().map(of_strip).collect::<Result<_>>()?;
        let mut zeros = lock(&self.zeros);
        for (strip, row) in strips.iter().zip(&rows) {
            zeros.scan(strip.row, first_column + strip.columns.start, row);
        }
        Ok(rows)
    }

    /// Notes the cause of the first similarity of 0 among the values computed so far and, where cosines
    /// are 0 or tiny, the nearest collections by [`Measure::Local`].
    pub fn note_zeros(&self) -> Result<()> {
        match self.sense() {
            Sense::Similarity => {
                lock(&self.zeros).note(self.reader, &self.compared, self.arguments.as_deref())
            }
            Sense::Distance => Ok(()),
        }
    }

    fn row(&self, row: usize, columns: Range<usize>) -> Result<Vec<Wide>> {
        /// So many pairs outweigh the making of their scratch memory.
        const LEAST_TASK: usize = 64;
        let cancellation = self.reader.diagnostics().cancellation();
        match &self.models {
            Models::Local(local) => {
                cancellation.check().map(|()| local.row(row, columns).into_iter().map(Wide::from).collect())
            }
            Models::OfCounts(comparison) => {
                let value = |scratch: &mut Scratch, column| {
                    cancellation.check().and_then(|()| comparison.value(row, column, scratch))
                };
                columns.into_par_iter().with_min_len(LEAST_TASK).map_init(Scratch::default, value).collect()
            }
        }
    }

    fn sense(&self) -> Sense {
        if self.measure == Measure::Quadratic { Sense::Distance } else { Sense::Similarity }
    }
}

//! How alike each two of many collections are.

use std::ops::Range;
use std::sync::Mutex;

use dtdsim_core::progress::Meter;
use dtdsim_core::sync::lock;
use dtdsim_corpus::counting::{Sampling, Wants};
use dtdsim_corpus::gathering::Gathering;
use dtdsim_corpus::similarity::{Evidence, Local, Scratch};
use dtdsim_report::{Dossier, Matrix, Page, Sense, Sightings};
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
}

/// Collections that have been read and modelled. Their values are computed when asked for.
///
/// Values that would mislead on their own get a note in the reader's [`Diagnostics`].
pub struct Similarities<'r> {
    reader: &'r Reader,
    measure: Measure,
    pub(crate) compared: Compared,
    /// The pseudo-counts, and the counts to smooth towards.
    smoothing: Option<(f64, Counts)>,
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
pub(crate) struct Compared {
    pub collections: Vec<Collection>,
    pub evidence: Vec<Evidence>,
    /// Each is empty unless the result is a report.
    pub sightings: Vec<Sightings>,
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
        self.model(reader, self.read(reader, rows, against, self.wants())?, rows, against)
    }

    /// The same with all that a page shows, and ready for any measure.
    pub(crate) fn prepare_for_report<'r>(
        &self,
        reader: &'r Reader,
        rows: &[Collection],
    ) -> Result<Similarities<'r>> {
        let compared = self.read(reader, rows, &[], Wants { schema: true, ..Wants::DOCUMENTS })?;
        if compared.rows > Page::MOST_ROWS {
            let most = Page::MOST_ROWS;
            return Err(Error::limit(format!(
                "a page holds at most {most} collections; --format svg takes more"
            )));
        }
        self.model(reader, compared, rows, &[])
    }

    fn model<'r>(
        &self,
        reader: &'r Reader,
        mut compared: Compared,
        rows: &[Collection],
        against: &[Collection],
    ) -> Result<Similarities<'r>> {
        let smoothing =
            (self.smooth != 0.0).then(|| (self.smooth, Evidence::pooled(&compared.evidence).counts));
        if smoothing.is_some() && !self.measure.is_of_whole_trees() {
            let measure = self.measure.name();
            reader
                .diagnostics()
                .note(format!("--smooth has no effect on {measure}, which is never 0 for a shared habit"));
        }
        if self.all {
            compared.add_pooled_row()?;
        }
        if self.measure.is_of_whole_trees() {
            notes::rulers(reader, &compared)?;
        }
        let models = compared.models(self.measure, smoothing.as_ref(), reader.diagnostics())?;
        let arguments = notes::arguments(reader, rows, against, &self.grouping);
        Ok(Similarities {
            reader,
            measure: self.measure,
            compared,
            smoothing,
            models,
            arguments,
            zeros: Mutex::new(Zeros::new(self.measure)),
        })
    }

    fn read(
        &self,
        reader: &Reader,
        rows: &[Collection],
        against: &[Collection],
        wants: Wants,
    ) -> Result<Compared> {
        let mut inputs = self.grouping.arrange(reader, rows)?;
        let row_inputs = inputs.len();
        inputs.extend(match self.grouping {
            Grouping::Manifest(_) => against.to_vec(),
            _ => self.grouping.arrange(reader, against)?,
        });
        let gathering = Gathering { reader, strays: self.strays, wants, beside_documents: false };
        let groups = gathering.grouped::<Dossier>(&inputs, &self.grouping)?;

        let rows = groups.partition_point(|group| group.input < row_inputs);
        if rows == 0 || (rows == groups.len() && !against.is_empty()) {
            return Err(Error::usage("there are no readable documents to compare"));
        }
        let parts = groups
            .into_iter()
            .map(|group| (group.collection, group.summary.evidence, group.summary.sightings));
        let (collections, evidence, sightings) = parts.collect();
        Ok(Compared { collections, evidence, sightings, rows, pooled_row: None })
    }

    /// The note on a cosine or coemission of 0 goes on to the local measure, and so needs samples too.
    fn wants(&self) -> Wants {
        let samples = match self.measure {
            Measure::Js | Measure::Quadratic => Sampling::None,
            _ => Sampling::Attributes,
        };
        Wants { schema: self.measure != Measure::Local, samples, ..Wants::COUNTS }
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
        self.sightings.insert(self.rows, Sightings::pooled(&self.sightings[..self.rows]));
        self.collections.insert(self.rows, Collection { name: ALL.into(), sources: Vec::new() });
        self.pooled_row = Some(self.rows);
        self.rows += 1;
        Ok(())
    }

    fn models(
        &self,
        measure: Measure,
        smoothing: Option<&(f64, Counts)>,
        diagnostics: &Diagnostics,
    ) -> Result<Models> {
        if measure == Measure::Local {
            return Ok(Models::Local(self.local(diagnostics)));
        }
        let smoothing = smoothing.map(|&(pseudo_counts, ref pool)| Smoothing { pseudo_counts, pool });
        let counts: Vec<_> = self.evidence.iter().map(|evidence| &evidence.counts).collect();
        Comparison::new(&counts, measure, smoothing).map(Models::OfCounts)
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

    /// Gives the values of another measure from now on. It needs [`Compare::prepare_for_report`].
    pub(crate) fn switch_to(&mut self, measure: Measure) -> Result<()> {
        self.models = self.compared.models(measure, self.smoothing.as_ref(), self.reader.diagnostics())?;
        self.measure = measure;
        Ok(())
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

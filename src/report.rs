//! Results as one HTML page, to work from and to send on.

use std::io::Write;

use dtdsim_core::prose::counted;
use dtdsim_read::Source;
use dtdsim_report::{Circumstances, Page};
use strum::EnumMessage;

use crate::{
    Audit, Collection, Compare, Error, FailOn, Findings, Grouping, Measure, Reader, Result, Similarities,
    Statistics, Stats, Strays,
};

/// The measures that every page can switch between.
const MEASURES: [Measure; 3] = [Measure::Cosine, Measure::Js, Measure::Local];
/// The map is by the one measure that is graded even where most cosines are 0.
const MAPPED: Measure = Measure::Local;
/// The statistics of more rows than this are pooled, since a column for each would outweigh the matrix.
const MOST_COLUMNS: usize = 100;

/// How to write a page: one file, which loads nothing else.
///
/// ```
/// use dtdsim::{Compare, Reader, Report};
///
/// let reader = Reader::default();
/// let collections = reader.collections(&["corpora/novelist-a".into(), "corpora/novelist-b".into()])?;
/// let mut page = Vec::new();
/// Report::default().write_comparison(&reader, &Compare::default(), &collections, &mut page)?;
/// assert!(page.starts_with(b"<!DOCTYPE html>"));
/// # Ok::<(), dtdsim::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Report {
    /// Whether places come with a few lines of their files.
    pub quotes_source: bool,
}

impl Default for Report {
    fn default() -> Self {
        Self { quotes_source: true }
    }
}

impl Report {
    /// Compares, audits and counts `collections`, and writes the page on all three.
    pub fn write_comparison(
        self,
        reader: &Reader,
        compare: &Compare,
        collections: &[Collection],
        out: &mut dyn Write,
    ) -> Result<()> {
        let similarities = compare.prepare_for_report(reader, collections)?;
        let compared = &similarities.compared;
        let rows = compared.rows - usize::from(compare.all);
        let noun = if let Grouping::Each = compare.grouping { "document" } else { "collection" };
        let inputs = readable(collections, &compared.collections, &compare.grouping);

        let title = format!("Comparison of {}", counted(rows, noun));
        let mut page = Page::begin(out, reader, &title, self.quotes_source)?;
        add_matrices(&mut page, similarities, compare.measure)?;

        // The later readings meet the same broken files, which are to be reported once.
        let broken = reader.diagnostics().take_broken();
        let added = add_audit(&mut page, reader, compare, collections)
            .and_then(|()| page.add_statistics(&statistics(reader, compare, inputs, rows)?));
        reader.diagnostics().take_broken();
        broken.iter().for_each(|error| reader.diagnostics().broken(error.clone()));
        added?;
        finish(page, reader, settings(compare, collections), &broken)
    }

    /// Writes the page on an audit that `reader` has read for.
    pub fn write_audit(
        self,
        reader: &Reader,
        findings: &Findings,
        fail_on: &FailOn,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut page = Page::begin(out, reader, "Audit", self.quotes_source)?;
        page.add_audit(findings, fail_on)?;
        finish(page, reader, Vec::new(), &[])
    }

    /// Writes the page on statistics that `reader` has read for.
    pub fn write_statistics(
        self,
        reader: &Reader,
        statistics: &Statistics,
        out: &mut dyn Write,
    ) -> Result<()> {
        let title = format!("Statistics of {}", counted(statistics.collections.len(), "collection"));
        let broken = reader.diagnostics().take_broken();
        broken.iter().for_each(|error| reader.diagnostics().broken(error.clone()));
        let mut page = Page::begin(out, reader, &title, self.quotes_source)?;
        page.add_statistics(statistics)?;
        finish(page, reader, Vec::new(), &broken)
    }
}

/// Holds one matrix at a time, starting with that of the measure that was `asked` for.
fn add_matrices(page: &mut Page, mut similarities: Similarities, asked: Measure) -> Result<()> {
    let compared = &mut similarities.compared;
    let sightings = std::mem::take(&mut compared.sightings);
    page.add_collections(&compared.collections, &compared.evidence, &sightings, compared.pooled_row)?;
    drop(sightings);
    let mut add = |similarities: &Similarities, measure: Measure| {
        let matrix = similarities.grid().whole(|strips, progress| similarities.values(strips, progress))?;
        page.add_matrix(&matrix, measure.get_documentation().unwrap_or_default())?;
        if measure == MAPPED { page.add_map(&matrix) } else { Ok(()) }
    };
    add(&similarities, asked)?;
    similarities.note_zeros()?;
    for measure in MEASURES.into_iter().filter(|&measure| measure != asked) {
        similarities.switch_to(measure)?;
        add(&similarities, measure)?;
    }
    Ok(())
}

/// Audits all but the profiles, which hold no documents.
fn add_audit(page: &mut Page, reader: &Reader, compare: &Compare, collections: &[Collection]) -> Result<()> {
    let with_documents = Vec::from_iter(collections.iter().filter(|one| !one.has_profile()).cloned());
    if with_documents.is_empty() {
        return Ok(());
    }
    let audit = match &compare.grouping {
        // A document by itself is never a stray, and is unusual only beside others.
        Grouping::Each => Audit { strays: Strays { keep: true }, ..Audit::default() },
        grouping => Audit { strays: compare.strays, grouping: grouping.clone(), ..Audit::default() },
    };
    let findings = audit.run(reader, &with_documents)?;
    page.add_strays(&findings);
    page.add_audit(&findings, &FailOn::Default)
}

/// The `inputs` but for any single file that was broken, and so is not among the `rows`.
fn readable(inputs: &[Collection], rows: &[Collection], grouping: &Grouping) -> Vec<Collection> {
    let is_broken = |input: &Collection| {
        matches!((grouping, &input.sources[..]), (Grouping::Whole, [Source::Document(_)]))
            && rows.iter().all(|row| row.name != input.name)
    };
    inputs.iter().filter(|input| !is_broken(input)).cloned().collect()
}

fn statistics(
    reader: &Reader,
    compare: &Compare,
    inputs: Vec<Collection>,
    rows: usize,
) -> Result<Statistics> {
    if rows <= MOST_COLUMNS {
        return Stats { grouping: compare.grouping.clone(), ..Stats::default() }.run(reader, &inputs);
    }
    Stats::default().run(reader, &[Collection::pooled("All", compare.grouping.arrange(reader, &inputs)?)])
}

fn settings(compare: &Compare, collections: &[Collection]) -> Vec<(&'static str, String)> {
    let smoothing = if compare.smooth > 0.0 { format!("--smooth={}", compare.smooth) } else { "none".into() };
    let mut settings = vec![("Smoothing", smoothing)];
    settings.extend(match &compare.grouping {
        Grouping::Whole => None,
        Grouping::Manifest(file) => Some(("Groups", format!("--group-by={}", file.display()))),
        grouping => Some(("Groups", grouping.option())),
    });
    settings.extend(compare.strays.keep.then(|| ("Strays", "kept".into())));
    let profiles = collections.iter().filter(|collection| collection.has_profile()).count();
    settings.extend((profiles > 0).then(|| ("Not audited", counted(profiles, "profile"))));
    settings
}

/// Ends the page with the view, any other `settings` and the notes, which stay in the diagnostics too.
fn finish(
    page: Page,
    reader: &Reader,
    mut settings: Vec<(&'static str, String)>,
    broken: &[Error],
) -> Result<()> {
    let options = reader.view.options();
    settings.insert(0, ("View", if options.is_empty() { "all elements".into() } else { options.join(" ") }));
    let notes = reader.diagnostics().take_notes();
    notes.iter().for_each(|note| reader.diagnostics().note(note));
    page.finish(Circumstances { settings, broken, notes: &notes })
}

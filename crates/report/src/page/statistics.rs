//! What collections use, as `page/statistics.js` reads it.

use dtdsim_core::Result;
use dtdsim_corpus::stats::{Amount, Statistic, Statistics};
use serde::Serialize;

use super::sources::Place;
use super::{Page, shown, write_block};

/// The page lists so many rows of each kind.
const MOST_LISTED: usize = 5000;

#[derive(Serialize)]
struct Table {
    collections: Vec<String>,
    rows: Vec<Row>,
    /// How many rows there would be with no limit.
    total: usize,
}

#[derive(Serialize)]
struct Row {
    kind: &'static str,
    name: String,
    value: Option<String>,
    note: Option<String>,
    place: Option<Place>,
    /// By collection, the occurrences and documents if they are known. Those of 0 are left out.
    amounts: Vec<(usize, Option<[u64; 2]>)>,
}

impl Page<'_> {
    /// Adds a table of statistics.
    pub fn add_statistics(&mut self, Statistics { collections, rows }: &Statistics) -> Result<()> {
        let row = |Statistic { kind, name, value, amounts, example, note, .. }: &Statistic| {
            let figures = |Amount { occurrences, documents }| [occurrences, documents];
            let amounts = amounts.iter().map(|amount| amount.map(figures)).enumerate();
            Row {
                kind: kind.name(),
                name: shown(name),
                value: value.as_deref().map(shown),
                note: note.as_deref().map(shown),
                place: example.as_ref().map(|at| self.sources.place(&at.file, at.line, None)),
                amounts: amounts.filter(|&(_, figures)| figures != Some([0, 0])).collect(),
            }
        };
        let listed = rows.chunk_by(|a, b| a.kind == b.kind).flat_map(|run| run.iter().take(MOST_LISTED));
        let table = Table {
            collections: collections.iter().map(|name| shown(name)).collect(),
            rows: listed.map(row).collect(),
            total: rows.len(),
        };
        self.body.has_statistics = true;
        write_block(self.out, "statistics", &table)
    }
}

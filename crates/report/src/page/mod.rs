//! One self-contained HTML page.
//!
//! The page holds each collection once, and its script explains a pair when the reader opens it. Only the
//! matrices grow with the number of pairs. Each part is written as a block of JSON as soon as it is made,
//! and the script parses a block when it first needs it.

mod audit;
mod clips;
mod collections;
mod measure;
mod numbering;
mod sources;
mod statistics;

use std::io::{self, Write};

use askama::Template;
use dtdsim_core::table::printable;
use dtdsim_core::{Error, Result};
use dtdsim_corpus::solve::Wide;
use dtdsim_read::Reader;
use serde::Serialize;

use self::audit::Verdict;
use self::sources::Sources;
use crate::Matrix;
use crate::map::Map;

/// The texts of some files of the folder `page`, one after another.
macro_rules! joined {
    ($($file:literal),+) => { concat!($(include_str!(concat!("../../page/", $file))),+) };
}

const STYLES: &str = joined!("theme.css", "layout.css", "heat_map.css", "print.css");
const SCRIPT: &str = joined!(
    "dom.js",
    "source.js",
    "measure.js",
    "collection.js",
    "clashes.js",
    "differences.js",
    "pair.js",
    "heat_map.js",
    "nearest.js",
    "comparison.js",
    "table.js",
    "audit.js",
    "statistics.js",
    "main.js"
);

/// A page that is being written. It gets a section for each thing that is added.
pub struct Page<'p> {
    out: &'p mut dyn Write,
    reader: &'p Reader,
    sources: Sources,
    body: Body,
}

/// How the results came about.
#[derive(Debug, Default)]
pub struct Circumstances<'c> {
    /// Each setting's name and value.
    pub settings: Vec<(&'static str, String)>,
    /// The files that could not be read, and so count for nothing.
    pub broken: &'c [Error],
    /// The notes of the run.
    pub notes: &'c [String],
}

#[derive(Template)]
#[template(path = "head.html")]
struct Head<'h> {
    title: &'h str,
}

#[derive(Default, Template)]
#[template(path = "body.html")]
struct Body {
    title: String,
    /// The one that the page opens with comes first.
    measures: Vec<String>,
    map: Option<Map>,
    verdict: Option<Verdict>,
    has_statistics: bool,
    settings: Vec<(&'static str, String)>,
    /// The documents that count for nothing, each with the reason.
    left_out: Vec<String>,
    notes: Vec<String>,
}

impl<'p> Page<'p> {
    /// The matrices take some 10 MB for this many rows, and grow with their square.
    pub const MOST_ROWS: usize = 1000;

    /// Starts a page on what `reader` has read. With `quotes_source`, places come with their lines.
    pub fn begin(
        out: &'p mut dyn Write,
        reader: &'p Reader,
        title: &str,
        quotes_source: bool,
    ) -> Result<Self> {
        Head { title }.write_into(out)?;
        let body = Body { title: title.into(), ..Body::default() };
        Ok(Self { out, reader, sources: Sources::new(quotes_source), body })
    }

    /// Adds the rows of a square matrix as points on a plane.
    pub fn add_map(&mut self, matrix: &Matrix<Wide>) -> Result<()> {
        self.body.map = Some(Map::new(matrix)?);
        Ok(())
    }

    /// Ends the page.
    pub fn finish(mut self, Circumstances { settings, broken, notes }: Circumstances) -> Result<()> {
        self.sources.write(self.reader, self.out)?;
        self.body.settings = settings;
        self.body.left_out.splice(..0, broken.iter().map(Error::to_string));
        self.body.notes = notes.into();
        self.body.write_into(self.out)?;
        Ok(writeln!(self.out)?)
    }
}

/// Writes `data` for the script to find under `name`.
fn write_block(out: &mut dyn Write, name: &str, data: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(data).map_err(io::Error::from)?;
    // Only these two can end a script element, or keep it from ending.
    let json = json.replace("</", r"<\/").replace("<!", r"\u003c!");
    Ok(writeln!(out, r#"<script type="application/json" id="data-{name}">{json}</script>"#)?)
}

/// Users' text as the page shows it.
fn shown(text: &str) -> String {
    printable(text).into_owned()
}

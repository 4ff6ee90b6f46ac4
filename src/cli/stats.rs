//! `dtdsim stats`.

use std::path::PathBuf;
use std::sync::Arc;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::table::Cell;
use dtdsim_core::{Error, Result};
use dtdsim_corpus::survey::{Inventory, Listing, Row, RowKind};
use dtdsim_read::Collection;
use strum::VariantArray;

use super::Outcome;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use crate::cli::choices::choices;
use crate::cli::strays::StrayArgs;

const EXAMPLES: &str = "\
Each collection has two columns: how often a thing occurs, and in how many documents.

Examples:
  dtdsim stats corpora/* --show element --top 20
  dtdsim stats novels/ --show rare,unused --schema eltec-1.rng
  dtdsim stats old=v1/ new=v2/ -o markup.csv";

/// Count the elements, attributes and values that collections use
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Folders, archives, documents or profiles; NAME=PATH sets a name
    #[arg(value_name = "COLLECTION")]
    collections: Vec<PathBuf>,
    /// Print only these kinds of rows [default: all]
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = choices::<RowKind>())]
    show: Vec<RowKind>,
    /// Print at most K rows of each kind
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// List at most N values of each attribute
    #[arg(long, value_name = "N", default_value_t = 50)]
    values: usize,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    strays: StrayArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let collections = reader.collections(&self.read.inputs(&reader, &self.collections)?)?;
        self.check_profiles(&collections, diagnostics)?;
        let kinds = if self.show.is_empty() { RowKind::VARIANTS } else { &self.show };
        let listing =
            Listing { kinds: kinds.into(), top: self.top.unwrap_or(usize::MAX), values: self.values };
        let inventories = Inventory::take(&reader, &collections, self.strays.into(), &listing)?;

        let columns = collections
            .iter()
            .flat_map(|Collection { name, .. }| [name.clone(), format!("{name} documents")]);
        let header = ["kind", "name", "value"]
            .map(String::from)
            .into_iter()
            .chain(columns)
            .chain(["example", "note"].map(String::from));
        self.output.table(&Vec::from_iter(header), |table| {
            listing.rows(&inventories).iter().try_for_each(|row| table.row(cells(row)))
        })?;
        Ok(Outcome::Done)
    }

    fn check_profiles(&self, collections: &[Collection], diagnostics: &Diagnostics) -> Result<()> {
        let Some(Collection { name, .. }) = collections.iter().find(|one| one.has_profile()) else {
            return Ok(());
        };
        let lack = format!(
            "{name} is a profile, which holds only elements and their children; attributes, values and unused elements need the documents"
        );
        if self.show.iter().any(|kind| kind.needs_documents()) {
            return Err(Error::usage(lack));
        }
        if self.show.is_empty() {
            diagnostics.note(lack);
        }
        Ok(())
    }
}

fn cells<'r>(row: &'r Row) -> impl Iterator<Item = Cell<'r>> {
    let counts = row
        .counts
        .iter()
        .flat_map(|count| [count.map(|count| count.occurrences), count.map(|count| count.documents)]);
    let last = [row.example().map(|place| place.to_string()).into(), row.note.as_ref().into()];
    [row.kind.name().into(), (&row.name).into(), row.value.into()]
        .into_iter()
        .chain(counts.map(Cell::from))
        .chain(last)
}

//! `dtdsim diff`.

mod page;

use std::path::PathBuf;
use std::sync::Arc;

use clap::ColorChoice;

use self::page::Page;
use super::Outcome;
use super::output::{Format, OutputArgs};
use super::reading::ReadArgs;
use super::ted::options::EditArgs;
use crate::cli::view::with_picture_options;
use crate::{Diagnostics, Result};

const EXAMPLES: &str = "\
Edits come in document order, and their costs add up to the distance that `dtdsim ted` gives;
with --model they are the likeliest script, and add up to its --score best.
delete and insert take a whole subtree; unwrap and wrap take one element and keep its children.
The exit status is 0 if the trees are equal, 1 if they differ and 2 on an error.

Examples:
  dtdsim diff old.xml new.xml
  dtdsim diff old.xml new.xml --text=content --ignore note
  dtdsim diff old.xml new.xml --costs costs.tsv --format json
  dtdsim diff ours.xml theirs.xml --model vendors.model";

/// Show the cheapest edits that turn one document into another
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(with_picture_options))]
pub struct Args {
    /// The document or bracket file to start from; FILE:N is tree N of several
    a: PathBuf,
    /// The one to arrive at
    b: PathBuf,
    #[command(flatten)]
    edit: EditArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// When to colour the table format
    #[arg(long, alias = "color", value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    colour: ColorChoice,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let mut reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let diff = self.edit.pricing(&mut reader)?.diff_files(&reader, &self.a, &self.b)?;
        if self.output.format() == Format::Table {
            let page = Page { is_coloured: self.is_coloured() };
            self.output.write(|out| Ok(page.write(out, &diff)?))?;
        } else {
            self.output.print(&diff)?;
        }
        Ok(if diff.are_equal() { Outcome::Done } else { Outcome::Found })
    }

    fn is_coloured(&self) -> bool {
        let terminal_allows =
            || anstream::AutoStream::choice(&std::io::stdout()) != anstream::ColorChoice::Never;
        match self.colour {
            ColorChoice::Auto => self.output.file.is_none() && terminal_allows(),
            choice => choice == ColorChoice::Always,
        }
    }
}

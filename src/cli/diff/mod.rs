//! `dtdsim diff`.

mod git;
mod page;
mod trees;
mod unusual;
mod whole;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ColorChoice;

use super::Outcome;
use super::output::{Format, OutputArgs, formats};
use super::reading::ReadArgs;
use super::ted::options::EditArgs;
use crate::cli::view::with_picture_options;
use crate::{Diagnostics, ErrorKind, Result, is_other_than_xml};

const EXAMPLES: &str = "\
Elements, namespaces, attributes, text, comments and processing instructions are compared.
Indentation, the order of attributes, quotes, prefixes and the spelling of references are not.
With --structure, --attr, --text, --costs, --model or --ops, the trees that `dtdsim ted` sees are
compared instead, and the costs of the edits add up to its distance. --model shows only the edits
that are unusual for it, most surprising first.
The exit status is 0 for no difference, 1 for a difference and 2 for trouble.

Examples:
  dtdsim diff old.xml new.xml
  dtdsim diff old/ new/ --summary
  dtdsim diff old.docx new.docx -o changes.html
  dtdsim diff old.xml new.xml --format patch > change.xml
  dtdsim diff old.xml new.xml --structure --ignore note
  dtdsim diff ours.xml theirs.xml --model vendors.model
  git config diff.dtdsim.command 'dtdsim diff'; echo '*.xml diff=dtdsim' >> .gitattributes";

/// Show every change between two documents, folders or archives
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(with_picture_options))]
#[command(mut_arg("format", |arg| arg.value_parser(formats(&[Format::Html, Format::Patch]))))]
pub struct Args {
    /// The document, folder, archive or bracket file to start from; FILE:N is tree N of several
    a: PathBuf,
    /// The one to arrive at
    b: PathBuf,
    /// The further arguments that git gives to an external diff driver
    #[arg(hide = true)]
    from_git: Vec<PathBuf>,
    /// Compare the elements alone, by the cheapest edits
    #[arg(long)]
    structure: bool,
    /// With --model: list every edit of the likeliest script, and not just the unusual ones
    #[arg(long, requires = "model")]
    script: bool,
    /// Count equal edits instead of listing them
    #[arg(long)]
    summary: bool,
    /// Take any run of white space in a text or comment as equal to any other
    #[arg(short = 'w', long)]
    ignore_spacing: bool,
    /// A and B are copies of FILE: look for their DTDs and entities beside it
    #[arg(long, value_name = "FILE")]
    copies_of: Option<PathBuf>,
    #[command(flatten)]
    edit: EditArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
    /// When to colour the table format
    #[arg(long, alias = "color", value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    colour: ColorChoice,
    /// The width of the table format [default: the terminal's, or 100]
    #[arg(long, value_name = "COLUMNS", help_heading = "Output")]
    width: Option<u16>,
}

impl Args {
    pub fn run(mut self, diagnostics: &Arc<Diagnostics>, skips_broken: bool) -> Result<Outcome> {
        let is_for_git = git::take_arguments(&mut self)?;
        let mut reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let asks_for_trees = self.structure
            || self.edit.is_given()
            || !reader.view.attr.is_empty()
            || reader.view.text.is_some();
        let has_only_trees =
            || !is_for_git && [&self.a, &self.b].iter().any(|path| is_other_than_xml(&reader, path));
        let outcome = if asks_for_trees || has_only_trees() {
            trees::run(&self, &mut reader)?
        } else {
            whole::run(&self, &reader, skips_broken)?
        };
        // Git takes any other status for a failure, and stops.
        Ok(if is_for_git { Outcome::Done } else { outcome })
    }

    fn is_coloured(&self) -> bool {
        let terminal_allows = || anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
        match self.colour {
            ColorChoice::Auto => {
                self.output.file.as_deref().is_none_or(|file| file == "-") && terminal_allows()
            }
            choice => choice == ColorChoice::Always,
        }
    }
}

/// The outcome once the result is `printed`. A reader that stops early, like `head`, does not change it.
fn outcome(printed: Result<()>, are_same: bool) -> Result<Outcome> {
    match printed {
        Err(error) if error.kind() != ErrorKind::Io(io::ErrorKind::BrokenPipe) => Err(error),
        _ => Ok(if are_same { Outcome::Done } else { Outcome::Found }),
    }
}

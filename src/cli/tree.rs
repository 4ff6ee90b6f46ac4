//! `dtdsim tree`.

use std::path::PathBuf;
use std::sync::Arc;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::table::printable;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Result};

use super::Outcome;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use crate::cli::view::with_picture_options;

/// Print the tree that dtdsim sees, in bracket notation
///
/// One tree a line, with no header, so that the output is a bracket file. With --format it is a
/// table of name, nodes and tree.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dtdsim tree letter.xml
  dtdsim tree --names --ignore teiHeader --attr div@type novels/
  dtdsim tree --root record dump.xml.gz > records.bracket")]
#[command(mut_args(with_picture_options))]
pub struct Args {
    /// Documents, folders, archives or bracket files; - is standard input
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Put each tree's name and a tab before it
    #[arg(long)]
    names: bool,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.output.file.as_deref())?;
        let trees = reader.trees(&self.read.inputs(&reader, &self.inputs)?)?;
        if trees.is_empty() {
            return Err(Error::usage("there is no tree to print"));
        }
        match self.output.asked_format() {
            None => self.print_lines(&trees)?,
            Some(_) => self.output.table(&["name", "nodes", "tree"], |table| {
                trees.iter().try_for_each(|NamedTree { name, tree, .. }| {
                    table.row([name.into(), tree.len().into(), tree.to_string().into()])
                })
            })?,
        }
        Ok(Outcome::Done)
    }

    fn print_lines(&self, trees: &[NamedTree]) -> Result<()> {
        let is_terminal = self.output.is_terminal();
        self.output.write(|out| {
            for NamedTree { name, class, tree } in trees {
                if let Some(first) =
                    if self.names { Some(name.as_str()) } else { class.as_ref().map(|class| class.as_str()) }
                {
                    write!(out, "{}\t", printable(first))?;
                }
                let brackets = tree.to_string();
                writeln!(
                    out,
                    "{}",
                    if is_terminal { printable(&brackets) } else { brackets.as_str().into() }
                )?;
            }
            Ok(())
        })
    }
}

//! `dtdsim schema`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::output::{Format, OutputArgs, formats};
use super::reading::FindArgs;
use crate::{Diagnostics, Error, Reader, Remark, Result, Schema, SchemaChanges, SchemaDiagrams, View};

/// Show the automata of a DTD, RELAX NG or XSD schema, or how two schemas differ
///
/// Each row is a state of an element's Glushkov automaton: the children after which it is reached,
/// those that may come next, and whether the element may end. a#2 is the second place where a content
/// model names a. Where a tag has several content models, its definition or type follows in brackets.
/// A schema that breaks a rule of its language is shown with each breach, and the exit status is 1.
///
/// With --against, each row is an element that only one schema has, or a shortest sequence of children
/// that only one allows.
#[derive(clap::Args)]
#[command(mut_arg("format", |arg| arg.value_parser(formats(&[Format::Dot]))), after_help = "\
Examples:
  dtdsim schema play.dtd
  dtdsim schema tei_all.rng --element sp --format dot | dot -Tsvg > sp.svg
  dtdsim schema article.xml --catalog catalog.xml
  dtdsim schema docbook-4.5.dtd --against docbook-5.0.rng")]
pub struct Args {
    /// A DTD, a RELAX NG schema, one or more XSD files, or a document that names its schema
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// List what changes from FILE to this schema
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
    /// Show only these elements
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    element: Vec<String>,
    #[command(flatten)]
    finding: FindArgs,
    #[command(flatten)]
    output: OutputArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let resolver = self.finding.resolver(diagnostics, self.output.file.as_deref())?;
        let reader = Reader::new(resolver, View::default(), Schema::Own);
        let diagrams = match (self.files.as_slice(), &self.against) {
            ([file], Some(other)) => {
                self.output.print(&SchemaChanges::between(&reader, file, other, &self.element)?)?;
                return Ok(Outcome::Done);
            }
            (_, Some(_)) => return Err(Error::usage("--against compares one file with one other")),
            ([file], None) => SchemaDiagrams::of(&reader, file, &self.element)?,
            (files, None) => {
                SchemaDiagrams::of_schema(&Schema::load_all(&reader.resolver, files)?, &self.element)?
            }
        };
        match self.output.format() {
            Format::Dot => self.output.write(|out| diagrams.write_dot(out))?,
            _ => self.output.print(&diagrams)?,
        }
        for Remark { location, detail, rule, .. } in &diagrams.remarks {
            diagnostics.note(format!("{location}: {detail} [{rule}]"));
        }
        Ok(if diagrams.has_breach() { Outcome::Found } else { Outcome::Done })
    }
}

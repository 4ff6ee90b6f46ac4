//! `dtdsim schema`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::output::{Format, OutputArgs, formats};
use super::reading::FindArgs;
use crate::{Diagnostics, Reader, Result, Schema, SchemaChanges, SchemaDiagrams, View};

/// Show the automata of a DTD or RELAX NG schema, or how two schemas differ
///
/// Each row is a state of an element's Glushkov automaton: the children after which it is reached,
/// those that may come next, and whether the element may end. a#2 is the second place where a content
/// model names a. Where RELAX NG gives a tag several content models, its definition follows in brackets.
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
    /// A DTD, a RELAX NG schema in either syntax, or a document that names one
    #[arg(value_name = "FILE")]
    schema: PathBuf,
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
        if let Some(other) = &self.against {
            self.output.print(&SchemaChanges::between(&reader, &self.schema, other, &self.element)?)?;
            return Ok(Outcome::Done);
        }
        let diagrams = SchemaDiagrams::of(&reader, &self.schema, &self.element)?;
        match self.output.format() {
            Format::Dot => self.output.write(|out| diagrams.write_dot(out))?,
            _ => self.output.print(&diagrams)?,
        }
        Ok(Outcome::Done)
    }
}

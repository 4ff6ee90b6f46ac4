//! `dtdsim schema`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::prose::nearest_hint;
use dtdsim_core::table::Cell;
use dtdsim_core::view::View;
use dtdsim_core::{Error, Label, Result};
use dtdsim_read::Reader;
use dtdsim_schema::{Diagram, Difference, Side, diagrams, differences, write_dot};
use dtdsim_schema::{Models, Schema};

use super::Outcome;
use super::output::{Format, OutputArgs, formats};
use super::reading::FindArgs;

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
        let models = reader.models_in(&self.schema)?;
        match &self.against {
            None => self.show(&models)?,
            Some(other) => self.compare(&models, &reader.models_in(other)?, other, diagnostics)?,
        }
        Ok(Outcome::Done)
    }

    fn show(&self, models: &Models) -> Result<()> {
        let mut diagrams = diagrams(models);
        self.check_chosen(diagrams.iter().map(|diagram| diagram.tag.as_str()))?;
        diagrams.retain(|diagram| self.is_chosen(&diagram.tag));
        if self.output.format() == Format::Dot {
            return self.output.write(|out| Ok(write_dot(&diagrams, out)?));
        }
        self.output.table(&["element", "state", "after", "next", "may_end", "text"], |table| {
            let yes_no = |is_so| Cell::from(if is_so { "yes" } else { "no" });
            for diagram @ Diagram { tag, name, holds_text, .. } in &diagrams {
                for state in diagram.states() {
                    let [after, next] = [state.after, state.next].map(|names| names.join(" ").into());
                    table.row([
                        tag.into(),
                        name.into(),
                        after,
                        next,
                        yes_no(state.may_end),
                        yes_no(*holds_text),
                    ])?;
                }
            }
            Ok(())
        })
    }

    fn compare(&self, old: &Models, new: &Models, new_file: &Path, diagnostics: &Diagnostics) -> Result<()> {
        self.check_chosen(old.element_names().union(&new.element_names()).map(|name| name.as_str()))?;
        let mut found = differences(old, new)?;
        found.retain(|(tag, _)| self.is_chosen(tag.as_str()));
        if found.is_empty() {
            diagnostics.note("no difference in elements or their children; attributes are not compared");
        }
        self.output.table(&["element", "change", "only_in", "example"], |table| {
            found.into_iter().try_for_each(|(tag, difference)| {
                let (change, side, example) = match difference {
                    Difference::Element(Side::Old) => ("removed", Some(Side::Old), None),
                    Difference::Element(Side::New) => ("added", Some(Side::New), None),
                    Difference::Namespace(side, uri) => {
                        ("namespace", Some(side), Some(format!("{{{uri}}}{tag}")))
                    }
                    Difference::Children(side, children) => {
                        ("changed", Some(side), Some(sequence(&children)))
                    }
                    Difference::Undecided => ("too large to compare", None, None),
                };
                let file = side.map(|side| if side == Side::Old { &self.schema } else { new_file });
                table.row([
                    tag.into(),
                    change.into(),
                    file.map(|file| file.display().to_string()).into(),
                    example.into(),
                ])
            })
        })
    }

    fn is_chosen(&self, tag: &str) -> bool {
        self.element.is_empty() || self.element.iter().any(|chosen| chosen == tag)
    }

    fn check_chosen<'t>(&self, tags: impl Iterator<Item = &'t str> + Clone) -> Result<()> {
        let Some(unknown) = self.element.iter().find(|chosen| !tags.clone().any(|tag| tag == *chosen)) else {
            return Ok(());
        };
        let hint = nearest_hint(unknown, tags);
        Err(Error::usage(format!("no element is called {unknown}{hint}")))
    }
}

fn sequence(children: &[Label]) -> String {
    match children {
        [] => "(empty)".into(),
        _ => children.iter().map(|child| child.as_str()).collect::<Vec<_>>().join(" "),
    }
}

//! `dtdsim explain`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::table::Cell;
use dtdsim_core::{Error, Result};
use dtdsim_corpus::corpus::Gathering;
use dtdsim_corpus::similarity::explain::{Explanation, Finding, Kind, Side};
use dtdsim_corpus::similarity::{Evidence, Measure, Scratch};

use super::Outcome;
use super::output::OutputArgs;
use super::reading::ReadArgs;
use crate::cli::choices::choices;
use crate::cli::strays::StrayArgs;

const EXAMPLES: &str = "\
Figures read A against B. The findings:
  habit    a habit that differs; a higher divergence separates the two more
  rest     the habits not shown, so that the divergence column adds up to 1 - js
  element  with --measure cosine: how alike its children are; higher is closer
  zero     what makes the cosine exactly 0
  only     an element that just one side uses
  subset   whether one side's markup is part of the other's

Examples:
  dtdsim explain corpora/essays corpora/letters
  dtdsim explain old=v1/ new=v2/ --attr type --top 30
  dtdsim explain corpora/novelist-a corpora/novelist-b --measure cosine";

/// Say which markup makes two collections differ
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("from_file", |arg| arg.hide(true)), mut_arg("null", |arg| arg.hide(true)))]
pub struct Args {
    /// Two folders, archives, documents or profiles; NAME=PATH sets a name
    #[arg(value_names = ["A", "B"], num_args = 2, required_unless_present = "from_file")]
    collections: Vec<PathBuf>,
    /// Explain js by habits, or any other measure by the cosine of each element
    #[arg(long, default_value = "js", ignore_case = true, hide_possible_values = true)]
    #[arg(value_parser = choices::<Measure>())]
    measure: Measure,
    /// Print at most K findings of each kind
    #[arg(long, value_name = "K", default_value = "10")]
    top: NonZeroUsize,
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
        let [a, b] = &collections[..] else {
            return Err(Error::usage(
                "explain needs two collections: folders, archives, documents or profiles",
            ));
        };
        let gathering = Gathering {
            reader: &reader,
            strays: self.strays.into(),
            wants_lines: true,
            beside_documents: false,
        };
        let evidence: Vec<Evidence> = gathering.whole(&collections)?;
        let sides = [0, 1].map(|side| Side::new(&evidence[side].counts));
        let findings = self.findings(&Explanation { names: [&a.name, &b.name], sides: sides.each_ref() })?;

        let figures: &[_] =
            if self.measure == Measure::Js { &["divergence"] } else { &["own_cosine", "subtree_cosine"] };
        self.output.table(&[&["finding", "element", "detail"], figures, &["example"]].concat(), |table| {
            findings.into_iter().try_for_each(|Finding { kind, element, detail, example }| {
                let example = example.and_then(|(side, event)| evidence[side].example(event));
                let words = [kind.name().into(), element.into(), detail.into()];
                let figures = figures_of(kind).into_iter().take(figures.len());
                table.row(
                    words.into_iter().chain(figures).chain([example.map(|place| place.to_string()).into()]),
                )
            })
        })?;
        Ok(Outcome::Done)
    }

    fn findings(&self, explanation: &Explanation) -> Result<Vec<Finding>> {
        let top = self.top.get();
        let zeros = explanation.zeros(top, &mut Scratch::default())?;
        let [first, second] = match self.measure {
            Measure::Js => [explanation.habits(top), zeros],
            _ => [zeros, explanation.elements(top)?],
        };
        Ok([first, second, explanation.only(top), vec![explanation.subset()]].concat())
    }
}

fn figures_of(kind: Kind) -> [Cell<'static>; 2] {
    match kind {
        Kind::Habit(divergence) | Kind::Rest(divergence) => [divergence.into(), Cell::Empty],
        Kind::Element(cosines) => cosines.map(Cell::from),
        Kind::Zero | Kind::Only | Kind::Subset => [Cell::Empty, Cell::Empty],
    }
}

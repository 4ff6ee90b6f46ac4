//! `dtdsim train-ed`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::table::Cell;
use dtdsim_core::{Error, Result};
use dtdsim_files::{Resolver, Resource};
use dtdsim_read::Pairs;
use dtdsim_read::Reader;
use dtdsim_ted::edit::Ops;
use dtdsim_ted::learn::{self, Fate, Model, Objective, Pairing, Progress, Settings, Start, Training};

use super::output::{Format, OutputArgs, formats, write_to};
use super::reading::ReadArgs;
use super::{Outcome, say};
use crate::cli::choices::choices;
use crate::cli::view::with_picture_options;

/// The least time between two saves of a model that is still in training.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

const EXAMPLES: &str = "\
Examples:
  dtdsim train-ed --pairs pairs.tsv -o vendors.model
  dtdsim train-ed --pairs pairs.tsv --init vendors.model -o vendors.model
  dtdsim train-ed --classes letters/ essays/ -o genres.model
  dtdsim ted --model vendors.model ours/ --against theirs/ --top 1";

/// Learn edit probabilities from similar pairs, or from classes
///
/// Prints the learned table: what becomes of each label on a terminal, and every operation's
/// probability in a pipe. `ted`, `diff` and `classify` take the model with --model.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("examples").required(true))]
#[command(mut_args(with_picture_options))]
pub struct Args {
    /// Learn to turn the first tree of each row into the second; a cell is a path or a bracket tree
    #[arg(long, value_name = "FILE", group = "examples", conflicts_with_all = ["pairing", "from_file"])]
    pairs: Option<PathBuf>,
    /// Learn from trees in classes: a folder for each, or bracket or IDX files that give their own
    #[arg(long, value_name = "INPUT", num_args = 0.., group = "examples")]
    classes: Option<Vec<PathBuf>>,
    /// Save the model here as training goes, so that --init can resume an interrupted run
    #[arg(short = 'o', long = "output", value_name = "MODEL")]
    model: Option<PathBuf>,
    /// Format of the printed table [default: table on a terminal; otherwise tsv]
    #[arg(long, value_parser = formats(&[]), ignore_case = true)]
    format: Option<Format>,
    /// What to make likely [default: joint with --pairs, neighbours with --classes]
    #[arg(long, ignore_case = true, help_heading = "Training")]
    #[arg(value_parser = choices::<Objective>())]
    objective: Option<Objective>,
    /// How --classes gives each tree a partner, for joint and conditional [default: nearest]
    #[arg(long, value_name = "RULE", ignore_case = true, help_heading = "Training")]
    #[arg(value_parser = choices::<Pairing>())]
    pairing: Option<Pairing>,
    /// What one insertion or deletion covers [default: node]
    #[arg(long, ignore_case = true, help_heading = "Training")]
    #[arg(value_parser = choices::<Ops>())]
    ops: Option<Ops>,
    /// Start from identity, uniform, random, or a FILE: a model, whose settings become the defaults
    #[arg(long, value_name = "START", default_value = "identity", help_heading = "Training")]
    init: PathBuf,
    /// Seed of the random choices
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Training")]
    seed: u64,
    /// Stop after this many passes [default: 100; for neighbours, 20]
    #[arg(long, value_name = "N", help_heading = "Training")]
    iterations: Option<usize>,
    /// Stop once a pass gains less log-likelihood than this for each node
    #[arg(long, value_name = "GAIN", default_value_t = Training::default().tolerance, value_parser = amount, help_heading = "Training")]
    tolerance: f64,
    /// Add this count to every operation; 0 is the paper
    #[arg(long, value_name = "COUNT", default_value_t = Training::default().smoothing, value_parser = amount, help_heading = "Training")]
    smoothing: f64,
    /// Multiply every edit's probability by this; less favours relabelling, 1 is the paper [default: 0.25]
    #[arg(long, value_name = "WEIGHT", value_parser = shape_weight, help_heading = "Training")]
    shape_weight: Option<f64>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>, is_quiet: bool) -> Result<Outcome> {
        let mut reader = self.read.reader(diagnostics, self.model.as_deref())?;
        let mut training = self.training(&mut reader)?;
        let mut saved_at: Option<Instant> = None;
        let watch = |progress: Progress, model: &Model| {
            if saved_at.is_none_or(|time| time.elapsed() >= SAVE_INTERVAL) {
                save(model, self.model.as_deref())?;
                saved_at = Some(Instant::now());
            }
            if !is_quiet {
                say(&progress.to_string());
            }
            Ok(())
        };
        let model = if let Some(file) = &self.pairs {
            let Pairs { trees, pairs } = Pairs::read(&reader, file)?;
            training.settings.view = Some(reader.view_as_read());
            training.on_pairs(&trees, &pairs, diagnostics, watch)?
        } else {
            let inputs = self.read.inputs(&reader, self.classes.as_deref().unwrap_or_default())?;
            let trees = learn::in_classes(reader.trees_by_input(&inputs)?);
            training.settings.view = Some(reader.view_as_read());
            training.on_classes(&trees, self.pairing.unwrap_or_default(), diagnostics, watch)?
        };
        save(&model, self.model.as_deref())?;
        print(&model, &OutputArgs { file: None, format: self.format })?;
        Ok(Outcome::Done)
    }

    /// The training asked for. An earlier model supplies the defaults, and gives `reader` its view.
    fn training(&self, reader: &mut Reader) -> Result<Training> {
        let start = self.start()?;
        let Training { settings: mut defaults, passes, .. } = Training::default();
        if let Start::From(earlier) = &start {
            reader.view = earlier.view_given(&reader.view).map_err(|error| error.in_file(&self.init))?;
            defaults = earlier.settings().clone();
        } else if self.classes.is_some() && self.pairing.is_none() && self.shape_weight.is_none() {
            defaults.objective = Objective::Neighbours;
        }
        let objective = self.objective.unwrap_or(defaults.objective);
        if objective == Objective::Neighbours && (self.pairing.is_some() || self.shape_weight.is_some()) {
            return Err(Error::usage(
                "--pairing and --shape-weight go with --objective joint or conditional",
            ));
        }
        let (ops, shape_weight) =
            (self.ops.unwrap_or(defaults.ops), self.shape_weight.unwrap_or(defaults.shape_weight));
        Ok(Training {
            settings: Settings { objective, ops, shape_weight, view: None },
            start,
            seed: self.seed,
            passes: self.iterations.unwrap_or(if objective == Objective::Neighbours { 20 } else { passes }),
            smoothing: self.smoothing,
            tolerance: self.tolerance,
        })
    }

    fn start(&self) -> Result<Start> {
        Ok(match self.init.to_str() {
            Some("identity") => Start::Identity,
            Some("uniform") => Start::Uniform,
            Some("random") => Start::Random,
            _ => {
                // Not through the reader, which would refuse to resume a model in place.
                let text = Resolver::default().read_text(&Resource::named(&self.init))?;
                Start::From(Model::parse(&self.init, &text)?.into())
            }
        })
    }
}

fn save(model: &Model, file: Option<&Path>) -> Result<()> {
    file.map_or(Ok(()), |file| write_to(Some(file), |out| model.save(out)))
}

fn print(model: &Model, output: &OutputArgs) -> Result<()> {
    if output.format() != Format::Table {
        return output.print(model);
    }
    output.table(&["from", "becomes", "%", "or", "%", "or", "%"], |table| {
        model.fates().into_iter().try_for_each(|Fate { from, outcomes, .. }| {
            let likely = outcomes.into_iter().map(|(to, share)| (to, (100.0 * share).round()));
            let cells = likely
                .take_while(|&(_, percent)| percent > 0.0)
                .take(3)
                .flat_map(|(to, percent)| [to.map_or("(deleted)".into(), Cell::from), percent.into()]);
            table.row([from.map_or("(inserted)".into(), Cell::from)].into_iter().chain(cells))
        })
    })
}

fn amount(text: &str) -> Result<f64> {
    let amount = text.parse().ok().filter(|amount| (0.0..=1e12).contains(amount));
    amount.ok_or_else(|| Error::usage("this takes a number from 0 to 1e12"))
}

fn shape_weight(text: &str) -> Result<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Settings::check_shape_weight(amount(above)? / amount(below)?)
}

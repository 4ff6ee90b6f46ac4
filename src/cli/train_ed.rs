//! `dtdsim train-ed`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::output::{Format, OutputArgs, formats, write_to};
use super::reading::ReadArgs;
use super::{Outcome, say};
use crate::cli::choices::choices;
use crate::cli::view::with_picture_options;
use crate::{
    Diagnostics, Error, Examples, Lesson, Model, Objective, Ops, Pairing, Progress, Result, Settings, Start,
    Training,
};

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
        let lesson = self.lesson()?;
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
            lesson.learn(&mut reader, Examples::Pairs(file), watch)?
        } else {
            let inputs = self.read.inputs(&reader, self.classes.as_deref().unwrap_or_default())?;
            lesson.learn(&mut reader, Examples::Classes(&inputs), watch)?
        };
        save(&model, self.model.as_deref())?;
        let output = OutputArgs { file: None, format: self.format };
        if output.format() == Format::Table { output.print(&model.fates()) } else { output.print(&model) }?;
        Ok(Outcome::Done)
    }

    fn lesson(&self) -> Result<Lesson> {
        let mut lesson = Lesson::default();
        match self.init.to_str() {
            Some("identity") => lesson.start = Start::Identity,
            Some("uniform") => lesson.start = Start::Uniform,
            Some("random") => lesson.start = Start::Random,
            _ => lesson = Lesson::resuming(&self.init)?,
        }
        lesson.objective = self.objective;
        lesson.pairing = self.pairing;
        lesson.ops = self.ops;
        lesson.shape_weight = self.shape_weight;
        lesson.passes = self.iterations;
        lesson.seed = self.seed;
        lesson.smoothing = self.smoothing;
        lesson.tolerance = self.tolerance;
        Ok(lesson)
    }
}

fn save(model: &Model, file: Option<&Path>) -> Result<()> {
    file.map_or(Ok(()), |file| write_to(Some(file), |out| model.save(out)))
}

fn amount(text: &str) -> Result<f64> {
    let amount = text.parse().ok().filter(|amount| (0.0..=1e12).contains(amount));
    amount.ok_or_else(|| Error::usage("this takes a number from 0 to 1e12"))
}

fn shape_weight(text: &str) -> Result<f64> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Settings::check_shape_weight(amount(above)? / amount(below)?)
}

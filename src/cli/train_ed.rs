//! `dtdsim train-ed`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::output::{Format, OutputArgs, formats, write_to};
use super::reading::ReadArgs;
use super::ted::options::{bytes, pairs_input};
use super::{Outcome, say};
use crate::cli::choices::choices;
use crate::cli::view::with_picture_options;
use crate::{
    Diagnostics, Error, Examples, Lesson, Model, Objective, Ops, Pairing, PairsInput, Progress, Result,
    Settings, Start, Training,
};

/// The least time between two saves of a model that is still in training.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

const EXAMPLES: &str = "\
Examples:
  dtdsim train-ed --pairs old/ new/ -o migration.model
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
    /// Learn to turn one tree into another: the rows of a file of paths or bracket trees, or the namesakes in two folders
    #[arg(long, value_name = "FILE|FOLDER", num_args = 1..=2, action = clap::ArgAction::Set)]
    #[arg(group = "examples", conflicts_with_all = ["pairing", "from_file"])]
    pairs: Vec<PathBuf>,
    /// Learn from trees in classes: a folder for each, or bracket or IDX files that give their own
    #[arg(long, value_name = "INPUT", num_args = 0.., group = "examples")]
    classes: Option<Vec<PathBuf>>,
    /// Save the model here as training goes, so that --init can resume an interrupted run; - prints it in place of the table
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
    /// Learn from the trees alone: text and attributes neither guide the alignment nor are learned
    #[arg(long, help_heading = "Training")]
    unguided: bool,
    /// Sum over all scripts of a long pair, and not just where the probability lies
    #[arg(long, help_heading = "Training")]
    full: bool,
    /// The most memory for tables, such as 500M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes, help_heading = "Training")]
    memory: Option<u64>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>, is_quiet: bool) -> Result<Outcome> {
        let mut reader = self.read.reader(diagnostics, self.model.as_deref())?;
        let lesson = self.lesson()?;
        // A pipe or device would get one model after another.
        let checkpoint = self.model.as_deref().filter(|&file| {
            !is_standard_output(file) && file.metadata().map_or(true, |found| found.is_file())
        });
        let mut saved_at: Option<Instant> = None;
        let watch = |progress: Progress, model: &Model| {
            if saved_at.is_none_or(|time| time.elapsed() >= SAVE_INTERVAL) {
                save(model, checkpoint)?;
                saved_at = Some(Instant::now());
            }
            if !is_quiet {
                say(&progress.to_string());
            }
            Ok(())
        };
        let model = match pairs_input(&self.pairs)? {
            Some(PairsInput::File(file)) => lesson.learn(&mut reader, Examples::Pairs(file), watch),
            Some(PairsInput::Folders(a, b)) => lesson.learn(&mut reader, Examples::Folders(a, b), watch),
            None => {
                let inputs = self.read.inputs(&reader, self.classes.as_deref().unwrap_or_default())?;
                lesson.learn(&mut reader, Examples::Classes(&inputs), watch)
            }
        }?;
        if let Some(trial) = model.trial().filter(|_| !is_quiet) {
            say(&trial.to_string());
        }
        save(&model, self.model.as_deref())?;
        if self.model.as_deref().is_some_and(is_standard_output) {
            return Ok(Outcome::Done);
        }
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
        lesson.is_guided = !self.unguided;
        lesson.is_full = self.full;
        lesson.memory = self.memory;
        Ok(lesson)
    }
}

fn is_standard_output(file: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|&name| file == Path::new(name))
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

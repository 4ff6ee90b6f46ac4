//! Training a model from files, with the defaults that suit the examples.

use std::path::{Path, PathBuf};

use dtdsim_files::Resource;
use dtdsim_ted::learn::in_classes;

use crate::{
    Error, Model, Objective, Ops, Pairing, Pairs, PairsInput, Progress, Reader, Resolver, Result, Settings,
    Start, Training,
};

/// Each pass for [`Objective::Neighbours`] takes many steps, so it needs fewer passes than EM.
const NEIGHBOURS_PASSES: usize = 20;

/// What to learn from.
#[derive(Clone, Copy, Debug)]
pub enum Examples<'a> {
    /// A pairs file.
    Pairs(&'a Path),
    /// Two folders, whose files are paired by name.
    Folders(&'a Path, &'a Path),
    /// An input for each class, or files whose trees carry their own.
    Classes(&'a [PathBuf]),
}

/// How to train. What is `None` comes from the model that training starts from, or suits the examples.
///
/// ```
/// use dtdsim::{Examples, Lesson, Reader};
///
/// let examples = Examples::Pairs("fixtures/vendors/pairs.tsv".as_ref());
/// let model = Lesson::default().learn(&mut Reader::default(), examples, |_progress, _model| Ok(()))?;
/// assert!(!model.fates().0.is_empty());
/// # Ok::<(), dtdsim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lesson {
    /// The first table. An earlier model also gives its settings and its view.
    pub start: Start,
    /// What to make likely: by default, joint for pairs and neighbours for classes.
    pub objective: Option<Objective>,
    /// How trees in classes are paired, for the objectives that need pairs.
    pub pairing: Option<Pairing>,
    /// See [`Settings::ops`].
    pub ops: Option<Ops>,
    /// See [`Settings::shape_weight`].
    pub shape_weight: Option<f64>,
    /// See [`Training::passes`].
    pub passes: Option<usize>,
    /// See [`Training::seed`].
    pub seed: u64,
    /// See [`Training::smoothing`].
    pub smoothing: f64,
    /// See [`Training::tolerance`].
    pub tolerance: f64,
    /// Whether the text and attributes of documents in pairs guide their alignment, and are learned from.
    pub is_guided: bool,
    /// See [`Training::is_full`].
    pub is_full: bool,
    /// See [`Training::memory`].
    pub memory: Option<u64>,
    /// Where the earlier model came from.
    start_file: Option<PathBuf>,
}

impl Default for Lesson {
    fn default() -> Self {
        let Training { start, seed, smoothing, tolerance, .. } = Training::default();
        Self {
            start,
            objective: None,
            pairing: None,
            ops: None,
            shape_weight: None,
            passes: None,
            seed,
            smoothing,
            tolerance,
            is_guided: true,
            is_full: false,
            memory: None,
            start_file: None,
        }
    }
}

impl Lesson {
    /// A lesson that goes on from the model in `file`, which its result may then replace.
    pub fn resuming(file: &Path) -> Result<Self> {
        // Not through a reader, which would refuse to read the file that is its run's output.
        let text = Resolver::default().read_text(&Resource::named(file))?;
        let start = Start::From(Model::parse(file, &text)?.into());
        Ok(Self { start, start_file: Some(file.into()), ..Self::default() })
    }

    /// Reads `examples` and learns from them. `watch` sees the model after each pass.
    pub fn learn(
        &self,
        reader: &mut Reader,
        examples: Examples,
        watch: impl FnMut(Progress, &Model) -> Result<()>,
    ) -> Result<Model> {
        if let Start::From(earlier) = &self.start {
            let in_its_file = |error: Error| self.start_file.iter().fold(error, Error::in_file);
            reader.view = earlier.view_given(&reader.view).map_err(in_its_file)?;
        }
        let mut training = self.training(matches!(examples, Examples::Classes(_)))?;
        let diagnostics = reader.diagnostics();
        let input = match examples {
            Examples::Pairs(file) => PairsInput::File(file),
            Examples::Folders(a, b) => PairsInput::Folders(a, b),
            Examples::Classes(inputs) => {
                let trees = in_classes(reader.trees_by_input(inputs)?);
                training.settings.view = Some(reader.view_as_read());
                return training.on_classes(&trees, self.pairing.unwrap_or_default(), diagnostics, watch);
            }
        };
        if self.is_guided {
            let pairs = input.read_annotated(reader)?;
            training.settings.view = Some(reader.view_as_read());
            dtdsim_migration::train(&training, &pairs, diagnostics, watch)
        } else {
            let Pairs { trees, pairs } = input.read(reader)?;
            training.settings.view = Some(reader.view_as_read());
            training.on_pairs(&trees, &pairs, diagnostics, watch)
        }
    }

    /// The lesson with every default filled in, for trees in memory that are `in_classes` or in pairs.
    pub fn training(&self, in_classes: bool) -> Result<Training> {
        let Training { settings: mut defaults, passes, .. } = Training::default();
        let needs_pairs = self.pairing.is_some() || self.shape_weight.is_some();
        if let Start::From(earlier) = &self.start {
            defaults = earlier.settings().clone();
        } else if in_classes && !needs_pairs {
            defaults.objective = Objective::Neighbours;
        }
        let objective = self.objective.unwrap_or(defaults.objective);
        if objective == Objective::Neighbours && needs_pairs {
            return Err(Error::usage(
                "--pairing and --shape-weight go with --objective joint or conditional",
            ));
        }
        let ops = self.ops.unwrap_or(defaults.ops);
        let shape_weight = Settings::check_shape_weight(self.shape_weight.unwrap_or(defaults.shape_weight))?;
        Ok(Training {
            settings: Settings { objective, ops, shape_weight, view: None },
            start: self.start.clone(),
            seed: self.seed,
            passes: self.passes.unwrap_or(if objective == Objective::Neighbours {
                NEIGHBOURS_PASSES
            } else {
                passes
            }),
            smoothing: self.smoothing,
            tolerance: self.tolerance,
            is_full: self.is_full,
            memory: self.memory,
        })
    }
}

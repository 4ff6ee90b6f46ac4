//! The options that `ted`, `diff` and `classify` share.

use std::path::PathBuf;

use dtdsim_core::prose::counted;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Result};
use dtdsim_files::Resource;
use dtdsim_read::Reader;
use dtdsim_ted::edit::{Costs, Engine, Ops};
use dtdsim_ted::learn::{Metric, Model, Objective, Score, Scorer};
use rustc_hash::FxHashSet;

use crate::cli::choices::choices;

#[derive(clap::Args)]
#[command(next_help_heading = "Edits")]
pub struct EditArgs {
    /// A table of from, to and cost; what it leaves out costs 0 if equal, otherwise 1
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// A model that train-ed saved, or its printed table; documents are read with its view
    #[arg(long, value_name = "FILE", conflicts_with = "costs")]
    model: Option<PathBuf>,
    /// What one deletion or insertion takes [default: node, or the model's]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = choices::<Ops>())]
    ops: Option<Ops>,
    /// The most memory for tables, such as 500M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
}

/// The options, with the file that they name read.
pub struct Edits<'a> {
    args: &'a EditArgs,
    model: Option<Model>,
    /// With a model, those of its likeliest script.
    pub costs: Costs,
}

impl EditArgs {
    pub fn is_given(&self) -> bool {
        self.costs.is_some() || self.model.is_some() || self.ops.is_some()
    }

    /// Reads the costs or the model, and gives `reader` the model's view.
    pub fn load(&self, reader: &mut Reader) -> Result<Edits<'_>> {
        let text = |file: &PathBuf| reader.resolver.read_text(&Resource::named(file));
        let Some(file) = &self.model else {
            let costs = self.costs.as_ref().map(|file| Costs::parse(file, &text(file)?)).transpose()?;
            return Ok(Edits { args: self, model: None, costs: costs.unwrap_or_default() });
        };
        let model = Model::parse(file, &text(file)?)?.with_ops(self.ops);
        reader.view = model.view_given(&reader.view).map_err(|error| error.in_file(file))?;
        Ok(Edits { args: self, costs: model.costs()?, model: Some(model) })
    }
}

impl Edits<'_> {
    /// The edits from a document to a known one. A conditional model is asked the other way round,
    /// since what matters is how likely the document is, given the known one.
    pub fn for_classifying(self) -> Result<Self> {
        match self.model {
            Some(model) if model.settings().objective == Objective::Conditional => {
                let model = model.reversed();
                Ok(Self { costs: model.costs()?, model: Some(model), ..self })
            }
            _ => Ok(self),
        }
    }

    /// The distances among `trees`. Only a model has a `score`.
    pub fn metric<'t>(
        &self,
        reader: &Reader,
        trees: &'t [NamedTree],
        score: Score,
        normalise: bool,
    ) -> Result<Metric<'t>> {
        let Some(model) = self.model.as_ref().filter(|_| score != Score::Best) else {
            return Ok(Metric::Exact(self.engine(reader, trees).normalised(normalise).into()));
        };
        if normalise {
            return Err(Error::usage("with a model, --normalise needs --score best"));
        }
        self.note_unseen(reader, trees);
        let forest = Vec::from_iter(trees.iter().map(|named| &named.tree));
        Ok(Metric::Stochastic(Scorer::new(&forest, model, score).with_memory(self.args.memory).into()))
    }

    fn note_unseen(&self, reader: &Reader, trees: &[NamedTree]) {
        let Some(model) = &self.model else { return };
        let labels = trees.iter().flat_map(|named| named.tree.labels());
        let unseen: FxHashSet<_> = labels.filter(|&&label| !model.has_seen(label)).collect();
        if let Some(first) = unseen.iter().min() {
            let labels = counted(unseen.len(), "label");
            reader
                .diagnostics()
                .note(format!("the model has not seen {labels} of these trees, such as {first:?}"));
        }
    }

    /// An engine for `trees`, with a note on whatever in the cost table did not take effect.
    pub fn engine(&self, reader: &Reader, trees: &[NamedTree]) -> Engine {
        let (Self { args, costs, .. }, forest) =
            (self, Vec::from_iter(trees.iter().map(|named| &named.tree)));
        let ops = self.model.as_ref().map_or(args.ops.unwrap_or_default(), |model| model.settings().ops);
        let engine = Engine::new(&forest, costs, ops).with_memory(args.memory);
        self.note_unseen(reader, trees);
        let Some(file) = &args.costs else { return engine };
        let note = |text: String| reader.diagnostics().note(format!("{}: {text}", file.display()));
        let present: FxHashSet<_> = forest.iter().flat_map(|tree| tree.labels()).collect();
        let absent = Vec::from_iter(costs.labels().into_iter().filter(|label| !present.contains(label)));
        if let Some(first) = absent.first() {
            note(format!("no tree has {} of this table, such as {first:?}", counted(absent.len(), "label")));
        }
        if engine.rounding() > 1e-6 {
            let share = 100.0 * engine.rounding();
            note(format!(
                "the costs span too many digits, so the smallest were rounded by up to {share:.4}%"
            ));
        }
        engine
    }
}

pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|&value| value >= 0.0).ok_or("expected a number, 0 or more")
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let unit = unit.strip_suffix('b').unwrap_or(&unit);
    let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000.0), |prefix| (prefix, 1024.0));
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    let (number, power) = not_negative(number).ok().zip(power).ok_or("expected a size such as 500M or 8G")?;
    Ok((number * f64::powi(base, power as i32)) as u64)
}

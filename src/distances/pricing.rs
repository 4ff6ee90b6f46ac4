//! What edits cost, and the distances that follow.

use std::path::{Path, PathBuf};

use dtdsim_core::prose::counted;
use dtdsim_files::Resource;
use dtdsim_ted::learn::Metric;
use rustc_hash::FxHashSet;

use crate::{
    Costs, Diagnostics, Engine, Error, Model, NamedTree, Objective, Ops, Reader, Result, Score, Scorer,
};

/// Rounding a cost by less than this share is not worth a note.
const SLIGHT_ROUNDING: f64 = 1e-6;

/// What edits cost: unit costs by default, or a table, or a learned model.
///
/// It leads to [`Pricing::distances`], [`Pricing::listed`], [`Pricing::diff`] and [`Pricing::classify`].
/// Those note whatever in a table or model does not fit the trees.
#[derive(Clone, Debug, Default)]
pub struct Pricing {
    /// With a model, those of its likeliest script.
    costs: Costs,
    costs_file: Option<PathBuf>,
    model: Option<Model>,
    ops: Ops,
    score: Option<Score>,
    is_normalised: bool,
    memory: Option<u64>,
}

impl Pricing {
    /// Prices by `costs`.
    pub fn of_costs(costs: Costs) -> Self {
        Self { costs, ..Self::default() }
    }

    /// Prices by `model`. The trees must have been read with its view: see [`Model::view_given`].
    pub fn of_model(model: Model) -> Result<Self> {
        Ok(Self { costs: model.costs()?, ops: model.settings().ops, model: Some(model), ..Self::default() })
    }

    /// Reads a table of `from`, `to` and `cost`.
    pub fn read_costs(reader: &Reader, file: &Path) -> Result<Self> {
        let costs = Costs::parse(file, &reader.resolver.read_text(&Resource::named(file))?)?;
        Ok(Self { costs_file: Some(file.into()), ..Self::of_costs(costs) })
    }

    /// Reads a saved model or its printed table, and gives `reader` the model's view.
    pub fn read_model(reader: &mut Reader, file: &Path) -> Result<Self> {
        let model = Model::parse(file, &reader.resolver.read_text(&Resource::named(file))?)?;
        reader.view = model.view_given(&reader.view).map_err(|error| error.in_file(file))?;
        Self::of_model(model)
    }

    /// Sets what one deletion or insertion takes, in place of a single node or the model's own choice.
    #[must_use]
    pub fn with_ops(self, ops: Option<Ops>) -> Self {
        Self { ops: ops.unwrap_or(self.ops), model: self.model.map(|model| model.with_ops(ops)), ..self }
    }

    /// Chooses the distance that a model gives. It is [`Score::Normalised`] by default, and
    /// [`Score::Best`] for classifying.
    #[must_use]
    pub fn with_score(self, score: Option<Score>) -> Self {
        Self { score, ..self }
    }

    /// See [`Engine::normalised`]. With a model, this needs [`Score::Best`].
    #[must_use]
    pub fn normalised(self, is_normalised: bool) -> Self {
        Self { is_normalised, ..self }
    }

    /// Keeps the tables within `bytes`, in place of what the system has free.
    #[must_use]
    pub fn with_memory(self, bytes: Option<u64>) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The cost of each edit. With a model, those whose cheapest script is its likeliest.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// The model, if there is one.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// The edits from a document to a known one. A conditional model is asked the other way round,
    /// since what matters is how likely the document is, given the known one.
    pub(super) fn for_classifying(&self) -> Result<Self> {
        let mut pricing = self.clone().with_score(self.score.or(Some(Score::Best)));
        if let Some(model) =
            pricing.model.take_if(|model| model.settings().objective == Objective::Conditional)
        {
            let model = model.reversed();
            (pricing.costs, pricing.model) = (model.costs()?, Some(model));
        }
        Ok(pricing)
    }

    pub(super) fn metric<'t>(&self, trees: &'t [NamedTree], diagnostics: &Diagnostics) -> Result<Metric<'t>> {
        let score = self.score.unwrap_or(Score::Normalised);
        let Some(model) = self.model.as_ref().filter(|_| score != Score::Best) else {
            return Ok(Metric::Exact(self.engine(trees, diagnostics).into()));
        };
        if self.is_normalised {
            return Err(Error::usage("with a model, --normalise needs --score best"));
        }
        self.note_unseen(trees, diagnostics);
        let scorer = Scorer::new(&Vec::from_iter(trees.iter().map(|named| &named.tree)), model, score)
            .with_memory(self.memory)
            .with_cancellation(diagnostics.cancellation());
        Ok(Metric::Stochastic(scorer.into()))
    }

    /// An engine for `trees` under [`Pricing::costs`].
    pub fn engine(&self, trees: &[NamedTree], diagnostics: &Diagnostics) -> Engine {
        let engine =
            Engine::new(&Vec::from_iter(trees.iter().map(|named| &named.tree)), &self.costs, self.ops)
                .normalised(self.is_normalised)
                .with_memory(self.memory)
                .with_cancellation(diagnostics.cancellation());
        self.note_unseen(trees, diagnostics);
        self.note_lost_costs(trees, &engine, diagnostics);
        engine
    }

    fn note_unseen(&self, trees: &[NamedTree], diagnostics: &Diagnostics) {
        let Some(model) = &self.model else { return };
        let labels = trees.iter().flat_map(|named| named.tree.labels());
        let unseen: FxHashSet<_> = labels.filter(|label| !model.has_seen(label)).collect();
        if let Some(first) = unseen.iter().min() {
            let labels = counted(unseen.len(), "label");
            diagnostics.note(format!("the model has not seen {labels} of these trees, such as {first:?}"));
        }
    }

    /// Notes whatever in a table of costs did not take effect.
    fn note_lost_costs(&self, trees: &[NamedTree], engine: &Engine, diagnostics: &Diagnostics) {
        let Some(file) = &self.costs_file else { return };
        let note = |text: String| diagnostics.note(format!("{}: {text}", file.display()));
        let present: FxHashSet<_> = trees.iter().flat_map(|named| named.tree.labels()).collect();
        let absent = Vec::from_iter(self.costs.labels().into_iter().filter(|label| !present.contains(label)));
        if let Some(first) = absent.first() {
            note(format!("no tree has {} of this table, such as {first:?}", counted(absent.len(), "label")));
        }
        if engine.rounding() > SLIGHT_ROUNDING {
            let share = 100.0 * engine.rounding();
            note(format!(
                "the costs span too many digits, so the smallest were rounded by up to {share:.4}%"
            ));
        }
    }
}

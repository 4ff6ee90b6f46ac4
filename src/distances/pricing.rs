//! What edits cost, and the distances that follow.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use dtdsim_core::prose::counted;
use dtdsim_core::table::sheet;
use dtdsim_ted::learn::Metric;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Costs, Diagnostics, Engine, Error, Label, Model, NamedTree, Objective, Ops, Reader, Result, Score, Scorer,
};

/// Rounding a cost by less than this share is not worth a note.
const SLIGHT_ROUNDING: f64 = 1e-6;

/// What edits cost: unit costs by default, or a table, or a learned model.
///
/// It leads to [`Pricing::distances`], [`Pricing::listed`], [`Pricing::streamed`], [`Pricing::diff`],
/// [`Pricing::review_files`] and [`Pricing::classify`]. Those note whatever in a table or model does not fit
/// the trees.
#[derive(Clone, Debug, Default)]
pub struct Pricing {
    /// With a model, those of its likeliest script.
    costs: Costs,
    costs_file: Option<PathBuf>,
    model: Option<Model>,
    pub(super) ops: Ops,
    pub(super) score: Option<Score>,
    is_normalised: bool,
    pub(super) memory: Option<u64>,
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
        let costs = Costs::parse(file, &reader.resolver.read_text(&reader.resolver.named(file))?)?;
        Ok(Self { costs_file: Some(file.into()), ..Self::of_costs(costs) })
    }

    /// Reads a saved model or its printed table, and gives `reader` the model's view.
    pub fn read_model(reader: &mut Reader, file: &Path) -> Result<Self> {
        let model = Model::parse(file, &reader.resolver.read_text(&reader.resolver.named(file))?)?;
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
            return Ok(Metric::Exact(self.engine(trees, diagnostics)?.into()));
        };
        if self.is_normalised {
            return Err(Error::usage("with a model, --normalise needs --score best"));
        }
        let fitted = self.with_stand_ins(trees, diagnostics);
        let model = fitted.as_ref().unwrap_or(model);
        let scorer = Scorer::new(&Vec::from_iter(trees.iter().map(|named| &named.tree)), model, score)
            .with_memory(self.memory)
            .with_cancellation(diagnostics.cancellation());
        Ok(Metric::Stochastic(scorer.into()))
    }

    /// An engine for `trees`.
    pub fn engine(&self, trees: &[NamedTree], diagnostics: &Diagnostics) -> Result<Engine> {
        Ok(self.engine_with(&*self.costs_for(trees, diagnostics)?, trees, diagnostics))
    }

    pub(super) fn engine_with(
        &self,
        costs: &Costs,
        trees: &[NamedTree],
        diagnostics: &Diagnostics,
    ) -> Engine {
        let trees = Vec::from_iter(trees.iter().map(|named| &named.tree));
        self.set_up(Engine::new(&trees, costs, self.ops), diagnostics)
    }

    pub(super) fn set_up(&self, engine: Engine, diagnostics: &Diagnostics) -> Engine {
        let engine = engine
            .normalised(self.is_normalised)
            .with_memory(self.memory)
            .with_cancellation(diagnostics.cancellation());
        if let Some(file) = self.costs_file.as_ref().filter(|_| engine.rounding() > SLIGHT_ROUNDING) {
            let (file, share) = (file.display(), 100.0 * engine.rounding());
            diagnostics.note(format!(
                "{file}: the costs span too many digits, so the smallest were rounded by up to {share:.4}%"
            ));
        }
        engine
    }

    /// The costs, fitted to the labels that `trees` have.
    pub(super) fn costs_for(&self, trees: &[NamedTree], diagnostics: &Diagnostics) -> Result<Cow<'_, Costs>> {
        if let Some(model) = self.with_stand_ins(trees, diagnostics) {
            return model.costs().map(Cow::Owned);
        }
        Ok(self.costs_respelt(|| labels_of(trees), diagnostics))
    }

    /// The costs, with those from a file fitted to the `labels` of some trees.
    pub(super) fn costs_respelt<'l>(
        &self,
        labels: impl FnOnce() -> FxHashSet<&'l Label>,
        diagnostics: &Diagnostics,
    ) -> Cow<'_, Costs> {
        let Some(file) = &self.costs_file else { return Cow::Borrowed(&self.costs) };
        // A table that was typed on one system may spell an accented name otherwise than the documents.
        let mut present: FxHashMap<Cow<str>, Vec<Label>> = FxHashMap::default();
        for label in labels() {
            present.entry(sheet::composed(label.as_str())).or_default().push(label.clone());
        }
        let spellings =
            |label: &Label| present.get(&sheet::composed(label.as_str())).cloned().unwrap_or_default();
        let absent =
            Vec::from_iter(self.costs.labels().into_iter().filter(|label| spellings(label).is_empty()));
        if let Some(first) = absent.first() {
            let (file, labels) = (file.display(), counted(absent.len(), "label"));
            diagnostics.note(format!("{file}: no tree has {labels} of this table, such as {first:?}"));
        }
        Cow::Owned(self.costs.respelt(spellings))
    }

    /// Notes the labels of `trees` that the model has not seen, and gives the model that places them, if any.
    pub(super) fn with_stand_ins(&self, trees: &[NamedTree], diagnostics: &Diagnostics) -> Option<Model> {
        let model = self.model.as_ref()?;
        let mut unseen = Vec::from_iter(labels_of(trees).into_iter().filter(|label| !model.has_seen(label)));
        unseen.sort_unstable();
        let (labels, first) = (counted(unseen.len(), "label"), unseen.first()?);
        diagnostics.note(format!("the model has not seen {labels} of these trees, such as {first:?}"));
        model.with_stand_ins(&unseen)
    }
}

fn labels_of(trees: &[NamedTree]) -> FxHashSet<&Label> {
    trees.iter().flat_map(|named| named.tree.labels()).collect()
}

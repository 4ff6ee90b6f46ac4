//! Training on documents.

use dtdsim_core::{Diagnostics, Result};
use dtdsim_read::{AnnotatedPairs, Pairs};
use dtdsim_ted::learn::{Mapper, Model, Progress, Training};
use rayon::prelude::*;

use crate::Content;
use crate::conversion::Conversion;
use crate::habits::{self, Ballot};
use crate::observe::observe;

/// Learns from pairs, guided by the content of those that are documents, whose habits it also counts.
///
/// `watch` sees the model after each pass, before it has its habits.
pub fn train(
    training: &Training,
    (Pairs { trees, pairs }, contents): &AnnotatedPairs<Content>,
    diagnostics: &Diagnostics,
    watch: impl FnMut(Progress, &Model) -> Result<()>,
) -> Result<Model> {
    if pairs.iter().all(|&(a, b)| contents[a].is_none() || contents[b].is_none()) {
        return training.on_pairs(trees, pairs, diagnostics, watch);
    }
    let conversions = for_each(pairs, "aligning", diagnostics, |&(a, b)| {
        Conversion::new([&trees[a].tree, &trees[b].tree], [contents[a].as_ref(), contents[b].as_ref()])
    })?;
    let anchors = Vec::from_iter(conversions.iter().map(|conversion| conversion.anchors.clone()));
    let model = training.on_anchored_pairs(trees, pairs, &anchors, diagnostics, watch)?;

    let mapper = Mapper::new(&model, training.memory, diagnostics.cancellation())?;
    let ballots = for_each(&conversions, "counting", diagnostics, |conversion| {
        let (observations, _) = observe(conversion, &conversion.mapping(&mapper, &model)?);
        Ok(Ballot::new(habits::poll(conversion.trees, &observations)))
    })?;
    Ok(model.with_habits(habits::count(&ballots)))
}

/// The results of `work` on all threads, or the error of the first item that fails.
fn for_each<'i, I: Sync, T: Send>(
    items: &'i [I],
    activity: &'static str,
    diagnostics: &Diagnostics,
    work: impl Fn(&'i I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let meter = diagnostics.progress(activity, items.len() as u64);
    let run =
        |item| diagnostics.cancellation().check().and_then(|()| work(item)).inspect(|_| meter.advance(1));
    items.par_iter().with_max_len(1).map(run).collect::<Vec<_>>().into_iter().collect()
}

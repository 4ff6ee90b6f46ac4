//! Trees in classes, and pairing them for training.

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Label, Result};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use super::metric::Metric;
use super::model::Model;
use super::score::{Score, Scorer};
use super::train::{Training, alphabet};
use crate::edit::{Costs, Engine, Watch};

/// How a tree's partner is chosen among the others of its class.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, VariantArray, EnumString, EnumMessage, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Pairing {
    /// The nearest under unit costs
    #[default]
    Nearest,
    /// The likeliest when all operations are equally likely, as in the paper
    Paper,
}

/// The trees of some named inputs. One with no class of its own takes its input's name.
pub fn in_classes(inputs: Vec<(String, Vec<NamedTree>)>) -> Vec<NamedTree> {
    let of_input = |(name, trees): (String, Vec<NamedTree>)| {
        trees
            .into_iter()
            .map(move |named| NamedTree { class: named.class.or_else(|| Some(Label::new(&name))), ..named })
    };
    inputs.into_iter().flat_map(of_input).collect()
}

/// The places of the trees of each class.
pub(super) fn members(trees: &[NamedTree]) -> Result<Vec<Vec<usize>>> {
    let mut places = Vec::from_iter(0..trees.len());
    places.sort_by_key(|&place| &trees[place].class);
    let classes: Vec<_> = places.chunk_by(|&a, &b| trees[a].class == trees[b].class).map(Vec::from).collect();
    if classes.len() == trees.len() {
        return Err(Error::usage(
            "no class has two trees; give a folder for each class, or a bracket file with a class and a tab \
             before each tree",
        ));
    }
    Ok(classes)
}

/// Each tree that is not alone in its class, with its partner.
pub(super) fn pairs(
    trees: &[NamedTree],
    pairing: Pairing,
    training: &Training,
    diagnostics: &Diagnostics,
) -> Result<Vec<(usize, usize)>> {
    let Training { settings, memory, .. } = training;
    let forest = Vec::from_iter(trees.iter().map(|named| &named.tree));
    let metric = match pairing {
        Pairing::Nearest => {
            let engine = Engine::new(&forest, &Costs::default(), settings.ops).with_memory(*memory);
            Metric::Exact(engine.with_cancellation(diagnostics.cancellation()).into())
        }
        Pairing::Paper => {
            let mut uniform = Model::blank(alphabet(trees), alphabet(trees), settings.clone())?;
            uniform.table.fill(1.0 / uniform.table.len() as f64);
            let scorer = Scorer::new(&forest, &uniform, Score::Joint).with_memory(*memory);
            Metric::Stochastic(scorer.with_cancellation(diagnostics.cancellation()).into())
        }
    };
    let classes = members(trees)?;
    let meter = diagnostics.progress("pairing", classes.iter().map(|class| class.len().pow(2) as u64).sum());
    let (watch, mut pairs) = (Watch { trees, diagnostics, meter }, Vec::new());
    for class in &classes {
        let partners = metric.nearest(class, class, 1, &watch)?;
        pairs.extend(
            class.iter().zip(partners).filter_map(|(&tree, found)| Some((tree, found.first()?.tree))),
        );
    }
    Ok(pairs)
}

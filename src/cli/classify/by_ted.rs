//! `classify --by ted`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use dtdsim_core::tree::NamedTree;
use dtdsim_core::{Error, Label, Result};
use dtdsim_read::Reader;
use dtdsim_ted::learn::{self, Score, Vote};

use super::verdicts::{Verdict, Verdicts};
use crate::cli::choices::choices;
use crate::cli::ted::options::EditArgs;

#[derive(clap::Args)]
pub struct TedArgs {
    #[command(flatten)]
    edit: EditArgs,
    /// The distance that --model gives [default: best]
    #[arg(long, requires = "model", ignore_case = true, help_heading = "Edits")]
    #[arg(value_parser = choices::<Score>())]
    score: Option<Score>,
    /// Let this many nearest documents vote [default: 1]
    #[arg(short, long = "neighbours", alias = "neighbors", value_name = "K", help_heading = "Edits")]
    k: Option<NonZeroUsize>,
}

impl TedArgs {
    pub fn is_given(&self) -> bool {
        self.k.is_some() || self.edit.is_given()
    }

    /// With no `inputs`, each training tree is classified by the others.
    pub fn classify(&self, reader: &mut Reader, train: &[PathBuf], inputs: &[PathBuf]) -> Result<Verdicts> {
        let edits = self.edit.load(reader)?.for_classifying()?;
        let mut trees = learn::in_classes(reader.trees_by_input(train)?);
        let known = trees.len();
        let classes: BTreeSet<Label> = trees.iter().filter_map(|named| named.class).collect();
        for (name, of_input) in reader.trees_by_input(inputs)? {
            let class = classes.get(&Label::new(&name)).copied();
            trees.extend(
                of_input.into_iter().map(|named| NamedTree { class: named.class.or(class), ..named }),
            );
        }
        let first = if inputs.is_empty() { 0 } else { known };
        if known == 0 || trees.len() < 2 || trees.len() == first {
            return Err(Error::usage("there is no pair of trees to compare"));
        }
        let metric = edits.metric(reader, &trees, self.score.unwrap_or(Score::Best), false)?;
        let votes = learn::classify(
            &trees,
            known,
            first,
            &metric,
            self.k.map_or(1, usize::from),
            reader.diagnostics(),
        );
        let verdict = |(named, Vote { class, votes, nearest }): (&NamedTree, Vote)| Verdict {
            document: named.name.clone(),
            collection: class,
            actual: named.class,
            scores: vec![nearest.distance.into(), trees[nearest.tree].name.clone().into(), votes.into()],
        };
        let voted = trees[first..].iter().zip(votes).filter_map(|(named, vote)| Some((named, vote?)));
        let score_names = ["distance", "nearest", "votes"].map(String::from).into();
        Ok(Verdicts { score_names, rows: voted.map(verdict).collect() })
    }
}

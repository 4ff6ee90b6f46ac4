//! `classify --by ted`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::cli::choices::choices;
use crate::cli::ted::options::EditArgs;
use crate::{Classification, Reader, Result, Score, Vote};

#[derive(clap::Args)]
pub struct TedArgs {
    #[command(flatten)]
    edit: EditArgs,
    /// The distance that --model gives [default: best]
    #[arg(long, requires = "model", ignore_case = true, help_heading = "Edits")]
    #[arg(value_parser = choices::<Score>())]
    score: Option<Score>,
    /// Let this many nearest documents vote [default: 1, or as the model has learned]
    #[arg(short, long = "neighbours", alias = "neighbors", value_name = "K", help_heading = "Edits")]
    k: Option<NonZeroUsize>,
}

impl TedArgs {
    pub fn is_given(&self) -> bool {
        self.k.is_some() || self.edit.is_given()
    }

    /// With no `inputs`, each training tree is classified by the others.
    pub fn classify(
        &self,
        reader: &mut Reader,
        train: &[PathBuf],
        inputs: &[PathBuf],
    ) -> Result<Classification<Vote>> {
        let pricing = self.edit.pricing(reader)?.with_score(self.score);
        pricing.classify(reader, train, inputs, self.k.map(usize::from))
    }
}

//! `classify --by likelihood`.

use std::path::PathBuf;

use crate::cli::grouping::GroupArgs;
use crate::cli::strays::StrayArgs;
use crate::{Classification, Classify, Likelihood, Reader, Result};

#[derive(clap::Args)]
pub struct LikelihoodArgs {
    #[command(flatten)]
    groups: GroupArgs,
    #[command(flatten)]
    strays: StrayArgs,
    /// Give each document its likeliest collection, however poorly it fits, and never none
    #[arg(long)]
    closest: bool,
}

impl LikelihoodArgs {
    pub fn is_grouped(&self) -> bool {
        self.groups.is_given()
    }

    /// With no `inputs`, each training document is classified by the others.
    pub fn classify(
        &self,
        reader: &Reader,
        train: &[PathBuf],
        inputs: &[PathBuf],
    ) -> Result<Classification<Likelihood>> {
        let (train, inputs) = (reader.collections(train)?, reader.collections(inputs)?);
        let classify = Classify { grouping: self.groups.grouping()?, closest: self.closest };
        if inputs.is_empty() {
            classify.leave_one_out(reader, &train)
        } else {
            classify.run(reader, &train, &inputs)
        }
    }
}

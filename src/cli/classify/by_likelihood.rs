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
}

impl LikelihoodArgs {
    pub fn is_grouped(&self) -> bool {
        self.groups.group_by.is_some()
    }

    /// With no `inputs`, each training document is classified by the others.
    pub fn classify(
        &self,
        reader: &Reader,
        train: &[PathBuf],
        inputs: &[PathBuf],
    ) -> Result<Classification<Likelihood>> {
        let (train, inputs) = (reader.collections(train)?, reader.collections(inputs)?);
        let classify = Classify { grouping: self.groups.grouping()?, strays: self.strays.into() };
        if inputs.is_empty() {
            classify.leave_one_out(reader, &train)
        } else {
            classify.run(reader, &train, &inputs)
        }
    }
}

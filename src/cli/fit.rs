//! `dtdsim fit`.

use std::path::PathBuf;
use std::sync::Arc;

use super::Outcome;
use super::grouping::GroupArgs;
use super::output::{Format, OutputArgs, formats, write_to};
use super::reading::ReadArgs;
use crate::{Diagnostics, Profile, Result, Shard};

/// Save a collection's counts as a profile, or merge profiles
///
/// A profile stands in for its collection wherever counts suffice, and needs no schema files.
/// Several inputs merge into one, exactly. It prints how many documents and nodes were saved.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  dtdsim fit corpora/essays -o essays.profile
  dtdsim fit essays.profile new-essays/ -o all-essays.profile
  dtdsim fit pmc/ --group-by journal-title --shard 3/64 -o part3.profile
  dtdsim fit part*.profile -o journals.profile && dtdsim matrix journals.profile --top 5")]
pub struct Args {
    /// Folders, archives, documents or profiles
    #[arg(value_name = "COLLECTION")]
    collections: Vec<PathBuf>,
    /// Write the profile to FILE, whole or not at all
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    profile: PathBuf,
    /// Read only part K of N of the documents; merging all N parts gives the whole profile
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Format of the summary [default: table on a terminal; otherwise tsv]
    #[arg(long, value_parser = formats(&[]), ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    groups: GroupArgs,
    #[command(flatten)]
    read: ReadArgs,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, Some(&self.profile))?;
        let collections =
            reader.collections(&self.groups.inputs(&reader, &self.read, &self.collections)?)?;
        let grouping = self.groups.grouping()?;
        let profile = match self.shard {
            Some(shard) => Profile::fit_shard(&reader, &collections, &grouping, shard)?,
            None => Profile::fit(&reader, &collections, &grouping)?,
        };
        write_to(Some(&self.profile), |out| profile.write(out))?;
        if self.profile.as_os_str() != "-" {
            self.summarise(&profile)?;
        }
        Ok(Outcome::Done)
    }

    fn summarise(&self, profile: &Profile) -> Result<()> {
        let mut sizes = profile.sizes();
        for whole in sizes.groups.iter_mut().filter(|group| group.name.is_empty()) {
            whole.name = self.profile.display().to_string();
        }
        OutputArgs { file: None, format: self.format }.print(&sizes)
    }
}

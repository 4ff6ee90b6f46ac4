//! `classify --by likelihood`.

use std::path::PathBuf;

use dtdsim_core::{Error, Label, Result};
use dtdsim_corpus::corpus::{Gathering, Summary, Usage};
use dtdsim_corpus::survey::{self, Classified, Classifier, Examples};
use dtdsim_read::{Collection, Reader};

use super::verdicts::{Verdict, Verdicts};
use crate::cli::grouping::GroupArgs;
use crate::cli::strays::StrayArgs;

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
    pub fn classify(&self, reader: &Reader, train: &[PathBuf], inputs: &[PathBuf]) -> Result<Verdicts> {
        let (train, inputs) =
            (self.groups.regroup(reader, reader.collections(train)?)?, reader.collections(inputs)?);
        if !inputs.is_empty() {
            let (names, usages) = self.gather::<Usage>(reader, train)?;
            let classified = Classifier::new(&Vec::from_iter(&usages)).classify_all(reader, &inputs)?;
            let class = |input: &Collection| names.iter().copied().find(|name| name.as_str() == input.name);
            return verdicts(classified, &names, &Vec::from_iter(inputs.iter().map(class)));
        }
        if let Some(Collection { name, .. }) = train.iter().find(|collection| collection.has_profile()) {
            return Err(Error::usage(format!(
                "{name} is a profile, which holds only counts; --leave-one-out needs the documents"
            )));
        }
        let (names, training) = self.gather::<Examples>(reader, train)?;
        verdicts(Examples::leave_one_out(&training), &names, &Vec::from_iter(names.iter().copied().map(Some)))
    }

    /// The collections' names and summaries.
    fn gather<T: Summary>(&self, reader: &Reader, train: Vec<Collection>) -> Result<(Vec<Label>, Vec<T>)> {
        let grouping = self.groups.grouping()?;
        let gathering =
            Gathering { reader, strays: self.strays.into(), wants_lines: false, beside_documents: true };
        let groups = gathering.grouped::<T>(&grouping.pool(train), &grouping)?;
        if groups.len() < 2 {
            return Err(Error::usage("classify needs at least two collections to choose among"));
        }
        Ok(groups.into_iter().map(|group| (Label::new(&group.collection.name), group.summary)).unzip())
    }
}

/// `classes` has, for each source of documents, the collection that they are known to belong to.
fn verdicts(classified: Vec<Classified>, names: &[Label], classes: &[Option<Label>]) -> Result<Verdicts> {
    if classified.is_empty() {
        return Err(Error::usage("there is no document to classify"));
    }
    let row = |Classified { file, source, verdict }| {
        let survey::Verdict { collection, score, runner_up, unseen } = verdict;
        let (runner_up, margin) = runner_up.map(|(next, margin)| (names[next], margin)).unzip();
        let scores = vec![score.into(), runner_up.into(), margin.into(), unseen.into()];
        Verdict { document: file, collection: names[collection], actual: classes[source], scores }
    };
    let score_names = ["score", "runner_up", "margin", "unseen"].map(String::from).into();
    Ok(Verdicts { score_names, rows: classified.into_iter().map(row).collect() })
}

//! The evidence of collections, from their documents and their profiles alike.

use dtdsim_core::{Error, Result};
use dtdsim_infer::Evidence;
use dtdsim_read::{Collection, Reader, Total};

use super::{Saved, Tally, shards};
use crate::counting::Wants;
use crate::gathering::Grouping;

/// That of each collection. If the run reads other documents `beside` these, a profile must have its very view.
pub fn evidence(reader: &Reader, collections: &[Collection], beside: bool) -> Result<Vec<Evidence>> {
    let wants = Wants { evidence: true, ..Wants::COUNTS };
    let (unread, saved) = super::split::<Tally>(reader, collections, &Grouping::Whole, wants, beside)?;
    if let Some(Saved { file, .. }) = saved.iter().find(|one| lacks_evidence(one)) {
        let cause = "this profile, or one merged into it, has format version 1, which holds too little for this; \
                     fit it again from its documents";
        return Err(Error::usage(cause).in_file(file.path()));
    }
    let (mut all, mut saved) = (Evidence::of_documents(reader, &unread)?, saved.into_iter().peekable());
    for (index, evidence) in all.iter_mut().enumerate() {
        let own = std::iter::from_fn(|| saved.next_if(|one| one.collection == index));
        let groups = shards::merge(own.map(|one| (one.file.path(), one.contents)))?;
        let shares = groups.into_values().flat_map(|group| group.0.into_values());
        shares.for_each(|share| evidence.merge(share.total.evidence));
    }
    Ok(all)
}

fn lacks_evidence(saved: &Saved<Tally>) -> bool {
    let mut shares = saved.contents.groups.values().flat_map(|group| group.0.values());
    shares.any(|share| share.total.lacks_evidence)
}

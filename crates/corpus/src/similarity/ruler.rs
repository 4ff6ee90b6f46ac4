//! Finding the small document that rules a collection's C(A, A).

use dtdsim_core::Result;
use dtdsim_files::Resource;
use dtdsim_read::{Collection, Reader, Source};
use rayon::prelude::*;

use super::{Evidence, Scratch, coemission};
use crate::automaton::Estimator;
use crate::counts::Counts;
use crate::gathering::{self, Strays};
use crate::solve::Wide;

/// A document is small if the mean one has at least this many times its nodes.
const SMALLNESS: u64 = 4;
/// It rules if it multiplies C(A, A) by this much, which at least halves most cosines.
const SWAY: f64 = 4.0;

/// A small document that the model finds so likely that little else matters.
pub struct Ruler<'a> {
    /// The index of its collection.
    pub collection: usize,
    /// The document.
    pub file: &'a Resource,
    /// Its size.
    pub nodes: u64,
    /// C(A, A) with it, over C(A, A) without it.
    pub sway: Wide,
}

impl<'a> Ruler<'a> {
    /// The ruler of each collection that has one. This reads the suspects again.
    pub fn find(reader: &Reader, collections: &'a [Evidence]) -> Result<Vec<Self>> {
        let suspect = |(collection, evidence): (usize, &'a Evidence)| {
            let (nodes, file) = evidence.smallest.as_ref().filter(|_| evidence.documents > 1)?;
            let is_small = SMALLNESS * nodes * (evidence.documents - 1) <= evidence.counts.nodes() - nodes;
            is_small.then_some(Self { collection, file, nodes: *nodes, sway: Wide::ONE })
        };
        let suspects: Vec<_> = collections.iter().enumerate().filter_map(suspect).collect();
        let alone = |suspect: &Self| Collection {
            name: suspect.file.path().display().to_string(),
            sources: vec![Source::Document(suspect.file.clone())],
        };
        let own_counts =
            gathering::count(reader, &Vec::from_iter(suspects.iter().map(alone)), Strays::default())?;
        let weigh = |scratch: &mut Scratch, (suspect, own): (Self, Counts)| {
            let all = Estimator::new(&collections[suspect.collection].counts);
            let (with, without) = (all.plain(), all.without(&own).plain());
            Ok(Self {
                sway: coemission(&with, &with, scratch)? / coemission(&without, &without, scratch)?,
                ..suspect
            })
        };
        let weighed = suspects.into_par_iter().zip(own_counts).map_init(Scratch::default, weigh);
        Ok(weighed
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .filter(|ruler| ruler.sway >= SWAY.into())
            .collect())
    }
}

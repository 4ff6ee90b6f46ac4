//! A tree that is ready to be compared.

use std::sync::OnceLock;

use super::dense;
use super::forest::{Forest, LabelId};
use super::gains::Gains;
use super::selkow::Family;

/// A tree, and what has been worked out about it for any pair.
#[derive(Debug)]
pub(super) struct Subject {
    pub forest: Forest,
    /// See [`Forest::spans`].
    pub spans: [u64; 2],
    /// The cost of deleting all of it.
    pub deleting: u64,
    /// The cost of inserting all of it.
    pub inserting: u64,
    plans: dense::Plans,
    family: OnceLock<Box<Family>>,
    mirrored_labels: OnceLock<Vec<LabelId>>,
}

impl Subject {
    pub fn new(forest: Forest, gains: &Gains) -> Self {
        Self {
            spans: forest.spans(),
            deleting: gains.replacing(&forest.labels, &[]),
            inserting: gains.replacing(&[], &forest.labels),
            forest,
            plans: dense::Plans::default(),
            family: OnceLock::new(),
            mirrored_labels: OnceLock::new(),
        }
    }

    pub fn visitor(&self) -> dense::Visitor<'_> {
        dense::Visitor { tree: &self.forest, spans: self.spans, plans: &self.plans }
    }

    pub fn labels(&self, is_mirrored: bool) -> &[LabelId] {
        if is_mirrored {
            self.mirrored_labels.get_or_init(|| self.forest.mirrored().0.labels)
        } else {
            &self.forest.labels
        }
    }

    pub fn family(&self) -> &Family {
        self.family.get_or_init(|| Box::new(Family::new(&self.forest)))
    }
}

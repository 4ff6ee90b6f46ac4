//! What format version 1 stored beside transitions. These types are frozen.

use dtdsim_core::Label;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::Tally;
use super::format::Sections;
use crate::choice::{NOTHING, Occasion};
use crate::counting::{Sampling, Wants};
use crate::counts::Counts;
use crate::holders::Holders;
use crate::inventory::{Count, Inventory};
use crate::usage::{Moments, Usage};

/// The postcard record of a [`StoredUsage`].
#[derive(Deserialize)]
pub struct UsageRecord(Vec<u8>);

/// It has only the first two kinds of [`Occasion`].
#[derive(Deserialize)]
struct StoredUsage {
    reached: Vec<(Occasion, Holders)>,
    chosen: Vec<((Occasion, Option<Label>), Moments)>,
    children: FxHashMap<(Label, Label), Holders>,
}

impl Sections for UsageRecord {
    fn restore(&self, counts: Counts, wants: Wants) -> Option<Tally> {
        if wants.samples == Sampling::None && wants.fields.is_none() {
            return Some(Tally { counts, lacks_evidence: true, ..Tally::default() });
        }
        let stored: StoredUsage = postcard::from_bytes(&self.0).ok()?;
        let (inventory, usage) = (stored.inventory(&counts), stored.usage());
        Some(Tally { counts, usage, inventory, lacks_evidence: true, ..Tally::default() })
    }
}

impl StoredUsage {
    fn usage(self) -> Usage {
        let mut usage = Usage { lacks_attributes: true, ..Usage::default() };
        for (occasion, reached) in self.reached {
            usage.occasions.entry(occasion).or_default().reached = reached;
        }
        for ((occasion, option), moments) in self.chosen {
            let option = option.as_ref().map_or(NOTHING, Label::as_str);
            usage.occasions.entry(occasion.clone()).or_default().add(&occasion, option, moments);
        }
        usage
    }

    fn inventory(&self, counts: &Counts) -> Inventory {
        let mut inventory = Inventory { lacks_fields: true, ..Inventory::default() };
        let documents = self.reached.iter().find(|(occasion, _)| *occasion == Occasion::Vocabulary);
        inventory.total =
            Count::new(counts.nodes(), documents.map_or(Holders::NONE, |&(_, holders)| holders));
        for (choice, moments) in &self.chosen {
            if let (Occasion::Vocabulary, Some(element)) = choice {
                inventory.elements.insert(element.clone(), Count::new(0, moments.documents));
            }
        }
        inventory
            .children
            .extend(self.children.iter().map(|(pair, &holders)| (pair.clone(), Count::new(0, holders))));
        for (event, occurrences) in counts.events() {
            let count = match event.next {
                Some(child) => inventory.children.entry((event.parent, child)).or_default(),
                None => inventory.elements.entry(event.parent).or_default(),
            };
            count.occurrences += occurrences;
        }
        inventory
    }
}

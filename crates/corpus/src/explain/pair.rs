//! All that there is to say about two collections, in order.

use dtdsim_core::{Label, Result};
use dtdsim_read::Total;

use super::contrast::{Contrast, Portrait, Remark};
use super::{Explain, Observation, Topic};
use crate::counting::{CountedDocument, Sampling};
use crate::gathering::Summary;
use crate::inventory::{Count, Inventory};
use crate::profile::Tally;
use crate::similarity::{Evidence, Measure, Scratch};
use crate::usage::Usage;

/// What is known of one collection.
#[derive(Clone, Default)]
pub struct Subject {
    pub evidence: Evidence,
    pub inventory: Inventory,
    /// Empty unless the measure is `local`.
    pub usage: Usage,
}

impl Summary for Subject {
    fn add_document(&mut self, document: &CountedDocument) {
        self.evidence.add_document(document);
        self.inventory.add_document(document);
        if document.wants.samples != Sampling::None {
            self.usage.add_document(document);
        }
    }
}

impl Total for Subject {
    fn merge(&mut self, other: Self) {
        self.evidence.merge(other.evidence);
        self.inventory.merge(other.inventory);
        self.usage.merge(other.usage);
    }
}

impl From<Tally> for Subject {
    fn from(Tally { counts, usage, inventory, .. }: Tally) -> Self {
        Self { evidence: Tally { counts, ..Tally::default() }.into(), inventory, usage }
    }
}

/// An observation, and how clear a difference it shows: 1 for "always against never, in every document".
pub struct Ranked {
    pub observation: Observation,
    pub clarity: f64,
}

pub struct Pair<'p> {
    pub names: [&'p str; 2],
    pub sides: [&'p Subject; 2],
}

impl<'p> Pair<'p> {
    pub fn observations(&self, explain: &Explain) -> Result<Vec<Observation>> {
        let portraits = self.sides.map(|side| Portrait::new(&side.evidence.counts));
        let contrast = Contrast { names: self.names, sides: portraits.each_ref() };
        let substitutions = self.substitutions();
        // Whatever else is said of a substituted element follows from the substitution.
        let is_substituted =
            |label: &str| substitutions.iter().flat_map(|one| one.elements).any(|own| own.as_str() == label);

        let mut ranked = Vec::from_iter(substitutions.iter().map(|one| self.substitution(one)));
        let mut of_fields = self.field_differences();
        for one in &mut of_fields {
            if one.observation.element.as_ref().is_some_and(|element| is_substituted(element.as_str())) {
                one.clarity = 0.0;
            }
        }
        ranked.extend(of_fields);
        let mut sections = by_topic(ranked, explain.top);

        let habits_clarity = contrast.differences(1).next().map_or(0.0, |(top, _)| {
            let choice = top.event.choice();
            let labels =
                [choice.element(), choice.option, top.event.previous.as_ref().map_or("", Label::as_str)];
            let gap = contrast.rates(&top).gap();
            if labels.into_iter().any(is_substituted) {
                0.0
            } else {
                gap * self.support(self.counts(&top.event.parent))
            }
        });
        sections.push((habits_clarity, self.of_measure(&contrast, explain)?));
        sections.sort_by(|(a, _), (b, _)| b.total_cmp(a));

        let mut observations = Vec::from_iter(sections.into_iter().flat_map(|(_, section)| section));
        observations.extend(contrast.only(explain.top).into_iter().map(|remark| self.placed(remark)));
        observations.push(self.placed(contrast.subset(self.own_fields())));
        Ok(observations)
    }

    /// The terms of the measure, and the causes of a cosine of 0.
    fn of_measure(
        &self,
        contrast: &Contrast,
        &Explain { measure, top, .. }: &Explain,
    ) -> Result<Vec<Observation>> {
        let zeros = || contrast.zeros(top, &mut Scratch::default());
        let remarks = match measure {
            Measure::Local => return Ok(self.local_terms(top)),
            Measure::Js => [contrast.habits(top), zeros()?],
            _ => [zeros()?, contrast.elements(top)?],
        };
        Ok(remarks.into_iter().flatten().map(|remark| self.placed(remark)).collect())
    }

    fn placed(&self, Remark { topic, element, detail, example, rates }: Remark) -> Observation {
        let pattern = match topic {
            Topic::Only => element.as_ref().map(Label::to_string),
            _ => example.as_ref().map(|(_, event)| event.choice().pattern()),
        };
        let example = example.and_then(|(side, event)| self.sides[side].evidence.example(&event));
        Observation { element, example, rates, pattern, ..Observation::new(topic, detail) }
    }

    pub fn inventories(&self) -> [&'p Inventory; 2] {
        self.sides.map(|side| &side.inventory)
    }

    /// How often each side uses `element`.
    pub fn counts(&self, element: &Label) -> [&'p Count; 2] {
        self.inventories().map(|inventory| inventory.count(element))
    }

    /// How far a difference in something with these counts can be trusted: it may be one document's whim.
    pub fn support(&self, counts: [&Count; 2]) -> f64 {
        let documents = self.inventories().map(|inventory| inventory.total.documents.count() as f64);
        let shares = [0, 1].map(|side| counts[side].documents.count() as f64 / documents[side]);
        shares[0].min(shares[1]).sqrt()
    }
}

/// The `top` clearest observations of each topic, under the clarity of the first.
fn by_topic(mut ranked: Vec<Ranked>, top: usize) -> Vec<(f64, Vec<Observation>)> {
    ranked.sort_by(|a, b| {
        b.clarity.total_cmp(&a.clarity).then_with(|| a.observation.detail.cmp(&b.observation.detail))
    });
    let topics =
        [Topic::Substitution, Topic::Namespace, Topic::Attribute, Topic::Format, Topic::Value, Topic::Empty];
    let section = |topic: Topic| {
        let own = Vec::from_iter(ranked.extract_if(.., |one| one.observation.topic == topic).take(top));
        Some((own.first()?.clarity, own.into_iter().map(|one| one.observation).collect()))
    };
    topics.into_iter().filter_map(section).collect()
}

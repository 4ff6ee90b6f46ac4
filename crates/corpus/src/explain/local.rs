//! The terms of the `local` measure.

use std::collections::BTreeSet;

use dtdsim_core::prose::counted;
use dtdsim_core::{Label, Location};

use super::pair::Pair;
use super::{Observation, Rates, Topic, Whole};
use crate::choice::{Choice, NOTHING, Occasion};
use crate::counts::Event;
use crate::inventory::Field;
use crate::similarity::local::{emphasised, weight};

impl Pair<'_> {
    /// The `top` terms and then the rest as one, so that they add up to 1 minus the measure.
    pub fn local_terms(&self, top: usize) -> Vec<Observation> {
        let usages = self.sides.map(|side| &side.usage);
        let with_attributes = usages.iter().all(|usage| !usage.lacks_attributes);
        let is_dropped = |occasion| {
            usages
                .iter()
                .filter_map(|usage| usage.practice(occasion))
                .any(|one| one.options.exceeded().is_some())
        };
        let mut choices = BTreeSet::new();
        for (occasion, practice) in usages.iter().flat_map(|usage| &usage.occasions) {
            let occasion = occasion.borrowed();
            if weight(&occasion) > 0.0
                && (with_attributes || occasion.is_structural())
                && !is_dropped(occasion)
            {
                choices.extend(practice.options.iter().map(|(option, _)| Choice { occasion, option }));
            }
        }
        let (mut terms, mut mass) = (Vec::new(), 0.0);
        for choice in choices {
            let shares = usages.map(|usage| usage.documents_with(choice) as f64 / usage.documents() as f64);
            let (rates, weight) = (Rates { shares, of: Whole::Documents }, weight(&choice.occasion));
            mass += weight * (emphasised(shares[0]) + emphasised(shares[1]));
            terms.extend((rates.gap() > 0.0).then(|| (weight * emphasised(rates.gap()), choice, rates)));
        }
        terms.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (shown, rest) = terms.split_at(top.min(terms.len()));
        let habit = |&(term, choice, rates): &(f64, Choice, Rates)| Observation {
            element: Some(choice.element().into()),
            example: self.example(usize::from(rates.shares[1] > rates.shares[0]), choice),
            rates: Some(rates),
            pattern: Some(choice.pattern()),
            ..Observation::new(Topic::Habit(term / mass), format!("{}: {}", choice.words(), rates.words()))
        };
        let mut observations = Vec::from_iter(shown.iter().map(habit));
        if !rest.is_empty() {
            let sum: f64 = rest.iter().rev().map(|&(term, ..)| term).sum();
            observations.push(Observation::new(Topic::Rest(sum / mass), counted(rest.len(), "lesser habit")));
        }
        observations
    }

    fn example(&self, side: usize, Choice { occasion, option }: Choice) -> Option<Location> {
        let subject = self.sides[side];
        let used = |element: &Label, attribute: Option<Label>| {
            subject.inventory.fields.uses.get(&Field { element: element.clone(), attribute })
        };
        match occasion {
            Occasion::Vocabulary => None,
            Occasion::Children(parent, previous) => {
                let next = (option != NOTHING).then(|| option.into());
                subject.evidence.example(&Event { parent: parent.clone(), previous: previous.cloned(), next })
            }
            Occasion::Attributes(element) => used(element, Some(option.into()))?.count.example(),
            Occasion::Values(element, attribute) => {
                used(element, Some(attribute.clone()))?.values.entries()?.get(option)?.example()
            }
            Occasion::Formats(element, attribute) => {
                let mut formats = used(element, attribute.cloned())?.formats.iter();
                formats.find(|(format, _)| format.as_str() == option)?.1.example()
            }
        }
    }
}

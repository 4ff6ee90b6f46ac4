//! The attributes that two collections give one element at different rates, or under different names.

use std::collections::BTreeMap;

use dtdsim_core::Label;
use dtdsim_core::prose::counted;

use super::Topic;
use super::fields::{formats, values};
use super::pair::{Pair, Ranked};
use super::shift::{Alternative, aligned, overlap};
use crate::choice::Occasion;
use crate::inventory::Field;

/// Of an element's attributes, only so many on each side are tried as one another's new names.
const MOST_TRIED: usize = 30;

impl Pair<'_> {
    pub fn attribute_differences(&self) -> Vec<Ranked> {
        let mut by_element = BTreeMap::<&Label, [Vec<_>; 2]>::new();
        for (side, inventory) in self.inventories().into_iter().enumerate() {
            for (Field { element, attribute }, used) in &inventory.fields.uses {
                let counts = attribute.iter().map(|attribute| (attribute.as_str(), &used.count));
                by_element.entry(element).or_default()[side].extend(counts);
            }
        }
        let (mut found, mut renamings) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (element, sides) in by_element {
            let chances = self.counts(element);
            if chances.iter().any(|count| count.occurrences == 0) {
                continue;
            }
            let attribute =
                |(name, counts)| Alternative::new(name, counts, chances.map(|count| count.occurrences));
            let mut differing = Vec::from_iter(aligned(sides.map(Vec::into_iter)).into_iter().map(attribute));
            differing.retain(Alternative::is_notable);
            for [ours, theirs] in self.take_renamed(element, &mut differing) {
                let clarity = displaced([ours, theirs]) * self.support([ours.counts[0], theirs.counts[1]]);
                renamings.entry([ours.name, theirs.name]).or_default().push((element, ours, clarity));
            }
            found.extend(differing.into_iter().map(|one| {
                let words = format!("`{element}` has the attribute `{}`", one.name);
                self.ranked(Topic::Attribute, Occasion::Attributes(element), one, words, chances)
            }));
        }
        let [a, b] = self.names;
        found.extend(renamings.into_iter().filter_map(|([old, new], elements)| {
            let &(element, ours, clarity) = elements.iter().rev().max_by(|a, b| a.2.total_cmp(&b.2))?;
            let others = if elements.len() > 1 {
                format!(" and {}", counted(elements.len() - 1, "other element"))
            } else {
                String::new()
            };
            let words =
                format!("on `{element}`{others}, {a} has the attribute `{old}` where {b} has `{new}`");
            let ranked = self.ranked(
                Topic::Substitution,
                Occasion::Attributes(element),
                ours,
                words,
                self.counts(element),
            );
            Some(Ranked { clarity, ..ranked })
        }));
        found
    }

    /// Removes from `differing` each attribute of A that B has under another name, with that other.
    fn take_renamed<'a>(
        &self,
        element: &Label,
        differing: &mut Vec<Alternative<'a>>,
    ) -> Vec<[Alternative<'a>; 2]> {
        differing.sort_by(|a, b| b.rates.gap().total_cmp(&a.rates.gap()));
        let of_side = |side: usize| differing.iter().filter(move |one| one.side() == side).take(MOST_TRIED);
        let pairs = of_side(0).flat_map(|&ours| of_side(1).map(move |&theirs| [ours, theirs]));
        let mut candidates =
            Vec::from_iter(pairs.filter_map(|pair| Some((self.likeness(element, pair)?, pair))));
        candidates.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let mut renamed = Vec::new();
        for (_, pair) in candidates {
            if pair.iter().all(|wanted| differing.iter().any(|one| one.name == wanted.name)) {
                differing.retain(|one| pair.iter().all(|taken| taken.name != one.name));
                renamed.push(pair);
            }
        }
        renamed
    }

    /// How well one attribute stands in for the other, if it does: one must give way as the other comes,
    /// and they must take the same values or, at just the same rate, values of the same formats.
    fn likeness(&self, element: &Label, pair: [Alternative; 2]) -> Option<f64> {
        let fields = pair.map(|one| Field { element: element.clone(), attribute: Some(one.name.into()) });
        let uses = [0, 1].map(|side| &self.inventories()[side].fields.uses[&fields[side]]);
        let gaps = pair.map(|one| one.rates.gap());
        let balance = gaps[0].min(gaps[1]) / gaps[0].max(gaps[1]);
        let (of_values, of_formats) = (overlap(&values(uses)), overlap(&formats(&fields[0], uses)));
        let is_alike = (balance >= 0.5 && of_values >= 0.3) || (balance >= 0.9 && of_formats >= 0.5);
        (is_alike && displaced(pair) >= 0.9).then_some(balance + of_values + of_formats)
    }
}

/// The share of its uses that the more displaced of two attributes loses on the other side.
fn displaced(pair: [Alternative; 2]) -> f64 {
    let [a, b] = [0, 1].map(|side| pair[side].rates.gap() / pair[side].rates.shares[side]);
    a.max(b)
}

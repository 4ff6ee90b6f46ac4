//! What `explain` gives.

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Label, Location};

use crate::similarity::Measure;
use crate::solve::Wide;

/// What makes collections differ.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The measure that it explains.
    pub measure: Measure,
    /// The topic with the clearest difference first, and within a topic the most telling first.
    pub observations: Vec<Observation>,
}

/// One row of an [`Explanation`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observation {
    /// What it is about, with its figures.
    pub topic: Topic,
    /// The element concerned.
    pub element: Option<Label>,
    /// The observation in words.
    pub detail: String,
    /// A place that shows it. A profile has none.
    pub example: Option<Location>,
    /// The two figures of `detail`, as numbers.
    pub rates: Option<Rates>,
    /// The pattern by which `dtdsim find` lists its places.
    pub pattern: Option<String>,
    /// The group that is A, where each of many is compared with all the others.
    pub group: Option<String>,
}

/// What an [`Observation`] is about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Topic {
    /// A habit, with its term of 1 minus the measure.
    Habit(f64),
    /// The habits not listed, with the sum of their terms.
    Rest(f64),
    /// An element that both use, with the cosines of its child tags and of its subtrees.
    Element([Wide; 2]),
    /// An element or attribute that one side has where the other has another.
    Substitution,
    /// Names that are in different namespaces.
    Namespace,
    /// How often an element has an attribute.
    Attribute,
    /// How an attribute's values, or an element's text, are written.
    Format,
    /// Which values an attribute takes.
    Value,
    /// How often an element is empty.
    Empty,
    /// A cause of a cosine of 0.
    Zero,
    /// An element that just one side uses.
    Only,
    /// Whether one side's markup is part of the other's.
    Subset,
}

/// How often something occurs on each side, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// In A, and in B.
    pub shares: [f64; 2],
    /// What they are shares of.
    pub of: Whole,
}

/// What some [`Rates`] are shares of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Whole {
    /// The times that it could have occurred: the uses of its element or attribute, or of its place in one.
    Chances,
    /// All elements.
    Elements,
    /// All documents.
    Documents,
}

impl Topic {
    /// The word for it in a table.
    pub fn name(self) -> &'static str {
        match self {
            Topic::Habit(_) => "habit",
            Topic::Rest(_) => "rest",
            Topic::Element(_) => "element",
            Topic::Substitution => "substitution",
            Topic::Namespace => "namespace",
            Topic::Attribute => "attribute",
            Topic::Format => "format",
            Topic::Value => "value",
            Topic::Empty => "empty",
            Topic::Zero => "zero",
            Topic::Only => "only",
            Topic::Subset => "subset",
        }
    }
}

impl Observation {
    pub(super) fn new(topic: Topic, detail: String) -> Self {
        Self { topic, element: None, detail, example: None, rates: None, pattern: None, group: None }
    }
}

impl Rates {
    /// Such as "98% against 12%".
    pub(super) fn words(self) -> String {
        let [a, b] = self.shares;
        match self.of {
            Whole::Chances => format!("{} against {}", percent(a), percent(b)),
            Whole::Documents => format!("{} against {} of documents", percent(a), percent(b)),
            Whole::Elements => {
                let [a, b] = self.shares.map(|share| rounded(1000.0 * share, f64::INFINITY));
                format!("{a} against {b} per 1,000 elements")
            }
        }
    }

    /// How far apart they are.
    pub(super) fn gap(self) -> f64 {
        (self.shares[0] - self.shares[1]).abs()
    }
}

fn percent(rate: f64) -> String {
    rounded(100.0 * rate, 100.0) + "%"
}

/// `value` with just enough decimals to tell it from 0 and from `most`.
fn rounded(value: f64, most: f64) -> String {
    let margin = value.min(most - value);
    let decimals = if margin > 0.0 && margin < 10.0 { (-margin.log10()).ceil().max(1.0) as usize } else { 0 };
    format!("{value:.decimals$}")
}

impl Explanation {
    fn figure_names(&self) -> &'static [&'static str] {
        if self.measure.is_of_whole_trees() { &["own_cosine", "subtree_cosine"] } else { &["divergence"] }
    }

    fn has_groups(&self) -> bool {
        self.observations.first().is_some_and(|first| first.group.is_some())
    }
}

impl Tabular for Explanation {
    fn header(&self) -> Vec<String> {
        let last = ["example", "rate_a", "rate_b", "rate_of", "find"];
        let names = [&["finding", "element", "detail"], self.figure_names(), &last].concat();
        names.into_iter().chain(self.has_groups().then_some("group")).map(String::from).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.observations.iter().map(
            |Observation { topic, element, detail, example, rates, pattern, group }| {
                let figures = match *topic {
                    Topic::Habit(term) | Topic::Rest(term) => [term.into(), Cell::Empty],
                    Topic::Element(cosines) => cosines.map(Cell::from),
                    _ => [Cell::Empty, Cell::Empty],
                };
                let mut row = vec![topic.name().into(), element.as_ref().into(), detail.into()];
                row.extend(figures.into_iter().take(self.figure_names().len()));
                row.push(example.as_ref().map(Location::to_string).into());
                row.extend([0, 1].map(|side| rates.map(|rates| rates.shares[side]).into()));
                row.extend([rates.map(|rates| <&str>::from(rates.of)).into(), pattern.as_ref().into()]);
                row.extend(group.as_ref().map(Cell::from));
                row
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rare_is_not_never_and_usual_is_not_always() {
        let shown = [0.0, 0.00004, 0.034, 0.5, 0.9996, 1.0].map(percent);
        assert_eq!(shown, ["0%", "0.004%", "3.4%", "50%", "99.96%", "100%"]);
    }
}

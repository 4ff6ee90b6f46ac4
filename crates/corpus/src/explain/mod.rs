//! Which markup makes two collections differ, in words.

mod contrast;
mod elements;
mod habits;
#[cfg(test)]
mod tests;
mod zero;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Error, Label, Location, Result};
use dtdsim_read::{Collection, Reader};

use crate::gathering::{Gathering, Strays};
use crate::similarity::{Evidence, Measure, Scratch};

pub use contrast::{Contrast, Portrait, Remark, Topic};
pub use habits::Difference;

/// How to explain two collections.
#[derive(Clone, Debug)]
pub struct Explain {
    /// [`Measure::Js`] is explained by habits, and any other by the cosine of each element.
    pub measure: Measure,
    /// The most observations on each topic.
    pub top: usize,
    /// What to do with strays.
    pub strays: Strays,
}

impl Default for Explain {
    fn default() -> Self {
        Self { measure: Measure::Js, top: 10, strays: Strays::default() }
    }
}

/// What makes two collections differ.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The measure that it explains.
    pub measure: Measure,
    /// By topic, and the most telling first.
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
}

impl Explain {
    /// Reads and compares `collections`, which must be two.
    pub fn run(&self, reader: &Reader, collections: &[Collection]) -> Result<Explanation> {
        let [a, b] = collections else {
            return Err(Error::usage(
                "explain needs two collections: folders, archives, documents or profiles",
            ));
        };
        let gathering = Gathering { reader, strays: self.strays, wants_lines: true, beside_documents: false };
        let evidence: Vec<Evidence> = gathering.whole(collections)?;
        let sides = [0, 1].map(|side| Portrait::new(&evidence[side].counts));
        let remarks = self.remarks(&Contrast { names: [&a.name, &b.name], sides: sides.each_ref() })?;
        let observation = |Remark { topic, element, detail, example }| {
            let example = example.and_then(|(side, event)| evidence[side].example(&event));
            Observation { topic, element, detail, example }
        };
        Ok(Explanation {
            measure: self.measure,
            observations: remarks.into_iter().map(observation).collect(),
        })
    }

    fn remarks(&self, contrast: &Contrast) -> Result<Vec<Remark>> {
        let zeros = contrast.zeros(self.top, &mut Scratch::default())?;
        let [first, second] = match self.measure {
            Measure::Js => [contrast.habits(self.top), zeros],
            _ => [zeros, contrast.elements(self.top)?],
        };
        Ok([first, second, contrast.only(self.top), vec![contrast.subset()]].concat())
    }
}

impl Explanation {
    fn figure_names(&self) -> &'static [&'static str] {
        if self.measure == Measure::Js { &["divergence"] } else { &["own_cosine", "subtree_cosine"] }
    }
}

impl Tabular for Explanation {
    fn header(&self) -> Vec<String> {
        let names = [&["finding", "element", "detail"], self.figure_names(), &["example"]].concat();
        names.into_iter().map(String::from).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.observations.iter().map(|Observation { topic, element, detail, example }| {
            let figures = match *topic {
                Topic::Habit(divergence) | Topic::Rest(divergence) => [divergence.into(), Cell::Empty],
                Topic::Element(cosines) => cosines.map(Cell::from),
                Topic::Zero | Topic::Only | Topic::Subset => [Cell::Empty, Cell::Empty],
            };
            let mut row = vec![topic.name().into(), element.as_ref().into(), detail.into()];
            row.extend(figures.into_iter().take(self.figure_names().len()));
            row.push(example.as_ref().map(Location::to_string).into());
            row
        })
    }
}

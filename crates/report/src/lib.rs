//! A whole matrix as a tree or a picture, and any result as a page.

mod clusters;
mod dendrogram;
mod dossier;
mod heat_map;
mod map;
mod page;
mod phylogeny;
mod scale;
#[cfg(test)]
mod tests;

use dtdsim_core::table::{Cell, Tabular, printable};
use dtdsim_core::{Error, Result};
use dtdsim_corpus::solve::Wide;

pub use clusters::{ClusterCount, Clusters};
pub use dendrogram::Dendrogram;
pub use dossier::{Dossier, Sightings};
pub use heat_map::write_svg;
pub use page::{Circumstances, Page};
pub use phylogeny::{write_newick, write_phylip};

/// Which way is closer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Lower is closer.
    Distance,
    /// Higher is closer.
    Similarity,
}

/// What a matrix can hold.
pub trait Value: Copy + PartialOrd {
    /// The number, unless the pair has none.
    fn number(self) -> Option<Wide>;

    /// The value in a table.
    fn cell<'a>(self) -> Cell<'a>;
}

/// NaN is a pair without a value.
impl Value for f64 {
    fn number(self) -> Option<Wide> {
        self.is_finite().then(|| if self.is_normal() { self.into() } else { Wide::ZERO })
    }

    fn cell<'a>(self) -> Cell<'a> {
        if self.is_nan() { Cell::Empty } else { self.into() }
    }
}

impl Value for Wide {
    fn number(self) -> Option<Wide> {
        Some(self)
    }

    fn cell<'a>(self) -> Cell<'a> {
        self.into()
    }
}

/// A value for every pair.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix<'a, V> {
    /// The names of the rows.
    pub rows: Vec<&'a str>,
    /// The names of the columns, unless they are the rows again.
    pub against: Option<Vec<&'a str>>,
    /// The name of the measure.
    pub measure: &'a str,
    /// Which way is closer.
    pub sense: Sense,
    /// The values, row by row.
    pub values: Vec<Vec<V>>,
}

impl<V: Value> Tabular for Matrix<'_, V> {
    fn header(&self) -> Vec<String> {
        ["name"].iter().chain(self.columns()).map(|&name| name.into()).collect()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.rows.iter().zip(&self.values).map(|(&name, values)| {
            [name.into()].into_iter().chain(values.iter().map(|value| value.cell())).collect()
        })
    }
}

impl<'a, V: Value> Matrix<'a, V> {
    /// The names of the columns.
    pub fn columns(&self) -> &[&'a str] {
        self.against.as_ref().unwrap_or(&self.rows)
    }

    /// A square matrix in the order of average linkage, so that like stands beside like.
    pub fn clustered(mut self) -> Result<Self> {
        if self.against.is_some() {
            return Err(Error::usage("only inputs that are compared with one another can be clustered"));
        }
        let order = Dendrogram::new(&self)?.order();
        let reorder = |&row: &usize| {
            let values = std::mem::take(&mut self.values[row]);
            order.iter().map(|&column| values[column]).collect()
        };
        let values = order.iter().map(reorder).collect();
        Ok(Self { rows: order.iter().map(|&row| self.rows[row]).collect(), values, ..self })
    }

    /// A symmetric distance between two rows of a square matrix: the mean of the two directions.
    ///
    /// A similarity `s` becomes `1 - s(a,b) / sqrt(s(a,a) s(b,b))`, which is `1 - s` where the
    /// diagonal is 1.
    fn distance(&self, a: usize, b: usize) -> Result<Wide> {
        let value = |a: usize, b: usize| {
            let missing = || format!("{} and {} have no finite {}", self.rows[a], self.rows[b], self.measure);
            self.values[a][b]
                .number()
                .ok_or_else(|| Error::usage(format!("cannot place every input: {}", missing())))
        };
        if a == b {
            return Ok(Wide::ZERO);
        }
        let (there, back) = (value(a, b)?, value(b, a)?);
        let mean = if there == back { there } else { (there + back) * 0.5.into() };
        Ok(match self.sense {
            Sense::Distance => mean,
            Sense::Similarity => match (value(a, a)? * value(b, b)?).sqrt() {
                own if mean < own => Wide::ONE - mean / own,
                _ => Wide::ZERO,
            },
        })
    }
}

/// A name as a picture shows it: printable, allowed in XML, and cut in the middle if long.
fn caption(name: &str) -> String {
    const KEPT: usize = 22;
    let characters: Vec<_> = printable(name).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").chars().collect();
    match characters.len() {
        length if length > 2 * KEPT + 1 => {
            characters[..KEPT].iter().chain(&['…']).chain(&characters[length - KEPT..]).collect()
        }
        _ => characters.into_iter().collect(),
    }
}

/// A generous guess at the width of `text`, since no font is at hand.
fn text_width(text: &str, font_size: usize) -> usize {
    let percent = |c: char| match c {
        '\u{1100}'.. => 100,
        _ if c.is_uppercase() => 76,
        _ => 64,
    };
    text.chars().map(percent).sum::<usize>() * font_size / 100
}

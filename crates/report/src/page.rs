//! A matrix of collections as one self-contained HTML page.

use std::io::Write;

use askama::Template;
use dtdsim_core::Result;
use dtdsim_core::progress::Cancellation;
use dtdsim_core::table::{Precision, printable};
use dtdsim_corpus::documents::Documents;
use dtdsim_corpus::explain::{Contrast, Portrait};
use dtdsim_corpus::similarity::{Evidence, Scratch};
use dtdsim_corpus::solve::Wide;
use dtdsim_corpus::unusual::Unusual;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::heat_map::HeatMap;
use super::map::Map;
use super::{Dendrogram, Matrix, Value};

const HABITS_A_PAIR: usize = 6;
const UNUSUAL_A_COLLECTION: usize = 3;

/// What the page shows.
pub struct Report<'a> {
    /// A square matrix.
    pub matrix: Matrix<'a, Wide>,
    /// The collection of each row, with its examples.
    pub collections: &'a [Evidence],
    /// The documents of each row but a pooled one, which comes last.
    pub documents: &'a [Documents],
    /// Stops the writing.
    pub cancellation: &'a Cancellation,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    measure: &'a str,
    names: Vec<String>,
    heat_map: HeatMap,
    map: Map,
    unusual: Vec<(&'a str, Unusual)>,
    /// JSON with no `<` in it, so that it cannot end its element.
    data: String,
}

/// What the page says of a pair. A `T` is a text, or its number among the page's texts.
#[derive(Serialize)]
struct Pair<T>(
    /// The value.
    T,
    /// What keeps the two from sharing any tree, or an empty text.
    T,
    /// Each habit, its figures and its example.
    Vec<[T; 3]>,
);

/// Most texts recur in many pairs, so the page holds each once.
#[derive(Default, Serialize)]
struct Data {
    texts: Vec<String>,
    /// `pairs[a][b - a]` in the order of the heat map, for `a <= b`.
    pairs: Vec<Vec<Pair<usize>>>,
    #[serde(skip)]
    numbers: FxHashMap<String, usize>,
}

impl Report<'_> {
    /// The page holds an explanation of every pair, which past this many rows no browser enjoys.
    pub const MOST_ROWS: usize = 1000;

    /// Writes the page.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        let tree = Dendrogram::new(&self.matrix)?;
        let order = tree.order();
        let data = serde_json::to_string(&self.data(&order)?).map_err(std::io::Error::from)?;
        let page = Page {
            measure: self.matrix.measure,
            names: order.iter().map(|&row| printable(self.matrix.rows[row]).into_owned()).collect(),
            heat_map: HeatMap::new(&self.matrix, Some(&tree)),
            map: Map::new(&self.matrix, &order, tree.unit)?,
            unusual: self.unusual()?,
            data: data.replace('<', "\\u003c"),
        };
        page.write_into(out)?;
        Ok(writeln!(out)?)
    }

    /// The most unusual documents of each collection, with its name, in one ranking.
    fn unusual(&self) -> Result<Vec<(&str, Unusual)>> {
        let of_each =
            self.documents.par_iter().map(|all| all.unusual(UNUSUAL_A_COLLECTION, self.cancellation));
        let named = self.matrix.rows.iter().zip(of_each.collect::<Result<Vec<_>>>()?);
        let mut unusual =
            Vec::from_iter(named.flat_map(|(&name, own)| own.into_iter().map(move |one| (name, one))));
        unusual.sort_by(|(_, a), (_, b)| b.score.total_cmp(&a.score));
        Ok(unusual)
    }

    fn data(&self, order: &[usize]) -> Result<Data> {
        let sides: Vec<_> =
            self.collections.par_iter().map(|evidence| Portrait::new(&evidence.counts)).collect();
        let mut data = Data::default();
        for (at, &a) in order.iter().enumerate() {
            self.cancellation.check()?;
            let pairs = order[at..]
                .par_iter()
                .map_init(Scratch::default, |scratch, &b| self.pair([a, b], &sides, scratch));
            let pairs =
                pairs.collect::<Result<Vec<_>>>()?.into_iter().map(|pair| data.numbered(pair)).collect();
            data.pairs.push(pairs);
        }
        Ok(data)
    }

    fn pair(&self, rows: [usize; 2], sides: &[Portrait], scratch: &mut Scratch) -> Result<Pair<String>> {
        let contrast = Contrast { names: ["A", "B"], sides: rows.map(|row| &sides[row]) };
        let value = self.matrix.values[rows[0]][rows[1]];
        let zero = if value == Wide::ZERO { contrast.zeros(1, scratch)?.pop() } else { None };
        let habits = contrast.differences(HABITS_A_PAIR).map(|(difference, [habit, figures])| {
            let example = self.collections[rows[difference.side]].example(difference.event);
            [habit, figures, example.map(|place| place.to_string()).unwrap_or_default()]
        });
        let value = value.cell().render(Precision::Short).into_owned();
        Ok(Pair(value, zero.map(|remark| remark.detail).unwrap_or_default(), habits.collect()))
    }
}

impl Data {
    fn numbered(&mut self, Pair(value, zero, habits): Pair<String>) -> Pair<usize> {
        let mut number = |text: String| {
            *self.numbers.entry(text).or_insert_with_key(|text| {
                self.texts.push(printable(text).into_owned());
                self.texts.len() - 1
            })
        };
        Pair(number(value), number(zero), habits.into_iter().map(|habit| habit.map(&mut number)).collect())
    }
}

//! A matrix as an SVG heat map.

use std::fmt::Write as _;
use std::io::Write;

use askama::Template;
use dtdsim_core::Result;
use dtdsim_core::table::Precision;

use super::scale::{SHADES, Scale, colour, is_dark};
use super::{Dendrogram, Matrix, Sense, Value, caption, text_width};

const MARGIN: usize = 12;
const LEGEND_HEIGHT: usize = 62;
const LEAST_WIDTH: usize = 480;
const TREE_WIDTH: usize = 90;
/// A cell this wide has room for its value.
const LEGIBLE_CELL: usize = 56;

/// Writes a heat map. A square matrix is clustered, and has its dendrogram beside it.
pub fn write_svg<V: Value>(out: &mut dyn Write, matrix: &Matrix<V>) -> Result<()> {
    let tree = matrix.against.is_none().then(|| Dendrogram::new(matrix)).transpose()?;
    HeatMap::new(matrix, tree.as_ref()).write_into(out)?;
    Ok(writeln!(out)?)
}

/// Lengths are in pixels.
#[derive(Template)]
#[template(path = "heat_map.svg")]
struct HeatMap {
    heading: String,
    ticks: [String; 3],
    /// What an unshaded cell means, if there is one.
    blank: Option<&'static str>,
    /// A large picture is seen shrunk, so its legend and dendrogram are drawn larger.
    magnification: usize,
    width: usize,
    height: usize,
    left: usize,
    top: usize,
    cell: usize,
    font_size: usize,
    rows: Vec<String>,
    columns: Vec<String>,
    /// Each shade's colour, and a path over its cells in units of one cell.
    shades: Vec<(String, String)>,
    figures: Vec<Figure>,
    branches: String,
}

struct Figure {
    x: usize,
    y: usize,
    text: String,
    is_on_dark: bool,
}

impl HeatMap {
    fn new<V: Value>(matrix: &Matrix<V>, tree: Option<&Dendrogram>) -> Self {
        let names = [&matrix.rows[..], matrix.columns()];
        let orders = names.map(|names| tree.map_or_else(|| (0..names.len()).collect(), Dendrogram::order));
        let [rows, columns] =
            [0, 1].map(|axis| Vec::from_iter(orders[axis].iter().map(|&at| caption(names[axis][at]))));
        let cell = (680 / rows.len().max(columns.len()).max(1)).clamp(12, 110);
        let magnification = (cell * columns.len()).div_ceil(900);
        let font_size = (cell - 2).min(13);
        let [row_room, column_room] = [&rows, &columns]
            .map(|names| names.iter().map(|name| text_width(name, font_size)).max().unwrap_or(0));
        let left = MARGIN + if tree.is_some() { TREE_WIDTH * magnification } else { 0 };
        // Column names lean at 60 degrees.
        let top = MARGIN + LEGEND_HEIGHT * magnification + column_room * 7 / 8 + font_size;
        let scale = Scale::new(matrix);
        let mut map = Self {
            heading: heading(matrix, &scale),
            ticks: scale.ticks(),
            blank: None,
            magnification,
            width: LEAST_WIDTH.max(left + cell * columns.len() + row_room.max(column_room / 2) + 2 * MARGIN),
            height: top + cell * rows.len() + MARGIN,
            shades: (0..SHADES).map(|shade| (colour(shade), String::new())).collect(),
            figures: Vec::new(),
            branches: String::new(),
            left,
            top,
            cell,
            font_size,
            rows,
            columns,
        };
        for (y, &row) in orders[0].iter().enumerate() {
            map.draw_row(
                y,
                &Vec::from_iter(orders[1].iter().map(|&column| matrix.values[row][column])),
                &scale,
            );
        }
        if let Some(tree) = tree {
            let x = |share: f64| (left - 4) as f64 - (left - MARGIN - 4) as f64 * share;
            map.branches = tree.path(x, |position| (top + map.middle(position)) as f64);
        }
        map
    }

    fn draw_row<V: Value>(&mut self, y: usize, values: &[V], scale: &Scale) {
        let shades: Vec<_> = values.iter().map(|value| scale.shade(value.number()?)).collect();
        let mut x = 0;
        for run in shades.chunk_by(PartialEq::eq) {
            let length = run.len();
            match run[0] {
                Some(shade) => _ = write!(self.shades[shade].1, "M{x} {y}h{length}v1h-{length}z"),
                None => {
                    self.blank = Some(if values[x].number().is_some() { "exactly 0" } else { "no value" })
                }
            }
            x += length;
        }
        if self.cell >= LEGIBLE_CELL {
            for (x, (value, shade)) in values.iter().zip(shades).enumerate() {
                let text = value.cell().render(Precision::Short).into_owned();
                let [x, y] = [self.left + self.middle(x), self.top + self.middle(y)];
                self.figures.push(Figure { x, y, text, is_on_dark: shade.is_some_and(is_dark) });
            }
        }
    }

    /// How far the middle of a row or column lies from the grid's edge.
    fn middle(&self, index: usize) -> usize {
        index * self.cell + self.cell / 2
    }
}

fn heading<V>(matrix: &Matrix<V>, scale: &Scale) -> String {
    let closer = if matrix.sense == Sense::Distance { "lower" } else { "higher" };
    let note = if scale.is_logarithmic { " (logarithmic scale)" } else { "" };
    format!("{}: {closer} and darker is closer{note}", matrix.measure)
}

//! Small pictures, such as handwritten digits, as trees.

mod decode;
mod points;
mod scan;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use decode::{Format, idx_classes};

use crate::Label;
use crate::tree::{Tree, TreeBuilder};

/// How many masks the paper keeps.
const MASKS: usize = 15;

/// The tree that a picture becomes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    /// Rows and columns, each with the edges that it crosses
    #[default]
    Scan,
    /// The paper's string: points of high contrast, strongest first
    String,
    /// The paper's tree: those points in a quadtree, children by contrast
    Quadtree,
    /// The same quadtree, with children in reading order
    Quadrants,
}

/// The options that turn pictures into trees.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
pub struct Encoding {
    /// The tree that a PNG or IDX picture becomes [default: scan]
    #[arg(long = "image", value_name = "FORM", ignore_case = true, hide_short_help = true)]
    pub form: Option<Form>,
    /// The 3x3 masks that the paper's forms keep [default: the 15 commonest in the first inputs]
    #[arg(long, value_name = "MASK", value_delimiter = ',', hide_short_help = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(..512))]
    pub masks: Vec<u16>,
}

impl Encoding {
    /// The command-line options that ask for this encoding.
    pub fn options(&self) -> impl Iterator<Item = String> {
        let form = self.form.map(|form| format!("--image={form:?}").to_lowercase());
        let masks = Vec::from_iter(self.masks.iter().map(u16::to_string)).join(",");
        form.into_iter().chain((!masks.is_empty()).then(|| format!("--masks={masks}")))
    }

    /// Whether the masks are still to be chosen from pictures.
    pub fn lacks_masks(&self) -> bool {
        self.form.unwrap_or_default() != Form::Scan && self.masks.is_empty()
    }

    /// This encoding with all that it leaves open decided, for a training set of `pictures`.
    pub fn settled(&self, pictures: &[Picture]) -> Self {
        let masks =
            if self.lacks_masks() { points::commonest_masks(pictures, MASKS) } else { self.masks.clone() };
        Self { form: Some(self.form.unwrap_or_default()), masks }
    }

    /// The tree of each picture.
    pub fn trees(&self, pictures: &[Picture]) -> Vec<Tree> {
        pictures.par_iter().map(|picture| self.tree(picture)).collect()
    }

    fn tree(&self, picture: &Picture) -> Tree {
        let mut tree = Sketch::default();
        tree.open("image");
        match self.form.unwrap_or_default() {
            Form::Scan => scan::draw(picture, &mut tree),
            Form::String => points::draw_string(picture, &self.masks, &mut tree),
            form => points::draw_quadtree(picture, &self.masks, form == Form::Quadtree, &mut tree),
        }
        tree.0.close().expect("only the root is still open")
    }
}

/// A tree in the making.
#[derive(Default)]
struct Sketch(TreeBuilder);

impl Sketch {
    fn open(&mut self, label: &str) {
        self.0.open(Label::new(label), 0);
    }

    fn close(&mut self) {
        self.0.close();
    }

    fn leaf(&mut self, label: &str) {
        self.open(label);
        self.close();
    }
}

/// How much ink each pixel has: 0 on the background, and 1 where there is most.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    width: i32,
    height: i32,
    ink: Vec<f32>,
}

impl Picture {
    /// From rows of grey levels. The background is whichever extreme the border is nearer to.
    fn new(width: usize, grey: &[u8]) -> Self {
        let height = grey.len() / width;
        let sides = grey.chunks(width).flat_map(|row| [&row[0], &row[width - 1]]);
        let border = sides.chain(&grey[..width]).chain(&grey[grey.len() - width..]);
        let border = border.map(|&level| f32::from(level)).sum::<f32>() / (2 * (width + height)) as f32;
        let [darkest, lightest] =
            [grey.iter().min(), grey.iter().max()].map(|level| f32::from(*level.unwrap_or(&0)));
        let background = if border - darkest <= lightest - border { darkest } else { lightest };
        let ink = |&level| (f32::from(level) - background).abs() / (lightest - darkest).max(1.0);
        Self { width: width as i32, height: height as i32, ink: grey.iter().map(ink).collect() }
    }

    fn from_fn(width: i32, height: i32, ink: impl Fn(i32, i32) -> f32) -> Self {
        Self { width, height, ink: places(width, height).map(|(x, y)| ink(x, y)).collect() }
    }

    /// The ink at a pixel, which is 0 outside the picture.
    fn at(&self, x: i32, y: i32) -> f32 {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if is_inside { self.ink[(y * self.width + x) as usize] } else { 0.0 }
    }

    /// Each pixel as the mean of those around it, under the same odd number of `weights` across and down.
    fn blurred(&self, weights: &[f32]) -> Self {
        let (reach, total) = (weights.len() as i32 / 2, weights.iter().sum::<f32>());
        let along = |picture: &Self, (dx, dy): (i32, i32)| {
            Self::from_fn(self.width, self.height, |x, y| {
                let terms = (-reach..)
                    .zip(weights)
                    .map(|(step, weight)| weight * picture.at(x + step * dx, y + step * dy));
                terms.sum::<f32>() / total
            })
        };
        along(&along(self, (1, 0)), (0, 1))
    }
}

/// Every `(x, y)` of a rectangle, in reading order.
fn places(width: i32, height: i32) -> impl Iterator<Item = (i32, i32)> + Clone {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

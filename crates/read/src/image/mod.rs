//! Small pictures, such as handwritten digits, as trees.

mod decode;
mod points;
mod scan;

use dtdsim_core::Label;
use dtdsim_core::tree::{Tree, TreeBuilder};
use dtdsim_core::view::{Encoding, Form};
use rayon::prelude::*;

pub use decode::{Format, idx_classes};

/// How many masks the paper keeps.
const MASKS: usize = 15;

/// `encoding` with all that it leaves open decided, for a training set of `pictures`.
pub fn settled(encoding: &Encoding, pictures: &[Picture]) -> Encoding {
    let masks = if encoding.lacks_masks() {
        points::commonest_masks(pictures, MASKS)
    } else {
        encoding.masks.clone()
    };
    Encoding { form: Some(encoding.form.unwrap_or_default()), masks }
}

/// The tree of each picture.
pub fn trees(encoding: &Encoding, pictures: &[Picture]) -> Vec<Tree> {
    pictures.par_iter().map(|picture| tree(encoding, picture)).collect()
}

fn tree(Encoding { form, masks }: &Encoding, picture: &Picture) -> Tree {
    let mut tree = Sketch::default();
    tree.open("image");
    match form.unwrap_or_default() {
        Form::Scan => scan::draw(picture, &mut tree),
        Form::String => points::draw_string(picture, masks, &mut tree),
        form => points::draw_quadtree(picture, masks, form == Form::Quadtree, &mut tree),
    }
    tree.0.close().expect("only the root is still open")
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
    fn new<Level: Copy + Ord + Into<f32>>(width: usize, grey: &[Level]) -> Self {
        let height = grey.len() / width;
        let sides = grey.chunks(width).flat_map(|row| [&row[0], &row[width - 1]]);
        let border = sides.chain(&grey[..width]).chain(&grey[grey.len() - width..]);
        let border = border.map(|&level| level.into()).sum::<f32>() / (2 * (width + height)) as f32;
        let [darkest, lightest] =
            [grey.iter().min(), grey.iter().max()].map(|level| level.map_or(0.0, |&level| level.into()));
        let background = if border - darkest <= lightest - border { darkest } else { lightest };
        let ink = |&level: &Level| (level.into() - background).abs() / (lightest - darkest).max(1.0);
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

//! A picture as the edges that its rows and columns cross.
//!
//! Matching two such trees bends each picture freely along a line and from line to line, and a
//! broken stroke or a closed loop changes only the lines that pass through it.

use std::f32::consts::TAU;

use super::{Picture, Sketch, places};

/// The side of the square that a picture is brought to, and of the ink in it, as in MNIST.
const SIDE: i32 = 28;
const INK_SIDE: f32 = 20.0;
const MIDDLE: f32 = (SIDE - 1) as f32 / 2.0;

/// A pixel with more ink than this is part of a stroke.
const STROKE: f32 = 0.4;

const DIRECTIONS: f32 = 16.0;

/// A line is cut into this many zones, of which the outer two reach to its ends.
const ZONES: f32 = 7.0;
const ZONE_WIDTH: f32 = 18.0 / ZONES;

/// Draws every other row, and then every other column, that has ink.
///
/// An edge in a row is labelled `x`, its zone, `:`, and the direction in which ink grows, in
/// sixteenths of a turn clockwise from the right. Columns are the rows of the transposed picture, with `y`.
pub(super) fn draw(picture: &Picture, tree: &mut Sketch) {
    let upright = upright(picture);
    let transposed = Picture::from_fn(SIDE, SIDE, |x, y| upright.at(y, x));
    for (picture, line, axis) in [(upright, "row", 'x'), (transposed, "column", 'y')] {
        let smooth = picture.blurred(&[1.0, 4.0, 6.0, 4.0, 1.0]);
        tree.open(&format!("{line}s"));
        for y in (1..SIDE).step_by(2) {
            let is_edge = |&x: &i32| (picture.at(x, y) > STROKE) != (picture.at(x + 1, y) > STROKE);
            let edges = Vec::from_iter((-1..SIDE).filter(is_edge));
            if !edges.is_empty() {
                tree.open(&format!("{line}{y}"));
                edges
                    .into_iter()
                    .for_each(|x| tree.leaf(&format!("{axis}{}:{}", zone(x), direction(&smooth, x, y))));
                tree.close();
            }
        }
        tree.close();
    }
}

/// Of the edge after pixel `x`.
fn zone(x: i32) -> f32 {
    ((x as f32 + 0.5 - MIDDLE) / ZONE_WIDTH + ZONES / 2.0).floor().clamp(0.0, ZONES - 1.0)
}

/// Of the edge after pixel `x`.
fn direction(smooth: &Picture, x: i32, y: i32) -> i32 {
    let slope = |dx, dy| {
        [x, x + 1].map(|x| smooth.at(x + dx, y + dy) - smooth.at(x - dx, y - dy)).iter().sum::<f32>()
    };
    (slope(0, 1).atan2(slope(1, 0)) / TAU * DIRECTIONS).round().rem_euclid(DIRECTIONS) as i32
}

/// The picture centred, scaled to the standard size, and sheared so that it does not slant.
fn upright(picture: &Picture) -> Picture {
    let pixels = places(picture.width, picture.height);
    let moment = |of: &dyn Fn(f64, f64) -> f64| -> f64 {
        pixels.clone().map(|(x, y)| f64::from(picture.at(x, y)) * of(x.into(), y.into())).sum()
    };
    let mass = moment(&|_, _| 1.0).max(1e-9);
    let (x0, y0) = (moment(&|x, _| x) / mass, moment(&|_, y| y) / mass);
    let slant = moment(&|x, y| (x - x0) * (y - y0)) / moment(&|_, y| (y - y0).powi(2)).max(1e-9);
    let strokes = pixels.filter(|&(x, y)| picture.at(x, y) > STROKE / 4.0);
    let extent = |along: fn((i32, i32)) -> i32| {
        let places = strokes.clone().map(along);
        places.clone().max().zip(places.min()).map_or(1, |(last, first)| last - first + 1)
    };
    let scale = extent(|(x, _)| x).max(extent(|(_, y)| y)) as f32 / INK_SIDE;
    // A large picture is averaged over each new pixel, or thin strokes would fall between them.
    let samples = scale.round().max(1.0) as i32;
    let offset = |pixel: i32, sample: i32| {
        scale * (pixel as f32 - MIDDLE + (sample as f32 + 0.5) / samples as f32 - 0.5)
    };
    // Only the samples near the picture are taken, which for a long thin one are few.
    let near = |first: f32, size: i32| {
        let step = scale / samples as f32;
        let [from, to] =
            [-2.0, size as f32 + 2.0].map(|edge| ((edge - first) / step).clamp(0.0, samples as f32));
        from.floor() as i32..to.ceil() as i32
    };
    let (x0, y0, slant) = (x0 as f32, y0 as f32, slant.clamp(-1.0, 1.0) as f32);
    Picture::from_fn(SIDE, SIDE, |x, y| {
        let mut ink = 0.0;
        for down in near(y0 + offset(y, 0), picture.height).map(|j| offset(y, j)) {
            for right in near(x0 + offset(x, 0) + slant * down, picture.width).map(|i| offset(x, i)) {
                ink += interpolated(picture, x0 + right + slant * down, y0 + down);
            }
        }
        ink / (samples as f32).powi(2)
    })
}

fn interpolated(picture: &Picture, x: f32, y: f32) -> f32 {
    let around =
        |at: f32| [(at.floor() as i32, 1.0 - (at - at.floor())), (at.floor() as i32 + 1, at - at.floor())];
    let row = |(y, share): (i32, f32)| {
        share * around(x).iter().map(|&(x, share)| share * picture.at(x, y)).sum::<f32>()
    };
    around(y).into_iter().map(row).sum()
}

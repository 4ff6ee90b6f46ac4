//! Section 5 of the paper: characteristic points, as a string or in a quadtree.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{Picture, Sketch, places};

const LEAST_CONTRAST: f32 = 0.1;

/// A characteristic point.
#[derive(Clone, Copy)]
struct Point {
    /// The pixel's centre, as shares of the width and height.
    place: [f64; 2],
    contrast: f32,
    /// The binary picture around it: a bit for each of 3 by 3 pixels, the top left one lowest.
    mask: u16,
}

/// The pixels by an edge whose contrast is a peak across or down, strongest first.
///
/// Contrast is a pixel's difference from the mean of the 5 by 5 around it, over the most it could be.
fn characteristic_points(picture: &Picture) -> Vec<Point> {
    let (&Picture { width, height, .. }, background) = (picture, picture.blurred(&[1.0; 5]));
    let contrasts = Picture::from_fn(width, height, |x, y| {
        let around = background.at(x, y);
        (picture.at(x, y) - around).abs() / around.max(1.0 - around)
    });
    let point = |(x, y)| {
        let contrast = Some(contrasts.at(x, y)).filter(|&contrast| contrast > LEAST_CONTRAST)?;
        let is_peak = |dx, dy| contrast >= contrasts.at(x - dx, y - dy).max(contrasts.at(x + dx, y + dy));
        let bits = places(3, 3).map(|(dx, dy)| u16::from(picture.at(x + dx - 1, y + dy - 1) >= 0.5));
        let mask = bits.zip(0..).map(|(bit, shift)| bit << shift).sum();
        let place = [(x, width), (y, height)].map(|(at, size)| (f64::from(at) + 0.5) / f64::from(size));
        ((is_peak(1, 0) || is_peak(0, 1)) && (1..511).contains(&mask)).then_some(Point {
            place,
            contrast,
            mask,
        })
    };
    let mut points = Vec::from_iter(places(width, height).filter_map(point));
    points.sort_by(|a, b| b.contrast.total_cmp(&a.contrast));
    points
}

/// The `count` masks that the pictures' points have most often, in order of their numbers.
pub(super) fn commonest_masks(pictures: &[Picture], count: usize) -> Vec<u16> {
    let masks = |picture| characteristic_points(picture).into_iter().map(|point| point.mask);
    let mut uses = [0_usize; 512];
    pictures
        .par_iter()
        .flat_map_iter(masks)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|mask| uses[mask as usize] += 1);
    let mut masks = Vec::from_iter((0..512).filter(|&mask| uses[mask as usize] > 0));
    masks.sort_by_key(|&mask| Reverse(uses[mask as usize]));
    masks.truncate(count);
    masks.sort_unstable();
    masks
}

fn kept_points(picture: &Picture, masks: &[u16]) -> Vec<Point> {
    characteristic_points(picture).into_iter().filter(|point| masks.contains(&point.mask)).collect()
}

/// Section 5.1: a leaf for each point.
pub(super) fn draw_string(picture: &Picture, masks: &[u16], tree: &mut Sketch) {
    kept_points(picture, masks).iter().for_each(|point| tree.leaf(&point.mask.to_string()));
}

/// Section 5.2: each quarter's strongest point is a node, and its other points are split among its quarters.
pub(super) fn draw_quadtree(picture: &Picture, masks: &[u16], by_contrast: bool, tree: &mut Sketch) {
    let quarters = |points: &[Point]| {
        let mut quarters = vec![Vec::new(); 4];
        for point in points {
            let [x, y] = point.place.map(|share| 2.0 * share);
            quarters[x as usize + 2 * y as usize].push(Point { place: [x.fract(), y.fract()], ..*point });
        }
        quarters.retain(|points| !points.is_empty());
        if by_contrast {
            quarters.sort_by(|a, b| b[0].contrast.total_cmp(&a[0].contrast));
        }
        quarters.into_iter()
    };
    let mut levels = vec![quarters(&kept_points(picture, masks))];
    while let Some(level) = levels.last_mut() {
        if let Some(points) = level.next() {
            tree.open(&points[0].mask.to_string());
            levels.push(quarters(&points[1..]));
        } else if levels.pop().is_some() && !levels.is_empty() {
            tree.close();
        }
    }
}

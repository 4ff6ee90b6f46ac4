//! The rows of a matrix as named points on a plane, by classical multidimensional scaling.
//!
//! Two axes cannot show that many rows are all far from one another, so such rows fall on one spot. Each
//! point therefore moves to the nearest place that has room for its name.

use dtdsim_core::Result;
use nalgebra::{DMatrix, SymmetricEigen};

use super::{Matrix, Value, caption, text_width};

// Lengths are in pixels.
/// Room for the longest caption.
const LEAST_WIDTH: f64 = 640.0;
const FONT_SIZE: usize = 12;
/// The height of a point with its name.
const LANE: f64 = 18.0;
/// The width of a point, and the gap after its name.
const DOT: f64 = 20.0;
/// The map has some area of its own and this many times that of its names, so that groups can stand apart.
const ROOMINESS: f64 = 2.0;
const OWN_AREA: f64 = 200_000.0;
const ASPECT: f64 = 1.5;

/// More axes than the two that are drawn make those converge sooner, and leave room for negative ones.
const AXES_TRACKED: usize = 6;
const ROUNDS: usize = 12;

pub struct Map {
    pub measure: String,
    pub size: [f64; 2],
    /// In the order of the rows.
    pub points: Vec<Point>,
    /// How much of the spread between the rows the two axes hold, in percent.
    pub faithfulness: f64,
}

pub struct Point {
    /// The left end of the point, halfway up.
    pub at: [f64; 2],
    pub name: String,
}

impl Map {
    pub fn new<V: Value>(matrix: &Matrix<V>) -> Result<Self> {
        let rows = matrix.rows.len();
        let mut distances = DMatrix::zeros(rows, rows);
        for (a, b) in (0..rows).flat_map(|a| (0..a).map(move |b| (a, b))) {
            distances[(b, a)] = matrix.distance(a, b)?.to_f64();
        }
        distances.fill_lower_triangle_with_upper_triangle();
        let (places, faithfulness) = scale_to_plane(distances);

        let names = Vec::from_iter(matrix.rows.iter().map(|name| caption(name)));
        let widths = Vec::from_iter(names.iter().map(|name| DOT + text_width(name, FONT_SIZE) as f64));
        let area = OWN_AREA + ROOMINESS * LANE * widths.iter().sum::<f64>();
        let width = (area * ASPECT).sqrt().max(LEAST_WIDTH).round();
        let height = area / width;
        let widest = widths.iter().copied().fold(0.0, f64::max);

        let mut lanes = Lanes { width, taken: vec![Vec::new(); (height / LANE).ceil() as usize] };
        let wishes = fit(&places, [width - widest, height - LANE]);
        let point = |((name, width), wish)| Point { at: lanes.take(wish, width), name };
        let points = names.into_iter().zip(widths).zip(wishes).map(point).collect();
        let size = [width, LANE * lanes.taken.len() as f64];
        Ok(Self { measure: matrix.measure.into(), size, points, faithfulness: 100.0 * faithfulness })
    }
}

/// Torgerson's method: the two leading eigenvectors of the doubly centred squared distances.
pub(super) fn scale_to_plane(distances: DMatrix<f64>) -> (Vec<[f64; 2]>, f64) {
    let centred = doubly_centred(distances);
    let size = centred.nrows();
    // Subspace iteration, from any start that has no pattern. All the eigenvectors would take cubic time.
    let mut basis =
        DMatrix::from_fn(size, size.min(AXES_TRACKED), |a, b| (((a + 1) * (b + 1)) as f64).powi(2).sin());
    for _ in 0..ROUNDS {
        basis = (&centred * basis).qr().q();
    }
    let eigen = SymmetricEigen::new(basis.transpose() * (&centred * &basis));
    let (vectors, spread) = (basis * eigen.eigenvectors, eigen.eigenvalues.map(|value| value.max(0.0)));
    let mut axes = Vec::from_iter(0..spread.len());
    axes.sort_by(|&a, &b| spread[b].total_cmp(&spread[a]));
    axes.truncate(2);
    let coordinate = |row, axis: &usize| vectors[(row, *axis)] * spread[*axis].sqrt();
    let places =
        (0..size).map(|row| [0, 1].map(|nth| axes.get(nth).map_or(0.0, |axis| coordinate(row, axis))));
    let shown: f64 = axes.iter().map(|&axis| spread[axis]).sum();
    (places.collect(), if shown > 0.0 { shown / centred.trace().max(spread.sum()) } else { 1.0 })
}

/// The inner products of points that are so far apart, in units of the greatest distance.
fn doubly_centred(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    let greatest = matrix.amax().max(f64::MIN_POSITIVE);
    matrix.apply(|distance| *distance = (*distance / greatest).powi(2));
    let (means, mean) = (matrix.column_mean(), matrix.mean());
    for (column, own_mean) in matrix.as_mut_slice().chunks_mut(means.len()).zip(&means) {
        for (square, other_mean) in column.iter_mut().zip(&means) {
            *square = (own_mean + other_mean - mean - *square) / 2.0;
        }
    }
    matrix
}

/// Centres the places in a `room`, with one scale for both axes.
fn fit(places: &[[f64; 2]], room: [f64; 2]) -> Vec<[f64; 2]> {
    let ranges = [0, 1].map(|axis| {
        places.iter().fold([0.0_f64; 2], |[low, high], place| [low.min(place[axis]), high.max(place[axis])])
    });
    let most_zoom = |axis: usize| room[axis] / (ranges[axis][1] - ranges[axis][0]).max(1e-6);
    let zoom = most_zoom(0).min(most_zoom(1));
    let centred =
        |at: f64, axis: usize| room[axis] / 2.0 + zoom * (at - (ranges[axis][0] + ranges[axis][1]) / 2.0);
    places.iter().map(|place| [0, 1].map(|axis| centred(place[axis], axis))).collect()
}

/// The map as lines of text.
struct Lanes {
    width: f64,
    /// The stretches that are taken in each lane, from left to right.
    taken: Vec<Vec<[f64; 2]>>,
}

impl Lanes {
    /// Takes the free stretch of this `width` that starts nearest to `[x, y]`, in a new lane if there is none.
    fn take(&mut self, [x, y]: [f64; 2], width: f64) -> [f64; 2] {
        let mut best = (f64::INFINITY, self.taken.len(), 0.0);
        for (lane, taken) in self.taken.iter().enumerate() {
            let starts = [0.0].into_iter().chain(taken.iter().map(|&[_, end]| end));
            let ends = taken.iter().map(|&[start, _]| start).chain([self.width]);
            for (start, end) in starts.zip(ends).filter(|&(start, end)| start <= end - width) {
                let left = x.clamp(start, end - width).round();
                let detour = (left - x).powi(2) + (LANE * lane as f64 - y).powi(2);
                if detour < best.0 {
                    best = (detour, lane, left);
                }
            }
        }
        let (_, lane, left) = best;
        self.taken.resize(self.taken.len().max(lane + 1), Vec::new());
        let position = self.taken[lane].partition_point(|&[start, _]| start < left);
        self.taken[lane].insert(position, [left, left + width]);
        [left, LANE * (lane as f64 + 0.5)]
    }
}

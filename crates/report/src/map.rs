//! The rows of a matrix as points on a plane, by classical multidimensional scaling.

use dtdsim_core::Result;
use dtdsim_corpus::solve::Wide;
use nalgebra::{DMatrix, SymmetricEigen};

use super::{Matrix, Value, caption, text_width};

const SIZE: [f64; 2] = [560.0, 360.0];
const MARGIN: f64 = 24.0;
const FONT_SIZE: usize = 12;
/// So many points and names make a crowd.
const CROWD: usize = 60;

pub struct Map {
    pub size: [f64; 2],
    pub points: Vec<Point>,
    /// How much of the spread between the rows the two axes hold, in percent.
    pub faithfulness: f64,
}

pub struct Point {
    pub at: [f64; 2],
    pub name: String,
    /// Where the name starts, relative to the point.
    pub offset: [f64; 2],
    /// Whether the name would cover another, and so shows only when its point is chosen.
    pub is_crowded: bool,
}

impl Map {
    /// Points for the rows in `order`. `unit` is a distance of ordinary size.
    pub fn new<V: Value>(matrix: &Matrix<V>, order: &[usize], unit: Wide) -> Result<Self> {
        let pairs = order.iter().flat_map(|&a| order.iter().map(move |&b| (a, b)));
        let distances =
            pairs.map(|(a, b)| Ok((matrix.distance(a, b)? / unit).to_f64())).collect::<Result<_>>()?;
        let (places, faithfulness) = scale_to_plane(DMatrix::from_vec(order.len(), order.len(), distances));
        let places = fit(&places);
        let mut taken: Vec<_> = places.iter().map(|&[x, y]| [x - 4.0, y - 4.0, x + 4.0, y + 4.0]).collect();
        let points =
            order.iter().zip(places).map(|(&row, at)| Point::new(at, caption(matrix.rows[row]), &mut taken));
        Ok(Self { size: SIZE, points: points.collect(), faithfulness: 100.0 * faithfulness })
    }
}

/// Torgerson's method: the two leading eigenvectors of the doubly centred squared distances.
pub(super) fn scale_to_plane(distances: DMatrix<f64>) -> (Vec<[f64; 2]>, f64) {
    let (size, greatest) = (distances.nrows(), distances.amax().max(f64::MIN_POSITIVE));
    let squares = distances.map(|distance| (distance / greatest).powi(2));
    let (means, mean) = (squares.column_mean(), squares.mean());
    let centred = DMatrix::from_fn(size, size, |a, b| (means[a] + means[b] - mean - squares[(a, b)]) / 2.0);
    let eigen = SymmetricEigen::new(centred);
    let spread = eigen.eigenvalues.map(|value| value.max(0.0));
    let mut axes: Vec<_> = (0..size).collect();
    axes.sort_by(|&a, &b| spread[b].total_cmp(&spread[a]));
    axes.truncate(2);
    let coordinate = |row, axis: &usize| eigen.eigenvectors[(row, *axis)] * spread[*axis].sqrt();
    let places =
        (0..size).map(|row| [0, 1].map(|nth| axes.get(nth).map_or(0.0, |axis| coordinate(row, axis))));
    let shown: f64 = axes.iter().map(|&axis| spread[axis]).sum();
    (places.collect(), if shown > 0.0 { shown / spread.sum() } else { 1.0 })
}

/// Centres the places in the picture, with one scale for both axes.
fn fit(places: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let ranges = [0, 1].map(|axis| {
        places.iter().fold([0.0_f64; 2], |[low, high], place| [low.min(place[axis]), high.max(place[axis])])
    });
    let room = |axis: usize| (SIZE[axis] - 2.0 * MARGIN) / (ranges[axis][1] - ranges[axis][0]).max(1e-6);
    let zoom = room(0).min(room(1));
    let centred =
        |at: f64, axis: usize| SIZE[axis] / 2.0 + zoom * (at - (ranges[axis][0] + ranges[axis][1]) / 2.0);
    places.iter().map(|place| [0, 1].map(|axis| centred(place[axis], axis))).collect()
}

impl Point {
    /// Puts the name on the first side of the point where it covers nothing that is `taken`.
    fn new(at: [f64; 2], name: String, taken: &mut Vec<[f64; 4]>) -> Self {
        let (width, half) = (text_width(&name, FONT_SIZE) as f64, FONT_SIZE as f64 / 2.0);
        let frame =
            |[dx, dy]: [f64; 2]| [at[0] + dx, at[1] + dy - half, at[0] + dx + width, at[1] + dy + half];
        let is_inside = |[left, _, right, _]: [f64; 4]| left >= 0.0 && right <= SIZE[0];
        let meet = |a: [f64; 4], b: [f64; 4]| a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
        // In a crowd, only a name level with its point is plainly that point's.
        let levels: &[f64] = if taken.len() < CROWD { &[0.0, -13.0, 13.0] } else { &[0.0] };
        let offsets = levels.iter().flat_map(|&dy| [[8.0, dy], [-8.0 - width, dy]]);
        let mut inside = offsets.filter(|&offset| is_inside(frame(offset)));
        let free = inside.clone().find(|&offset| !taken.iter().any(|&other| meet(frame(offset), other)));
        taken.extend(free.map(frame));
        Self {
            at,
            name,
            offset: free.or_else(|| inside.next()).unwrap_or([-at[0], 0.0]),
            is_crowded: free.is_none(),
        }
    }
}

//! One measure's matrix, as `page/measure.js` reads it.

use std::f64::consts::LN_10;

use dtdsim_core::Result;
use dtdsim_corpus::solve::Wide;
use serde::Serialize;

use super::{Page, write_block};
use crate::scale::{SHADES, Scale, colour, is_dark};
use crate::{Dendrogram, Matrix, Sense};

/// The character for the first shade. A space stands for none.
const FIRST_SHADE: u8 = b'0';

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Measure<'m> {
    about: &'m str,
    is_distance: bool,
    is_logarithmic: bool,
    ticks: [String; 3],
    /// Each shade's colour, and whether that is dark.
    ramp: Vec<(String, bool)>,
    /// The rows, like beside like.
    order: Vec<usize>,
    /// The dendrogram as a path: 100 wide from the leaves to the root, and 1 high for each row.
    branches: String,
    /// The lower triangle with the diagonal, row by row, [`packed`].
    values: Vec<u64>,
    /// A character for each value.
    shades: String,
}

impl Page<'_> {
    /// Adds a symmetric matrix of the collections, with a line `about` its measure. The page opens with the first.
    pub fn add_matrix(&mut self, matrix: &Matrix<Wide>, about: &str) -> Result<()> {
        let (tree, scale) = (Dendrogram::new(matrix)?, Scale::new(matrix));
        let triangle = || matrix.values.iter().enumerate().flat_map(|(row, values)| &values[..=row]).copied();
        let shade = |value| scale.shade(value).map_or(' ', |shade| char::from(FIRST_SHADE + shade as u8));
        let measure = Measure {
            about,
            is_distance: matrix.sense == Sense::Distance,
            is_logarithmic: scale.is_logarithmic,
            ticks: scale.ticks(),
            ramp: (0..SHADES).map(|shade| (colour(shade), is_dark(shade))).collect(),
            order: tree.order(),
            branches: tree.path(|share| 100.0 * share, |position| position as f64 + 0.5),
            values: triangle().map(packed).collect(),
            shades: triangle().map(shade).collect(),
        };
        self.body.measures.push(matrix.measure.into());
        write_block(self.out, matrix.measure, &measure)
    }
}

/// A value below 10 as a whole number, since it may be too small for the script's own numbers.
///
/// The last four digits are its own first four, and those before are its exponent: 6.709e-12 is 126709.
fn packed(value: Wide) -> u64 {
    if value == Wide::ZERO {
        return 0;
    }
    let logarithm = value.ln() / LN_10;
    let places = -logarithm.floor();
    let digits = ((logarithm + places + 3.0) * LN_10).exp().round() as u64;
    match digits {
        10_000 => (places as u64).saturating_sub(1) * 10_000 + 1000,
        _ => places as u64 * 10_000 + digits,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_value_keeps_four_digits_at_any_size() {
        let values = [0.0, 1.0, 1.25, 0.1, 0.001, 0.67094, 0.99996, 6.709e-12].map(Wide::from);
        assert_eq!(values.map(packed), [0, 1000, 1250, 11_000, 31_000, 16_709, 1000, 126_709]);
        assert_eq!(packed(Wide::from(3.1e-300) * Wide::from(1e-300)), 6_003_100);
    }
}

//! From values to colours.

use dtdsim_core::table::{Cell, Precision};
use dtdsim_corpus::solve::Wide;

use super::{Matrix, Sense, Value};

pub const SHADES: usize = 40;

/// Pale yellow, through green, to dark blue. Lightness falls all the way, so the order reads
/// the same in grey and with any kind of colour blindness.
const RAMP: [[u8; 3]; 5] = [[252, 248, 210], [176, 220, 176], [72, 168, 180], [38, 98, 158], [20, 34, 90]];

/// The colour of a shade; the last shade is the closest.
pub fn colour(shade: usize) -> String {
    let along = shade as f64 / (SHADES - 1) as f64 * (RAMP.len() - 1) as f64;
    let stop = (along as usize).min(RAMP.len() - 2);
    let [r, g, b] = [0, 1, 2].map(|channel| {
        let [from, to] = [stop, stop + 1].map(|stop| f64::from(RAMP[stop][channel]));
        (from + (to - from) * (along - stop as f64)).round() as u8
    });
    format!("#{r:02x}{g:02x}{b:02x}")
}

pub fn is_dark(shade: usize) -> bool {
    /// From here on, white text has a contrast above 4.5. Before it, black text has.
    const FIRST_DARK: usize = 26;
    shade >= FIRST_DARK
}

/// Spreads the shades over the values. A distance's diagonal of 0 would only waste most of them.
pub struct Scale {
    /// The value of the first shade and of the last.
    ends: [Wide; 2],
    sense: Sense,
    /// Cosines often span many powers of ten, where a linear scale would show one colour.
    pub is_logarithmic: bool,
}

impl Scale {
    pub fn new<V: Value>(matrix: &Matrix<V>) -> Self {
        let has_diagonal = matrix.sense == Sense::Similarity || matrix.against.is_some();
        let values = || {
            let cells =
                matrix.values.iter().enumerate().flat_map(|(a, row)| {
                    row.iter().enumerate().filter(move |&(b, _)| a != b || has_diagonal)
                });
            cells.filter_map(|(_, value)| value.number())
        };
        let positive = || values().filter(|&value| value > Wide::ZERO);
        let [least, most] = range(values());
        let hundredth = most * 0.01.into();
        let lead_of_small: i64 = positive().map(|value| if value < hundredth { 1 } else { -1 }).sum();
        let is_logarithmic = lead_of_small > 0;
        let [low, high] = if is_logarithmic { range(positive()) } else { [least, most] };
        // A single value, such as the distance between two inputs, is set against 0.
        let low = if low < high { low } else { Wide::ZERO };
        let ends = if matrix.sense == Sense::Distance { [high, low] } else { [low, high] };
        Self { ends, sense: matrix.sense, is_logarithmic }
    }

    /// A similarity of exactly 0 has no shade: it says more than any small value.
    pub fn shade(&self, value: Wide) -> Option<usize> {
        if value == Wide::ZERO && self.sense == Sense::Similarity {
            return None;
        }
        let [far, near] = self.ends;
        let along = match () {
            () if far == near => 1.0,
            () if self.is_logarithmic => (value.ln() - far.ln()) / (near.ln() - far.ln()),
            () => ((value - far) / (near - far)).to_f64(),
        };
        Some((along.clamp(0.0, 1.0) * (SHADES - 1) as f64).round() as usize)
    }

    /// The values at the start, the middle and the end of the legend.
    pub fn ticks(&self) -> [String; 3] {
        let [far, near] = self.ends;
        let middle = if self.is_logarithmic { (far * near).sqrt() } else { (far + near) * 0.5.into() };
        [far, middle, near].map(|value| Cell::from(value).render(Precision::Short).into_owned())
    }
}

fn range(values: impl Iterator<Item = Wide>) -> [Wide; 2] {
    let widen = |[low, high]: [Wide; 2], [value, _]: [Wide; 2]| {
        [if value < low { value } else { low }, if value > high { value } else { high }]
    };
    values.map(|value| [value; 2]).reduce(widen).unwrap_or([Wide::ZERO; 2])
}

//! The edit distance from one string to many, by Myers's bit vectors, 64 rows to a word.

use crate::table::Symbol;

const WORD: usize = u64::BITS as usize;

/// A string that is ready to be compared with others.
pub struct Pattern<'s> {
    symbols: &'s [Symbol],
    /// For each symbol, the rows of the first word at which it stands.
    rows_of: Vec<u64>,
    /// The steps along the last row of one word, which the next word takes up.
    steps: Vec<Step>,
}

/// How a cell of the table differs from its left neighbour. Each is 0 or 1.
#[derive(Clone, Copy)]
struct Step {
    rise: u64,
    fall: u64,
}

/// The top row counts the columns.
const TOP: Step = Step { rise: 1, fall: 0 };

/// One word of a column: the rows whose cell is one more, or one less, than the cell above.
struct Column {
    rises: u64,
    falls: u64,
}

impl Column {
    /// The first column counts the rows.
    const FIRST: Self = Self { rises: u64::MAX, falls: 0 };

    /// Moves on to a symbol that stands at the rows `matches`, and gives the step of the word's last row.
    #[inline(always)]
    fn advance(&mut self, matches: u64, above: Step) -> Step {
        let vertical = matches | self.falls;
        let matches = matches | above.fall;
        let horizontal = ((matches & self.rises).wrapping_add(self.rises) ^ self.rises) | matches;
        let rises_across = self.falls | !(horizontal | self.rises);
        let falls_across = self.rises & horizontal;
        let below = Step { rise: rises_across >> (WORD - 1), fall: falls_across >> (WORD - 1) };
        let rises_across = rises_across << 1 | above.rise;
        let falls_across = falls_across << 1 | above.fall;
        self.rises = falls_across | !(vertical | rises_across);
        self.falls = rises_across & vertical;
        below
    }

    /// How much the column grows over its first `rows`, of which there is at least one.
    fn growth(&self, rows: usize) -> isize {
        let count = |bits: u64| (bits << (WORD - rows)).count_ones() as isize;
        count(self.rises) - count(self.falls)
    }
}

impl<'s> Pattern<'s> {
    /// The empty string, among strings of so many different `symbols`.
    pub fn new(symbols: usize) -> Self {
        Self { symbols: &[], rows_of: vec![0; symbols], steps: Vec::new() }
    }

    pub fn set(&mut self, symbols: &'s [Symbol]) {
        self.replace_word(self.symbols, symbols);
        self.symbols = symbols;
    }

    /// The distance to `other`, divided by the longer length.
    pub fn normalised_distance(&mut self, other: &[Symbol]) -> f64 {
        if self.symbols == other {
            return 0.0;
        }
        self.distance(other) as f64 / self.symbols.len().max(other.len()) as f64
    }

    pub fn distance(&mut self, other: &[Symbol]) -> usize {
        let growth = match self.symbols.len() {
            0 => 0,
            rows @ ..=WORD => {
                let mut column = Column::FIRST;
                for &symbol in other {
                    column.advance(self.rows_of[symbol as usize], TOP);
                }
                column.growth(rows)
            }
            _ => self.growth_word_by_word(other),
        };
        other.len().strict_add_signed(growth)
    }

    fn growth_word_by_word(&mut self, other: &[Symbol]) -> isize {
        self.steps.clear();
        self.steps.resize(other.len(), TOP);
        let (mut growth, mut loaded) = (0, self.symbols);
        for word in self.symbols.chunks(WORD) {
            self.replace_word(std::mem::replace(&mut loaded, word), word);
            let mut column = Column::FIRST;
            for (&symbol, step) in other.iter().zip(&mut self.steps) {
                *step = column.advance(self.rows_of[symbol as usize], *step);
            }
            growth += column.growth(word.len());
        }
        self.replace_word(loaded, self.symbols);
        growth
    }

    /// Makes `rows_of`, which describes the first word of `old`, describe that of `new`.
    fn replace_word(&mut self, old: &[Symbol], new: &[Symbol]) {
        for &symbol in old.iter().take(WORD) {
            self.rows_of[symbol as usize] = 0;
        }
        for (row, &symbol) in new.iter().take(WORD).enumerate() {
            self.rows_of[symbol as usize] |= 1 << row;
        }
    }
}

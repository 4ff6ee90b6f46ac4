//! The outputs that need every value before they can start.

use dtdsim_core::progress::Meter;
use dtdsim_core::{Error, Result};
use dtdsim_report::{Dendrogram, Matrix, write_newick, write_phylip, write_svg};

use super::{Grid, ONLY_LONG, Strip, Value};
use crate::cli::output::Format;

/// 20,000 inputs against themselves, which takes 5 to 8 GB.
const MOST_CELLS: usize = 400_000_000;

impl Grid<'_> {
    /// Every value, in memory.
    pub fn whole<V: Value>(
        &self,
        values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
    ) -> Result<Matrix<'_, V>> {
        if self.args.is_partial() {
            return Err(Error::usage(ONLY_LONG));
        }
        if self.against.is_some() && self.output.format() != Format::Svg {
            return Err(Error::usage(
                "this format needs the inputs compared with one another: leave out --against",
            ));
        }
        let (height, width) = (self.rows.names.len(), self.columns().names.len());
        if height.saturating_mul(width) > MOST_CELLS {
            let advice = "print a plain table, which streams, or use --top";
            return Err(Error::limit(format!(
                "{height} by {width} values are too many to hold at once: {advice}"
            )));
        }
        let mut rows = Vec::with_capacity(height);
        self.each_row(values, |_, row| {
            rows.push(row);
            Ok(())
        })?;
        let against = self.against.as_ref().map(|axis| &axis.names[..]);
        Ok(Matrix { rows: &self.rows.names, against, measure: self.measure, sense: self.sense, values: rows })
    }

    pub(super) fn print_whole<V: Value>(
        &self,
        values: impl FnMut(&[Strip], &Meter) -> Result<Vec<Vec<V>>>,
    ) -> Result<()> {
        let format = self.output.format();
        if matches!(format, Format::Html | Format::Dot) {
            return Err(Error::usage("these pairs have no such format: for a picture, use --format svg"));
        }
        let matrix = self.whole(values)?;
        let order = || match self.args.cluster {
            true => Dendrogram::new(&matrix).map(|tree| tree.order()),
            false => Ok((0..matrix.rows.len()).collect()),
        };
        match format {
            Format::Newick => self.output.write(|out| write_newick(out, &matrix)),
            Format::Svg => self.output.write(|out| write_svg(out, &matrix)),
            Format::Phylip => self.output.write(|out| write_phylip(out, &matrix, &order()?)),
            _ => self.print_in_order(&matrix, &order()?),
        }
    }

    fn print_in_order<V: Value>(&self, matrix: &Matrix<V>, order: &[usize]) -> Result<()> {
        let rows = order.iter().map(|&row| (self.rows.names[row], self.rows.weights[row])).collect();
        let values = |strip: &Strip| {
            order[strip.columns.clone()]
                .iter()
                .map(|&column| matrix.values[order[strip.row]][column])
                .collect()
        };
        Grid { rows, against: None, ..*self }.stream(|strips, _| Ok(strips.iter().map(values).collect()))
    }
}

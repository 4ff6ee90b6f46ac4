//! What `matrix` says about values that would mislead on their own.

use dtdsim_core::Result;
use dtdsim_core::prose::counted;
use dtdsim_core::table::{Cell, Precision};
use dtdsim_corpus::explain::{Contrast, Portrait};
use dtdsim_corpus::similarity::{Measure, Ruler, Scratch};
use dtdsim_corpus::solve::Wide;
use dtdsim_read::{Collection, Reader};

use super::compare::Compared;

/// Watches the values go by for those that are 0.
#[derive(Default)]
pub struct Zeros {
    first: Option<[usize; 2]>,
    has_others: bool,
}

impl Zeros {
    pub fn scan(&mut self, row: usize, first_column: usize, values: &[Wide]) {
        for (column, _) in (first_column..).zip(values).filter(|&(_, &value)| value == Wide::ZERO) {
            let pair = [row.min(column), row.max(column)];
            self.has_others |= *self.first.get_or_insert(pair) != pair;
        }
    }

    /// Gives the cause of the first 0, and the command that says more.
    pub fn note(&self, reader: &Reader, compared: &Compared, measure: Measure) -> Result<()> {
        let Some(pair) = self.first else { return Ok(()) };
        let names @ [a, b] = pair.map(|side| compared.collections[side].name.as_str());
        let sides = pair.map(|side| Portrait::new(&compared.evidence[side].counts));
        let contrast = Contrast { names, sides: sides.each_ref() };
        let Some(cause) = contrast.zeros(usize::MAX, &mut Scratch::default())?.into_iter().next() else {
            return Ok(());
        };
        let paths =
            pair.map(|side| argument(&compared.collections[side])).into_iter().collect::<Option<Vec<_>>>();
        let words =
            paths.map(|paths| Vec::from_iter(paths.into_iter().chain(reader.view.options()).map(shell_word)));
        let mut remedies = Vec::from_iter(words.map(|words| format!("`dtdsim explain {}`", words.join(" "))));
        remedies.extend((measure != Measure::Js).then(|| "--smooth 1 or --measure js".into()));
        let advice =
            if remedies.is_empty() { String::new() } else { format!(". Try {}", remedies.join(", ")) };
        let others = if self.has_others { ", as do other pairs" } else { "" };
        reader.diagnostics().note(format!(
            "{a} and {b} have {} 0{others}: {}{advice}",
            measure.name(),
            cause.detail,
        ));
        Ok(())
    }
}

/// Names the first few small documents that rule their collections.
pub fn rulers(reader: &Reader, compared: &Compared) -> Result<()> {
    const NAMED: usize = 3;
    let rulers = Ruler::find(reader, &compared.evidence)?;
    for ruler in rulers.iter().take(NAMED) {
        reader.diagnostics().note(format!(
            "one small document rules {}: {} ({}) multiplies its C(A,A) by {}. If it belongs there, try --measure js",
            compared.collections[ruler.collection].name,
            ruler.file.path().display(),
            counted(ruler.nodes, "node"),
            Cell::from(ruler.sway).render(Precision::Short),
        ));
    }
    if rulers.len() > NAMED {
        let others = counted(rulers.len() - NAMED, "more collection");
        reader.diagnostics().note(format!("one small document rules {others}, not named here"));
    }
    Ok(())
}

/// How to name `collection` on a command line, unless it is a group that no path stands for.
fn argument(collection: &Collection) -> Option<String> {
    let [source] = &collection.sources[..] else { return None };
    Some(source.path().display().to_string())
}

fn shell_word(word: String) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=@:+,".contains(c));
    if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

//! What `matrix` says about values that would mislead on their own.

use std::path::Path;

use dtdsim_core::Result;
use dtdsim_core::prose::counted;
use dtdsim_core::table::{Cell, Precision};
use dtdsim_corpus::explain::{Contrast, Portrait};
use dtdsim_corpus::gathering::Grouping;
use dtdsim_corpus::similarity::{Measure, Ruler, Scratch};
use dtdsim_corpus::solve::Wide;
use dtdsim_read::{Collection, Reader, Source};

use super::compare::Compared;

/// A cosine below this says little more than one of 0.
const TINY: f64 = 0.01;
/// How many collections get their nearest named.
const MOST_NEAREST: usize = 20;
/// A command with more inputs than this is not spelt out.
const MOST_INPUTS: usize = 20;

/// Watches the values go by for those that are 0 or tiny.
pub struct Zeros {
    measure: Measure,
    first: Option<[usize; 2]>,
    has_others: bool,
    /// For each collection, whether it has a value that is 0 or tiny, and whether it has any other.
    seen: Vec<[bool; 2]>,
}

impl Zeros {
    pub fn new(measure: Measure) -> Self {
        Self { measure, first: None, has_others: false, seen: Vec::new() }
    }

    pub fn scan(&mut self, row: usize, first_column: usize, values: &[Wide]) {
        self.seen.resize(self.seen.len().max(row + 1).max(first_column + values.len()), [false; 2]);
        for (column, &value) in (first_column..).zip(values).filter(|&(column, _)| column != row) {
            let is_zero = value == Wide::ZERO;
            let is_tiny = is_zero || (self.measure == Measure::Cosine && value.to_f64() < TINY);
            [row, column].into_iter().for_each(|one| self.seen[one][usize::from(!is_tiny)] = true);
            if is_zero {
                let pair = [row.min(column), row.max(column)];
                self.has_others |= *self.first.get_or_insert(pair) != pair;
            }
        }
    }

    /// `arguments` are those of the run's own command.
    pub fn note(&self, reader: &Reader, compared: &Compared, arguments: Option<&[String]>) -> Result<()> {
        if self.measure.is_of_whole_trees() {
            self.note_nearest(reader, compared, arguments);
        }
        self.note_cause(reader, compared)
    }

    /// Gives the cause of the first 0, and the command that says more.
    fn note_cause(&self, reader: &Reader, compared: &Compared) -> Result<()> {
        let Some(pair) = self.first else { return Ok(()) };
        let names @ [a, b] = pair.map(|side| compared.collections[side].name.as_str());
        let sides = pair.map(|side| Portrait::new(&compared.evidence[side].counts));
        let contrast = Contrast { names, sides: sides.each_ref() };
        let Some(cause) = contrast.zeros(usize::MAX, &mut Scratch::default())?.into_iter().next() else {
            return Ok(());
        };
        let paths =
            pair.map(|side| argument(&compared.collections[side])).into_iter().collect::<Option<Vec<_>>>();
        let advice = paths.map(|paths| {
            format!(". {} says more", command("explain", [paths, reader.view.options()].concat()))
        });
        let others = if self.has_others { ", as do other pairs" } else { "" };
        let (measure, advice) = (self.measure.name(), advice.unwrap_or_default());
        reader.diagnostics().note(format!("{a} and {b} have {measure} 0{others}: {}{advice}", cause.detail));
        Ok(())
    }

    /// Gives the nearest by `local` of the rows with a tiny value, those that have no other first.
    fn note_nearest(&self, reader: &Reader, compared: &Compared, arguments: Option<&[String]>) {
        let mut rows =
            Vec::from_iter((0..compared.rows.min(self.seen.len())).filter(|&row| self.seen[row][0]));
        if rows.is_empty() {
            return;
        }
        rows.sort_by_key(|&row| self.seen[row][1]);
        let (local, name) =
            (compared.local(reader.diagnostics()), |index: usize| &compared.collections[index].name);
        let columns = compared.first_column()..compared.collections.len();
        let nearest = |&row: &usize| {
            let values = columns.clone().zip(local.row(row, columns.clone()));
            let others = values.filter(|&(column, _)| column != row && Some(column) != compared.pooled_row);
            let (column, value) = others.min_by(|a, b| b.1.total_cmp(&a.1))?;
            Some(format!("{}: {} ({value:.2})", name(row), name(column)))
        };
        let mut pairs = Vec::from_iter(rows.iter().take(MOST_NEAREST).filter_map(nearest));
        pairs.extend((rows.len() > MOST_NEAREST).then(|| format!("and {} more", rows.len() - MOST_NEAREST)));
        let advice = match arguments {
            Some(arguments) => command("matrix", [arguments, &["--measure".into(), "local".into()]].concat()),
            None => "The same command with `--measure local`".into(),
        };
        reader.diagnostics().note(format!(
            "where the {} is 0 or tiny, the nearest by the graded measure are {}. {advice} gives that table",
            self.measure.name(),
            pairs.join("; "),
        ));
    }
}

/// The inputs, groups and view of a run as arguments, unless they are too many or no paths stand for them.
pub fn arguments(
    reader: &Reader,
    rows: &[Collection],
    against: &[Collection],
    grouping: &Grouping,
) -> Option<Vec<String>> {
    if rows.len() + against.len() > MOST_INPUTS {
        return None;
    }
    let named = |collection: &Collection| {
        let path = argument(collection)?;
        Some(if Path::new(&path).ends_with(&collection.name) {
            path
        } else {
            format!("{}={path}", collection.name)
        })
    };
    let [rows, against] = [rows, against].map(|side| side.iter().map(named).collect::<Option<Vec<_>>>());
    let (mut arguments, against) = (rows?, against?);
    arguments.extend((!against.is_empty()).then(|| "--against".into()).into_iter().chain(against));
    arguments.extend(match grouping {
        Grouping::Whole => None,
        Grouping::Manifest(file) => Some(format!("--group-by={}", file.display())),
        _ => Some(grouping.option()),
    });
    Some([arguments, reader.view.options()].concat())
}

/// Names the first few small documents that rule their collections.
pub fn rulers(reader: &Reader, compared: &Compared) -> Result<()> {
    const NAMED: usize = 3;
    let rulers = Ruler::find(reader, &compared.evidence)?;
    for ruler in rulers.iter().take(NAMED) {
        reader.diagnostics().note(format!(
            "one small document rules {}: {} ({}) multiplies its C(A,A) by {}. If it belongs there, try --measure local",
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
    let record = if let Source::Document(file) = source { file.record() } else { None };
    Some(format!(
        "{}{}",
        source.path().display(),
        record.map_or(String::new(), |number| format!("#{number}"))
    ))
}

fn command(name: &str, arguments: Vec<String>) -> String {
    format!("`dtdsim {name} {}`", Vec::from_iter(arguments.into_iter().map(shell_word)).join(" "))
}

fn shell_word(word: String) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=@:+,".contains(c));
    if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

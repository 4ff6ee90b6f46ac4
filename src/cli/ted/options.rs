//! The options that `ted` and `diff` share.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::Result;
use crate::diagnostics::counted;
use crate::edit::{Costs, Engine, Ops};
use crate::input::Reader;
use crate::resource::Resource;
use crate::tree::NamedTree;

#[derive(clap::Args)]
#[command(next_help_heading = "Edits")]
pub struct EditArgs {
    /// A table of from, to and cost; what it leaves out costs 0 if equal, otherwise 1
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// What one deletion or insertion takes
    #[arg(long, ignore_case = true, default_value = "node")]
    ops: Ops,
    /// The most memory for tables, such as 500M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
}

impl EditArgs {
    pub fn costs(&self, reader: &Reader) -> Result<Costs> {
        let read = |file: &PathBuf| Costs::parse(file, &reader.resolver.read_text(&Resource::named(file))?);
        self.costs.as_ref().map_or_else(|| Ok(Costs::default()), read)
    }

    /// An engine for `trees`, with a note on whatever in the cost table did not take effect.
    pub fn engine(&self, reader: &Reader, trees: &[NamedTree], costs: &Costs) -> Engine {
        let forest = Vec::from_iter(trees.iter().map(|named| &named.tree));
        let engine = Engine::new(&forest, costs, self.ops).with_memory(self.memory);
        let Some(file) = &self.costs else { return engine };
        let note = |text: String| reader.diagnostics().note(format!("{}: {text}", file.display()));
        let present: FxHashSet<_> = forest.iter().flat_map(|tree| tree.labels()).collect();
        let absent = Vec::from_iter(costs.labels().into_iter().filter(|label| !present.contains(label)));
        if let Some(first) = absent.first() {
            note(format!("no tree has {} of this table, such as {first:?}", counted(absent.len(), "label")));
        }
        if engine.rounding() > 1e-6 {
            let share = 100.0 * engine.rounding();
            note(format!(
                "the costs span too many digits, so the smallest were rounded by up to {share:.4}%"
            ));
        }
        engine
    }
}

pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|&value| value >= 0.0).ok_or("expected a number, 0 or more")
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let unit = unit.strip_suffix('b').unwrap_or(&unit);
    let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000.0), |prefix| (prefix, 1024.0));
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    let (number, power) = not_negative(number).ok().zip(power).ok_or("expected a size such as 500M or 8G")?;
    Ok((number * f64::powi(base, power as i32)) as u64)
}

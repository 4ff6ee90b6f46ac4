//! The options that `ted`, `diff` and `classify` share.

use std::path::PathBuf;

use crate::cli::choices::choices;
use crate::{Error, Ops, PairsInput, Pricing, Reader, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Edits")]
pub struct EditArgs {
    /// A table of from, to and cost; what it leaves out costs 0 if equal, otherwise 1
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// A model that train-ed saved, or its printed table; documents are read with its view
    #[arg(long, value_name = "FILE", conflicts_with = "costs")]
    model: Option<PathBuf>,
    /// What one deletion or insertion takes [default: node, or the model's]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = choices::<Ops>())]
    ops: Option<Ops>,
    /// The most memory for tables, such as 500M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory: Option<u64>,
}

impl EditArgs {
    pub fn is_given(&self) -> bool {
        self.costs.is_some() || self.model.is_some() || self.ops.is_some()
    }

    /// Reads the costs or the model, and gives `reader` the model's view.
    pub fn pricing(&self, reader: &mut Reader) -> Result<Pricing> {
        let pricing = match (&self.model, &self.costs) {
            (Some(file), _) => Pricing::read_model(reader, file)?,
            (None, Some(file)) => Pricing::read_costs(reader, file)?,
            (None, None) => Pricing::default(),
        };
        Ok(pricing.with_ops(self.ops).with_memory(self.memory))
    }
}

/// The one or two values of `--pairs`.
pub fn pairs_input(paths: &[PathBuf]) -> Result<Option<PairsInput<'_>>> {
    match paths {
        [] => Ok(None),
        [folder] if folder.is_dir() => {
            Err(Error::usage("--pairs takes a file of pairs, or two folders").in_file(folder))
        }
        [file] => Ok(Some(PairsInput::File(file))),
        [a, b, ..] => Ok(Some(PairsInput::Folders(a, b))),
    }
}

pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|&value| value >= 0.0).ok_or("expected a number, 0 or more")
}

pub fn bytes(text: &str) -> Result<u64, &'static str> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_lowercase();
    let unit = unit.strip_suffix('b').unwrap_or(&unit);
    let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000.0), |prefix| (prefix, 1024.0));
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix);
    let (number, power) = not_negative(number).ok().zip(power).ok_or("expected a size such as 500M or 8G")?;
    Ok((number * f64::powi(base, power as i32)) as u64)
}

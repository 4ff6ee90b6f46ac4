//! Where results go, and in which format.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dtdsim_core::{Error, ErrorKind, Result};

use super::table::{Style, TableWriter};
use crate::Tabular;

/// Every format of every command. [`formats`] says which of them a command takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Tsv,
    Csv,
    Json,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "phy")]
    Phylip,
    #[value(alias = "nwk")]
    Newick,
    Svg,
    Html,
    Dot,
}

impl Format {
    /// The style of a format that any table can take.
    pub fn style(self) -> Option<Style> {
        match self {
            Format::Table => Some(Style::Aligned),
            Format::Tsv => Some(Style::Tsv),
            Format::Csv => Some(Style::Csv),
            Format::Json => Some(Style::Json),
            Format::Markdown => Some(Style::Markdown),
            Format::Phylip | Format::Newick | Format::Svg | Format::Html | Format::Dot => None,
        }
    }
}

/// Parses the table formats and `extra`. A command widens `--format` with
/// `#[command(mut_arg("format", |arg| arg.value_parser(formats(&[Format::Dot]))))]`.
pub fn formats(extra: &[Format]) -> impl TypedValueParser<Value = Format> + use<> {
    let offered =
        Format::value_variants().iter().filter(|format| format.style().is_some() || extra.contains(format));
    PossibleValuesParser::new(offered.filter_map(Format::to_possible_value))
        .try_map(|name| Format::from_str(&name, true))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write the result to FILE, whole or not at all
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Output format [default: by FILE's extension; table on a terminal; otherwise tsv]
    #[arg(long, value_parser = formats(&[]), ignore_case = true)]
    pub format: Option<Format>,
}

impl OutputArgs {
    /// Whether a person is looking at the result as it is written.
    pub fn is_terminal(&self) -> bool {
        self.file.is_none() && io::stdout().is_terminal()
    }

    /// The format asked for, or the one that suits the destination.
    pub fn format(&self) -> Format {
        let by_extension = || Format::from_str(self.file.as_ref()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(if self.is_terminal() {
            Format::Table
        } else {
            Format::Tsv
        })
    }

    /// Writes `result` as a table.
    pub fn print(&self, result: &impl Tabular) -> Result<()> {
        self.table(&result.header(), |table| result.rows().try_for_each(|row| table.row(row)))
    }

    /// Writes a table whose rows `fill` adds.
    pub fn table(
        &self,
        header: &[impl AsRef<str>],
        fill: impl FnOnce(&mut TableWriter) -> Result<()>,
    ) -> Result<()> {
        let style = self.format().style().ok_or_else(|| {
            Error::usage("this result is a table: use --format table, tsv, csv, json or markdown")
        })?;
        self.write(|out| {
            let mut table = TableWriter::new(out, style, header)?;
            fill(&mut table)?;
            table.finish()
        })
    }

    /// Hands `write` the destination.
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        write_to(self.file.as_deref(), write)
    }
}

/// Writes to `file`, whole or not at all, or to standard output.
pub fn write_to(file: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    match file.filter(|&path| path != Path::new("-")) {
        None => buffered(io::stdout().lock(), write),
        // A device or a named pipe cannot be replaced, only written to.
        Some(path) if path.metadata().is_ok_and(|found| !found.is_file()) => {
            buffered(std::fs::File::create(path).map_err(|error| Error::from(error).in_file(path))?, write)
        }
        Some(path) => replace(path, write),
    }
}

fn buffered(out: impl Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out)?;
    Ok(out.flush()?)
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    // The error's own text would name the draft, which means nothing to the user.
    let cannot_write = |error: io::Error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".into(),
            kind => kind.to_string(),
        };
        Error::new(ErrorKind::Io(error.kind()), format!("cannot be written: {cause}")).in_file(path)
    };
    // Through a link, the file that it points to is the one to replace.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(cannot_write)?;
    let folder = target.parent().unwrap_or(&target);
    let mut draft = tempfile::Builder::new()
        .make_in(folder, |draft| std::fs::File::create_new(draft))
        .map_err(cannot_write)?;
    if let Ok(old) = target.metadata() {
        draft.as_file().set_permissions(old.permissions()).map_err(cannot_write)?;
    }
    buffered(draft.as_file_mut(), write)?;
    draft.persist(&target).map(drop).map_err(|failure| cannot_write(failure.error))
}

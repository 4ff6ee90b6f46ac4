//! Where results go, and in which format.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Command, ValueEnum};

pub use super::destination::write_to;
use super::destination::{is_gzip, is_standard_output};
use super::table::{Style, TableWriter};
use crate::{Error, Result, Tabular};

/// Extensions that promise some format, so that a file with one must not hold anything else.
const PROMISING_EXTENSIONS: &[&str] = &[
    "tsv", "csv", "json", "md", "markdown", "phy", "phylip", "nwk", "newick", "svg", "html", "htm", "dot",
    "gv", "xml", "xhtml", "dtd", "rng", "rnc", "xsd", "sarif", "jsonl", "ndjson", "yaml", "yml", "toml",
    "tex", "xlsx", "xls", "ods", "docx", "odt", "pdf", "eps", "png", "jpg", "jpeg", "gif", "parquet",
    "feather", "arrow", "npy", "npz", "pkl", "rds", "h5", "sqlite", "db", "nex", "zip", "tar", "tgz", "bz2",
    "xz", "zst", "7z",
];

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
    #[value(alias = "htm")]
    Html,
    #[value(alias = "gv")]
    Dot,
    Sarif,
    Junit,
    Patch,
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
            _ => None,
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
        self.file.as_deref().is_none_or(is_standard_output) && io::stdout().is_terminal()
    }

    /// The format that `--format` or the file's extension asks for.
    pub fn asked_format(&self) -> Option<Format> {
        self.format.or_else(|| Format::from_str(&extension_of(self.file.as_ref()?)?, true).ok())
    }

    /// The format asked for, or the one that suits the destination.
    pub fn format(&self) -> Format {
        self.asked_format().unwrap_or(if self.is_terminal() { Format::Table } else { Format::Tsv })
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

/// The extension that says what `file` holds, in lower case: that before any `.gz`.
pub fn extension_of(file: &Path) -> Option<String> {
    let plain = if is_gzip(file) { Path::new(file.file_stem()?) } else { file };
    Some(plain.extension()?.to_str()?.to_ascii_lowercase())
}

/// Refuses, before any work is done, an `-o` whose name promises a format that `command` would not write.
pub fn check_extension(command: &Command, given: &ArgMatches) -> Result<()> {
    let argument = |long| command.get_arguments().find(|argument| argument.get_long() == Some(long));
    let file = argument("output").and_then(|output| given.get_one::<PathBuf>(output.get_id().as_str()));
    let extension = file
        .and_then(|file| extension_of(file))
        .filter(|found| PROMISING_EXTENSIONS.contains(&found.as_str()));
    let (Some(file), Some(extension)) = (file, extension) else { return Ok(()) };
    let remedy = match (command.get_name(), argument("format")) {
        ("fit", _) => "this is a profile; name it .profile".into(),
        ("train-ed", _) if extension != "json" => "this is a model; name it .model".into(),
        ("train-ed", _) | (_, None) => return Ok(()),
        (_, Some(format)) => {
            let offered = format.get_possible_values();
            if given.contains_id(format.get_id().as_str())
                || offered.iter().any(|one| one.matches(&extension, true))
            {
                return Ok(());
            }
            format!("the formats are {}", Vec::from_iter(offered.iter().map(|one| one.get_name())).join(", "))
        }
    };
    let name = command.get_name();
    let caution =
        if file.exists() { ". If this is an input, the result may not be written over it" } else { "" };
    Err(Error::usage(format!("{name} cannot write a .{extension} file: {remedy}{caution}")).in_file(file))
}

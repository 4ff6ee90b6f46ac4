//! The options that say how inputs are read, shared by every command.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::{Error, Result};
use dtdsim_files::{Resolver, Resource};
use dtdsim_read::Reader;
use dtdsim_schema::Schema;

use super::view::ViewArgs;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct ReadArgs {
    /// Take a folder's files that match PATTERN as its documents [default: the usual XML extensions]
    #[arg(long, value_name = "PATTERN")]
    glob: Vec<String>,
    /// Read more inputs from LIST, one a line; - is standard input
    #[arg(long, value_name = "LIST")]
    from_file: Option<PathBuf>,
    /// LIST is separated by NUL characters, as from find -print0
    #[arg(short = '0', long, requires = "from_file")]
    null: bool,
    /// Use this DTD, RELAX NG or XSD schema, or none, in place of each document's own; repeat for more XSD files
    #[arg(long, visible_alias = "dtd", value_name = "FILE|none")]
    schema: Vec<PathBuf>,
    #[command(flatten)]
    finding: FindArgs,
    #[command(flatten)]
    view: ViewArgs,
}

/// The options that say where the files that documents and schemas name may be found.
#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct FindArgs {
    /// Find schemas through this OASIS catalog, before XML_CATALOG_FILES and the system's
    #[arg(long, value_name = "FILE")]
    catalog: Vec<PathBuf>,
    /// Let documents pull in files from beneath DIR too
    #[arg(long, value_name = "DIR")]
    allow: Vec<PathBuf>,
}

impl FindArgs {
    /// A resolver with these options, which ends the run rather than read `output`.
    pub fn resolver(&self, diagnostics: &Arc<Diagnostics>, output: Option<&Path>) -> Result<Resolver> {
        let mut resolver = Resolver::new(diagnostics.clone());
        output.into_iter().for_each(|output| resolver.protect(output));
        self.catalog.iter().try_for_each(|catalog| resolver.add_catalog(catalog))?;
        resolver.add_usual_catalogs();
        self.allow.iter().try_for_each(|folder| resolver.allow(folder))?;
        Ok(resolver)
    }
}

impl ReadArgs {
    /// A reader with these options, which ends the run rather than read `output`.
    pub fn reader(&self, diagnostics: &Arc<Diagnostics>, output: Option<&Path>) -> Result<Reader> {
        let resolver = self.finding.resolver(diagnostics, output)?;
        let schema = match self.schema.as_slice() {
            [] => Schema::Own,
            [none] if none.as_os_str().eq_ignore_ascii_case("none") => Schema::None,
            files => Schema::load_all(&resolver, files)?,
        };
        let view = self.view.view(&resolver)?;
        let mut reader = Reader::new(resolver, view, schema);
        reader.choose_documents(&self.glob)?;
        Ok(reader)
    }

    /// Whether `--from-file` is given.
    pub fn has_list(&self) -> bool {
        self.from_file.is_some()
    }

    /// The inputs given as arguments, then those that `--from-file` lists. To have none is an error.
    pub fn inputs(&self, reader: &Reader, arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let inputs = self.optional_inputs(reader, arguments)?;
        if inputs.is_empty() {
            Err(Error::usage("no input is named; --help shows examples"))
        } else {
            Ok(inputs)
        }
    }

    /// The same, where there may be none.
    pub fn optional_inputs(&self, reader: &Reader, arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let mut inputs = arguments.to_vec();
        if let Some(list) = self.from_file.as_deref().map(Resource::named) {
            if self.null {
                let mut bytes = Vec::new();
                reader.resolver.open(&list)?.read_to_end(&mut bytes)?;
                inputs.extend(bytes.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(path_of));
            } else {
                let text = reader.resolver.read_text(&list)?;
                inputs
                    .extend(text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).map(listed_path));
            }
        }
        Ok(inputs)
    }
}

/// The path on a line, without the spaces and quotes around it unless they are part of its name.
fn listed_path(line: &str) -> PathBuf {
    if Path::new(line).exists() { line } else { line.trim().trim_matches('"') }.into()
}

fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    let name = <OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes.into());
    #[cfg(not(unix))]
    let name = OsString::from(String::from_utf8_lossy(bytes).into_owned());
    name.into()
}

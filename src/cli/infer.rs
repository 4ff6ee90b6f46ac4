//! `dtdsim infer`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dtdsim_core::prose::counted;

use super::Outcome;
use super::choices::choices;
use super::destination::is_standard_output;
use super::output::{extension_of, write_to};
use super::reading::ReadArgs;
use crate::{Diagnostics, Inference, InferredSchema, Rejection, Result, SchemaFormat, Threshold};

const EXAMPLES: &str = "\
Every document is valid under the result, unless --min-documents leaves out something that it uses.

Examples:
  dtdsim infer corpora/essays
  dtdsim infer articles/ -o articles.xsd
  dtdsim infer letters.profile --min-documents 5% -o letters.dtd
  dtdsim infer plays/ --subset tei_all.rng -o plays.rng";

/// Write the tightest schema that documents obey, or prune a schema to what they use
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(without_labelling))]
pub struct Args {
    /// Folders, archives, documents or profiles, which count as one corpus
    #[arg(value_name = "COLLECTION")]
    collections: Vec<PathBuf>,
    /// Prune this DTD, RELAX NG schema or XSD to what the documents use
    #[arg(long, value_name = "SCHEMA")]
    subset: Option<PathBuf>,
    /// Leave out what fewer than N documents use, or N%, and list the documents that are then invalid
    #[arg(long, value_name = "N", default_value_t, value_parser = threshold)]
    min_documents: Threshold,
    #[command(flatten)]
    read: ReadArgs,
    /// Write the schema to FILE; an XSD's further files go beside it
    #[arg(short = 'o', long = "output", value_name = "FILE", help_heading = "Output")]
    file: Option<PathBuf>,
    /// Schema language [default: by FILE's extension; otherwise rnc]
    #[arg(long, value_parser = choices::<SchemaFormat>(), ignore_case = true, help_heading = "Output")]
    format: Option<SchemaFormat>,
}

impl Args {
    pub fn run(self, diagnostics: &Arc<Diagnostics>) -> Result<Outcome> {
        let reader = self.read.reader(diagnostics, self.file.as_deref())?;
        let collections = reader.collections(&self.read.inputs(&reader, &self.collections)?)?;
        // A device or a pipe has no folder for further files.
        let is_plain = |file: &&Path| {
            !is_standard_output(file) && file.metadata().ok().is_none_or(|found| found.is_file())
        };
        let plain_file = self.file.as_deref().filter(is_plain);
        let inference = Inference {
            format: self.format.or_else(|| extension_of(self.file.as_ref()?)?.parse().ok()),
            min_documents: self.min_documents,
            subset: self.subset,
            file_name: plain_file.and_then(Path::file_name).map(|name| name.to_string_lossy().into()),
        };
        let schema = crate::infer(&reader, &collections, &inference)?;
        if let Some(main) = plain_file {
            let others = Vec::from_iter(
                schema.files[1..].iter().map(|other| (main.with_file_name(&other.name), other)),
            );
            others.iter().try_for_each(|(path, other)| other.check_replaces(path))?;
            for (path, other) in &others {
                write_to(Some(path), |out| Ok(out.write_all(other.text.as_bytes())?))?;
            }
            if !others.is_empty() {
                let count = counted(others.len(), "further file");
                diagnostics.note(format!("{} needs the {count} written beside it", main.display()));
            }
        }
        write_to(self.file.as_deref(), |out| Ok(write!(out, "{schema}")?))?;
        note_rejections(&schema, diagnostics);
        Ok(Outcome::Done)
    }
}

fn note_rejections(schema: &InferredSchema, diagnostics: &Diagnostics) {
    for Rejection { location, detail, violations, .. } in schema.rejections.iter() {
        let others = if *violations > 1 { format!(" (and {} more)", violations - 1) } else { String::new() };
        diagnostics.note(format!("left out: {location}: {detail}{others}"));
    }
}

fn threshold(text: &str) -> Result<Threshold, String> {
    text.parse().map_err(|error: crate::Error| error.cause().into())
}

/// A schema has the names as documents write them, so the options that change labels have no say.
fn without_labelling(arg: clap::Arg) -> clap::Arg {
    let only_labels = ["attr", "text", "namespaces", "rename"].contains(&arg.get_id().as_str());
    if only_labels { arg.hide(true) } else { arg }
}

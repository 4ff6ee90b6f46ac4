//! From evidence to the files of a schema.

mod job;

use std::fmt;
use std::path::{Path, PathBuf};

use dtdsim_core::{Error, Result};
use dtdsim_read::{Collection, Reader};
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use self::job::Job;
use crate::{Evidence, Rejections, Threshold};

/// A schema language and its syntax.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, EnumString, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum SchemaFormat {
    /// A DTD
    Dtd,
    /// RELAX NG, compact syntax
    Rnc,
    /// RELAX NG, XML syntax
    Rng,
    /// W3C XML Schema 1.0
    Xsd,
}

/// What schema to make of a corpus.
#[derive(Clone, Debug, Default)]
pub struct Inference {
    /// The default is [`SchemaFormat::Rnc`], but an XSD is pruned to an XSD.
    pub format: Option<SchemaFormat>,
    /// Markup that fewer documents use is left out.
    pub min_documents: Threshold,
    /// A schema to prune to what the corpus uses, in place of making a new one.
    pub subset: Option<PathBuf>,
    /// The name of the file that will hold the schema. XSD needs a further file for each further namespace,
    /// and names them after this one. Without a name, the markup of those namespaces goes unchecked.
    pub file_name: Option<String>,
}

/// A schema that was made of a corpus. It displays as the text of its main file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InferredSchema {
    /// Its language.
    pub format: SchemaFormat,
    /// The main file, and then any that it imports, which belong in the same folder.
    pub files: Vec<SchemaText>,
    /// The documents that it refuses, which are sought only where [`Inference::min_documents`] left something out.
    pub rejections: Rejections,
}

/// One file of a schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SchemaText {
    /// What it must be called.
    pub name: String,
    /// What it holds.
    pub text: String,
}

impl SchemaText {
    /// Fails if there is a file at `path` that dtdsim did not write, since nobody asked to have it replaced.
    pub fn check_replaces(&self, path: &Path) -> Result<()> {
        let is_ours = |old: Vec<u8>| {
            String::from_utf8_lossy(&old).lines().take(2).any(|line| line.contains(" by dtdsim "))
        };
        if std::fs::read(path).map_or(!path.exists(), is_ours) {
            return Ok(());
        }
        Err(Error::usage("the schema needs a file of this name; move this one, or name the schema otherwise")
            .in_file(path))
    }
}

impl fmt::Display for InferredSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.first().map_or(Ok(()), |main| f.write_str(&main.text))
    }
}

impl Inference {
    /// The schema for `evidence`. `documents` are those of it that are at hand, to be listed if they are refused.
    pub fn schema(
        &self,
        reader: &Reader,
        evidence: &Evidence,
        documents: &Collection,
    ) -> Result<InferredSchema> {
        if evidence.documents == 0 {
            return Err(Error::usage(
                "there is nothing to infer from: no readable document has anything in this view",
            ));
        }
        let job =
            Job { inference: self, reader, evidence, least: self.min_documents.among(evidence.documents) };
        let (format, files) = match &self.subset {
            Some(path) => job.pruned(path).map_err(|error| error.in_file(path))?,
            None => job.inferred(self.format.unwrap_or(SchemaFormat::Rnc))?,
        };
        let rejections =
            if job.least > 1 { Rejections::find(reader, &files, documents)? } else { Rejections::default() };
        Ok(InferredSchema { format, files, rejections })
    }
}

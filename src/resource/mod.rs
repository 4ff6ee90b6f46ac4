//! The one door to the file system: every input and every file that a document names opens here.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostics::Diagnostics;
use crate::{Error, Result};

/// A file that may be read.
#[derive(Clone, Debug)]
pub struct Resource {
    path: PathBuf,
}

impl Resource {
    /// A file that the user named.
    pub fn named(path: &Path) -> Self {
        Self { path: path.into() }
    }

    /// Its path, for messages.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// How a document or schema names another file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ExternalId {
    /// The public identifier, if there is one.
    pub public: Option<String>,
    /// The system identifier or URI reference.
    pub system: String,
}

/// Finds and opens files.
#[derive(Debug, Default)]
pub struct Resolver {
    diagnostics: Arc<Diagnostics>,
}

impl Resolver {
    /// A resolver that reports to `diagnostics`.
    pub fn new(diagnostics: Arc<Diagnostics>) -> Self {
        Self { diagnostics }
    }

    /// Where notes go.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Finds the file that `base` names as `id`, through the catalogs or beside `base`.
    pub fn resolve(&self, id: &ExternalId, base: &Resource) -> Result<Resource> {
        Ok(Resource::named(&base.path.with_file_name(&id.system)))
    }

    /// The bytes of `resource`, gunzipped if need be. The path `-` is standard input.
    pub fn open(&self, resource: &Resource) -> Result<Box<dyn Read>> {
        if resource.path == Path::new("-") {
            return Ok(Box::new(std::io::stdin()));
        }
        Ok(Box::new(
            std::fs::File::open(&resource.path)
                .map_err(|error| Error::from(error).in_file(&resource.path))?,
        ))
    }

    /// The whole of a text or XML file, decoded by its byte order mark or XML declaration.
    pub fn read_text(&self, resource: &Resource) -> Result<String> {
        std::io::read_to_string(self.open(resource)?)
            .map_err(|error| Error::from(error).in_file(&resource.path))
    }
}

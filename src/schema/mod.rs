//! Schema languages, parsed.

mod content;
pub mod dtd;
pub mod relaxng;

use std::path::Path;
use std::sync::Arc;

pub use content::{Content, Declarations, Particle};

use crate::Result;
use crate::resource::{Resolver, Resource};

/// Where documents get their content models.
#[derive(Clone, Debug, Default)]
pub enum Schema {
    /// From the schema that each names, if it can be found.
    #[default]
    Own,
    /// Nowhere.
    None,
    /// From this DTD.
    Dtd(Arc<dtd::Dtd>),
}

impl Schema {
    /// Reads the schema at `path`.
    pub fn load(resolver: &Resolver, path: &Path) -> Result<Self> {
        Ok(Schema::Dtd(Arc::new(dtd::DtdLibrary::load(resolver, &Resource::named(path))?)))
    }
}

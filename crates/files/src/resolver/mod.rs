//! Finding the files that documents name, and deciding whether they may be read.

mod members;
mod opening;
mod output;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use dtdsim_core::diagnostics::Diagnostics;
use dtdsim_core::sync::{Cache, lock};
use dtdsim_core::{Error, Reason, Result};
use rustc_hash::FxHashMap;

use super::catalog::{self, Catalog};
use super::slice::{Slice, Spool};
use super::{ExternalId, Resource, Scope, has_extension, is_hidden, uri};

/// Files that any document may pull in, wherever they lie.
const SCHEMA_EXTENSIONS: &[&str] = &["dtd", "ent", "mod", "rng", "rnc", "xsd"];
const SYSTEM_CATALOG: &str = "/etc/xml/catalog";

/// Finds and opens files. It never opens a network connection.
#[derive(Debug, Default)]
pub struct Resolver {
    diagnostics: Arc<Diagnostics>,
    catalogs: Vec<PathBuf>,
    loaded_catalogs: Mutex<FxHashMap<PathBuf, Arc<Catalog>>>,
    /// Canonical paths.
    allowed: Vec<PathBuf>,
    output: Option<output::Output>,
    /// The archives whose members were named one by one.
    archives: Cache<PathBuf, Result<Option<Scope>>>,
    spool: Spool,
    /// The files that are not on disk: what pipes gave, and what the caller holds in memory.
    held: Mutex<FxHashMap<PathBuf, Slice>>,
}

impl Resolver {
    /// A resolver with no catalog, which reports to `diagnostics`.
    pub fn new(diagnostics: Arc<Diagnostics>) -> Self {
        Self { diagnostics, ..Self::default() }
    }

    /// Where notes go.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// Consults the OASIS catalog at `path`, after those added before.
    pub fn add_catalog(&mut self, path: &Path) -> Result<()> {
        let catalog = self.read_catalog(path)?;
        let paths = path.canonicalize().into_iter().chain([path.into()]);
        lock(&self.loaded_catalogs).extend(paths.map(|path| (path, catalog.clone())));
        self.catalogs.push(path.into());
        Ok(())
    }

    /// Consults the catalogs of `XML_CATALOG_FILES`, and then the system's unless that is set and empty.
    pub fn add_usual_catalogs(&mut self) {
        let listed = std::env::var("XML_CATALOG_FILES").ok();
        let list = listed.as_deref().unwrap_or_default();
        let names = if Path::new(list).is_file() { vec![list] } else { list.split_whitespace().collect() };
        for name in names {
            match uri::local_path(name, Path::new("")).filter(|path| path.is_file()) {
                Some(path) => self.catalogs.push(path),
                None => {
                    self.diagnostics.note(format!("XML_CATALOG_FILES names {name}, which is no local file"))
                }
            }
        }
        if listed.as_deref() != Some("") {
            self.catalogs.push(SYSTEM_CATALOG.into());
        }
    }

    /// Lets documents pull in any regular file beneath `folder`.
    pub fn allow(&mut self, folder: &Path) -> Result<()> {
        self.allowed.push(folder.canonicalize().map_err(|error| Error::from(error).in_file(folder))?);
        Ok(())
    }

    /// Finds the file that `base` names as `id`: where its path leads, or else through the catalogs.
    ///
    /// Fails with [`Reason::Missing`], [`Reason::Remote`] or [`Reason::Outside`].
    pub fn resolve(&self, id: &ExternalId, base: &Resource) -> Result<Resource> {
        let path = uri::local_path(&id.system, &base.path);
        let refusal = match path.as_ref().and_then(|path| self.admit(path, base)) {
            Some(Ok(resource)) => return Ok(resource),
            Some(Err(refusal)) => Some(refusal),
            None => None,
        };
        if let Some(file) = self.look_up(id)? {
            return Ok(file);
        }
        let absence = if path.is_some() { Reason::Missing } else { Reason::Remote };
        Err(refusal.unwrap_or_else(|| absence(id.system.clone()).into()))
    }

    /// The file that the catalogs give for `id`, which may also be a namespace.
    pub fn look_up(&self, id: &ExternalId) -> Result<Option<Resource>> {
        let load = |path: &Path| self.catalog(path);
        let path = catalog::look_up(&self.catalogs, id.public.as_deref(), &id.system, load)?;
        Ok(path.map(Resource::alone))
    }

    /// Judges `path`, with its links resolved, as a file for `base` to pull in. `None` if it is no file.
    fn admit(&self, path: &Path, base: &Resource) -> Option<Result<Resource>> {
        let tidied = uri::tidy(path);
        if base.scope.is_none() && self.holds(&tidied) {
            return Some(Ok(Resource::alone(tidied)));
        }
        if let Some((scope, archive)) = base.scope.as_ref().zip(base.archive())
            && let Ok(name) = tidied.strip_prefix(uri::tidy(&scope.root))
        {
            return archive.packed_size(name).map(|_| Ok(scope.file(scope.root.join(name))));
        }
        let in_archive = base.archive().is_some();
        let real =
            if in_archive { &tidied } else { path }.canonicalize().ok().filter(|real| real.is_file())?;
        // Through a linked folder, the tidied path may lead somewhere else.
        let is_same = tidied == path || tidied.canonicalize().is_ok_and(|same| same == real);
        let shown = if is_same { tidied } else { real.clone() };
        let holds_it = |scope: &&Scope| {
            let root = Path::new(".").join(&scope.root).canonicalize();
            root.is_ok_and(|root| real.strip_prefix(root).is_ok_and(|relative| !is_hidden(relative)))
        };
        if let Some(scope) = base.scope.as_ref().filter(holds_it) {
            return Some(Ok(scope.file(shown)));
        }
        if has_extension(&real, SCHEMA_EXTENSIONS)
            || self.allowed.iter().any(|folder| real.starts_with(folder))
        {
            return Some(Ok(Resource::alone(shown)));
        }
        let folder = real.parent().unwrap_or(&real).into();
        Some(Err(Reason::Outside { file: shown, folder }.into()))
    }

    /// A catalog that another names. One that is absent counts as empty, as the standard asks.
    fn catalog(&self, path: &Path) -> Result<Arc<Catalog>> {
        let mut loaded = lock(&self.loaded_catalogs);
        if let Some(catalog) = loaded.get(path) {
            return Ok(catalog.clone());
        }
        // Several paths may lead to one catalog.
        let real = path.canonicalize().ok().filter(|real| real.is_file());
        let read = |real: &PathBuf| loaded.get(real).cloned().map_or_else(|| self.read_catalog(path), Ok);
        let catalog = match real.as_ref().map(read) {
            Some(Ok(catalog)) => catalog,
            Some(Err(error)) if error.ends_the_run() => return Err(error),
            Some(Err(error)) => {
                self.diagnostics.note(format!("a catalog was passed over: {error}"));
                Arc::default()
            }
            None => Arc::default(),
        };
        loaded.extend(real.into_iter().chain([path.into()]).map(|path| (path, catalog.clone())));
        Ok(catalog)
    }

    fn read_catalog(&self, path: &Path) -> Result<Arc<Catalog>> {
        Catalog::parse(path, &self.read_text(&self.named(path))?).map(Arc::new)
    }
}

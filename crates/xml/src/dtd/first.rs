//! Sharing one parse of a DOCTYPE between folders.

use std::sync::OnceLock;

use dtdsim_core::{ErrorKind, Result};
use dtdsim_files::{ExternalId, Resolver, Resource};

use super::EntityValue;
use super::library::Parsed;

/// A DTD that other folders can share, if the files that its DOCTYPE names are the same from there.
#[derive(Debug)]
pub struct First {
    pub parsed: Parsed,
    folder: Resource,
    /// Looked up once another folder asks.
    files: OnceLock<Option<Vec<(ExternalId, Found)>>>,
}

/// A file, or `None` where there is none.
type Found = Option<Resource>;

/// Fails where the file is refused, since the note on that differs from folder to folder.
fn found(resolver: &Resolver, id: &ExternalId, folder: &Resource) -> Result<Found> {
    match resolver.resolve(id, folder) {
        Err(error) if error.kind() == ErrorKind::Io(std::io::ErrorKind::NotFound) => Ok(None),
        file => file.map(Some),
    }
}

impl First {
    pub fn new(parsed: Parsed, folder: Resource) -> Self {
        Self { parsed, folder, files: OnceLock::new() }
    }

    pub fn suits(&self, resolver: &Resolver, folder: &Resource) -> bool {
        let is_same =
            |(id, file): &(ExternalId, Found)| found(resolver, id, folder).is_ok_and(|other| other == *file);
        *folder == self.folder
            || self
                .files
                .get_or_init(|| self.named_files(resolver))
                .as_ref()
                .is_some_and(|files| files.iter().all(is_same))
    }

    /// The files that it names from its own folder, or `None` if it suits that folder alone.
    fn named_files(&self, resolver: &Resolver) -> Option<Vec<(ExternalId, Found)>> {
        let (dtd, internal) = (&self.parsed.0, &self.parsed.0.subsets[0]);
        let local = |value: &EntityValue| match value {
            EntityValue::External { id, base } if *base == self.folder => Some(id.clone()),
            _ => None,
        };
        if internal.has_undeclared || internal.entities.values().any(|entity| local(&entity.value).is_some())
        {
            return None;
        }
        let modules = internal.parameters.values().filter_map(|parameter| local(&parameter.value));
        let ids = modules.chain(dtd.doctype.iter().filter_map(|doctype| doctype.id.clone()));
        ids.map(|id| found(resolver, &id, &self.folder).ok().map(|file| (id, file))).collect()
    }
}

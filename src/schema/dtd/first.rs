//! Sharing one parse of a DOCTYPE between folders.

use super::EntityValue;
use super::library::Parsed;
use crate::resource::{ExternalId, Resolver, Resource};
use crate::{ErrorKind, Result};

/// A DTD that other folders can share, if the files that its DOCTYPE names are the same from there.
#[derive(Debug)]
pub struct First {
    pub parsed: Parsed,
    folder: Resource,
    /// `None` where it suits its own folder alone.
    files: Option<Vec<(ExternalId, Found)>>,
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
    pub fn new(resolver: &Resolver, parsed: Parsed, folder: Resource) -> Self {
        let (dtd, internal) = (&parsed.0, &parsed.0.subsets[0]);
        let local = |value: &EntityValue| match value {
            EntityValue::External { id, base } if *base == folder => Some(id.clone()),
            _ => None,
        };
        let is_portable = !internal.has_undeclared
            && internal.entities.values().all(|entity| local(&entity.value).is_none());
        let modules = internal.parameters.values().filter_map(|parameter| local(&parameter.value));
        let ids = modules.chain(dtd.doctype.iter().filter_map(|doctype| doctype.id.clone()));
        let files = || ids.map(|id| found(resolver, &id, &folder).ok().map(|file| (id, file))).collect();
        Self { files: is_portable.then(files).flatten(), parsed, folder }
    }

    pub fn suits(&self, resolver: &Resolver, folder: &Resource) -> bool {
        let is_same =
            |(id, file): &(ExternalId, Found)| found(resolver, id, folder).is_ok_and(|other| other == *file);
        *folder == self.folder || self.files.as_ref().is_some_and(|files| files.iter().all(is_same))
    }
}

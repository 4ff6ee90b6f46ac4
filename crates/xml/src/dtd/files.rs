//! Finding and reading the files of a DTD.

use std::io;
use std::sync::Arc;

use dtdsim_core::syntax::{self, Fault, XmlDeclaration};
use dtdsim_core::{Error, ErrorKind, Location, Result, limits};
use dtdsim_files::{ExternalId, Resolver, Resource};

/// The text of a DTD file, and where it starts after any `<?xml ...?>`.
pub fn read_module(resolver: &Resolver, file: &Resource) -> Result<(Arc<str>, usize)> {
    if file.size() > limits::DTD_FILE_BYTES {
        return Err(Error::limit("this DTD file is past the limit of 64 MB").in_file(file.path()));
    }
    let text = resolver.read_text(file)?;
    let locate = |fault: Fault| fault.error.at(Location::in_text(file.path(), &text, fault.offset));
    if let Some(fault) = syntax::forbidden_character(&text) {
        return Err(locate(fault));
    }
    let start = XmlDeclaration::of_entity(&text).map_err(locate)?.len;
    Ok((text.into(), start))
}

/// Finds a DTD or one of its modules, or says once that the run goes on without it.
pub fn find_part(
    resolver: &Resolver,
    id: &ExternalId,
    base: &Resource,
    what: &str,
) -> Result<Option<Resource>> {
    let error = match resolver.resolve(id, base) {
        Ok(file) => return Ok(Some(file)),
        Err(error) => error,
    };
    let public = id.public.as_ref().map(|public| format!(" ({public})")).unwrap_or_default();
    let advice = match error.kind() {
        ErrorKind::Io(io::ErrorKind::NotFound) => "; supply it with --catalog FILE or --schema FILE",
        ErrorKind::Refused => "",
        _ => return Err(error),
    };
    let topic = format!("going on without {}", id.public.as_ref().unwrap_or(&id.system));
    resolver.diagnostics().note_on(topic, format!("going on without {what}{public}: {error}{advice}"));
    Ok(None)
}

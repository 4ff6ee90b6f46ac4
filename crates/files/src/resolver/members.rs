//! Paths that lead into an archive, such as `book.zip/text/one.xml`.

use std::path::Path;

use dtdsim_core::Result;

use super::Resolver;
use crate::{Resource, Scope, uri};

impl Resolver {
    /// The file that `path` names within an archive, if there is one.
    pub fn member(&self, path: &Path) -> Result<Option<Resource>> {
        let member = self.archive_around(path)?.map(|scope| scope.file(scope.path().into()));
        let exists =
            |file: &Resource| file.archive().and_then(|archive| archive.packed_size(file.relative_path()));
        Ok(member.filter(|file| exists(file).is_some()))
    }

    /// The archive that `path` leads into, narrowed to what lies at that path.
    pub fn archive_around(&self, path: &Path) -> Result<Option<Scope>> {
        let outer = path.ancestors().find(|outer| self.holds(outer) || outer.exists());
        let Some(outer) = outer.filter(|&outer| outer != path && (self.holds(outer) || outer.is_file()))
        else {
            return Ok(None);
        };
        let index = || {
            let file = Resource::named(outer);
            self.archive(&file, self.open(&file)?).map_err(|error| error.in_file(outer))
        };
        let inner = outer.join(uri::tidy(path.strip_prefix(outer).unwrap_or(path)));
        let Some(whole) = self.archives.get(outer.into(), index)? else { return Ok(None) };
        Ok(Some(Scope { folder: Some(inner.into()), ..whole }))
    }
}

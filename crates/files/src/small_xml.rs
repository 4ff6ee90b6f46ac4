//! Small XML files, such as catalogs and schemas, which roxmltree reads whole.

use std::path::Path;

use dtdsim_core::{Error, Location};

/// What roxmltree found wrong with `file`.
pub fn small_xml_error(error: &roxmltree::Error, file: &Path) -> Error {
    let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
    Error::malformed(cause).at(Location::new(file, error.pos().row.into(), error.pos().col.into()))
}

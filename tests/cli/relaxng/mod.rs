//! RELAX NG, and the `schema` command.

mod differences;
mod properties;
mod real;
mod samples;
mod schema;
mod states;

use std::path::Path;

use dtdsim::Reader;
use dtdsim::Schema;
use dtdsim::internals::Validator;
use dtdsim::{Resolver, internals::Resource};

use crate::common::Folder;

fn reader(schema: &Path) -> dtdsim::Result<Reader> {
    let resolver = Resolver::default();
    let schema = Schema::load(&resolver, schema)?;
    Ok(Reader::new(resolver, Default::default(), schema))
}

/// Each violation in `document`, as `line: detail`.
fn violations(reader: &Reader, document: &Path) -> Vec<String> {
    let mut validator = Validator::new(reader);
    reader.parser().parse(&Resource::named(document), &mut validator).unwrap();
    validator.violations().iter().map(|found| format!("{}: {}", found.location.line, found.detail)).collect()
}

/// What `matrix` gives for the pair that `arguments` name.
#[track_caller]
fn measure(folder: &Folder, arguments: &str) -> f64 {
    let table = folder.dtdsim(&format!("matrix --layout long --keep-strays {arguments}")).ok();
    table.trim_end().rsplit('\t').next().unwrap().parse().unwrap()
}

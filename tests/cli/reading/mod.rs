//! Tests of how every command reads its inputs.

mod catalogs;
pub mod conformance;
mod containers;
mod documents;
mod dtds;
mod inclusions;
mod inputs;
mod libxml2;
mod limits;
mod manifests;
mod names;
mod outputs;
mod safety;
mod views;
mod workflow;

use crate::common::{Folder, Run};

/// Runs `dtdsim tree OPTIONS doc.xml` on a document by itself.
fn tree_of(document: impl AsRef<[u8]>, options: &str) -> Run {
    let folder = Folder::with(&[]);
    folder.write("doc.xml", document);
    folder.dtdsim(&format!("tree doc.xml {options}"))
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

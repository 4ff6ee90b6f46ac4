//! Tests of the whole crate: examples, and properties on random documents.

mod examples;
mod patches;
mod properties;
mod reference;
mod samples;

use std::path::Path;

use dtdsim_core::Result;
use dtdsim_files::Resolver;
use dtdsim_xml::Parser;
use proptest::test_runner::{Config, RngSeed};

use crate::change::Rows;
use crate::patch::{self, Fit};
use crate::{Alignment, Document, Notation, Row};

pub fn seeded(cases: u32) -> Config {
    Config { rng_seed: RngSeed::Fixed(1), cases, failure_persistence: None, ..Config::default() }
}

fn try_parse(text: &str) -> Result<Document> {
    let (resolver, dtds) = (Resolver::default(), Default::default());
    let file = resolver.named(&resolver.hold("test.xml", text.to_owned()));
    Document::read(|handler| Parser::new(&resolver, &dtds).parse(&file, handler))
}

fn parse(text: &str) -> Document {
    try_parse(text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn rows_of(alignment: &Alignment, notation: Notation) -> Vec<Row> {
    let mut rows = Rows::new(alignment.documents(), notation, 200);
    alignment.changes().into_iter().map(|change| rows.row(change)).collect()
}

fn rows(a: &str, b: &str) -> Vec<Row> {
    let documents = [a, b].map(parse);
    let alignment = Alignment::new(&documents[0], &documents[1]).unwrap();
    assert_eq!(
        parse(&patched(a, &patch::write(&alignment).unwrap().0).unwrap()).fingerprint(),
        documents[1].fingerprint()
    );
    rows_of(&alignment, Notation::Portable)
}

fn patched(document: &str, patch: &str) -> Result<String> {
    patch::apply(&parse(document), &parse(patch), Path::new("patch"), Fit::Exact, try_parse)
}

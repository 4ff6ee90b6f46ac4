//! The W3C's test suite for XSD 1.0.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use dtdsim::{Audit, FailOn, FindingKind, Reader, RemarkKind, Resolver, Schema, View};
use rayon::prelude::*;

use crate::common::data;

/// Each test that is missed, as `group name`, under its reason.
const MISSES: &str = include_str!("misses.txt");

struct Test<'t> {
    title: String,
    instance: &'t str,
    is_valid: bool,
}

/// The tests of one schema that do not have the expected outcome. A document has none if the schema that
/// the test gives is refused.
fn misses(top: &Path, schemas: &str, tests: &[Test]) -> Vec<String> {
    let (mut resolver, files) =
        (Resolver::default(), Vec::from_iter(schemas.split_whitespace().map(|file| top.join(file))));
    resolver.allow(top).unwrap();
    let schema = if files.is_empty() { Ok(Schema::Own) } else { Schema::load_all(&resolver, &files) };
    let reader = schema.map(|schema| Reader::new(resolver, View::default(), schema));
    let verdict = |test: &Test| match (&reader, test.instance) {
        (Err(_), instance) => instance.is_empty().then_some(false),
        (Ok(reader), "") => {
            Some(reader.schema().models()?.remarks().iter().all(|remark| remark.kind != RemarkKind::Warning))
        }
        (Ok(reader), instance) => is_valid(reader, top.join(instance)),
    };
    tests.iter().filter(|test| verdict(test) != Some(test.is_valid)).map(|test| test.title.clone()).collect()
}

/// Whether `audit` would exit with 0, unless it would do so without a schema.
fn is_valid(reader: &Reader, document: PathBuf) -> Option<bool> {
    let findings = Audit::default().run(reader, &reader.collections(&[document]).ok()?).ok()?;
    let passes = findings.passes(&FailOn::Default);
    (!passes || findings.has(FindingKind::Schema)).then_some(passes)
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn the_only_misses_are_those_listed() {
    let top = data().join("xsdtests");
    let list = std::fs::read_to_string(top.join("xsd10-tests.tsv")).unwrap();
    let (mut by_schema, mut count) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for row in list.lines().skip(1) {
        let [_, group, name, _, schemas, instance, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        by_schema.entry(schemas).or_default().push(Test {
            title: format!("{group} {name}"),
            instance,
            is_valid: expected == "valid",
        });
        count += 1;
    }
    let mut missed: Vec<_> =
        by_schema.par_iter().flat_map(|(schemas, tests)| misses(&top, schemas, tests)).collect();
    let mut listed: Vec<_> =
        MISSES.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    missed.sort_unstable();
    listed.sort_unstable();
    println!("{} of {count} are right. The others:\n{MISSES}", count - missed.len());
    assert_eq!(missed, listed);
    assert!(count > 39_000);
}

//! `infer`, and the commands that share its evidence: `audit --against`, `stats --fields` and `find`.

mod fields;
mod find;
mod gate;
mod profiles;
mod real;
mod samples;
mod schemas;
mod subset;

use std::collections::BTreeSet;

use crate::common::Folder;

const FORMATS: [&str; 4] = ["dtd", "rnc", "rng", "xsd"];

/// A folder that has `count` made-up documents in `docs/`, each as `document` gives it for its number.
fn corpus(count: usize, mut document: impl FnMut(usize) -> String) -> Folder {
    let folder = Folder::with(&[]);
    (0..count).for_each(|number| folder.write(&format!("docs/{number:03}.xml"), document(number)));
    folder
}

/// The documents among `inputs` that `schema` refuses.
#[track_caller]
fn refused(folder: &Folder, schema: &str, inputs: &str) -> BTreeSet<String> {
    let run = folder.dtdsim(&format!("audit {inputs} --schema {schema} --top 0"));
    let rows = run.rows();
    assert!(run.status < 2 && !rows.iter().any(|row| ["broken", "warning"].contains(&row[1])), "{run:#?}");
    rows.iter().filter(|row| row[1] == "invalid").map(|row| row[0].into()).collect()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

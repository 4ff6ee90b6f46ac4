//! RELAX NG, and the `schema` command.

mod differences;
mod real;
mod schema;
mod states;

use crate::common::Folder;

/// Each violation of `schema` in `document`, as `line: detail`.
fn violations(folder: &Folder, schema: &str, document: &str) -> Vec<String> {
    let run = folder.dtdsim(&format!("audit {document} --schema {schema} --format json"));
    let findings: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).expect(&run.stderr);
    assert!(findings.iter().all(|found| found["finding"] != "broken"), "{findings:?}");
    let invalid = findings.iter().filter(|found| found["finding"] == "invalid");
    invalid.map(|found| format!("{}: {}", found["line"], found["detail"].as_str().unwrap())).collect()
}

/// What `matrix` gives for the pair that `arguments` name.
#[track_caller]
fn measure(folder: &Folder, arguments: &str) -> f64 {
    let table = folder.dtdsim(&format!("matrix --layout long --keep-strays {arguments}")).ok();
    table.trim_end().rsplit('\t').next().unwrap().parse().unwrap()
}

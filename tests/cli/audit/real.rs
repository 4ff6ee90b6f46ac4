//! audit on real corpora.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{Run, collections_of, data, run_in};

/// Its DOCTYPE declares only entities. It has no content model to break, and xmllint objects to every element.
const WITHOUT_CONTENT_MODELS: &str = "docbook/howto/Assembly-HOWTO.xml";

fn audit(folder: &Path, arguments: &[&str]) -> Run {
    let catalog = data().join("schemas/catalog.xml");
    run_in(folder, &[&["audit", "--catalog", catalog.to_str().unwrap()], arguments].concat(), "")
}

/// The document that a finding concerns, though it may lie in a file that the document pulls in.
fn document_of(row: &[&str]) -> PathBuf {
    row[3].rsplit_once("(reading ").and_then(|(_, rest)| rest.split(')').next()).unwrap_or(row[0]).into()
}

/// Whether xmllint finds the file invalid, or `None` if it finds the file ill-formed.
fn xmllint_objects(file: &Path) -> Option<bool> {
    let output = Command::new("xmllint")
        .args(["--nonet", "--noout", "--valid"])
        .arg(file)
        .env("XML_CATALOG_FILES", data().join("schemas/catalog.xml"))
        .output()
        .unwrap();
    let has_doctype = !String::from_utf8_lossy(&output.stderr).contains("no DTD found");
    (output.status.code() != Some(1)).then(|| has_doctype && !output.status.success())
}

#[test]
#[ignore = "needs DTDSIM_DATA and xmllint"]
fn the_invalid_files_are_those_that_xmllint_finds() {
    let corpora =
        "dita docbook jats-elife jats-plos musicxml records shakespeare tei-p4-dickens tei-p4-perseus xhtml";
    let (mut invalid_files, mut disagreements) = (0, Vec::new());
    for corpus in corpora.split(' ') {
        let run = audit(&data(), &[data().join(corpus).to_str().unwrap(), "--top", "0"]);
        let found: BTreeSet<_> =
            run.rows().iter().filter(|row| row[1] == "invalid").map(|row| document_of(row)).collect();
        let files = collections_of(corpus).into_iter().flat_map(|(_, files)| files);
        let files = files.filter(|file| !file.ends_with(WITHOUT_CONTENT_MODELS));
        let expected: BTreeSet<_> = files.filter(|file| xmllint_objects(file) == Some(true)).collect();
        disagreements.extend(found.symmetric_difference(&expected).cloned());
        println!("{corpus}: {} invalid", expected.len());
        invalid_files += expected.len();
    }
    assert!(invalid_files > 0 && disagreements.is_empty(), "{disagreements:#?}");
}

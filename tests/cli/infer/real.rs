//! The real corpora, judged by xmllint and jing.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use super::samples::Grammar;
use super::{FORMATS, corpus};
use crate::common::{Folder, Run, collections_of, data, run_in};

/// The `files` that xmllint, or for RELAX NG jing, does not find valid under `schema`.
fn refused_by_peer(schema: &std::path::Path, files: &[PathBuf]) -> BTreeSet<PathBuf> {
    let catalog = data().join("schemas/catalog.xml");
    let xmllint = ["--nonet", "--noout", "--noent", "--loaddtd", "--nocdata"];
    let (program, options) = match schema.extension().unwrap().to_str().unwrap() {
        "dtd" => ("xmllint", [&xmllint[..], &["--dtdvalid"]].concat()),
        "xsd" => ("xmllint", [&xmllint[..], &["--schema"]].concat()),
        // With a catalog, jing crashes on a DOCTYPE without a public identifier. It gets no remote DTDs.
        "rnc" => ("jing", vec!["-c"]),
        _ => ("jing", vec![]),
    };
    let run = Run::from(
        Command::new(program)
            .args(options)
            .arg(schema)
            .args(files)
            .env("XML_CATALOG_FILES", &catalog)
            .output()
            .unwrap(),
    );
    let is_refused = |file: &&PathBuf| {
        let name = file.display();
        run.stdout.contains(&format!("{name}:"))
            || [" fails to validate", " does not validate"]
                .iter()
                .any(|words| run.stderr.contains(&format!("{name}{words}")))
    };
    let refused = BTreeSet::from_iter(files.iter().filter(is_refused).cloned());
    assert_eq!(
        run.status == 0,
        refused.is_empty(),
        "{}: {:.2000}{:.2000}",
        schema.display(),
        run.stdout,
        run.stderr
    );
    refused
}

fn infer(folder: &Folder, files: &[PathBuf], options: &[&str]) {
    let catalog = data().join("schemas/catalog.xml");
    let inputs = Vec::from_iter(files.iter().map(|file| file.to_str().unwrap()));
    run_in(
        folder.path(),
        &[&["infer", "--catalog", catalog.to_str().unwrap()], options, &inputs].concat(),
        "",
    )
    .ok();
}

fn documents(corpus: &str) -> Vec<PathBuf> {
    collections_of(corpus).into_iter().flat_map(|(_, files)| files).collect()
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn real_documents_are_valid_under_their_schema_in_each_format() {
    let folder = Folder::with(&[]);
    for corpus in ["jats-elife", "tei-dracor", "tei-sonetos", "shakespeare"] {
        let files = documents(corpus);
        // jing would load a large DTD again for each document.
        for format in FORMATS.into_iter().filter(|format| corpus != "jats-elife" || !format.starts_with("rn"))
        {
            let schema = format!("{corpus}.{format}");
            infer(&folder, &files, &["-o", &schema]);
            assert_eq!(refused_by_peer(&folder.path().join(&schema), &files), BTreeSet::new(), "{schema}");
        }
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn made_up_documents_are_valid_to_the_peers_too() {
    for seed in 100..106 {
        let mut grammar = Grammar::awkward(seed);
        let folder = corpus(30, |_| grammar.document());
        let files = Vec::from_iter((0..30).map(|number| folder.path().join(format!("docs/{number:03}.xml"))));
        for schema in FORMATS.map(|format| format!("s.{format}")) {
            infer(&folder, &files, &["-o", &schema]);
            assert_eq!(
                refused_by_peer(&folder.path().join(&schema), &files),
                BTreeSet::new(),
                "{seed} {schema}"
            );
        }
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn tei_all_pruned_to_the_plays_refuses_the_same_plays() {
    let (folder, whole, plays) =
        (Folder::with(&[]), data().join("schemas/tei-p5/tei_all.rng"), documents("tei-dracor"));
    infer(&folder, &plays, &["--subset", whole.to_str().unwrap(), "-o", "part.rnc"]);
    assert_eq!(refused_by_peer(&folder.path().join("part.rnc"), &plays), refused_by_peer(&whole, &plays));
    assert!(folder.read("part.rnc").matches("= element ").count() < 150);
}

//! James Clark's test suite, and real TEI beside jing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use dtdsim::{Resolver, Schema};
use roxmltree::{Document, Node, ParsingOptions};

use super::violations;
use crate::common::{Folder, data, dtdsim_on_data};

/// The source of the element inside `node`.
fn embedded(node: Node) -> String {
    let source = &node.document().input_text()[node.first_element_child().unwrap().range()];
    source.replace("&dii;", "<\u{E14}\u{E35}/>")
}

fn write_resources(folder: &Folder, parent: Node, prefix: &str) {
    for node in parent.children() {
        let path = format!("{prefix}{}", node.attribute("name").unwrap_or_default());
        match node.tag_name().name() {
            "resource" => folder.write(&path, embedded(node)),
            "dir" => write_resources(folder, node, &format!("{path}/")),
            _ => {}
        }
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn the_specification_s_test_suite() {
    let text = std::fs::read_to_string(data().join("relaxng-spectest/spectest.xml")).unwrap();
    // roxmltree cannot read this entity, which `embedded` expands.
    let text = text.replace("<&#xE14;&#xE35;/>", "");
    let suite = Document::parse_with_options(&text, ParsingOptions { allow_dtd: true, ..Default::default() })
        .unwrap();
    let mut passed = BTreeMap::<&str, usize>::new();
    for case in suite.descendants().filter(|node| node.has_tag_name("testCase")) {
        let folder = Folder::with(&[]);
        write_resources(&folder, case, "");

        for part in case.children().filter(Node::is_element) {
            let kind = part.tag_name().name();
            let passes = match kind {
                "correct" | "incorrect" => {
                    folder.write("schema.rng", embedded(part));
                    Schema::load(&Resolver::default(), &folder.path().join("schema.rng")).is_ok()
                        == (kind == "correct")
                }
                "valid" | "invalid" => {
                    folder.write("instance.xml", embedded(part));
                    violations(&folder, "schema.rng", "instance.xml").is_empty() == (kind == "valid")
                }
                _ => continue,
            };
            // U+0E35 may start a name since XML's fifth edition.
            let is_excused = kind == "incorrect" && embedded(part).contains("&#xE35;");
            assert!(passes || is_excused, "{kind} at {}", suite.text_pos_at(part.range().start));
            *passed.entry(kind).or_default() += usize::from(passes);
        }
    }
    assert_eq!(passed, [("correct", 172), ("incorrect", 208), ("valid", 289), ("invalid", 291)].into());
}

fn documents(corpus: &str) -> Vec<PathBuf> {
    let entries =
        walkdir::WalkDir::new(data().join(corpus)).into_iter().map(|entry| entry.unwrap().into_path());
    entries.filter(|path| path.extension().is_some_and(|extension| extension == "xml")).collect()
}

/// The files in which jing finds an error.
fn invalid_to_jing(schema: &Path, documents: &[PathBuf]) -> BTreeSet<PathBuf> {
    let output = Command::new("jing").arg(schema).args(documents).output().expect("jing is installed");
    assert_eq!(output.status.success(), output.stdout.is_empty(), "jing did not run");
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(|line| line.split(':').next().unwrap().into())
        .collect()
}

#[test]
#[ignore = "needs DTDSIM_DATA and jing"]
fn the_same_files_are_invalid_as_to_jing() {
    for (corpus, schema) in [
        ("tei-eltec-spa", "tei-eltec-spa/eltec-1.rng"),
        ("tei-eltec-spa", "tei-eltec-spa/eltec-0.rng"),
        ("tei-dracor", "schemas/tei-p5/tei_all.rng"),
        ("tei-sonetos", "schemas/tei-p5/tei_all.rng"),
    ] {
        let audit = dtdsim_on_data(&format!("audit {corpus} --schema {schema} --top 0"));
        assert!(audit.status < 2, "{}", audit.stderr);
        let invalid =
            audit.rows().into_iter().filter(|row| row[1] == "invalid").map(|row| data().join(row[0]));
        let expected = invalid_to_jing(&data().join(schema), &documents(corpus));
        assert_eq!(invalid.collect::<BTreeSet<_>>(), expected, "{corpus} under {schema}");
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn large_schemas_load_with_all_their_states() {
    for (schema, states) in
        [("tei-p5/tei_all.rng", 585), ("docbook/5.0/docbook.rng", 385), ("docbook/4.5/docbookx.dtd", 406)]
    {
        let run = dtdsim_on_data(&format!("schema schemas/{schema}"));
        assert_eq!(
            run.rows()[1..].iter().map(|row| row[1]).collect::<BTreeSet<_>>().len(),
            states,
            "{schema}"
        );
    }
}

//! Real corpora and DTDs, against libxml2.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use dtdsim::{Resolver, Schema};
use quick_xml::events::Event;

use crate::common::{Folder, data, dtdsim_on_data};

/// What libxml2 makes of `file`, written out again, unless it finds it ill-formed.
fn xmllint(file: &Path, options: &[&str]) -> Option<String> {
    let mut command = Command::new("xmllint");
    command.args(["--nonet", "--noent", "--loaddtd", "--encode", "UTF-8"]).args(options).arg(file);
    let output = command.env("XML_CATALOG_FILES", data().join("schemas/catalog.xml")).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

fn brackets(xml: &str) -> String {
    let (mut reader, mut tree) = (quick_xml::Reader::from_str(xml), String::new());
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) => tree.extend(["{", tag.local_name().as_ref()]),
            Event::End(_) => tree.push('}'),
            Event::Eof => return tree,
            _ => {}
        }
    }
}

fn files(folder: &Path, extensions: &[&str]) -> Vec<std::path::PathBuf> {
    let paths =
        walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| extensions.iter().any(|wanted| path.extension().is_some_and(|found| found == *wanted)))
        .collect()
}

#[test]
#[ignore = "needs DTDSIM_DATA and xmllint"]
fn every_corpus_file_gives_the_tree_that_libxml2_finds() {
    let corpora = "dita docbook jats-elife jats-plos musicxml records shakespeare svg tei-dracor tei-eltec-spa \
                   tei-p4-dickens tei-p4-perseus tei-sonetos xhtml";
    let run = dtdsim_on_data(&format!("tree --names --catalog schemas/catalog.xml {corpora}"));
    let ours: BTreeMap<_, _> = run.rows().into_iter().map(|row| (data().join(row[0]), row[1])).collect();
    let documents = |corpus| files(&data().join(corpus), &["xml", "dita", "html", "svg", "musicxml"]);
    let mut agreed = 0;
    for file in corpora.split_whitespace().flat_map(documents) {
        // The book's chapters count only as parts of abook.xml.
        if !file.parent().unwrap().ends_with("multi-file-book") || file.ends_with("abook.xml") {
            let theirs = xmllint(&file, &["--dropdtd", "--xinclude"]).map(|xml| brackets(&xml));
            assert!(ours.get(&file).copied() == theirs.as_deref(), "{file:?}");
            agreed += 1;
        }
    }
    assert_eq!(agreed, 1564);
}

#[test]
#[ignore = "needs DTDSIM_DATA and xmllint"]
fn every_dtd_declares_the_elements_that_libxml2_finds() {
    let mut resolver = Resolver::default();
    resolver.add_catalog(&data().join("schemas/catalog.xml")).unwrap();
    let (folder, mut counts) = (Folder::with(&[]), BTreeMap::new());
    for dtd in files(&data().join("schemas"), &["dtd"]) {
        // Drawn into the internal subset, the declarations are written out. TEI P4 is SGML unless told otherwise.
        let switches = "<!ENTITY % TEI.XML 'INCLUDE'><!ENTITY % TEI.prose 'INCLUDE'>";
        let driver = format!("{switches}<!ENTITY % main.file SYSTEM '{}'>%main.file;", dtd.display());
        folder.write("driver.dtd", &driver);
        folder.write("doc.xml", format!("<!DOCTYPE a [{driver}]><a/>"));
        let ours = Schema::load(&resolver, &folder.path().join("driver.dtd"));
        let Some(written) = xmllint(&folder.path().join("doc.xml"), &["--huge"]) else { continue };
        let uncommented: String =
            written.split("<!--").map(|part| part.split_once("-->").map_or(part, |(_, rest)| rest)).collect();
        let declared =
            uncommented.lines().filter_map(|line| line.strip_prefix("<!ELEMENT ")?.split(' ').next());
        let names = ours.unwrap().models().map(|models| models.element_names()).unwrap_or_default();
        let ours: BTreeSet<_> = names.iter().map(|name| name.as_str()).collect();
        assert_eq!(ours, declared.collect(), "{dtd:?}");
        counts.insert(dtd.strip_prefix(data().join("schemas")).unwrap().display().to_string(), ours.len());
    }
    let known = ["docbook/4.5/docbookx.dtd", "tei-p5/tei_all.dtd", "musicxml-4.0/partwise.dtd"];
    assert_eq!((known.map(|dtd| counts[dtd]), counts.len()), ([406, 580, 441], 151));
}

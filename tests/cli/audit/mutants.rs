//! Verdicts on seeded mutations of real documents, beside those of xmllint and jing.
//!
//! `DTDSIM_MUTANTS` sets their number for each corpus, and `DTDSIM_SEED` their seed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::process::Command;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use roxmltree::{Document, Node, ParsingOptions};

use super::rows;
use crate::common::{Folder, collections_of, data, run_in};

/// So many of a corpus's smallest valid documents are mutated.
const ORIGINALS: usize = 12;
const ODD_VALUES: [&str; 10] = ["", " ", "x y", "1", "-1", "1.5", "2001-02-30", "#x", "a:b", "é!"];

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// A range of `text`, and what replaces it.
pub fn mutation(text: &str, elements: &[Node], random: &mut Pcg64) -> Option<(Range<usize>, String)> {
    let (element, other) = (*elements[1..].choose(random)?, *elements.choose(random)?);
    let (range, source) = (element.range(), &text[element.range()]);
    let name_of =
        |node: Node| text[node.range()][1..].split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap();
    let name = name_of(element);
    let renamed = |new: &str| match source.strip_suffix(&format!("</{name}>")) {
        Some(rest) => format!("<{new}{}</{new}>", &rest[1 + name.len()..]),
        None => format!("<{new}{}", &source[1 + name.len()..]),
    };
    let attributes = Vec::from_iter(elements.iter().flat_map(Node::attributes));
    let is_id = |attribute: &&roxmltree::Attribute| matches!(attribute.name(), "id" | "rid" | "linkend");
    let ids = Vec::from_iter(attributes.iter().filter(is_id));
    let (attribute, another) = (attributes.choose(random), attributes.choose(random));
    Some(match random.random_range(0..15) {
        0 => (range, String::new()),
        1 => (range, source.repeat(2)),
        2 => {
            let next = element.next_sibling_element()?.range();
            (range.start..next.end, [&text[next], source].concat())
        }
        3 => (range, renamed(name_of(other))),
        4 => (range, renamed(&format!("{name}x"))),
        5 => (range, format!("{}{source}", ["word", "<![CDATA[ ]]>", "<!-- -->"].choose(random)?)),
        6 => (element.first_child().filter(Node::is_text)?.range(), ODD_VALUES.choose(random)?.to_string()),
        7 => (attribute?.range(), String::new()),
        8 => (attribute?.range_qname(), format!("{}x", attribute?.name())),
        9 => (range.start + 1..range.start + 1 + name.len(), format!("{name} {}", &text[attribute?.range()])),
        10 => (attribute?.range_value(), text[another?.range_value()].into()),
        11 => (attribute?.range_value(), ODD_VALUES.choose(random)?.to_string()),
        12 => (attribute?.range_value(), format!(" {} ", &text[attribute?.range_value()])),
        13 => (ids.choose(random)?.range_value(), ids.choose(random)?.value().into()),
        _ => (ids.choose(random)?.range_value(), "fresh".into()),
    })
}

pub fn parsed(text: &str) -> Option<Document<'_>> {
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() }).ok()
}

/// The number of `invalid` rows of each file in `folder` that has any.
fn violations(folder: &Folder, schema: Option<&str>) -> BTreeMap<String, usize> {
    let (catalog, schema) = (data().join("schemas/catalog.xml"), schema.map(|schema| data().join(schema)));
    let mut arguments =
        vec!["audit", "m", "--top=0", "--format=json", "--catalog", catalog.to_str().unwrap()];
    arguments.extend(schema.iter().flat_map(|schema| ["--schema", schema.to_str().unwrap()]));
    let mut counts = BTreeMap::new();
    for row in rows(&run_in(folder.path(), &arguments, "")).iter().filter(|row| row["finding"] == "invalid") {
        *counts.entry(row["file"].as_str().unwrap().into()).or_default() += 1;
    }
    counts
}

/// The files that jing objects to under `schema`, or else xmllint under their own DTDs.
fn invalid_to_peer(folder: &Folder, schema: Option<&str>, files: &[String]) -> BTreeSet<String> {
    let mut peer = Command::new(if schema.is_some() { "jing" } else { "xmllint" });
    match schema {
        Some(schema) => peer.arg(data().join(schema)),
        None => peer
            .args(["--nonet", "--noout", "--valid"])
            .env("XML_CATALOG_FILES", data().join("schemas/catalog.xml")),
    };
    let output = peer.args(files).current_dir(folder.path()).output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let errors = said.lines().filter(|line| line.contains("validity error") || line.contains(": error: "));
    errors.filter_map(|line| Some(format!("m/{}", line.split(':').next()?.rsplit_once("m/")?.1))).collect()
}

fn compare(corpus: &str, schema: Option<&str>, usual_number: u64) {
    let documents = collections_of(corpus).into_iter().flat_map(|(_, files)| files);
    let mut texts = Vec::from_iter(documents.filter_map(|file| std::fs::read_to_string(file).ok()));
    texts.retain(|text| parsed(text).is_some() && !text.contains("<!ENTITY"));
    texts.sort_by_key(String::len);
    texts.truncate(4 * ORIGINALS);
    let folder = Folder::with(&[]);
    // A DTD that lies beside the documents.
    for entry in walkdir::WalkDir::new(data().join(corpus)).into_iter().flatten() {
        if entry.path().extension().is_some_and(|extension| extension == "dtd") {
            folder.write(&format!("m/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap());
        }
    }
    texts.iter().enumerate().for_each(|(number, text)| folder.write(&format!("m/{number}.xml"), text));
    let invalid = violations(&folder, schema);
    let valid =
        texts.iter().enumerate().filter(|(number, _)| !invalid.contains_key(&format!("m/{number}.xml")));
    let originals = Vec::from_iter(valid.take(ORIGINALS).map(|(_, text)| parsed(text).unwrap()));
    (0..texts.len())
        .for_each(|number| std::fs::remove_file(folder.path().join(format!("m/{number}.xml"))).unwrap());

    let random = &mut Pcg64::seed_from_u64(setting("DTDSIM_SEED", 1));
    let mut changes = BTreeMap::new();
    while (changes.len() as u64) < setting("DTDSIM_MUTANTS", usual_number) {
        let original = originals.choose(random).unwrap();
        let (text, elements) =
            (original.input_text(), Vec::from_iter(original.descendants().filter(Node::is_element)));
        let Some((range, new)) = mutation(text, &elements, random) else { continue };
        let mutant = [&text[..range.start], &new, &text[range.end..]].concat();
        if parsed(&mutant).is_some() {
            let file = format!("m/{}.xml", changes.len());
            folder.write(&file, mutant);
            changes.insert(file, format!("{:.100} became {new:.100}", &text[range]));
        }
    }
    let (ours, theirs) = (
        violations(&folder, schema),
        invalid_to_peer(&folder, schema, &Vec::from_iter(changes.keys().cloned())),
    );
    let single = ours.values().filter(|&&rows| rows == 1).count();
    println!("{corpus}: {} mutants, {} invalid, {single} of them with one row", changes.len(), theirs.len());
    let disagreements = changes.iter().filter(|(file, _)| ours.contains_key(*file) != theirs.contains(*file));
    let disagreements = Vec::from_iter(disagreements.map(|(file, change)| (ours.contains_key(file), change)));
    assert!(disagreements.is_empty(), "{corpus}, with whether audit objects: {disagreements:#?}");
    assert!(theirs.len() > changes.len() / 5 && theirs.len() < changes.len());
}

macro_rules! corpora {
    ($($name:ident: $corpus:literal, $schema:expr, $usual_number:literal;)*) => {$(
        #[test]
        #[ignore = "needs DTDSIM_DATA, xmllint and jing"]
        fn $name() {
            compare($corpus, $schema, $usual_number);
        }
    )*};
}

corpora! {
    articles: "jats-elife", None, 100;
    topics: "dita", None, 200;
    scores: "musicxml", None, 300;
    pages: "xhtml", None, 300;
    manuals: "docbook", None, 100;
    sonnets: "tei-sonetos", Some("schemas/tei-p5/tei_all.rng"), 500;
    plays: "tei-dracor", Some("schemas/tei-p5/tei_all.rng"), 200;
    novels: "tei-eltec-spa", Some("tei-eltec-spa/eltec-1.rng"), 100;
}

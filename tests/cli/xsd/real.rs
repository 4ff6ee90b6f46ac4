//! Real schemas and documents, beside xmllint and Xerces.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use roxmltree::Node;

use crate::audit::mutants::{mutation, parsed, setting};
use crate::common::{Folder, Run, data, repository, run_in};

const FAMILIES: [&str; 5] = ["alto", "bpmn", "netex", "ooxml-sheet", "ubl-invoice"];
/// In bytes. Larger documents add time, and nothing else.
const LARGEST_MUTATED: usize = 30_000;

struct Family {
    folder: PathBuf,
    schema: String,
    /// Each document, and whether xmllint found it valid.
    verdicts: BTreeMap<String, bool>,
}

fn catalog() -> String {
    data().join("xsd-corpora/alto/schema/catalog.xml").display().to_string()
}

impl Family {
    fn named(name: &str) -> Self {
        let folder = data().join("xsd-corpora").join(name);
        let table = std::fs::read_to_string(folder.join("verdicts.tsv")).unwrap();
        let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
        let verdicts = rows.iter().map(|row| (row[0].into(), row[2] == "valid")).collect();
        Self { schema: folder.join(rows[0][1]).display().to_string(), folder, verdicts }
    }

    /// The documents beneath `folder/docs` that `audit` finds invalid.
    fn invalid_in(&self, folder: &Path) -> BTreeSet<String> {
        let run = run_in(folder, &["audit", "docs", "--schema", &self.schema, "--catalog", &catalog()], "");
        assert!(
            run.status < 2 && run.rows().iter().all(|row| !matches!(row[1], "broken" | "unchecked")),
            "{run:#?}"
        );
        run.rows().iter().filter(|row| row[1] == "invalid").map(|row| row[0].into()).collect()
    }
}

/// `text` with one change that leaves it well-formed.
fn mutate(text: &str, random: &mut Pcg64) -> String {
    let document = parsed(text).unwrap();
    let elements: Vec<_> = document.descendants().filter(Node::is_element).collect();
    let changes = std::iter::repeat_with(|| mutation(text, &elements, random)).flatten();
    let mut mutants = changes.map(|(range, new)| [&text[..range.start], &new, &text[range.end..]].concat());
    mutants.find(|mutant| parsed(mutant).is_some()).unwrap()
}

fn peer<'a>(folder: &Path, program: &str, arguments: impl IntoIterator<Item = &'a str>) -> Run {
    Command::new(program)
        .args(arguments)
        .current_dir(folder)
        .env("XML_CATALOG_FILES", catalog())
        .output()
        .expect(program)
        .into()
}

/// Checks that `audit` judges the `files` in `folder` as xmllint does, whose `verdicts` say which are valid.
/// Where the two differ, or xmllint has none, Xerces must side with `audit`. Gives how many are invalid.
fn compare(family: &Family, folder: &Path, files: &[String], verdicts: &BTreeMap<String, bool>) -> usize {
    let ours = family.invalid_in(folder);
    let is_disputed = |file: &&str| verdicts.get(*file) != Some(&!ours.contains(*file));
    let disputed: Vec<_> = files.iter().map(String::as_str).filter(is_disputed).collect();
    println!("xmllint judged {} of {}", verdicts.len(), files.len());
    println!("{}: {} are invalid, and xmllint differs on {}", family.schema, ours.len(), disputed.len());
    if disputed.is_empty() {
        return ours.len();
    }
    let program = repository().join("tests/cli/xsd/Xerces.java").display().to_string();
    let xerces =
        peer(folder, "java", [&*program, &catalog(), &family.schema].into_iter().chain(disputed.clone()))
            .ok();
    let reasons: BTreeMap<_, _> = xerces.lines().filter_map(|line| line.split_once('\t')).collect();
    for file in &disputed {
        println!("  {file}: {:.100}", reasons.get(file).unwrap_or(&"valid to Xerces"));
    }
    let lost: Vec<_> =
        disputed.iter().filter(|&&file| reasons.contains_key(file) != ours.contains(file)).collect();
    assert!(lost.is_empty(), "{lost:?}");
    ours.len()
}

#[test]
#[ignore = "needs DTDSIM_DATA and a JDK"]
fn real_documents_are_judged_as_by_xmllint_or_else_by_xerces() {
    for family in FAMILIES.map(Family::named) {
        let files: Vec<_> = family.verdicts.keys().cloned().collect();
        compare(&family, &family.folder, &files, &family.verdicts);
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA, xmllint and a JDK"]
fn so_are_their_mutations() {
    for family in FAMILIES.map(Family::named) {
        let invalid = family.invalid_in(&family.folder);
        let valid = family.verdicts.keys().filter(|file| !invalid.contains(*file));
        let texts = valid.filter_map(|file| std::fs::read_to_string(family.folder.join(file)).ok());
        let texts: Vec<_> = texts.filter(|text| text.len() <= LARGEST_MUTATED).collect();
        let (folder, mut random) = (Folder::with(&[]), Pcg64::seed_from_u64(setting("DTDSIM_SEED", 1)));
        let files: Vec<_> =
            (0..setting("DTDSIM_MUTANTS", 800)).map(|number| format!("docs/{number}.xml")).collect();
        files
            .iter()
            .for_each(|file| folder.write(file, mutate(texts.choose(&mut random).unwrap(), &mut random)));

        let arguments = ["--nonet", "--noout", "--schema", &family.schema].into_iter();
        let xmllint =
            peer(folder.path(), "xmllint", arguments.chain(files.iter().map(String::as_str))).stderr;
        let verdict = |line: &str| match line.split_once(' ')? {
            (file, "validates") => Some((file.to_owned(), true)),
            (file, "fails to validate") => Some((file.to_owned(), false)),
            _ => None,
        };
        // xmllint 2.9.14 crashes on NeTEx at a file that changes from run to run. Xerces judges the rest.
        let verdicts: BTreeMap<_, _> = xmllint.lines().filter_map(verdict).collect();
        let invalid = compare(&family, folder.path(), &files, &verdicts);
        assert!((files.len() / 5..files.len() * 9 / 10).contains(&invalid), "{invalid} are invalid");
    }
}

//! Tests of audit.

mod conformance;
mod dtd;
#[cfg(unix)]
pub mod mutants;
mod output;
mod pointers;
#[cfg(unix)]
mod real;
mod relaxng;
#[cfg(unix)]
mod strangers;

use crate::common::{Folder, Run, dtdsim};

const DTD: &str = "<!ELEMENT r (a, (b | c)*)> <!ELEMENT a EMPTY> <!ELEMENT b EMPTY> <!ELEMENT c (b*)>";

fn document(body: &str) -> String {
    format!("<!DOCTYPE r PUBLIC '-//X//DTD R 1.0//EN' 'r.dtd'>\n<r>\n{body}\n</r>")
}

fn collection(odd: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(&[&[("c/r.dtd", DTD)], odd].concat());
    (1..=6).for_each(|n| {
        folder.write(&format!("c/{n}.xml"), document(&format!("<a/>{}", "<b/>".repeat(n + 1))))
    });
    folder
}

/// The findings of one kind, with `|` between their file, line, detail, score and collection.
fn findings(run: &Run, kind: &str) -> Vec<String> {
    let of_kind = run.rows().into_iter().filter(|row| row[1] == kind);
    of_kind.map(|row| [&row[..1], &row[2..6]].concat().join("|")).collect()
}

/// The rows of a run with `--format json`.
fn rows(run: &Run) -> Vec<serde_json::Value> {
    serde_json::from_str(&run.stdout).expect(&run.stderr)
}

/// The exit status of `audit ARGUMENTS`, and each row that finds a fault as `finding rule: detail`.
fn faults(folder: &Folder, arguments: &str) -> (i32, Vec<String>) {
    let run = folder.dtdsim(&format!("audit --top 0 --format json {arguments}"));
    let faults = rows(&run).into_iter().filter(|row| row["rule"] != "schema" && row["rule"] != "no-schema");
    let line = |row: serde_json::Value| {
        let [finding, rule, detail] = ["finding", "rule", "detail"].map(|key| row[key].as_str().unwrap());
        format!("{finding} {rule}: {detail}")
    };
    (run.status, faults.map(line).collect())
}

/// Checks that there is one fault for each of `expected`, which starts with it.
#[track_caller]
fn assert_faults(folder: &Folder, arguments: &str, status: i32, expected: &[&str]) {
    let (found_status, found) = faults(folder, arguments);
    let are_alike =
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.starts_with(b));
    assert!(
        are_alike && found_status == status,
        "status {found_status} and {found:#?}\nwanted {expected:#?}"
    );
}

#[test]
fn a_sound_collection_has_only_its_schema_to_report() {
    let expected = "file\tfinding\tline\tdetail\tscore\tcollection\tcolumn\tpath\trule\n\
                    c/1.xml\tschema\t\t6 documents with DTD -//X//DTD R 1.0//EN\t6\tc\t\t\tschema\n";
    assert_eq!(collection(&[]).dtdsim("audit c").ok(), expected);
}

#[test]
fn the_file_with_most_violations_comes_first() {
    let folder =
        collection(&[("c/one.xml", &document("<b/>")), ("c/two.xml", &document("<a>x</a>\n<c><a/></c>"))]);
    let run = folder.dtdsim("audit c");
    let expected = [
        "c/two.xml|3|in a: found text, allowed its end|2|c",
        "c/two.xml|4|in c: found a, allowed b or its end|2|c",
        "c/one.xml|3|in r: found b, allowed a|1|c",
    ];
    assert_eq!((run.status, findings(&run, "invalid")), (1, expected.map(String::from).into()));
    let capped = findings(&folder.dtdsim("audit c --violations 1"), "invalid");
    assert!(capped.len() == 2 && capped[0].contains("1 more violation not listed"), "{capped:?}");
}

#[test]
fn validity_is_judged_on_the_document_as_written() {
    assert!(findings(&collection(&[]).dtdsim("audit c --ignore a"), "invalid").is_empty());
    let run = collection(&[("c/bad.xml", &document("<a/><c><a/></c>"))]).dtdsim("audit c --ignore c");
    assert_eq!(findings(&run, "invalid").len(), 1);
}

#[test]
fn a_broken_file_is_a_finding_even_if_it_is_the_only_one() {
    let folder = collection(&[("c/cut.xml", "<r>\n<a></r>")]);
    for (line, name) in [("audit c", "c"), ("audit c/cut.xml", "cut.xml")] {
        let run = folder.dtdsim(line);
        let broken = findings(run.says(1, "c/cut.xml:2"), "broken");
        assert!(
            broken.len() == 1 && broken[0].starts_with("c/cut.xml|2|") && broken[0].ends_with(name),
            "{broken:?}"
        );
    }
    folder.dtdsim("audit c --skip-broken").ok();
}

#[test]
fn a_part_of_a_document_is_not_broken_and_its_violations_are_placed_in_it() {
    let whole = "<!DOCTYPE r SYSTEM 'r.dtd' [<!ENTITY part SYSTEM 'part.xml'>]><r><a/>&part;</r>";
    let run = collection(&[("c/whole.xml", whole), ("c/part.xml", "<b/>\n<a/>")]).dtdsim("audit c");
    assert!(findings(&run, "broken").is_empty());
    let expected = "c/part.xml|2|in r: found a, allowed b, c or its end (reading c/whole.xml)|1|c";
    assert_eq!(findings(&run, "invalid"), [expected]);
}

#[test]
fn an_unusual_document_has_its_reason_and_line_and_is_no_failure() {
    let run = collection(&[("c/odd.xml", &document("<a/><b/>\n<c><b/></c>"))]).dtdsim("audit c --top 1");
    let unusual = findings(&run, "unusual");
    assert!(
        unusual.len() == 1
            && unusual[0].starts_with("c/odd.xml|4|has `c`, which none of the 6 other documents has"),
        "{unusual:?}"
    );
    run.ok();
}

#[test]
fn a_stray_is_named_and_ranked() {
    let folder = collection(&[("c/manifest.xml", "<manifest/>")]);
    let run = folder.dtdsim("audit c");
    for kind in ["stray", "unusual", "unchecked"] {
        assert!(findings(&run, kind)[0].starts_with("c/manifest.xml|"), "{kind}");
    }
    assert!(findings(&folder.dtdsim("audit c --keep-strays"), "stray").is_empty());
}

#[test]
fn schemas_are_told_apart_by_name_and_version() {
    let folder = collection(&[
        ("c/s.rnc", "element r { attribute version { text }, element a { empty } }"),
        ("c/grammar.xml", "<?xml-model href='s.rnc'?><r version='2'>\n<b/></r>"),
        ("c/lost.xml", "<!DOCTYPE r SYSTEM 'lost.dtd'><r/>"),
    ]);
    let run = folder.dtdsim("audit c");
    assert!(findings(&run, "schema")[1].contains("s.rnc (version 2)|1|"), "{}", run.stdout);
    assert!(findings(&run, "unchecked")[0].contains("1 document with DTD lost.dtd; it could not be read"));
    assert!(findings(&run, "invalid")[0].starts_with("c/grammar.xml|2|in r: found b"));
}

#[test]
fn what_a_missing_dtd_would_have_declared_is_not_called_invalid() {
    let doctype = "<!DOCTYPE r SYSTEM 'lost.dtd' [<!ELEMENT extra EMPTY>]>";
    let run = Folder::with(&[("a.xml", &format!("{doctype}<r><extra/></r>"))]).dtdsim("audit a.xml");
    assert_eq!((run.status, findings(&run, "unchecked").len()), (1, 1), "{}", run.stdout);
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    assert_eq!(dtdsim("audit corpora -j1 --top 99").ok(), dtdsim("audit corpora -j7 --top 99").ok());
}

#[test]
fn a_profile_or_an_empty_folder_is_refused() {
    dtdsim("audit fixtures/profiles/v1.profile").says(2, "needs the documents");
    Folder::with(&[("c/notes.txt", "")]).dtdsim("audit c").says(2, "has no documents");
}

#[test]
fn checking_alone_and_in_any_order_finds_the_same() {
    let bad = document("<a/>\n<c><a to='#x'/></c>");
    let folder =
        collection(&[("c/0.xml", &bad), ("c/3a.xml", &bad), ("c/3b.xml", &bad), ("c/list.xml", "<list/>")]);
    let all = folder.dtdsim("audit c -j1 --top 1").stdout;
    let checks = Vec::from_iter(all.lines().filter(|row| !row.contains("\tunusual\t")));
    assert_eq!(checks.iter().filter(|row| row.contains("\t4\t") && row.contains("/r/c[1]/a[1]")).count(), 9);
    assert!(checks.iter().any(|row| row.contains("\tstray\t")));
    for threads in [1, 3] {
        assert_eq!(
            Vec::from_iter(folder.dtdsim(&format!("audit c -j{threads} --top 0")).stdout.lines()),
            checks
        );
    }
}

#[test]
fn a_broken_chapter_does_not_hide_the_faults_of_the_others() {
    let entities =
        "<!ENTITY one SYSTEM 'one.ent'><!ENTITY two SYSTEM 'two.ent'><!ENTITY gone SYSTEM 'gone.ent'>";
    let book = |body| format!("<!DOCTYPE r [{DTD}{entities}]><r>{body}</r>");
    let folder = Folder::with(&[
        ("one.ent", "<a/><c><a/></b>"),
        ("two.ent", "<b>text</b>"),
        ("book.xml", &book("&one;&two;")),
        ("lacking.xml", &book("<a/><c>&gone;</c>")),
    ]);
    let expected = ["broken well-formed", "invalid unexpected-text: in b", "unchecked missing-part"];
    assert_faults(&folder, "book.xml", 1, &expected);
    assert_faults(&folder, "lacking.xml", 1, &["broken", "unchecked missing-part"]);
    assert_faults(&folder, "lacking.xml --ignore c", 1, &["unchecked missing-part"]);
    assert_faults(&folder, "lacking.xml --ignore c --schema none", 0, &[]);
}

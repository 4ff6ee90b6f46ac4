//! Matrices as trees, pictures and pages.

use std::process::Command;

use crate::common::{Folder, dtdsim, repository};

const THREE: &str = "matrix corpora/novelist-a corpora/articles corpora/novelist-b";

#[test]
fn clustering_reorders_the_names_and_keeps_the_values() {
    let (plain, clustered) = (dtdsim(THREE), dtdsim(&format!("{THREE} --cluster")));
    let (plain, clustered) = (plain.rows(), clustered.rows());
    assert_eq!(clustered[0], ["name", "novelist-a", "novelist-b", "articles"]);
    assert_eq!(clustered[1], ["novelist-a", "1", plain[1][3], plain[1][2]]);
    assert_eq!(
        dtdsim(&format!("{THREE} --cluster --layout long")).rows()[1][..2],
        ["novelist-a", "novelist-b"]
    );
    assert!(dtdsim(&format!("{THREE} --format newick")).ok().starts_with("((novelist-a:"));
}

#[test]
fn a_rectangle_has_a_heat_map_but_no_tree() {
    let rectangle = format!("{THREE} --against corpora/essays --format");
    assert!(dtdsim(&format!("{rectangle} svg")).ok().contains(">essays</text>"));
    for format in ["newick", "phylip", "html"] {
        dtdsim(&format!("{rectangle} {format}")).says(2, "leave out --against");
        dtdsim(&format!("{THREE} --top 1 --format {format}")).says(2, "long layout");
    }
}

#[test]
fn a_single_collection_has_every_format() {
    for format in ["newick", "phylip", "svg", "html"] {
        let written = dtdsim(&format!("matrix corpora/essays --format {format}")).ok();
        assert!(written.contains("essays") && !written.contains("NaN"), "{written}");
    }
}

#[test]
fn the_page_is_the_same_for_every_thread_count() {
    let page = |threads| dtdsim(&format!("{THREE} corpora/letters --format html -j {threads}")).ok();
    assert_eq!(page(1), page(3));
}

#[test]
fn the_page_reports_a_broken_file_once_and_fails_as_the_table_does() {
    let folder = Folder::with(&[("a.xml", "<a/>"), ("b.xml", "<a><b/></a>"), ("cut.xml", "<a>")]);
    for inputs in ["a.xml b.xml cut.xml", ". --each", "."] {
        let run = folder.dtdsim(&format!("matrix {inputs} -q --format html"));
        assert_eq!(run.says(1, "cut.xml:1").stderr.lines().count(), 1);
        assert!(run.stdout.contains("Left out: 1 file"));
    }
}

#[test]
fn no_source_keeps_the_text_of_documents_off_the_page() {
    let folder = Folder::with(&[
        ("a/1.xml", "<a><b>secret</b></a>"),
        ("b/1.xml", "<a/>"),
        ("c/1.xml", "<a>secret</b>"),
    ]);
    for command in ["matrix a b", "audit c"] {
        let has_text =
            |option| folder.dtdsim(&format!("{command} --format html {option}")).stdout.contains("secret");
        assert!(has_text("") && !has_text("--no-source"), "{command}");
    }
}

#[test]
fn the_page_of_an_audit_keeps_its_exit_status() {
    let folder = Folder::with(&[("a.xml", "<!DOCTYPE a [<!ELEMENT a EMPTY>]><a><b/></a>")]);
    folder.dtdsim("audit a.xml -o page.html").says(1, "");
    assert!(folder.read("page.html").contains("The audit fails"));
    folder.dtdsim("audit a.xml --fail-on none -o page.html").ok();
    assert!(folder.read("page.html").contains("No finding fails"));
}

fn check_in_python(script: &str) {
    let folder = Folder::copy_of(&["corpora", "dtds"]);
    let mut python = Command::new("python3");
    python
        .arg("-B")
        .arg(repository().join("tests/cli/report").join(script))
        .arg(env!("CARGO_BIN_EXE_dtdsim"));
    assert!(python.current_dir(folder.path()).status().unwrap().success());
}

#[test]
#[ignore = "needs Python with pandas and Biopython"]
fn pandas_and_biopython_read_the_output() {
    check_in_python("check.py");
}

#[test]
#[ignore = "needs Chromium, and Python with Playwright, axe-playwright-python and pypdfium2"]
fn the_page_says_what_the_commands_say() {
    check_in_python("content.py");
}

#[test]
#[ignore = "needs Chromium, and Python with Playwright, axe-playwright-python and pypdfium2"]
fn the_page_works_on_every_medium() {
    check_in_python("handling.py");
}

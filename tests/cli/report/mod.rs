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

fn check_in_python(check: &str) {
    let folder = Folder::with(&[]);
    let script = repository().join("tests/cli/report/check.py");
    let mut python = Command::new("python3");
    python.arg(script).arg(env!("CARGO_BIN_EXE_dtdsim")).arg(folder.path()).arg(check);
    assert!(python.status().unwrap().success());
}

#[test]
#[ignore = "needs Python with pandas, Biopython and Playwright"]
fn pandas_and_biopython_read_the_output() {
    check_in_python("pandas");
    check_in_python("biopython");
}

#[test]
#[ignore = "needs Chromium, and Python with pandas, Biopython and Playwright"]
fn the_page_works_in_a_browser() {
    check_in_python("small_page");
    check_in_python("large_page");
}

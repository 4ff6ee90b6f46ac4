//! `dtdsim explain`.

mod markup;

use crate::common::{Folder, data, dtdsim};
use crate::matrix::cell;

const PAIR: &str = "corpora/essays corpora/letters";

#[test]
fn the_terms_add_up_to_the_divergence_however_many_are_shown() {
    let js = cell(&dtdsim(&format!("matrix {PAIR} --measure js")), "essays", "letters");
    for top in [1, 10, 1000] {
        let run = dtdsim(&format!("explain {PAIR} --top {top}"));
        assert_eq!(run.rows()[0][..5], ["finding", "element", "detail", "divergence", "example"]);
        let sum: f64 = run.rows().iter().filter_map(|row| row[3].parse::<f64>().ok()).sum();
        assert!((sum + js - 1.0).abs() < 1e-14);
    }
}

#[test]
fn findings_point_at_a_file_and_line() {
    let folder = Folder::with(&[
        ("a/1.xml", "<div>\n<p/>\n</div>"),
        ("a/2.xml", "<div>\n\n<head/>\n<p/>\n</div>"),
        ("b/1.xml", "<div>\n<p/>\n</div>"),
    ]);
    let run = folder.dtdsim("explain a b");
    let rows = run.rows();
    assert_eq!([rows[1][2], rows[1][4]], ["in `div`, `head` comes first: 50% against 0%", "a/2.xml:3"]);
    assert!(
        rows.iter().any(|row| row[..5] == ["only", "head", "only a uses `head`: 1 time", "", "a/2.xml:3"])
    );
    assert_eq!(rows[rows.len() - 1][2], "the markup of b is a subset of that of a");
}

#[test]
fn the_cosine_is_explained_by_its_zero_and_its_elements() {
    let run = dtdsim(&format!("explain {PAIR} --measure cosine --top 99"));
    let rows = run.rows();
    assert_eq!(rows[0][..6], ["finding", "element", "detail", "own_cosine", "subtree_cosine", "example"]);
    assert!(rows.iter().any(|row| row[0] == "zero" && row[2].contains("letters always has `recipient`")));
    let element = |name| rows.iter().find(|row| row[..2] == ["element", name]).unwrap()[3..5].to_vec();
    assert_eq!([element("front"), element("title")], [["0", "0"], ["1", "1"]]);
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn a_habit_planted_in_a_real_collection_comes_first() {
    let plantings = [
        ("shakespeare/comedies", "<SCENE>", "<SCENE><EPIGRAPH/>", "`EPIGRAPH`"),
        ("tei-eltec-spa/Valera", "</titleStmt>", "<funder/></titleStmt>", "`funder`"),
        ("jats-elife/research-article", "</surname>", "</surname><suffix/>", "`suffix`"),
        ("tei-dracor/rom-seneca", "</sp>", "<l/><stage/></sp>", "`stage`"),
        ("jats-plos/research-plos-one", "</ref>", "<note/></ref>", "`note`"),
    ];
    for (collection, old, new, planted) in plantings {
        let folder = Folder::with(&[]);
        let files = data().join(collection).read_dir().unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> =
            files.filter(|file| file.extension().is_some_and(|own| own == "xml")).collect();
        files.sort();
        for (number, file) in files.iter().enumerate() {
            let text = std::fs::read_to_string(file).unwrap();
            folder.write(
                &format!("copy/{number}.xml"),
                if number % 2 == 0 { text.replace(old, new) } else { text.clone() },
            );
            folder.write(&format!("real/{number}.xml"), text);
        }
        let run = folder.dtdsim("explain copy real");
        let top = &run.rows()[1];
        assert!(top[2].contains(planted) && top[2].contains(" against "), "{collection}: {top:?}");
    }
}

//! Learning from whole documents, and showing what is unusual.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{assert_close, probabilities};
use crate::common::{Folder, Run, data, dtdsim_on_data};

/// A made-up book before and after its conversion, with a node on each line.
fn book(seed: u64) -> [String; 2] {
    let mut random = Pcg64::seed_from_u64(seed);
    let mut words =
        |count| Vec::from_iter((0..count).map(|_| format!("w{}", random.random_range(0..9999)))).join(" ");
    let mut books = ["<book>\n<text>\n".to_owned(), "<TEI>\n<text>\n".to_owned()];
    for _ in 0..3 {
        books[0] += "<div1 type='chapter'>\n";
        books[1] += "<div type='part' subtype='chapter'>\n";
        for _ in 0..4 {
            let (text, note) = (words(8), words(5));
            books[0] += &format!("<para id='x'>{text}</para><pb/>\n<note>{note}</note>\n");
            books[1] += &format!("<p id='x'>{text}</p>\n<note>{note}</note>\n");
        }
        books[0] += "</div1>\n";
        books[1] += "</div>\n";
    }
    [books[0].clone() + "</text></book>", books[1].clone() + "</text></TEI>"]
}

/// A folder with 25 converted books and their model, and one more book as `a.xml` and `b.xml`.
fn trained() -> (Folder, Run) {
    let [a, b] = book(99);
    let folder = Folder::with(&[("a.xml", &a), ("b.xml", &b), ("old/alone.xml", "<book/>")]);
    for seed in 0..25 {
        let [old, new] = book(seed);
        folder.write(&format!("old/{seed}.xml"), old);
        folder.write(&format!("new/{seed}.tei"), new);
    }
    let run = folder.dtdsim("train-ed --pairs old new -o model");
    (folder, run)
}

/// `text` with `change` made to line `number`.
fn with_line(text: &str, number: usize, change: impl Fn(&str) -> String) -> String {
    let line = |(own, line): (usize, &str)| if own == number { change(line) } else { line.into() };
    Vec::from_iter((1..).zip(text.lines()).map(line)).join("\n")
}

#[test]
fn the_table_has_counts_and_attribute_changes() {
    let (_, run) = trained();
    let rows = run.says(0, "left out 1 tree with no namesake").rows();
    assert_eq!(rows[0][6..], ["count", "attributes"]);
    let further = |from, to| rows.iter().find(|row| row[..2] == [from, to]).unwrap()[6..].to_vec();
    assert_eq!(further("div1", "div"), ["75", "@type becomes @subtype (75), gains @type (75)"]);
    assert_eq!(further("para", "p"), ["300", ""]);
    assert_eq!(further("pb", ""), ["300", ""]);
}

#[test]
fn text_tells_which_of_two_nodes_stayed() {
    let (a, b) = ("<r><x>one two three</x><y>four five six</y></r>", "<r><z>four five six</z></r>");
    let folder = Folder::with(&[("a.xml", a), ("b.xml", b), ("pairs.tsv", "a.xml\tb.xml")]);
    let guided = probabilities(&folder.dtdsim("train-ed --pairs pairs.tsv"));
    assert!(guided["y>z"] > 50.0 * guided["x>z"] && guided["x>"] > 50.0 * guided["y>"]);
    let blind = probabilities(&folder.dtdsim("train-ed --pairs pairs.tsv --unguided --iterations 1"));
    assert!(blind["y>z"] < 2.0 * blind["x>z"]);
}

#[test]
fn usual_edits_fold_and_equal_files_have_none() {
    let (folder, _) = trained();
    let usual = folder.dtdsim("diff a.xml b.xml --model model");
    assert_eq!(usual.says(1, "34 usual edits: delete pb (12), relabel para → p (12)").rows().len(), 1);
    for options in ["", "--script"] {
        let same = folder.dtdsim(&format!("diff a.xml a.xml --model model --format table {options}"));
        assert_eq!(same.ok(), "");
    }
}

#[test]
fn each_kind_of_error_comes_first_with_its_line() {
    let (folder, _) = trained();
    let b = folder.read("b.xml");
    let edited = |line, from: &str, to: &str| with_line(&b, line, |text| text.replace(from, to));
    for (damaged, expected) in [
        (with_line(&b, 7, |_| String::new()), ["delete", "note", "", "7", ""]),
        (edited(6, "p", "head"), ["relabel", "para", "head", "6", ""]),
        (edited(6, "p", "para"), ["keep", "para", "para", "6", ""]),
        (edited(8, " id='x'", ""), ["attribute", "para", "p", "8", "@id dropped"]),
        (edited(3, "type='part' ", ""), ["attribute", "div1", "div", "3", "@type not added"]),
        (
            with_line(&b, 4, |text| format!("{}</p>", &text[..text.match_indices(' ').nth(4).unwrap().0])),
            ["text", "para", "p", "4", "cut"],
        ),
    ] {
        folder.write("damaged.xml", damaged);
        let run = folder.dtdsim("diff a.xml damaged.xml --model model");
        let rows = run.says(1, "usual edits").rows();
        assert_eq!((rows.len(), [0, 1, 2, 5, 9].map(|column| rows[1][column])), (2, expected));
    }
}

#[test]
fn a_note_that_moved_is_not_lost() {
    let (folder, _) = trained();
    let b = folder.read("b.xml");
    let note = b.lines().nth(4).unwrap();
    folder.write(
        "moved.xml",
        with_line(&with_line(&b, 5, |_| String::new()), 20, |line| format!("{line}{note}")),
    );
    let run = folder.dtdsim("diff a.xml moved.xml --model model");
    assert_eq!(
        Vec::from_iter(run.rows()[1..].iter().map(|row| [row[0], row[5], row[7]])),
        [["move", "5", "20"]]
    );
}

#[test]
fn files_are_ranked_by_how_oddly_they_were_converted() {
    let (folder, _) = trained();
    folder.write("new/7.tei", folder.read("new/7.tei").replace("note>", "quote>"));
    folder.write("new/3.tei", with_line(&folder.read("new/3.tei"), 7, |_| String::new()));
    let run = folder.dtdsim("ted --pairs old new --model model");
    let odd = Vec::from_iter(
        run.rows().into_iter().skip(1).filter(|row| row[2] != "0").map(|row| [row[0], row[3], row[5]]),
    );
    assert_eq!(odd, [["old/3.xml", "2", "delete note"], ["old/7.xml", "1", "relabel note → quote"]]);
    let page = folder.dtdsim("ted --pairs old new --model model --format table").ok();
    assert!(page.lines().nth(2).unwrap().starts_with("old/7.xml"), "{page}");
    assert_eq!(
        folder.dtdsim("ted --pairs old new --model model --score best").rows()[0],
        ["a", "b", "distance"]
    );
}

#[test]
fn folders_that_share_no_name_are_refused() {
    let folder = Folder::with(&[("old/a.xml", "<a/>"), ("new/b.xml", "<b/>")]);
    folder.dtdsim("train-ed --pairs old new").says(2, "no file in old has a namesake in new");
    folder.dtdsim("ted --pairs old").says(2, "a file of pairs, or two folders");
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn a_corridor_gives_the_table_of_the_full_recurrence_on_real_pairs() {
    let source = data().join("tei-p4-p5");
    let list = std::fs::read_to_string(source.join("train.tsv")).unwrap();
    let paths = |line: &str| Vec::from_iter(line.split('\t').map(|name| source.join(name)));
    let small = list.lines().skip(1).map(paths).filter(|pair| pair[0].metadata().unwrap().len() < 60_000);
    let rows = String::from_iter(small.map(|pair| format!("{}\t{}\n", pair[0].display(), pair[1].display())));
    let folder = Folder::with(&[("small.tsv", &rows)]);
    for guidance in ["", "--unguided"] {
        let train = |extent| {
            probabilities(
                &folder.dtdsim(&format!("train-ed --pairs small.tsv --iterations 5 {guidance} {extent}")),
            )
        };
        let (narrow, full) = (train(""), train("--full"));
        full.iter().for_each(|(operation, &expected)| assert_close(narrow[operation], expected, 1e-3));
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn a_real_migration_has_its_rules_found() {
    let run = dtdsim_on_data("train-ed --pairs tei-p4-p5/train.tsv");
    let rows = run.rows();
    let likeliest = |from| rows.iter().find(|row| row[0] == from).unwrap();
    assert_eq!(
        ["TEI.2", "div1", "div2", "state", "l"].map(|from| likeliest(from)[1]),
        ["TEI", "div", "div", "refState", "l"]
    );
    assert!(likeliest("div1")[7].contains("@type becomes @subtype"));
}

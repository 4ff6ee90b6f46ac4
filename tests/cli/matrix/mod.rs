//! `dtdsim matrix`.

mod local;
mod reference;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::common::{Folder, Run, dtdsim};

const CORPORA: &str = "corpora/articles corpora/essays corpora/letters corpora/novelist-a corpora/novelist-b";

/// The cell of a square table in row `a` and column `b`.
#[track_caller]
pub fn cell(run: &Run, a: &str, b: &str) -> f64 {
    assert_eq!(run.status, 0, "{}", run.stderr);
    let rows = run.rows();
    let column = rows[0].iter().position(|&name| name == b).unwrap();
    rows.iter().find(|row| row[0] == a).unwrap()[column].parse().unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * expected, "{found} against {expected}");
}

#[test]
fn a_dtd_tells_two_places_of_one_name_apart() {
    let folder = Folder::with(&[
        ("r.dtd", "<!ELEMENT r (a, b, a*)><!ELEMENT a EMPTY><!ELEMENT b EMPTY>"),
        ("A/1.xml", "<r><a/><b/></r>"),
        ("A/2.xml", "<r><a/><b/><a/></r>"),
        ("B/1.xml", "<r><a/><b/><a/><a/></r>"),
    ]);
    let with = folder.dtdsim("matrix A B --measure coemission --schema r.dtd");
    for (a, b, expected) in [("A", "A", 1.0 / 2.0), ("A", "B", 1.0 / 4.0), ("B", "B", 1.0 / 3.0)] {
        assert_close(cell(&with, a, b), expected, 1e-15);
    }
    // After `a`, x = 1/9 + 2/9 y; after `b`, y = x / 2.
    assert_close(cell(&folder.dtdsim("matrix A B --measure coemission"), "A", "B"), 1.0 / 8.0, 1e-15);
}

#[test]
fn a_dtd_that_names_no_child_twice_changes_nothing() {
    fn element(random: &mut Pcg64, name: char, depth: u32) -> String {
        let children = (0..random.random_range(0..=depth)).map(|_| {
            let child = random.random_range('a'..='c');
            element(random, child, depth - 1)
        });
        format!("<{name}>{}</{name}>", children.collect::<String>())
    }
    // Many of the documents break these models, which must not matter either.
    let dtd = "<!ELEMENT a (a?, (b | c)*)><!ELEMENT b (#PCDATA | a | b | c)*><!ELEMENT c ((b, a)+ | c)?>";
    let (folder, random) = (Folder::with(&[("abc.dtd", dtd)]), &mut Pcg64::seed_from_u64(2));
    let names = ["p", "q", "r", "s", "t", "u", "v", "w"];
    for (name, number) in names.iter().flat_map(|name| (0..5).map(move |number| (name, number))) {
        folder.write(&format!("{name}/{number}.xml"), element(random, 'a', 4));
    }
    let [with, without] = ["abc.dtd", "none"].map(|schema| {
        folder.dtdsim(&format!("matrix {} --measure coemission --schema {schema}", names.join(" ")))
    });
    for (a, b) in names.iter().flat_map(|a| names.map(|b| (a, b))) {
        assert!(cell(&with, a, b) > 0.0);
        assert_close(cell(&with, a, b), cell(&without, a, b), 1e-13);
    }
}

#[test]
fn a_value_below_f64_is_printed() {
    let record =
        |leaf| format!("<r>{}</r>", String::from_iter((0..1100).map(|n| format!("<f{n}>{leaf}</f{n}>"))));
    let folder = Folder::with(&[("a/1.xml", &record("<x/>")), ("a/2.xml", &record("<y/>"))]);
    // 2^-1100
    let printed = folder.dtdsim("matrix a --measure coemission").ok();
    assert!(printed.contains("\t7.3621518290") && printed.ends_with("e-332\n"), "{printed}");
}

#[test]
fn layouts_against_and_top_show_the_same_values() {
    let square = dtdsim(&format!("matrix {CORPORA}"));
    let long = dtdsim(&format!("matrix {CORPORA} --layout long"));
    let top = dtdsim(&format!("matrix {CORPORA} --top 1"));
    let against = dtdsim("matrix corpora/novelist-b --against corpora/essays corpora/articles --layout long");
    assert_eq!(long.rows()[0], ["a", "b", "cosine"]);
    for (run, pairs) in [(&long, 10), (&top, 5), (&against, 2)] {
        assert_eq!(run.rows().len(), 1 + pairs);
        run.rows()[1..].iter().for_each(|row| assert_eq!(row[2].parse(), Ok(cell(&square, row[0], row[1]))));
    }
    assert_eq!(top.rows()[4][..2], ["novelist-a", "novelist-b"]);
    let nearest = dtdsim(&format!("matrix {CORPORA} --top 1 --measure quadratic"));
    assert_eq!(nearest.rows()[4][..2], ["novelist-a", "novelist-b"]);
}

#[test]
fn shards_in_order_are_the_whole_at_any_thread_count() {
    for options in ["--all", "--each --measure js", "--smooth 1 --top 2", "--against corpora/essays corpora"]
    {
        let whole = dtdsim(&format!("matrix {CORPORA} {options} --layout long -j 1")).ok();
        let shards = (1..=4)
            .map(|part| dtdsim(&format!("matrix {CORPORA} {options} --shard {part}/4 -j {part}")).ok());
        let rows: String = shards.map(|shard| shard.split_once('\n').unwrap().1.to_owned()).collect();
        assert_eq!(rows, whole.split_once('\n').unwrap().1, "{options}");
    }
}

#[test]
fn all_is_the_collections_pooled() {
    let pooled = dtdsim(&format!("matrix {CORPORA} --all"));
    let folder = dtdsim("matrix corpora/essays corpora");
    assert_eq!(cell(&pooled, "essays", "All"), cell(&folder, "essays", "corpora"));
    dtdsim("matrix All=corpora/essays corpora/letters --all").says(2, "already called All");
}

#[test]
fn a_zero_comes_with_its_cause_and_smoothing_lifts_it() {
    let run = dtdsim("matrix corpora/essays corpora/letters");
    assert_eq!(cell(&run, "essays", "letters"), 0.0);
    run.says(0, "letters always has `recipient`").says(0, "dtdsim explain corpora/essays corpora/letters");
    let smoothed = dtdsim("matrix corpora/essays corpora/letters --smooth 1");
    assert!(cell(&smoothed, "essays", "letters") > 0.0 && smoothed.stderr.is_empty());
    for wrong in ["-1", "NaN", "inf", "1e-300"] {
        dtdsim(&format!("matrix corpora/essays --smooth={wrong}")).says(2, "--smooth");
    }
}

#[test]
fn a_small_document_that_rules_its_collection_is_named() {
    let book = format!("<book><text>{}</text></book>", "<div><p/><p><i/></p><l/><l/><p/></div>".repeat(20));
    let folder = Folder::with(&[("a/1.xml", &book), ("a/2.xml", &book), ("b/1.xml", &book)]);
    assert_eq!(folder.dtdsim("matrix a b").stderr, "");
    folder.write("a/stub.xml", "<book/>");
    folder.dtdsim("matrix a b").says(0, "stub.xml");
    assert_eq!(folder.dtdsim("matrix a b --measure js").stderr, "");
}

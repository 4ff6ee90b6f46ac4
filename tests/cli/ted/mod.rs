//! `ted` and `diff`.

mod diff;
mod real_data;
mod streaming;
mod tables;

use crate::common::{Folder, dtdsim, run_in};

const TREES: &str = "{a{b}{c}}\n{a{b}{c}{d}}\n{a{x{b}{c}}}\n{z}\n";

fn folder() -> Folder {
    Folder::with(&[
        ("t.tree", TREES),
        ("one.xml", "<a><b/></a>"),
        ("costs.csv", "from,to,cost\n,d,0.1\nd,,1.5\n"),
    ])
}

/// The last column, below the header.
fn distances(table: &str) -> Vec<&str> {
    table.lines().skip(1).filter_map(|line| line.rsplit('\t').next()).collect()
}

/// A made-up tree in which no two subtrees are alike, and none is like those of another `seed`.
fn unlike_tree(seed: usize, branches: usize) -> String {
    let branch =
        |index: usize| format!("{{{}{{{}}}{{{}}}}}", index * seed % 101, index % 103, index * seed % 107);
    format!("{{root{}}}", String::from_iter((0..branches).map(branch)))
}

#[test]
fn each_pair_comes_once_in_input_order() {
    let table = folder().dtdsim("ted t.tree").ok();
    assert!(table.starts_with("a\tb\tdistance\nt.tree:1\tt.tree:2\t1\n"));
    assert_eq!(distances(&table), ["1", "1", "3", "2", "4", "4"]);
    assert_eq!(distances(&folder().dtdsim("ted t.tree --ops subtree").ok()), ["1", "4", "3", "5", "4", "4"]);
    assert_eq!(distances(&folder().dtdsim("ted one.xml --against t.tree").ok()), ["1", "2", "2", "2"]);
}

#[test]
fn the_bracket_cases_pass() {
    let case = |name: &str| dtdsim(&format!("ted fixtures/cases/{name}/a.tree fixtures/cases/{name}/b.tree"));
    assert_eq!(distances(&case("leaf-moves-out-of-parent").ok()), ["2"]);
    case("bracket-text-after-child").says(2, "a.tree:1:19: text after a child");
}

#[test]
fn costs_may_be_fractional_and_depend_on_the_direction() {
    let run = folder().dtdsim("ted t.tree --costs costs.csv --layout square");
    assert_eq!((run.rows()[1][2], run.rows()[2][1], run.rows()[2][2]), ("0.1", "1.5", "0"));
}

#[test]
fn a_label_that_no_tree_has_is_pointed_out() {
    let folder = folder();
    folder.write("typo.csv", "from,to,cost\nB,c,0.5\n");
    folder.dtdsim("ted t.tree --costs typo.csv").says(0, "no tree has 1 label of this table, such as \"B\"");
}

#[test]
fn normalising_follows_its_formula() {
    assert_eq!(
        distances(&folder().dtdsim("ted t.tree --normalise").ok())[..3],
        ["0.25", "0.25", "0.8571428571428571"]
    );
}

#[test]
fn a_search_prints_the_rows_of_the_whole_table_that_it_asks_for() {
    let pairs = |line: &str| {
        Vec::from_iter(
            folder().dtdsim(line).rows()[1..].iter().map(|row| row.join(" ").replace("t.tree:", "")),
        )
    };
    assert_eq!(pairs("ted t.tree --top 1"), ["1 2 1", "2 1 1", "3 1 1", "4 1 3"]);
    assert_eq!(pairs("ted t.tree --within 2"), ["1 2 1", "1 3 1", "2 3 2"]);
    assert_eq!(pairs("ted t.tree --within 1 --top 2"), ["1 2 1", "1 3 1", "2 1 1", "3 1 1"]);
    assert_eq!(pairs("ted t.tree --within 0"), [""; 0]);
}

#[test]
fn a_pairs_file_names_paths_beside_it_single_lines_and_inline_trees() {
    let folder = Folder::with(&[
        ("in/t.tree", TREES),
        ("in/one.xml", "<a><b/></a>"),
        ("in/p.csv", "Pairs for May\r\n\r\nOld;New\r\none.xml;t.tree:2\r\n;\r\n\"{a;b}\";one.xml\r\n"),
    ]);
    let expected = "a\tb\tdistance\none.xml\tt.tree:2\t2\nin/p.csv:6:1\tone.xml\t2\n";
    assert_eq!(folder.dtdsim("ted --pairs in/p.csv").ok(), expected);
    assert_eq!(
        distances(&run_in(folder.path(), &["ted", "--pairs", "-"], "{a},{b}\n{a},{a}").ok()),
        ["1", "0"]
    );
}

#[test]
fn a_search_s_own_output_is_a_pairs_file() {
    let folder = folder();
    let nearest = folder.dtdsim("ted t.tree --top 1").ok();
    folder.write("nearest.tsv", &nearest);
    assert_eq!(folder.dtdsim("ted --pairs nearest.tsv").ok(), nearest);
    let shards =
        ["1/2", "2/2"].map(|shard| folder.dtdsim(&format!("ted --pairs nearest.tsv --shard {shard}")).ok());
    assert_eq!([distances(&shards[0]), distances(&shards[1])].concat(), distances(&nearest));
}

#[test]
fn a_faulty_row_is_named_before_any_work() {
    let folder = folder();
    for (rows, message) in [
        ("gone.xml,lost.xml\none.xml,one.xml", "p.csv:1:1: there is no file gone.xml"),
        ("gone,lost\nmissing,absent\none.xml,one.xml", "p.csv:2:1: there is no file missing"),
        ("one.xml,one.xml\none.xml", "p.csv:2: a row needs two trees"),
        ("one.xml,one.xml\n{a,b},{c}", "p.csv:2: this row has 3 cells"),
        ("one.xml,{a}}", "p.csv:1:2: text after the end of the tree"),
        ("one.xml,t.tree", "p.csv:1:2: t.tree holds 4 trees"),
        ("one.xml,t.tree:9", "p.csv:1:2: t.tree has no tree 9"),
        ("a,b\n", "p.csv: there are no pairs"),
    ] {
        folder.write("p.csv", rows);
        assert_eq!(folder.dtdsim("ted --pairs p.csv").says(2, message).stdout, "");
    }
}

#[test]
fn a_broken_document_costs_only_its_own_pairs() {
    let folder = folder();
    folder.write("cut.xml", "<a><b>");
    folder.write("p.tsv", "cut.xml\tone.xml\none.xml\t{a}\n");
    assert_eq!(distances(&folder.dtdsim("ted --pairs p.tsv").says(1, "cut.xml:1").stdout), ["1"]);
}

#[test]
fn a_pair_that_does_not_fit_is_reported_and_the_others_come_out() {
    let folder = Folder::with(&[(
        "big.tree",
        &[unlike_tree(3, 700), unlike_tree(5, 700), "{root}".into()].join("\n"),
    )]);
    let run = folder.dtdsim("ted big.tree --memory 50k");
    run.says(1, "big.tree:1 and big.tree:2: this pair needs about").says(1, "--memory");
    assert_eq!(distances(&run.stdout), ["", "2100", "2100"]);
    folder.dtdsim("diff big.tree:1 big.tree:2 --memory 50k").says(2, "this pair needs about");
}

#[test]
fn the_bytes_are_the_same_for_any_number_of_threads() {
    let trees =
        Vec::from_iter((1..30).map(|seed| unlike_tree(seed, if seed % 10 == 0 { 300 } else { seed })));
    let folder = Folder::with(&[("t.tree", &trees.join("\n")), ("c.csv", "1,2,0.3333333333333333\n3,,0.7")]);
    for command in ["ted t.tree --costs c.csv", "ted t.tree --top 2", "diff t.tree:10 t.tree:20"] {
        let [one, three] = [1, 3].map(|threads| folder.dtdsim(&format!("{command} -j {threads}")).stdout);
        assert!(one == three && one.lines().count() > 20, "{command}");
    }
}

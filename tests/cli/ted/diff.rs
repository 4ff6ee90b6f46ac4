use crate::common::{Folder, dtdsim};

const VERSIONS: &str = "diff fixtures/edit/draft.xml fixtures/edit/final.xml --structure";

#[test]
fn each_edit_has_its_place_in_both_files_and_a_subtree_takes_one_line() {
    let run = dtdsim(VERSIONS);
    assert_eq!(run.status, 1);
    assert_eq!(
        run.rows(),
        [
            ["edit", "from", "to", "nodes", "cost", "a_line", "a_path", "b_line", "b_path"],
            ["wrap", "", "info", "1", "1", "3", "/guide", "4", "/guide/info"],
            [
                "relabel",
                "hi",
                "emphasis",
                "1",
                "1",
                "7",
                "/guide/section[1]/para[1]/hi",
                "9",
                "/guide/section[1]/para[1]/emphasis"
            ],
            ["delete", "note", "", "3", "3", "13", "/guide/section[2]/note", "14", "/guide/section[2]"],
        ]
    );
}

#[test]
fn the_other_direction_has_the_opposite_edits() {
    let run = dtdsim("diff fixtures/edit/final.xml fixtures/edit/draft.xml --structure --format json");
    let edits: Vec<serde_json::Value> = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(Vec::from_iter(edits.iter().map(|edit| &edit["edit"])), ["unwrap", "relabel", "insert"]);
    assert!(edits[2]["from"].is_null() && edits[2]["b_line"] == 13);
}

#[test]
fn equal_trees_exit_with_0_and_a_missing_one_with_2() {
    assert_eq!(dtdsim("diff fixtures/edit/draft.xml fixtures/edit/draft.xml --format table").ok(), "");
    dtdsim("diff fixtures/edit/draft.xml gone.xml").says(2, "gone.xml");
    dtdsim(&format!("{VERSIONS} --root section")).says(2, "there are 2 trees here: name one");
}

#[test]
fn colour_comes_on_request_and_never_from_a_label() {
    let folder = Folder::with(&[("a.tree", "{a{\x1b[2J}}"), ("b.tree", "{a}")]);
    assert!(!folder.dtdsim("diff a.tree b.tree --format table").stdout.contains('\x1b'));
    let coloured = folder.dtdsim("diff a.tree b.tree --format table --colour always").stdout;
    assert!(coloured.contains("\x1b[31m- delete") && !coloured.contains("\x1b[2J"));
}

#[test]
fn a_large_document_with_few_edits_needs_no_large_table() {
    let chapters = |odd: &str| {
        let chapter =
            |index| format!("<div><head/>{}</div>\n", if index == 7000 { odd } else { "<p><hi/></p><p/>" });
        format!("<book>\n{}</book>", String::from_iter((1..=10_000).map(chapter)))
    };
    let folder =
        Folder::with(&[("a.xml", &chapters("<p><hi/></p><p/>")), ("b.xml", &chapters("<p><em/></p><p/>"))]);
    let run = folder.dtdsim("diff a.xml b.xml --structure --memory 1M");
    assert_eq!(
        run.rows()[1..],
        [[
            "relabel",
            "hi",
            "em",
            "1",
            "1",
            "7001",
            "/book/div[7000]/p[1]/hi",
            "7001",
            "/book/div[7000]/p[1]/em"
        ]]
    );
}

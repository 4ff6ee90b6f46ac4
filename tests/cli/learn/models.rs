//! Reading models, and the scores that they give.

use super::{FIGURE_4, assert_close, distances};
use crate::common::{Folder, dtdsim};

const TIDES: &str = "fixtures/vendors/ours/tides.xml fixtures/vendors/theirs/tides.xml";

/// What `fixtures/models/v1.model` gave that pair when it was saved.
const JOINT: f64 = 97.687077466920;
const NORMALISED: f64 = 4.380401399543;
const BEST: f64 = 4.355045146702;
/// And `v2.model`.
const V2_NORMALISED: f64 = 4.469703651568;

fn uniform_table() -> String {
    let rows =
        ["", "a", "b", "c"].map(|from| ["", "a", "b"].map(|to| format!("{from}\t{to}\t{}\n", 1.0 / 12.0)));
    format!("from\tto\tprobability\n{}", rows.as_flattened().concat())
}

#[test]
fn a_table_of_three_columns_is_the_papers_model() {
    let folder = Folder::with(&[("pair.tsv", FIGURE_4), ("table.tsv", &uniform_table())]);
    let joint = distances(&folder.dtdsim("ted --pairs pair.tsv --model table.tsv --score joint"));
    assert_close(joint[0], 15.320999932104, 1e-11);
}

#[test]
fn a_model_of_version_1_keeps_its_scores_and_its_view() {
    let ted = |options: &str| dtdsim(&format!("ted {TIDES} --model fixtures/models/v1.model {options}"));
    for (score, expected) in [("joint", JOINT), ("normalised", NORMALISED), ("best", BEST)] {
        assert_close(distances(&ted(&format!("--score {score}")))[0], expected, 1e-8);
    }
    assert_eq!(ted("").ok(), ted("--score normalised --ignore kwd").ok());
    ted("--text").says(2, "trained without --text");
}

#[test]
fn a_model_of_version_2_keeps_its_scores_and_its_habits() {
    let model = "--model fixtures/models/v2.model";
    assert_close(distances(&dtdsim(&format!("ted {TIDES} {model}")))[0], V2_NORMALISED, 1e-8);
    let ranked = dtdsim(&format!("ted --pairs fixtures/vendors/pairs.tsv {model}"));
    assert_eq!(ranked.rows()[0][3], "rank");
    dtdsim(&format!("diff {TIDES} {model}")).says(1, "29 usual edits: relabel p → para (8)");
}

#[test]
fn a_bare_table_still_tells_what_is_unusual() {
    let table = "from,to,probability\n,,0.1\nr,r,0.2\na,b,0.5\nx,,0.199\na,,0.001\n";
    let folder = Folder::with(&[("model", table), ("a.tree", "{r{a}{x}{a}}"), ("b.tree", "{r{b}}")]);
    let run = folder.dtdsim("diff a.tree b.tree --model model");
    let rows = run.says(1, "2 usual edits: delete x (1), relabel a → b (1)").rows();
    assert_eq!((rows.len(), &rows[1][..2]), (2, &["delete", "a"][..]));
    assert_close(rows[1][4].parse().unwrap(), 501_f64.ln(), 1e-9);
}

#[test]
fn the_likeliest_script_adds_up_to_the_best_score() {
    let diff = dtdsim(&format!("diff {TIDES} --model fixtures/models/v1.model --script"));
    let rows = &diff.says(1, "").rows()[1..];
    assert_close(rows.iter().map(|row| row[4].parse::<f64>().unwrap()).sum(), BEST, 1e-8);
    assert!(rows.iter().any(|row| row[..3] == ["relabel", "sec", "section"]));
}

#[test]
fn the_printed_table_is_the_whole_model() {
    let files =
        [("a.xml", "<a>x<b/><c><b/></c></a>"), ("b.xml", "<d><e/>y<e/></d>"), ("odd.tree", "{{=x}{ }}")];
    let folder = Folder::with(&files);
    folder.write("pairs.tsv", "a.xml\tb.xml\nodd.tree\todd.tree\n");
    for (format, options) in [("tsv", "--ops subtree --text"), ("csv", "--objective conditional --ignore c")]
    {
        let table =
            folder.dtdsim(&format!("train-ed --pairs pairs.tsv -o saved --format {format} {options}"));
        folder.write("printed", table.ok());
        let ted = |model| folder.dtdsim(&format!("ted --pairs pairs.tsv --model {model} --score joint")).ok();
        assert_eq!(ted("saved"), ted("printed"));
    }
}

#[test]
fn unseen_labels_cost_nothing_to_keep_and_something_to_change() {
    let trees = "{a{new}}\t{a{new}}\n{a{new}}\t{a{other}}\n{a{new}}\t{a}\n";
    let folder = Folder::with(&[("train.tsv", "{a{b}{b}}\t{a{b}{b}}\n{a{b}}\t{a}\n"), ("pairs.tsv", trees)]);
    for smoothing in ["0", "0.01"] {
        folder.dtdsim(&format!("train-ed --pairs train.tsv -o model --smoothing {smoothing}")).ok();
        for score in ["normalised", "best"] {
            let run = folder.dtdsim(&format!("ted --pairs pairs.tsv --model model --score {score}"));
            let [kept, changed, deleted] = distances(run.says(0, "has not seen 2 labels"))[..] else {
                panic!()
            };
            assert!(kept == 0.0 && 1.0 < deleted && deleted < changed && changed < 20.0, "{run:?}");
        }
    }
}

#[test]
fn the_score_of_a_renamed_copy_does_not_rest_on_the_smoothing() {
    let folder = Folder::with(&[("pairs.tsv", "{a{b}{c{b}}}\t{x{y}{z{y}}}\n{a{c}{b}{b}}\t{x{z}{y}{y}}\n")]);
    for smoothing in ["0", "1e-9", "0.01"] {
        folder.dtdsim(&format!("train-ed --pairs pairs.tsv -o model --smoothing {smoothing}")).ok();
        assert_eq!(distances(&folder.dtdsim("ted --pairs pairs.tsv --model model")), [0.0, 0.0]);
    }
}

#[test]
fn a_search_gives_the_rows_of_the_whole_table() {
    for score in ["joint", "normalised"] {
        let ted = |options: &str| {
            let inputs = "fixtures/vendors/ours/moss.xml --against fixtures/vendors";
            distances(&dtdsim(&format!(
                "ted {inputs} --model fixtures/models/v1.model --score {score} {options}"
            )))
        };
        let mut all = ted("");
        let mut sorted = all.clone();
        sorted.sort_by(f64::total_cmp);
        assert_eq!(ted("--top 5"), sorted[..5]);
        all.retain(|&distance| distance <= sorted[7]);
        assert_eq!(ted(&format!("--within {}", sorted[7])), all);
    }
}

#[test]
fn a_bad_model_is_refused_with_the_reason() {
    let saved =
        std::fs::read_to_string(crate::common::repository().join("fixtures/models/v1.model")).unwrap();
    for (model, message) in [
        (
            "from,to,probability\na,a,0.5\n,,0.4\n",
            "model: this is no distribution: its probabilities add up to 0.9",
        ),
        ("from,to,probability\na,a,1.5\n,,-0.5\n", "model:2: a probability lies between 0 and 1"),
        ("from,to,probability\na,a,1\n", "no script ends"),
        ("from,to,cost\na,a,1\n", "needs the header: from, to, probability"),
        ("from,to,probability,ops\na,a,0.5,node\n,,0.5,subtree\n", "model:3: a model has one ops"),
        ("from,to,probability,view\na,a,0.5,--frob\n,,0.5,\n", "model:2: \"--frob\" is not a valid view"),
        (&saved.replace("\"version\":1", "\"version\":7"), "format version 7"),
        (&saved.replace("\"article\",", ""), "its labels do not fit its table"),
        (&saved[..500], "a damaged one"),
    ] {
        let folder = Folder::with(&[("pair.tsv", FIGURE_4), ("model", model)]);
        folder.dtdsim("ted --pairs pair.tsv --model model").says(2, message);
        folder.dtdsim("train-ed --pairs pair.tsv --init model").says(2, message);
    }
}

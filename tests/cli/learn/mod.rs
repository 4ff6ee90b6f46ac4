//! Tests of `train-ed`, and of the commands that take its models.

mod classes;
mod migration;
mod models;
mod pictures;

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::common::{Folder, Run, dtdsim, repository};

const FIGURE_4: &str = "{a{b}{c{a}{b}}}\t{b{a{b}}{a}{b}}\n";
const AS_IN_THE_PAPER: &str = "--shape-weight 1 --smoothing 0";

/// The probabilities of a printed table, by `from>to`.
fn probabilities(run: &Run) -> HashMap<String, f64> {
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert_eq!(run.rows()[0][..3], ["from", "to", "probability"]);
    run.rows()[1..].iter().map(|row| (format!("{}>{}", row[0], row[1]), row[2].parse().unwrap())).collect()
}

/// The third column.
fn distances(run: &Run) -> Vec<f64> {
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.rows()[1..].iter().map(|row| row[2].parse().unwrap()).collect()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[test]
fn figure_4b_is_reproduced() {
    let table =
        probabilities(&dtdsim(&format!("train-ed --pairs fixtures/figure-4/pair.tsv {AS_IN_THE_PAPER}")));
    let sevenths =
        HashMap::from([(">", 1.0), (">a", 1.0), ("a>a", 1.0), ("a>b", 1.0), ("c>", 1.0), ("b>b", 2.0)]);
    assert_eq!(table.len(), 12);
    for (operation, probability) in table {
        assert_close(probability, sevenths.get(&*operation).unwrap_or(&0.0) / 7.0, 1e-4);
    }
}

#[test]
fn one_pass_normalises_the_expected_counts() {
    let folder = Folder::with(&[("pair.tsv", FIGURE_4)]);
    let train = |objective| {
        let options = format!("--init uniform --iterations 1 --objective {objective} {AS_IN_THE_PAPER}");
        folder.dtdsim(&format!("train-ed --pairs pair.tsv {options}"))
    };
    let joint = train("joint");
    joint.says(0, "pass 1: log-likelihood -15.321000\n").says(0, "before it converged");
    let total = 1.0 + 5.0 + 0.893085880640 + 1.136390101892;
    assert_close(probabilities(&joint)["c>b"], 0.112954876274 / total, 1e-11);

    let conditional = probabilities(&train("conditional"));
    for next in [&["a>", "a>a", "a>b"][..], &["c>", "c>a", "c>b"], &[">"]] {
        assert_close(
            next.iter().chain(&[">a", ">b"]).map(|&operation| conditional[operation]).sum(),
            1.0,
            1e-12,
        );
    }
}

#[test]
fn a_learned_distance_finds_partners_that_it_has_not_seen() {
    let folder = Folder::with(&[]);
    let vendors = repository().join("fixtures/vendors");
    let run = |line: &str| {
        let model = folder.path().join("model");
        let args = line.split(' ').map(|word| if word == "MODEL" { model.to_str().unwrap() } else { word });
        crate::common::run_in(&vendors, &Vec::from_iter(args), "")
    };
    for options in ["--ops node", "--ops subtree", "--objective conditional"] {
        let table = probabilities(&run(&format!("train-ed --pairs pairs.tsv -o MODEL {options}")));
        assert!(table["p>para"] > 100.0 * table["p>heading"] && table["xref>"] > 100.0 * table["xref>para"]);
        for (from, to) in [("ours", "theirs"), ("theirs", "ours")] {
            for score in ["normalised", "best"] {
                let found = run(&format!("ted {from} --against {to} --model MODEL --score {score} --top 1"));
                assert!(
                    distances(&found).len() == 8 && distances(&found).iter().all(|&distance| distance >= 0.0)
                );
                assert!(found.rows()[1..].iter().all(|row| row[0].replace(from, to) == row[1]), "{found:?}");
            }
        }
    }
}

#[test]
fn training_gives_the_same_bytes_on_any_number_of_threads() {
    for examples in ["--pairs fixtures/vendors/pairs.tsv", "--classes corpora/novelist-a corpora/novelist-b"]
    {
        let [one, three] =
            [1, 3].map(|threads| dtdsim(&format!("train-ed {examples} --iterations 2 -j {threads}")));
        assert_eq!((one.stderr.clone(), one.ok()), (three.stderr.clone(), three.ok()));
    }
}

#[test]
fn resuming_equals_never_having_stopped() {
    let folder = Folder::with(&[("pair.tsv", FIGURE_4)]);
    for options in ["--objective conditional", "--ops subtree --shape-weight 1/8"] {
        let whole =
            probabilities(&folder.dtdsim(&format!("train-ed --pairs pair.tsv --iterations 3 {options}")));
        folder.dtdsim(&format!("train-ed --pairs pair.tsv --iterations 1 -o model {options}")).ok();
        let resumed =
            probabilities(&folder.dtdsim("train-ed --pairs pair.tsv --iterations 2 --init model -o model"));
        whole.iter().for_each(|(operation, &expected)| assert_close(resumed[operation], expected, 1e-12));
    }
}

#[test]
fn a_dash_prints_the_model_once_and_nothing_else() {
    let folder = Folder::with(&[("pair.tsv", FIGURE_4)]);
    folder.dtdsim("train-ed --pairs pair.tsv -o model").ok();
    assert_eq!(folder.dtdsim("train-ed --pairs pair.tsv -o -").ok(), folder.read("model"));
}

#[test]
fn a_killed_run_leaves_a_model() {
    let folder = Folder::with(&[("pair.tsv", &FIGURE_4.repeat(200))]);
    let mut child = Command::new(env!("CARGO_BIN_EXE_dtdsim"))
        .args("train-ed --pairs pair.tsv -o model --tolerance 0 --iterations 1000000".split(' '))
        .current_dir(folder.path())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let first_line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first_line.starts_with("pass 1:"));
    folder.dtdsim("train-ed --pairs pair.tsv --init model --iterations 1").ok();
}

#[test]
fn bad_examples_stop_the_run_and_spare_the_model() {
    let many_labels =
        format!("{{r{}}}\t{{r}}", String::from_iter((0..2000).map(|label| format!("{{{label}}}"))));
    let comb = format!("{{r}}\t{}{}", "{a{b}".repeat(3000), "}".repeat(3000));
    for (pairs, options, message) in [
        ("{a}\t{a}\n{a}\tlost.xml\n", "", "pairs.tsv:2:2: there is no file lost.xml"),
        ("{a}\t{a}\n{a}\n", "", "pairs.tsv:2: a row needs two trees"),
        ("{a}\t{a}\n{a}\t{a{b}\n", "", "pairs.tsv:2"),
        ("{a}\t{a}\n", "--objective neighbours", "needs --classes"),
        ("{a}\t{a}\n", "--shape-weight 0", "a shape weight lies between"),
        (&many_labels, "", "there are 2001 different labels"),
        (&comb, "", "too deep"),
    ] {
        let folder = Folder::with(&[("pairs.tsv", pairs), ("model", "precious")]);
        let run = folder.dtdsim(&format!("train-ed --pairs pairs.tsv -o model {options}"));
        assert!(!run.says(2, message).stderr.contains("pass 1"));
        assert_eq!(folder.read("model"), "precious");
    }
    assert_eq!(Folder::with(&[("p.tsv", FIGURE_4)]).dtdsim("train-ed --pairs p.tsv -o p.tsv").status, 2);
}

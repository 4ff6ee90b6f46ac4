//! `ted --teds`.

use crate::common::{Folder, Run, data, dtdsim_on_data};

const TRUTH: &str = "<html><body><table><tr><td>12</td><td><b>34</b></td></tr></table></body></html>";
const PREDICTED: &str = "<table><tr><td>12<td>34</table>";

fn scores(run: &Run) -> Vec<f64> {
    assert_eq!(run.rows()[0], ["a", "b", "teds"], "{run:?}");
    run.rows()[1..].iter().map(|row| row[2].parse().unwrap()).collect()
}

fn batch() -> Folder {
    Folder::with(&[
        ("truth/1.html", TRUTH),
        ("truth/2.html", TRUTH),
        ("truth/3.html", TRUTH),
        ("truth/4.html", TRUTH),
        ("predicted/1.html", PREDICTED),
        ("predicted/2.html", ""),
        ("predicted/3.html", "<table><td colspan=x>"),
        ("predicted/stray.html", TRUTH),
    ])
}

#[test]
fn two_files_are_scored_with_and_without_content() {
    let folder = batch();
    let score =
        |options: &str| scores(&folder.dtdsim(&format!("ted {options} predicted/1.html truth/1.html")));
    assert_eq!(score("--teds"), [0.875]);
    assert_eq!(score("--teds=structure"), [1.0]);
    assert_eq!(score("--teds --unwrap b"), [1.0]);
}

#[test]
fn two_folders_are_paired_by_name_and_no_prediction_stops_them() {
    let run = batch().dtdsim("ted --teds predicted truth");
    assert_eq!(scores(&run), [0.875, 0.0, 0.0, 0.0]);
    run.says(0, "predicted/4.html scores 0").says(0, "no integer").says(0, "stray.html");
}

#[test]
fn pairs_may_be_listed_or_searched() {
    let folder = batch();
    folder.write(
        "pairs.csv",
        "predicted,truth\npredicted/1.html,truth/2.html\npredicted/4.html,truth/4.html\n",
    );
    assert_eq!(scores(folder.dtdsim("ted --teds --pairs pairs.csv").says(1, "4.html")), [0.875, 0.0]);
    let closest = folder.dtdsim("ted --teds truth/1.html --against predicted --top 2");
    assert_eq!(scores(&closest), [1.0, 0.875]);
}

#[test]
fn options_that_would_have_no_effect_are_refused() {
    for option in ["--normalise", "--ignore b", "--top 1"] {
        assert_eq!(batch().dtdsim(&format!("ted --teds predicted truth {option}")).status, 2, "{option}");
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn pubtabnets_samples_have_the_scores_of_its_script() {
    let reference = std::fs::read_to_string(data().join("tables/teds.tsv")).unwrap();
    for (column, option) in [(1, "--teds"), (2, "--teds=structure")] {
        let found = scores(&dtdsim_on_data(&format!("ted {option} tables/predicted tables/truth")));
        assert_eq!(found.len(), 20);
        for (found, line) in found.into_iter().zip(reference.lines().skip(1)) {
            let wanted: f64 = line.split('\t').nth(column).unwrap().parse().unwrap();
            assert!((found - wanted).abs() < 1e-9, "{found} for {line}");
        }
    }
}

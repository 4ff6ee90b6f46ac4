use std::path::Path;

use super::distances;
use crate::common::{Folder, data, dtdsim_on_data};

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn every_published_distance_is_reproduced() {
    let files = std::fs::read_dir(data().join("trees")).unwrap().map(|entry| entry.unwrap().path());
    let files =
        Vec::from_iter(files.filter(|file| file.extension().is_some_and(|extension| extension == "dist")));
    assert_eq!(files.len(), 21);
    for file in files {
        let trees = read(&file.with_extension("bracket"));
        let pairs = Vec::from_iter(Vec::from_iter(trees.lines()).chunks(2).map(|pair| pair.join("\t")));
        let folder = Folder::with(&[("all.bracket", &trees), ("pairs.tsv", &pairs.join("\n"))]);
        let is_pairs = file.to_string_lossy().ends_with(".pairs.dist");
        let table = folder.dtdsim(if is_pairs { "ted --pairs pairs.tsv" } else { "ted all.bracket" }).ok();
        let expected = read(&file);
        assert!(
            distances(&table).into_iter().eq(expected.lines().filter_map(|line| line.rsplit(' ').next())),
            "{file:?}"
        );
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn the_nearest_trees_are_those_of_the_published_distances() {
    let mut nearest = vec![(usize::MAX, 0); 1001];
    for line in read(&data().join("trees/small1000.dist")).lines() {
        let numbers = Vec::from_iter(line.split(' ').map(|word| word.parse::<usize>().unwrap()));
        for (own, other) in [(numbers[0], numbers[1]), (numbers[1], numbers[0])] {
            nearest[own] = nearest[own].min((numbers[2], other));
        }
    }
    let expected =
        nearest[1..].iter().map(|(distance, line)| format!("trees/small1000.bracket:{line} {distance}"));
    let run = dtdsim_on_data("ted trees/small1000.bracket --top 1");
    assert!(run.rows()[1..].iter().map(|row| row[1..].join(" ")).eq(expected));
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn scripts_for_whole_documents_cost_the_published_distance() {
    for name in ["xml-articles", "python", "near100.pairs", "shape-zigzag.pairs", "shape-right.pairs"] {
        let run = dtdsim_on_data(&format!("diff trees/{name}.bracket:1 trees/{name}.bracket:2"));
        let cost: usize = run.rows()[1..].iter().map(|row| row[4].parse::<usize>().unwrap()).sum();
        assert!(
            read(&data().join(format!("trees/{name}.dist"))).starts_with(&format!("1 2 {cost}\n")),
            "{name}"
        );
    }
}

#[test]
#[ignore = "takes seconds"]
fn unit_gains_past_65535_do_not_overflow() {
    // Every seventh leaf differs, which is too many for the diagonals.
    let star = |odd: &str| format!("{{r{}}}\n", format!("{}{{{odd}}}", "{a}".repeat(6)).repeat(5200));
    let folder = Folder::with(&[("stars.tree", &(star("x") + &star("y")))]);
    assert_eq!(distances(&folder.dtdsim("ted stars.tree").ok()), ["5200"]);
}

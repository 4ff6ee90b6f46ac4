//! `apted-peer TREES DISTANCES` recomputes the distances with the apted crate.

use apted::{APTED, BracketStringInputParser, StringUnitCostModel};

fn main() {
    let [_, trees, distances] = &Vec::from_iter(std::env::args())[..] else {
        panic!("usage: apted-peer TREES DISTANCES");
    };
    let read = |file| std::fs::read_to_string(file).expect("the file is readable");
    let parser = BracketStringInputParser::new();
    let trees = Vec::from_iter(read(trees).lines().map(|line| parser.from_string(line)));
    for line in read(distances).lines() {
        let numbers = Vec::from_iter(line.split(' ').map(|word| word.parse::<usize>().expect("a number")));
        let found = APTED::new(StringUnitCostModel)
            .compute_edit_distance(&trees[numbers[0] - 1], &trees[numbers[1] - 1]);
        assert_eq!(found as usize, numbers[2]);
    }
}

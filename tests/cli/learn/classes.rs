//! `train-ed --classes` and `classify --by ted`.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::probabilities;
use crate::common::{Folder, Run, data};

/// Chains of twelve labels, whose class is where the one `c` or `d` stands (after Paassen et al., ICML 2018).
fn strings(seed: u64, count: usize) -> String {
    let mut random = Pcg64::seed_from_u64(seed);
    let line = |number: usize| {
        let label =
            |at| [["{a", "{b"], ["{c", "{d"]][usize::from(at == 6 - number % 2)][random.random_range(0..2)];
        format!("{}\t{}{}\n", number % 2, String::from_iter((0..12).map(label)), "}".repeat(12))
    };
    (0..count).map(line).collect()
}

fn errors(run: &Run) -> usize {
    let rows = run.says(0, "accuracy").rows();
    let actual = rows[0].iter().position(|&name| name == "actual").unwrap();
    rows[1..].iter().filter(|row| row[1] != row[actual]).count()
}

/// The errors on `test.tree` under unit costs, and after default training.
fn errors_before_and_after(folder: &Folder) -> [usize; 2] {
    folder
        .dtdsim("train-ed --classes train.tree -o model")
        .says(0, "held-out accuracy: 100.0% of 20 trees; unit costs: ");
    ["", "--model model"].map(|options| {
        errors(&folder.dtdsim(&format!("classify --by ted {options} --train train.tree -- test.tree")))
    })
}

#[test]
fn learned_costs_classify_what_unit_costs_cannot() {
    let folder = Folder::with(&[("train.tree", &strings(1, 100)), ("test.tree", &strings(2, 100))]);
    let [before, after] = errors_before_and_after(&folder);
    assert!(before >= 20 && after <= 2, "{before}, {after}");
    assert!(
        errors(&folder.dtdsim("classify --model model --score normalised --train train.tree -- test.tree"))
            <= 2
    );
    folder.dtdsim("train-ed --classes train.tree --init model").says(0, "pass 1: log-likelihood 0.00");
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn the_strings_workload_has_at_most_two_errors() {
    let read = |name| std::fs::read_to_string(data().join("trees").join(name)).unwrap();
    let (labels, trees) = (read("strings.labels"), read("strings.bracket"));
    let lines =
        Vec::from_iter(labels.lines().zip(trees.lines()).map(|(class, tree)| format!("{class}\t{tree}\n")));
    let folder =
        Folder::with(&[("train.tree", &lines[..100].concat()), ("test.tree", &lines[100..].concat())]);
    assert!(errors_before_and_after(&folder)[1] <= 2);
}

/// Trees whose class shows only in how one label starts. No label of that kind comes twice.
fn spelt(numbers: std::ops::Range<usize>) -> String {
    let line =
        |n: usize| format!("{}\t{{r{{{}{n}}}{{f{}}}}}\n", n % 2, ["apple", "orange"][n % 2], n / 2 % 3);
    numbers.map(line).collect()
}

#[test]
fn labels_that_were_never_seen_go_by_their_spelling() {
    let folder = Folder::with(&[("train.tree", &spelt(0..100)), ("test.tree", &spelt(500..600))]);
    let [before, after] = errors_before_and_after(&folder);
    assert!(before >= 40 && after == 0, "{before}, {after}");
    folder.write("table.tsv", folder.dtdsim("train-ed --classes train.tree").ok());
    let classify =
        |model| folder.dtdsim(&format!("classify --model {model} --train train.tree -- test.tree")).ok();
    assert_eq!(classify("table.tsv"), classify("model"));
}

#[test]
fn the_printed_accuracy_is_not_that_on_the_training_trees() {
    // The classes are random, and each tree has a label of its own by which to learn them by heart.
    let mut random = Pcg64::seed_from_u64(0);
    let lines = (0..200).map(|n| format!("{}\t{{r{{{n}}}}}\n", random.random_range(0..2)));
    let run =
        Folder::with(&[("train.tree", &String::from_iter(lines))]).dtdsim("train-ed --classes train.tree");
    let accuracy = run.stderr.split("held-out accuracy: ").nth(1).unwrap().split('%').next().unwrap();
    assert!(accuracy.parse::<f64>().unwrap() < 75.0, "{}", run.stderr);
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn learned_costs_classify_glycans_far_better_than_unit_costs() {
    let folder = Folder::with(&[]);
    let files = |part| {
        let file =
            |class| data().join(format!("glycans/split0/{part}/{class}.bracket")).display().to_string();
        ["Animalia", "Bacteria", "Fungi", "Plantae"].map(file).join(" ")
    };
    let (train, test) = (files("train"), files("test"));
    folder.dtdsim(&format!("train-ed --classes {train} --iterations 0 -o model --format table")).ok();
    // Unit costs get 111 of these 500 wrong.
    assert!(errors(&folder.dtdsim(&format!("classify --model model --train {train} -- {test}"))) < 90);
}

#[test]
fn each_tree_is_paired_within_its_class() {
    let trees = "x\t{r{a}{a}{a}}\nx\t{r{a}{a}{b}}\nx\t{r}\ny\t{r{c}{c}}\ny\t{r{c}{c}}\n";
    let folder = Folder::with(&[("train.tree", trees)]);
    let train = |rule| {
        probabilities(
            &folder.dtdsim(&format!("train-ed --classes train.tree --smoothing 0 --pairing {rule}")),
        )
    };
    let (nearest, paper) = (train("nearest"), train("paper"));
    assert!(nearest["a>b"] > 0.01 && nearest["a>c"] == 0.0 && nearest["a>"] < 0.01, "{nearest:?}");
    // Under a uniform table the likeliest partner is the smallest.
    assert!(paper["a>"] > 0.1 && paper["a>c"] == 0.0, "{paper:?}");
}

#[test]
fn classes_that_show_nothing_are_refused() {
    let folder = Folder::with(&[("alone.tree", "x\t{a}\ny\t{b}\n"), ("one.tree", "{a}\n{b}\n")]);
    folder.dtdsim("train-ed --classes alone.tree").says(2, "no class has two trees");
    folder.dtdsim("train-ed --classes one.tree").says(2, "needs two classes");
}

#[test]
fn neighbours_vote_and_costs_apply() {
    let train = "x\t{r{a}}\ny\t{r{b}{c}}\ny\t{r{b}{d}}\n";
    let folder = Folder::with(&[
        ("train.tree", train),
        ("test.tree", "{r{e}}\n"),
        ("costs.tsv", "a\te\t9\ne\tb\t0\ne\ta\t9\n"),
    ]);
    for (options, class) in [("", "x"), ("-k 2", "x"), ("-k 3", "y"), ("--costs costs.tsv", "y")] {
        let run = folder.dtdsim(&format!("classify --by ted {options} --train train.tree -- test.tree"));
        assert_eq!(run.rows()[1][..2], ["test.tree:1", class], "{options}");
    }
}

#[test]
fn a_conditional_model_asks_how_likely_the_input_is() {
    // A `b` most often stays itself, but is likelier still to have come from an `a`.
    let table = "from,to,probability\n,,1\na,b,0.9\na,a,0.1\nb,b,0.8\nb,a,0.2\nc,c,0.6\nc,b,0.4\n";
    let folder =
        Folder::with(&[("model", table), ("train.tree", "A\t{a}\nB\t{b}\nC\t{c}\n"), ("b.tree", "{b}")]);
    let run = folder.dtdsim("classify --model model --score joint --train train.tree -- b.tree");
    assert_eq!(run.rows()[1][1], "A");
}

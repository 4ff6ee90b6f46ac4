//! Types as states: `matrix`, `stats` and profiles.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::common::Folder;

/// What `fixtures/xsd/orders.xsd` says of elements.
const GRAMMAR: &str = "start = element order { element note { element p { text }+ }?, item+ }
    item = element item { attribute code { text }, element price { text }, element note { text }? }";

/// Two collections of made-up orders, which differ in how often they have notes.
fn orders() -> Folder {
    let (folder, mut random) = (Folder::copy_of(&["fixtures/xsd"]), Pcg64::seed_from_u64(1));
    folder.write("orders.rnc", GRAMMAR);
    for (collection, share) in [("a", 0.2), ("b", 0.6)] {
        for number in 0..30 {
            let (items, paragraphs) = (random.random_range(1..4), random.random_range(1..3));
            let mut note = |content: &str| {
                if random.random_bool(share) { format!("<note>{content}</note>") } else { String::new() }
            };
            let letter = note(&"<p/>".repeat(paragraphs));
            let items: String = (1..=items)
                .map(|code| format!("<item code='{code}'><price>1</price>{}</item>", note("x")))
                .collect();
            folder.write(&format!("{collection}/{number}.xml"), format!("<order>{letter}{items}</order>"));
        }
    }
    folder
}

#[track_caller]
fn cosine(folder: &Folder, arguments: &str) -> f64 {
    let table = folder.dtdsim(&format!("matrix --layout long {arguments}")).ok();
    table.trim_end().rsplit('\t').next().unwrap().parse().unwrap()
}

#[test]
fn the_cosine_equals_that_under_an_equivalent_grammar() {
    let folder = orders();
    let [xsd, grammar, none] = ["fixtures/xsd/orders.xsd", "orders.rnc", "none"]
        .map(|schema| cosine(&folder, &format!("a b --schema {schema}")));
    assert!((xsd - grammar).abs() < 1e-12, "{xsd} {grammar}");
    // Without a schema, the two kinds of note are one state.
    assert!((xsd - none).abs() > 1e-4, "{xsd} {none}");
}

#[test]
fn profiles_need_no_schema_file() {
    let folder = orders();
    let direct = cosine(&folder, "a b --schema fixtures/xsd/orders.xsd");
    for name in ["a", "b"] {
        folder.dtdsim(&format!("fit {name} --schema fixtures/xsd/orders.xsd -o {name}.profile")).ok();
    }
    std::fs::remove_dir_all(folder.path().join("fixtures")).unwrap();
    assert_eq!(cosine(&folder, "a.profile b.profile"), direct);
}

#[test]
fn stats_lists_what_is_declared_and_unused() {
    let run = Folder::copy_of(&["fixtures/xsd"]).dtdsim("stats fixtures/xsd/tea.xml --show unused");
    let unused: Vec<_> = run.rows()[1..].iter().map(|row| row[1].to_owned()).collect();
    assert_eq!(unused, ["note", "p"], "{run:#?}");
}

//! `--measure local`, `--clusters`, `--rename`, and the note on cosines of 0.

use std::path::PathBuf;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use super::{CORPORA, cell};
use crate::common::{Folder, collections_of, data, dtdsim};

#[test]
fn the_value_is_the_one_worked_by_hand() {
    let folder = Folder::with(&[
        ("a/1.xml", "<r k='x'><p/></r>"),
        ("a/2.xml", "<r><p/></r>"),
        ("b/1.xml", "<r k='y'><p/></r>"),
    ]);
    // Three events weigh 1/2 each and agree. `k` and its format have the shares 1/2 and 1, `x` 1/2 and 0, `y` 0 and 1.
    let apart = 3.0 / 16.0 + 1.0;
    let whole = 3.0 + 2.0 * (1.0 / 16.0 + 1.0) + 1.0 / 16.0 + 1.0;
    let run = folder.dtdsim("matrix a b again=a --measure local");
    assert!((cell(&run, "a", "b") - (1.0 - apart / whole)).abs() < 1e-14);
    assert_eq!(cell(&run, "a", "b"), cell(&run, "b", "a"));
    assert_eq!([cell(&run, "a", "again"), cell(&run, "b", "b")], [1.0, 1.0]);
}

#[test]
fn it_is_the_same_from_profiles_on_any_threads_and_beside_any_others() {
    let folder = Folder::copy_of(&["corpora", "dtds"]);
    let direct = folder.dtdsim("matrix corpora/essays corpora/letters --measure local -j1");
    for name in ["essays", "letters"] {
        folder.dtdsim(&format!("fit corpora/{name} -o {name}")).ok();
    }
    assert_eq!(folder.dtdsim("matrix essays letters --measure local -j5").ok(), direct.stdout);
    let among_others = folder.dtdsim(&format!("matrix {CORPORA} --measure local"));
    assert_eq!(cell(&among_others, "essays", "letters"), cell(&direct, "essays", "letters"));
    dtdsim("matrix fixtures/profiles/v1.profile fixtures/profiles/v2.profile --measure local")
        .says(0, "format version 1");
}

#[test]
fn values_that_are_too_many_on_one_side_count_on_neither() {
    let folder = Folder::with(&[("few/1.xml", "<r><a href='x'/><a href='y'/></r>")]);
    for number in 0..120_u8 {
        let word = String::from_iter([b'a' + number / 26, b'a' + number % 26].map(char::from));
        folder.write(&format!("many/{number}.xml"), format!("<r><a href='x'/><a href='{word}'/></r>"));
    }
    assert_eq!(cell(&folder.dtdsim("matrix few many --measure local"), "few", "many"), 1.0);
}

#[test]
fn a_cosine_of_0_leads_to_the_nearest_and_to_a_command_that_runs() {
    let run = dtdsim("matrix corpora/essays mail=corpora/letters corpora/articles");
    let note = run.stderr.lines().find(|line| line.contains("nearest")).unwrap();
    let table = dtdsim(note.split('`').nth(1).unwrap().strip_prefix("dtdsim ").unwrap());
    let nearest = ["essays", "articles"].map(|other| (cell(&table, "mail", other), other));
    let (value, name) = nearest.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    assert!(note.contains(&format!("are mail: {name} ({value:.2}); ")), "{note}");
    assert!(!dtdsim("matrix corpora/novelist-a corpora/novelist-b").stderr.contains("nearest"));
}

#[test]
fn renaming_brings_two_vocabularies_together() {
    let folder = Folder::with(&[
        ("a/1.xml", "<book><title/><para/><para/></book>"),
        ("b/1.xml", "<text><head/><p/><p/></text>"),
        ("names.csv", "old,new\ntitle,head\npara,p\n"),
    ]);
    for measure in ["cosine", "js", "local"] {
        let value =
            |options| cell(&folder.dtdsim(&format!("matrix a b --measure {measure} {options}")), "a", "b");
        assert_eq!([value(""), value("--rename names.csv --rename book=text")], [0.0, 1.0]);
    }
    let run = folder.dtdsim("explain a b --rename names.csv");
    assert!(run.rows()[1][2].starts_with("a has `book` where b has `text`"), "{run:?}");
}

#[test]
fn each_row_gets_its_cluster() {
    let run =
        dtdsim("matrix corpora/novelist-a corpora/letters corpora/novelist-b --measure local --clusters 2");
    assert_eq!(run.ok(), "name\tcluster\nnovelist-a\t1\nletters\t2\nnovelist-b\t1\n");
    dtdsim("matrix corpora/essays corpora/letters --clusters 0").says(2, "a number from 1, or auto");
}

/// The figures of `docs/measures.md`.
#[test]
#[ignore = "needs DTDSIM_DATA"]
fn half_a_real_collection_is_nearest_to_its_other_half() {
    const DRAWS: usize = 30;
    let corpora = "jats-elife jats-plos musicxml tei-dracor tei-p4-perseus dita xhtml svg docbook";
    let (mut random, mut sum) = (Pcg64::seed_from_u64(19), 0.0);
    let options = format!("--schema none --catalog {0}/schemas/catalog.xml --allow {0}", data().display());
    for corpus in corpora.split(' ') {
        let (mut collections, mut manifest) = (collections_of(corpus), String::new());
        for (_, files) in &mut collections {
            // Some DocBook files are not well-formed, and a half of only those would end the run.
            let is_readable = |file: &PathBuf| {
                dtdsim(&format!("stats {} --show total {options}", file.display())).status == 0
            };
            files.retain(|file| corpus != "docbook" || is_readable(file));
        }
        for draw in 0..DRAWS {
            for (name, files) in collections.iter().filter(|(_, files)| files.len() >= 4) {
                let drawn = files.sample(&mut random, if files.len() < 6 { 4 } else { 6 });
                for (file, half) in drawn.zip(["a", "b"].into_iter().cycle()) {
                    manifest += &format!("{}\t{draw}:{name}:{half}\n", file.display());
                }
            }
        }
        let folder = Folder::with(&[("halves.tsv", &manifest)]);
        let run = folder.dtdsim(&format!("matrix --group-by halves.tsv --measure local {options}"));
        let rows = run.rows();
        assert!(rows.len() > 1, "{}", run.stderr);
        let finds_its_twin = |row: &&Vec<&str>| {
            let (draw, own) = (row[0].split(':').next(), row[0].rsplit_once(':').unwrap().0);
            let others = rows[0]
                .iter()
                .zip(*row)
                .filter(|&(name, _)| name.split(':').next() == draw && *name != row[0]);
            // A tie goes against the twin.
            let value =
                |&(name, value): &(&&str, &&str)| (value.parse::<f64>().unwrap(), !name.starts_with(own));
            others.max_by(|a, b| value(a).partial_cmp(&value(b)).unwrap()).unwrap().0.starts_with(own)
        };
        let found = 100.0 * rows[1..].iter().filter(finds_its_twin).count() as f64 / (rows.len() - 1) as f64;
        println!("{corpus}: {found:.1}%");
        sum += found;
    }
    println!("mean: {:.1}%", sum / 9.0);
    // The documented mean is of 100 draws, and that of 30 strays from it by chance.
    assert!(sum / 9.0 > 93.6 - 1.5);
}

//! Documents of one real collection, planted in another.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;

use crate::common::{Folder, collections_of, data};

/// The share of `batch` strangers, drawn from one sibling collection, among the `top` of up to `natives` others.
fn found(batch: usize, natives: usize, top: usize, draws: usize) -> f64 {
    let (mut random, mut all_found, mut all_planted) = (Pcg64::seed_from_u64(19), 0, 0);
    for corpus in ["jats-elife", "musicxml", "tei-dracor"] {
        let (collections, folder, mut trials) = (collections_of(corpus), Folder::with(&[]), Vec::new());
        // In a smaller collection, most documents would be among the top.
        for (host, own) in collections.iter().filter(|(_, own)| own.len() > top) {
            for (guest, strangers) in collections.iter().filter(|(guest, _)| guest != host) {
                for draw in 0..draws {
                    let trial = format!("{guest}-{draw}-in-{host}");
                    for (name, files, count) in [("planted", strangers, batch), ("native", own, natives)] {
                        for (place, file) in files.sample(&mut random, count).enumerate() {
                            folder.link(&format!("{trial}/{name}{place}.xml"), file);
                        }
                    }
                    trials.push(trial);
                }
            }
        }
        let catalog = data().join("schemas/catalog.xml");
        let run = folder.dtdsim(&format!(
            "audit {} --top {top} --schema none --catalog {}",
            trials.join(" "),
            catalog.display()
        ));
        let found =
            run.rows().iter().filter(|row| row[1] == "unusual" && row[0].contains("/planted")).count();
        println!("{corpus}, {batch} at a time: {found} of {}", batch * trials.len());
        (all_found, all_planted) = (all_found + found, all_planted + batch * trials.len());
    }
    all_found as f64 / all_planted as f64
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn a_stranger_is_among_the_three_most_unusual() {
    assert!(found(1, 30, 3, 3) >= 0.92);
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn a_batch_of_four_is_among_the_eight_most_unusual() {
    assert!(found(4, 57, 8, 1) >= 0.85);
}

//! The figures of `docs/curating.md`.

use crate::common::{Folder, Run, collections_of, data};

/// The first 12 files by name of each collection of `corpus`, and the collections' names.
fn first_dozens(corpus: &str) -> (Folder, Vec<String>) {
    let (collections, folder) = (collections_of(corpus), Folder::with(&[]));
    for (name, files) in &collections {
        for (place, file) in files.iter().take(12).enumerate() {
            folder.link(&format!("{name}/{place}.xml"), file);
        }
    }
    (folder, collections.into_iter().map(|(name, _)| name).collect())
}

fn classify(folder: &Folder, arguments: &str) -> Run {
    folder.dtdsim(&format!("classify --catalog {} {arguments}", data().join("schemas/catalog.xml").display()))
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn six_real_corpora_have_their_documented_accuracy() {
    let corpora = ["tei-eltec-spa", "shakespeare", "jats-elife", "jats-plos", "tei-dracor", "musicxml"];
    let accuracy = |corpus: &str| {
        let (folder, names) = first_dozens(corpus);
        let run = classify(&folder, &format!("--leave-one-out {}", names.join(" ")));
        let rows = &run.rows()[1..];
        let [right, closest] = [1, 7].map(|column| rows.iter().filter(|row| row[column] == row[6]).count());
        println!("{corpus}: {right} of {}, and {closest} with --closest", rows.len());
        right as f64 / rows.len() as f64
    };
    assert!(corpora.map(accuracy).iter().sum::<f64>() / 6.0 >= 0.85);
}

/// Each collection is left out of training in turn, and the others are classified by leave-one-out.
#[test]
#[ignore = "needs DTDSIM_DATA"]
fn documents_belong_to_none_as_often_as_documented() {
    let nones = |run: Run| [run.rows().iter().filter(|row| row[1] == "none").count(), run.rows().len() - 1];
    let mut totals = [0; 4];
    for corpus in ["jats-elife", "jats-plos", "tei-dracor", "musicxml"] {
        let ((folder, names), mut counts) = (first_dozens(corpus), [0; 4]);
        for unknown in &names {
            let known = Vec::from_iter(names.iter().filter(|&name| name != unknown).cloned()).join(" ");
            let runs = [format!("--train {known} -- {unknown}"), format!("--leave-one-out {known}")];
            let found = runs.map(|arguments| nones(classify(&folder, &arguments))).concat();
            counts.iter_mut().zip(found).for_each(|(count, more)| *count += more);
        }
        println!(
            "{corpus}: none for {} of {} unknown, and {} of {} known",
            counts[0], counts[1], counts[2], counts[3]
        );
        totals.iter_mut().zip(counts).for_each(|(total, more)| *total += more);
    }
    assert_eq!(totals, [102, 210, 29, 852]);
}

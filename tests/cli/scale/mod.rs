//! Tests of profiles, groups, shards and the workflow.

mod groups;
mod profiles;
mod records;
mod workflow;

use crate::common::Folder;

const COLLECTIONS: [&str; 5] = ["articles", "essays", "letters", "novelist-a", "novelist-b"];

/// A copy of the made-up collections and their DTD.
fn samples() -> Folder {
    Folder::copy_of(&["corpora", "dtds"])
}

/// `pattern` once for each collection, with `@` standing for its name.
fn for_each_collection(pattern: &str) -> String {
    COLLECTIONS.map(|name| pattern.replace('@', name)).join(" ")
}

/// The value of `dtdsim matrix` on all the collections, read directly.
fn direct(folder: &Folder, options: &str) -> String {
    folder.dtdsim(&format!("matrix {} {options}", for_each_collection("corpora/@"))).ok()
}

/// Fits `arguments` in `parts` shards, and merges them in reverse order into `merged`.
fn fit_in_shards(folder: &Folder, arguments: &str, parts: usize) {
    for part in 1..=parts {
        folder
            .dtdsim(&format!("fit {arguments} --shard {part}/{parts} -j {} -o part{part}", 1 + part % 3))
            .ok();
    }
    let shards: Vec<_> = (1..=parts).rev().map(|part| format!("part{part}")).collect();
    folder.dtdsim(&format!("fit {} -o merged", shards.join(" "))).ok();
}

//! Saving, merging and sharding counts.

use super::{COLLECTIONS, direct, fit_in_shards, for_each_collection, samples};
use crate::common::{Folder, dtdsim};

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path().join(name)).unwrap()
}

#[test]
fn profiles_give_what_their_documents_give_with_no_schema_at_hand() {
    let folder = samples();
    let options = ["", "--measure js --all", "--smooth 1", "--schema none"];
    let expected = options.map(|options| direct(&folder, options));
    for name in COLLECTIONS {
        folder.dtdsim(&format!("fit corpora/{name} -o {name}")).ok();
    }
    std::fs::remove_dir_all(folder.path().join("dtds")).unwrap();
    assert_eq!(
        options.map(|options| folder.dtdsim(&format!("matrix {} {options}", for_each_collection("@"))).ok()),
        expected
    );
}

#[test]
fn merged_and_sharded_profiles_are_the_direct_one_byte_for_byte() {
    let folder = samples();
    folder.dtdsim("fit corpora --text -j1 -o whole").ok();
    for name in COLLECTIONS {
        folder.dtdsim(&format!("fit corpora/{name} --text -j4 -o {name}")).ok();
    }
    folder.dtdsim(&format!("fit {} -o pooled", for_each_collection("@"))).ok();
    assert_eq!(bytes(&folder, "pooled"), bytes(&folder, "whole"));
    for parts in [1, 3, 25] {
        fit_in_shards(&folder, "corpora --text", parts);
        assert_eq!(bytes(&folder, "merged"), bytes(&folder, "whole"), "{parts} shards");
    }
}

#[test]
fn matrix_shards_are_the_whole_at_any_thread_count() {
    let folder = samples();
    let whole = direct(&folder, "--layout long -j1");
    let shards = (1..=4).map(|part| direct(&folder, &format!("--layout long --shard {part}/4 -j{part}")));
    let rows: String = shards.map(|shard| shard.split_once('\n').unwrap().1.to_owned()).collect();
    assert_eq!(format!("a\tb\tcosine\n{rows}"), whole);
}

#[test]
fn strays_and_included_files_are_decided_after_the_merge() {
    let including =
        |name: &str| format!("<!DOCTYPE b [<!ENTITY e SYSTEM '{name}'>]><b>&e;{}</b>", "<p/>".repeat(30));
    let chapter = format!("<b>{}</b>", "<q/>".repeat(30));
    let (first, last) = (including("m.xml"), including("m.xml").replace("&e;", "&e;&e;"));
    let folder = Folder::with(&[
        ("c/a.xml", &first),
        ("c/m.xml", &chapter),
        ("c/stray.xml", "<s/>"),
        ("c/z.xml", &last),
    ]);
    let expected = folder.dtdsim("matrix x=c --measure coemission").ok();
    folder.dtdsim("fit c -o whole").ok();
    let counted = |profile: &str| folder.dtdsim(&format!("stats x={profile}")).ok();
    for parts in [2, 4] {
        fit_in_shards(&folder, "c", parts);
        assert_eq!(counted("merged"), counted("whole"));
        assert_eq!(
            folder.dtdsim("matrix x=merged --measure coemission").says(0, "c/stray.xml").stdout,
            expected
        );
    }
}

#[test]
fn a_merge_needs_each_shard_once() {
    let folder = samples();
    fit_in_shards(&folder, "corpora", 3);
    let merged = bytes(&folder, "merged");
    folder.dtdsim("fit part1 part3 -o merged").says(2, "missing shard 2/3");
    folder.dtdsim("fit part1 part2 part3 part2 -o merged").says(2, "shard 2/3 is given twice");
    folder.dtdsim("fit corpora --schema none --shard 2/3 -o other").ok();
    folder.dtdsim("fit part1 other part3 -o merged").says(2, "made from different files or options");
    assert_eq!(bytes(&folder, "merged"), merged);
    folder.dtdsim("matrix part1 merged").says(0, "part1 is only shard 1/3");
}

#[test]
fn different_views_are_refused_together() {
    let folder = samples();
    folder.dtdsim("fit corpora/essays --ignore note --text -o a").ok();
    folder.dtdsim("fit corpora/essays --text --root body -o b").ok();
    for command in ["matrix a b", "fit a b -o c", "explain a b"] {
        folder.dtdsim(command).says(2, "only the profile has --root=body, and only a has --ignore=note");
    }
    folder.dtdsim("matrix a corpora/essays").says(2, "only the profile has --ignore=note --text");
    assert!(folder.dtdsim("matrix a corpora/essays --text --ignore note").ok().ends_with("essays\t1\t1\n"));
}

#[test]
fn a_command_that_needs_documents_says_so() {
    let folder = samples();
    folder.dtdsim("fit corpora/essays -o saved").ok();
    for command in ["tree saved", "ted saved", "matrix --each saved", "fit saved --shard 1/2 -o other"] {
        folder.dtdsim(command).says(2, "needs the documents");
    }
}

#[test]
fn a_damaged_profile_is_named() {
    let folder = Folder::with(&[("c/a.xml", "<a><b/></a>")]);
    folder.dtdsim("fit c -o whole").ok();
    let whole = bytes(&folder, "whole");
    let (mut altered, mut newer) = (whole.clone(), whole.clone());
    altered[30] ^= 1;
    newer[16] = 3;
    let cuts = (1..whole.len()).map(|len| (whole[..len].to_vec(), "cut short or damaged"));
    let others = [
        (altered, "damaged"),
        (newer, "format version 3"),
        (whole.repeat(2), "something follows"),
        (b"a,b".into(), "no profile"),
    ];
    for (content, message) in cuts.chain(others) {
        folder.write("bad.profile", content);
        folder.dtdsim("matrix c bad.profile").says(2, "bad.profile: ").says(2, message);
    }
}

/// The fixtures are frozen: they hold what each version saved of `fixtures/profiles/documents`.
#[test]
fn profiles_of_each_version_open_and_still_add_up_with_fresh_counts() {
    let options = "--attr type --measure coemission";
    let fresh = dtdsim(&format!("matrix x=fixtures/profiles/documents {options}")).ok();
    for version in ["v1", "v2"] {
        assert_eq!(dtdsim(&format!("matrix x=fixtures/profiles/{version}.profile {options}")).ok(), fresh);
    }

    let folder = Folder::with(&[]);
    let merged = folder.path().join("merged").display().to_string();
    for inputs in [
        "fixtures/profiles/v1.profile fixtures/profiles/documents",
        "fixtures/profiles/v1-1of2.profile fixtures/profiles/v1-2of2.profile",
        "fixtures/profiles/v1.profile fixtures/profiles/v2.profile",
        "fixtures/profiles/v2-1of2.profile fixtures/profiles/v2-2of2.profile",
    ] {
        dtdsim(&format!("fit {inputs} --attr type -o {merged}")).ok();
        assert_eq!(folder.dtdsim(&format!("matrix x=merged {options}")).ok(), fresh);
    }
}

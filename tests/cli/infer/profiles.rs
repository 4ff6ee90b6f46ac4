//! The same schema by any way to the same documents.

use super::samples::Grammar;
use super::{FORMATS, corpus};
use crate::common::{Folder, dtdsim};

fn fit_in_shards(folder: &Folder) {
    (1..=3).for_each(|part| _ = folder.dtdsim(&format!("fit docs --shard {part}/3 -o {part}.profile")).ok());
    folder.dtdsim("fit 3.profile 1.profile 2.profile -o merged.profile").ok();
}

#[test]
fn the_bytes_do_not_depend_on_order_threads_or_shards() {
    for seed in 0..8 {
        let mut grammar = Grammar::awkward(seed);
        // One attribute has too many values and formats to keep, though no shard sees that.
        let varied =
            |number: usize| format!("<root v='{}{}'", "-".repeat(number % 28), "9".repeat(number % 5));
        let folder = corpus(90, |number| grammar.document().replacen("<root", &varied(number), 1));
        fit_in_shards(&folder);
        let backwards = Vec::from_iter((0..90).rev().map(|number| format!("docs/{number:03}.xml"))).join(" ");
        let infer = |inputs: &str| {
            folder.dtdsim(&format!("infer {inputs} --format {}", FORMATS[seed as usize % 4])).ok()
        };
        let expected = infer("docs -j1");
        for inputs in ["docs -j4", &backwards, "merged.profile", "2.profile 3.profile 1.profile"] {
            assert_eq!(infer(inputs), expected, "{seed}");
        }
        let fields = |inputs: &str| folder.dtdsim(&format!("stats docs={inputs} --fields")).ok();
        assert_eq!(fields("merged.profile"), fields("docs"), "{seed}");
    }
}

#[test]
fn a_part_counts_once_whichever_shard_has_it() {
    let folder = corpus(12, |number| match number % 2 {
        0 => format!(
            "<book id='b' xmlns:xi='http://www.w3.org/2001/XInclude'><xi:include href='{:03}.xml'/></book>",
            number + 1
        ),
        _ => format!("<chapter in='b'>{number}</chapter>"),
    });
    fit_in_shards(&folder);
    let expected = folder.dtdsim("infer docs").ok();
    assert!(expected.contains("start = book\n") && expected.contains("xsd:IDREF"), "{expected}");
    assert_eq!(folder.dtdsim("infer merged.profile").ok(), expected);
}

#[test]
fn a_profile_holds_no_prose() {
    let folder =
        corpus(3, |number| format!("<a note='four words of prose'><b>two words</b><c>term{number}</c></a>"));
    folder.dtdsim("fit docs -o docs.profile").ok();
    let packed = std::fs::read(folder.path().join("docs.profile")).unwrap();
    let header = packed.iter().position(|&byte| byte == b'\n').unwrap() + 1 + size_of::<u32>();
    let mut record = Vec::new();
    std::io::Read::read_to_end(&mut flate2::read::ZlibDecoder::new(&packed[header..]), &mut record).unwrap();
    let record = String::from_utf8_lossy(&record);
    assert!(record.contains("term1") && !record.contains("two words"));
}

#[test]
fn a_profile_of_version_1_says_what_to_fit_again() {
    for command in ["infer", "stats --fields", "audit corpora/essays --against"] {
        dtdsim(&format!("{command} fixtures/profiles/v1.profile --attr type"))
            .says(2, "v1.profile")
            .says(2, "fit it again");
    }
}

#[test]
fn the_frozen_profile_of_version_2_gives_the_schema_of_its_documents() {
    let inferred =
        |input| crate::common::dtdsim(&format!("infer fixtures/profiles/{input} --attr type")).ok();
    assert_eq!(inferred("v2.profile"), inferred("documents"));
}

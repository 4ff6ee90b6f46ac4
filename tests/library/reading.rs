//! Input from memory, progress and cancellation.

use std::sync::{Arc, Mutex};

use dtdsim::{Advance, Diagnostics, ErrorKind, Reader, Reason, Resolver, Schema, View};

fn reader_with(diagnostics: Arc<Diagnostics>) -> Reader {
    Reader::new(Resolver::new(diagnostics), View::default(), Schema::Own)
}

#[test]
fn files_in_memory_name_one_another_and_nothing_on_disk() {
    let reader = Reader::default();
    reader.resolver.hold("part.xml", "<b/>");
    let including = |file| format!("<!DOCTYPE a [<!ENTITY e SYSTEM '{file}'>]><a>&e;</a>");
    let inputs = [
        reader.resolver.hold("k=v.xml", including("part.xml")),
        reader.resolver.hold_from("stream", "<c/>".as_bytes()).unwrap(),
        reader.resolver.hold("nosy.xml", including("Cargo.toml")),
    ];
    let trees = reader.trees(&inputs).unwrap();
    assert_eq!(Vec::from_iter(trees.iter().map(|named| named.tree.to_string())), ["{a{b}}", "{c}"]);
    let broken = reader.diagnostics().take_broken();
    assert!(matches!(broken[0].reason(), Some(Reason::Outside { .. })), "{broken:?}");
}

#[test]
fn a_failure_keeps_its_reason_through_entities() {
    let reader = Reader::default();
    let document = reader.resolver.hold("d.xml", "<!DOCTYPE a [<!ENTITY e '<b x=\"\" x=\"\"/>'>]><a>&e;</a>");
    assert!(reader.trees(&[document]).unwrap().is_empty());
    assert_eq!(reader.diagnostics().take_broken()[0].reason(), Some(&Reason::RepeatedAttribute("x".into())));
}

#[test]
fn progress_counts_the_files() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let record = heard.clone();
    let reader =
        reader_with(Diagnostics::with_progress(move |advance| record.lock().unwrap().push(advance)).into());
    let files = reader.trees(&["corpora/essays".into()]).unwrap().len() as u64;
    let last = heard.lock().unwrap().pop();
    let Some(Advance { activity: "reading", done, total, is_over: true, .. }) = last else {
        panic!("{last:?}")
    };
    assert_eq!((done, total), (files, files));
}

#[test]
fn cancelling_ends_the_run_and_blames_no_file() {
    let reader = reader_with(Arc::default());
    reader.diagnostics().cancellation().cancel();
    assert_eq!(reader.trees(&["corpora/essays".into()]).unwrap_err().kind(), ErrorKind::Cancelled);
    assert!(reader.diagnostics().take_broken().is_empty());
}

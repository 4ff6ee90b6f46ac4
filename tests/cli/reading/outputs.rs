//! Where results go.

use std::process::{Command, Stdio};

use crate::common::Folder;

#[test]
fn the_output_is_never_an_input() {
    let files =
        [("c/a.xml", "<!DOCTYPE a SYSTEM 'a.dtd'><a/>"), ("c/a.dtd", "<!ELEMENT a EMPTY>"), ("list", "c")];
    let folder = Folder::with(&files);
    for (name, content) in files {
        folder.dtdsim(&format!("tree --from-file list -o ./{name}")).says(2, "may not be written over it");
        assert_eq!(folder.read(name), content);
    }
}

#[test]
fn a_failed_run_leaves_the_old_output() {
    let folder = Folder::with(&[("bad.xml", "<a>"), ("good.xml", "<a/>"), ("out", "old")]);
    assert_eq!((folder.dtdsim("tree bad.xml -o out").status, folder.read("out").as_str()), (2, "old"));
    assert_eq!((folder.dtdsim("tree good.xml -o out").status, folder.read("out").as_str()), (0, "{a}\n"));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(&[("a.xml", &format!("<a>{}</a>", "<b/>".repeat(100_000)))]);
    for format in [None, Some("--format=tsv"), Some("--format=json")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dtdsim"));
        command.args(["tree", "a.xml", "--root", "b"]).args(format).current_dir(folder.path());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &b""[..]));
    }
}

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

#[test]
#[cfg(unix)]
fn nor_is_an_input_that_the_run_does_not_open_by_name() {
    let folder = Folder::with(&[("c/1.tei", "<a/>"), ("c/2.tei", "<b/>")]);
    for script in ["dtdsim fit c --shard 1/2 -o c/2.tei", "dtdsim tree - -o c/2.tei < c/2.tei"] {
        crate::common::shell(folder.path(), script).says(2, "this is an input");
        assert_eq!(folder.read("c/2.tei"), "<b/>");
    }
}

#[test]
#[cfg(unix)]
fn descriptors_and_links_are_written_through() {
    let script =
        "echo before > log; dtdsim tree a.xml -o /dev/stdout >> log; dtdsim tree a.xml -o /dev/fd/3 3>> log
        ln -s made link; dtdsim tree a.xml -o link; test -L link; cat log made";
    assert_eq!(
        crate::common::shell(Folder::with(&[("a.xml", "<a/>")]).path(), script).ok(),
        "before\n{a}\n{a}\n{a}\n"
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_run_leaves_no_draft() {
    let folder = Folder::with(&[("in/a.xml", &format!("<a>{}</a>", "<b/>".repeat(30_000)))]);
    let script = "dtdsim ted in --root b -o out.tsv -j1 &
        until ls -l /proc/$!/fd | grep -F \"$PWD/\" | grep -qv /in; do kill -0 $!; sleep 0.01; done; kill $!; wait; ls -A";
    assert_eq!(crate::common::shell(folder.path(), script).ok(), "in\n");
}

#[test]
fn a_file_holds_what_its_name_says() {
    let folder = Folder::with(&[("x/1.xml", "<a/>"), ("y/1.xml", "<a/>")]);
    folder.dtdsim("matrix x y -o m.HTM").ok();
    assert!(folder.read("m.HTM").to_lowercase().starts_with("<!doctype html"));
    folder.dtdsim("matrix x y -o m.csv.gz").ok();
    let packed = std::fs::File::open(folder.path().join("m.csv.gz")).unwrap();
    assert_eq!(
        std::io::read_to_string(flate2::read::GzDecoder::new(packed)).unwrap(),
        "name,x,y\nx,1,1\ny,1,1\n"
    );
    folder.dtdsim("tree x -o t.csv").ok();
    assert_eq!(folder.read("t.csv"), "name,nodes,tree\nx/1.xml,1,{a}\n");
    for (line, file) in
        [("matrix x y", "m.xlsx"), ("matrix x y", "m.tsv.xz"), ("fit x", "x.rng"), ("ted x y", "m.html")]
    {
        folder.dtdsim(&format!("{line} -o {file}")).says(2, "cannot write a");
        assert!(!folder.path().join(file).exists());
    }
}

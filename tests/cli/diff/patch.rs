use crate::common::{Folder, run_in};

const A: &str = "<!DOCTYPE r SYSTEM 'gone.dtd'>\n<r>\n  <p>one&mdash;two</p>\n  <q/>\n</r>\n";
const B: &str = "<!DOCTYPE r SYSTEM 'gone.dtd'>\n<r>\n  <p n=\"&x;\">one&ndash;two</p>\n  <s/>\n</r>\n";

#[test]
fn patching_gives_the_other_document_with_its_references_as_written() {
    let folder = Folder::with(&[("a.xml", A), ("b.xml", B)]);
    let made = folder.dtdsim("diff a.xml b.xml --format patch");
    assert_eq!(made.status, 1);
    let applied = run_in(folder.path(), &["patch", "a.xml", "-"], &made.stdout);
    assert!(!applied.stderr.contains("urn:"), "{}", applied.stderr);
    assert_eq!(applied.ok(), format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{B}"));
    assert_eq!(folder.dtdsim("diff a.xml a.xml --format patch").status, 0);
}

#[test]
fn a_patch_that_does_not_fit_leaves_no_output() {
    let folder =
        Folder::with(&[("a.xml", A), ("b.xml", B), ("c.xml", "<r><p>other</p></r>"), ("out.xml", "kept")]);
    folder.dtdsim("diff a.xml b.xml -o change.patch");
    for (line, cause) in [
        ("c.xml change.patch", "made from another document"),
        ("b.xml change.patch", "applied already"),
        ("c.xml change.patch --force", "change.patch:6: the patch does not fit: /*/q[1] selects nothing"),
        ("a.xml b.xml", "no XML patch"),
    ] {
        assert_eq!(folder.dtdsim(&format!("patch {line}")).says(2, cause).stdout, "");
        folder.dtdsim(&format!("patch {line} -o out.xml")).says(2, cause);
        assert_eq!(folder.read("out.xml"), "kept");
    }
}

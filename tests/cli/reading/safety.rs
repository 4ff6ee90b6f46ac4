//! Which files a document may pull in.

use crate::common::{Folder, Run};

fn setting() -> Folder {
    Folder::with(&[
        ("private/secret.xml", "<secret/>"),
        ("c/.hidden/secret.xml", "<secret/>"),
        ("c/x/part.txt", "<part/>"),
    ])
}

/// Runs on a document that asks for `path` as an entity, and on one that asks for it as an inclusion.
fn asking_for(folder: &Folder, path: &str, options: &str) -> [Run; 2] {
    let entity = format!("<!DOCTYPE a [<!ENTITY e SYSTEM '{path}'>]><a>&e;</a>");
    let inclusion = format!("<a><include xmlns='http://www.w3.org/2001/XInclude' href='{path}'/></a>");
    [entity, inclusion].map(|document| {
        folder.write("c/docs/doc.xml", document);
        folder.dtdsim(&format!("tree c --glob doc.xml {options}"))
    })
}

#[test]
fn files_beneath_the_input_folder_are_read() {
    assert_eq!(asking_for(&setting(), "../x/part.txt", "").map(Run::ok), ["{a{part}}\n"; 2]);
}

#[test]
fn files_outside_it_or_hidden_are_refused_until_allowed() {
    let folder = setting();
    let absolute = format!("file://{}/private/secret.xml", folder.path().display());
    for path in
        ["../../private/secret.xml", "%2e%2e/%2e%2e/private/secret.xml", &absolute, "../.hidden/secret.xml"]
    {
        for run in asking_for(&folder, path, "") {
            assert_eq!(run.says(2, "--allow ").stdout, "");
        }
        assert_eq!(asking_for(&folder, path, "--allow .").map(Run::ok), ["{a{secret}}\n"; 2]);
    }
}

#[cfg(unix)]
#[test]
fn links_are_judged_by_where_they_lead() {
    let folder = setting();
    folder.write("c/docs/doc.xml", "");
    for name in ["link.txt", "link.ent"] {
        std::os::unix::fs::symlink("../../private/secret.xml", folder.path().join("c/docs").join(name))
            .unwrap();
        asking_for(&folder, name, "").iter().for_each(|run| assert_eq!(run.says(2, "--allow ").stdout, ""));
    }
}

#[test]
fn a_catalog_rewrite_leads_no_higher_than_its_prefix() {
    let folder = setting();
    folder.write(
        "s/cat.xml",
        "<catalog><rewriteSystem systemIdStartString='urn:s/' rewritePrefix='./'/></catalog>",
    );
    for path in ["urn:s/../private/secret.xml", "urn:s/%2e%2e/private/secret.xml"] {
        asking_for(&folder, path, "--catalog s/cat.xml")
            .iter()
            .for_each(|run| assert_eq!(run.says(2, "no catalog").stdout, ""));
    }
}

#[test]
fn a_dtd_cannot_be_used_to_read_what_the_document_may_not() {
    let folder = setting();
    folder.write("private/a.dtd", "<!ENTITY % s SYSTEM 'secret.xml'><!ENTITY e '%s;'>");
    folder.write("c/doc.xml", "<!DOCTYPE a SYSTEM '../private/a.dtd'><a>&e;</a>");
    assert_eq!(folder.dtdsim("tree c").says(0, "--allow ").stdout, "{a}\n");
}

#[test]
fn no_connection_is_opened() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}/a.dtd", server.local_addr().unwrap());
    let folder = setting();
    asking_for(&folder, &url, "").iter().for_each(|run| assert_eq!(run.says(2, "is remote").stdout, ""));
    folder.write("c/docs/doc.xml", format!("<!DOCTYPE a SYSTEM '{url}'><a/>"));
    assert_eq!(folder.dtdsim("tree c").says(0, "is remote").stdout, "{a}\n");
    assert!(server.accept().is_err());
}

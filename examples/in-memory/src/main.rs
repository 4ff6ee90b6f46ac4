//! Audits made-up documents that are held in memory, and tells their failures apart.

use dtdsim::{Audit, Error, FindingKind, Reader, Reason};

const DTD: &str = "<!DOCTYPE list [<!ELEMENT list (item*)> <!ELEMENT item (#PCDATA)>]>";

/// What is invalid in `document`, or the error that keeps it from being read.
fn violations(document: String) -> Result<Vec<String>, Error> {
    let reader = Reader::default();
    let path = reader.resolver.hold("upload.xml", document);
    let findings = Audit::default().run(&reader, &reader.collections(&[path])?)?;
    if let Some(error) = reader.diagnostics().take_broken().pop() {
        return Err(error);
    }
    let invalid = findings.iter().filter(|finding| finding.kind == FindingKind::Invalid);
    Ok(invalid.map(|finding| format!("{}: {}", finding.location, finding.detail)).collect())
}

fn verdict(body: &str) -> String {
    match violations(format!("{DTD}\n{body}")) {
        Ok(violations) if violations.is_empty() => "valid".into(),
        Ok(violations) => violations.join("\n"),
        Err(error) => match error.reason() {
            Some(Reason::UnclosedElement(name)) => format!("the upload broke off inside {name}"),
            Some(Reason::MismatchedTag { open, found }) => format!("write </{open}> for </{found}>"),
            _ => error.to_string(),
        },
    }
}

fn main() {
    for body in ["<list><item/></list>", "<list><entry/></list>", "<list><item>", "<list></lsit>"] {
        println!("{}", verdict(body));
    }
}

#[test]
fn each_fault_gets_its_own_verdict() {
    assert_eq!(verdict("<list><item/></list>"), "valid");
    assert!(verdict("<list><entry/></list>").starts_with("upload.xml:2"));
    assert_eq!(verdict("<list><item>"), "the upload broke off inside item");
    assert_eq!(verdict("<list></lsit>"), "write </list> for </lsit>");
}

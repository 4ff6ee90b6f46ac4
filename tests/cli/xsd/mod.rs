//! W3C XML Schema.

mod documents;
mod finding;
#[cfg(unix)]
mod real;
mod schemas;
mod states;
mod suite;

use std::collections::BTreeMap;

use crate::common::{Folder, Run};

const XSI: &str = "xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'";

/// A schema document whose root has `attributes`, and on whose second line `body` starts.
fn schema_with(attributes: &str, body: &str) -> String {
    format!("<xs:schema xmlns:xs='http://www.w3.org/2001/XMLSchema' {attributes}>\n{body}\n</xs:schema>")
}

fn schema(body: &str) -> String {
    schema_with("", body)
}

/// The declaration of an element whose complex type holds `content`.
fn element(name: &str, content: &str) -> String {
    format!("<xs:element name='{name}'><xs:complexType>{content}</xs:complexType></xs:element>")
}

/// The findings of one `kind` in what `audit` printed, as `rule: detail`.
fn findings(run: &Run, kind: &str) -> Vec<String> {
    let rows =
        csv::ReaderBuilder::new().delimiter(b'\t').from_reader(run.stdout.as_bytes()).into_deserialize();
    let rows = rows.map(Result::<BTreeMap<String, String>, _>::unwrap);
    rows.filter(|row| row["finding"] == kind)
        .map(|row| format!("{}: {}", row["rule"], row["detail"]))
        .collect()
}

/// The violations of `document` under a schema of `body`.
#[track_caller]
fn violations(body: &str, document: &str) -> Vec<String> {
    let run =
        Folder::with(&[("s.xsd", &schema(body)), ("d.xml", document)]).dtdsim("audit d.xml --schema s.xsd");
    assert!(run.status < 2 && findings(&run, "broken").is_empty(), "{run:#?}");
    let found = findings(&run, "invalid");
    assert_eq!(run.status, i32::from(!found.is_empty()), "{run:#?}");
    found
}

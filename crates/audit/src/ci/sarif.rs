//! SARIF 2.1.0, the OASIS format for the results of static analysis.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::Path;

use dtdsim_core::{Location, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::{FailOn, Finding, FindingKind, Findings};

/// All but the separator and the unreserved characters of RFC 3986.
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl Findings {
    /// Writes a SARIF log, in which the findings to fail on are errors. `schema` rows are left out.
    pub fn write_sarif(&self, fail_on: &FailOn, out: &mut dyn Write) -> Result<()> {
        let findings =
            || self.iter().filter(|finding| finding.kind != FindingKind::Schema || fail_on.includes(finding));
        let rules: BTreeSet<_> = findings().map(|finding| finding.rule).collect();
        let rules = Vec::from_iter(rules.into_iter().map(|rule| json!({ "id": rule })));
        let tool =
            json!({ "driver": { "name": "dtdsim", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
        // Results are written one at a time, since there may be millions.
        write!(
            out,
            r#"{{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{{"#
        )?;
        write!(out, r#""tool":{tool},"columnKind":"unicodeCodePoints","results":["#)?;
        for (number, finding) in findings().enumerate() {
            out.write_all(if number == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut *out, &result(finding, fail_on)).map_err(io::Error::from)?;
        }
        Ok(writeln!(out, "\n]}}]}}")?)
    }
}

fn result(finding: &Finding, fail_on: &FailOn) -> Value {
    let level = match finding.kind {
        _ if fail_on.includes(finding) => "error",
        FindingKind::Stray | FindingKind::Unusual | FindingKind::Unchecked | FindingKind::Schema => "note",
        _ => "warning",
    };
    let mut location = json!({ "physicalLocation": physical_location(&finding.location) });
    if let Some(path) = &finding.path {
        location["logicalLocations"] = json!([{ "fullyQualifiedName": path }]);
    }
    // Square brackets would start a link (section 3.11.6).
    let text = finding.detail.replace("](", "\\](");
    json!({
        "ruleId": finding.rule,
        "level": level,
        "message": { "text": text },
        "locations": [location],
        "properties": { "finding": finding.kind.name() },
    })
}

fn physical_location(Location { file, line, column }: &Location) -> Value {
    let mut region = json!({ "startLine": line.max(&1) });
    if *column > 0 {
        region["startColumn"] = json!(column);
    }
    json!({ "artifactLocation": { "uri": uri(file) }, "region": region })
}

/// A relative path stays relative, so that it is found in whichever folder the files are checked out.
fn uri(file: &str) -> String {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let escaped = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATHS).to_string();
    if Path::new(file).is_absolute() {
        format!("file:///{}", escaped.trim_start_matches('/'))
    } else {
        escaped
    }
}

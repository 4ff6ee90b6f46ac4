//! Validity on the W3C XML Conformance Test Suite, for XML 1.0 fifth edition.

use std::collections::BTreeMap;

use super::rows;
use crate::common::{data, run_in};
use crate::reading::conformance::cases;

#[test]
#[ignore = "needs DTDSIM_DATA and xmllint"]
fn invalid_documents_are_reported_and_valid_ones_pass() {
    let suite = data().join("xmlconf");
    let mut counts = BTreeMap::new();
    for case in cases().into_iter().filter(|case| case.kind != "not-wf") {
        let run = run_in(&suite, &["audit", "--allow", ".", "--format", "json", &case.file], "");
        let rows = rows(&run);
        let verdict = match (run.status, rows[0]["finding"].as_str().unwrap()) {
            (0, _) if rows.iter().any(|row| row["finding"] == "schema") => "passed",
            (0, _)
                if rows.iter().any(|row| row["detail"].as_str().unwrap().contains("declares no element")) =>
            {
                "no element declared"
            }
            (0, _) => "no DOCTYPE",
            (_, "invalid") => "invalid",
            (_, "broken") => "broken",
            _ => "unchecked",
        };
        *counts.entry(format!("{}: {verdict}", case.kind)).or_insert(0) += 1;
    }
    // `docs/audit.md` gives the reason for each exception.
    let expected = [
        ("invalid: invalid", 143),
        ("invalid: broken", 1),
        ("invalid: no DOCTYPE", 73),
        ("invalid: no element declared", 10),
        ("invalid: passed", 2),
        ("valid: passed", 728),
    ];
    assert_eq!(counts, expected.map(|(outcome, count)| (outcome.into(), count)).into());
}

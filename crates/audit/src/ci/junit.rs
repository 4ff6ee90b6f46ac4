//! JUnit's XML report: a suite for each collection, and a test for each document.

use std::collections::BTreeMap;
use std::io::Write;

use dtdsim_core::syntax::is_char;
use dtdsim_core::{Label, Result};

use crate::{FailOn, Finding, FindingKind, Findings};

/// The findings on one document.
#[derive(Default)]
struct Test<'f> {
    failures: Vec<&'f Finding>,
    others: Vec<&'f Finding>,
}

type Suite<'f> = BTreeMap<&'f Label, Test<'f>>;

impl Findings {
    /// Writes a JUnit report. A document fails by the findings to fail on, and is skipped if no schema judged it.
    pub fn write_junit(&self, fail_on: &FailOn, out: &mut dyn Write) -> Result<()> {
        let mut suites = BTreeMap::<&str, Suite>::new();
        for finding in self.iter() {
            let suite =
                suites.entry(finding.collection.as_ref().map_or("dtdsim", Label::as_str)).or_default();
            for document in &finding.documents {
                let test = suite.entry(document).or_default();
                if fail_on.includes(finding) { &mut test.failures } else { &mut test.others }.push(finding);
            }
        }
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(
            out,
            r#"<testsuites name="dtdsim audit" {}>"#,
            counts(suites.values().flat_map(Suite::values))
        )?;
        for (name, suite) in &suites {
            writeln!(out, r#"  <testsuite name="{}" {}>"#, escaped(name), counts(suite.values()))?;
            suite.iter().try_for_each(|(document, test)| test.write(name, document.as_str(), out))?;
            writeln!(out, "  </testsuite>")?;
        }
        Ok(writeln!(out, "</testsuites>")?)
    }
}

impl Test<'_> {
    fn is_skipped(&self) -> bool {
        self.failures.is_empty() && !self.others.iter().any(|finding| finding.kind == FindingKind::Schema)
    }

    fn write(&self, suite: &str, document: &str, out: &mut dyn Write) -> Result<()> {
        let (suite, document) = (escaped(suite), escaped(document));
        writeln!(out, r#"    <testcase classname="{suite}" name="{document}" file="{document}">"#)?;
        if let Some(first) = self.failures.first() {
            let (message, lines) = (escaped(&first.detail), lines(&self.failures));
            writeln!(out, r#"      <failure type="{}" message="{message}">{lines}</failure>"#, first.rule)?;
        } else if self.is_skipped() {
            writeln!(out, r#"      <skipped message="no schema judged it"/>"#)?;
        }
        let others =
            Vec::from_iter(self.others.iter().copied().filter(|finding| finding.kind != FindingKind::Schema));
        if !others.is_empty() {
            writeln!(out, "      <system-out>{}</system-out>", lines(&others))?;
        }
        Ok(writeln!(out, "    </testcase>")?)
    }
}

fn counts<'t>(tests: impl Iterator<Item = &'t Test<'t>> + Clone) -> String {
    let failures = tests.clone().filter(|test| !test.failures.is_empty()).count();
    let skipped = tests.clone().filter(|test| test.is_skipped()).count();
    format!(r#"tests="{}" failures="{failures}" errors="0" skipped="{skipped}""#, tests.count())
}

fn lines(findings: &[&Finding]) -> String {
    let line = |Finding { location, kind, detail, rule, .. }: &Finding| {
        escaped(&format!("{location}: {}: {detail} [{rule}]", kind.name()))
    };
    Vec::from_iter(findings.iter().copied().map(line)).join("\n")
}

/// A file's name may hold characters that XML cannot.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text.replace(|c| !is_char(c), "\u{FFFD}")).into_owned()
}

//! The documents that a schema refuses, once rare markup has been left out of it.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use dtdsim_core::table::{Cell, Tabular};
use dtdsim_core::{Location, Result};
use dtdsim_files::{Resolver, Resource};
use dtdsim_read::{Collection, Reader, Totals};
use dtdsim_schema::{Models, Schema, Validation, Violation};
use dtdsim_xml::dtd::Dtd;
use dtdsim_xml::{Aside, Element, Handler, Place, Prolog};

use crate::SchemaText;
use crate::sieve::Sieve;

/// Refused documents, by file and line.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rejections(Vec<Rejection>);

/// A document that uses markup which was left out.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Rejection {
    /// Where it first does.
    pub location: Location,
    /// What it has there, and what is allowed.
    pub detail: String,
    /// In how many places it does.
    pub violations: usize,
}

impl Rejections {
    pub(crate) fn find(reader: &Reader, files: &[SchemaText], documents: &Collection) -> Result<Self> {
        let Some(schema) = load(files)? else { return Ok(Self::default()) };
        let found = reader.walk(
            std::slice::from_ref(documents),
            || Judge::new(reader, &schema),
            |judge, visit, totals: &mut Totals<Vec<Rejection>>| {
                // A broken file has been reported at its first reading.
                if visit.parse(judge).is_ok() {
                    totals.of(visit).append(&mut judge.rejections);
                }
                reader.diagnostics().cancellation().check()
            },
        )?;
        let mut rejections = found.concat();
        rejections.sort();
        Ok(Self(rejections))
    }
}

/// The schema that `files` make up. They are read from memory.
pub(crate) fn load(files: &[SchemaText]) -> Result<Option<Models>> {
    let resolver = Resolver::default();
    let paths =
        Vec::from_iter(files.iter().map(|file| resolver.hold(Path::new(&file.name), file.text.clone())));
    Ok(Schema::load(&resolver, &paths[0])?.models())
}

/// Validates each tree of the view.
struct Judge<'j> {
    schema: &'j Models,
    sieve: Sieve<'j>,
    validation: Validation,
    document: Option<Resource>,
    rejections: Vec<Rejection>,
}

impl<'j> Judge<'j> {
    fn new(reader: &'j Reader, schema: &'j Models) -> Self {
        Self {
            schema,
            sieve: Sieve::new(reader),
            validation: Validation::default(),
            document: None,
            rejections: Vec::new(),
        }
    }

    fn is_in_tree(&self) -> bool {
        self.validation.report.depth() > 0 && self.sieve.keeps_text()
    }
}

impl Handler for Judge<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.sieve.reset();
        self.validation.report.clear();
        self.rejections.clear();
        self.document = Some(prolog.document.clone());
        Ok(())
    }

    fn start(&mut self, root: &Element) -> Result<()> {
        if !self.sieve.keeps_start(root) {
            return Ok(());
        }
        if let Some(document) = self.document.as_ref().filter(|_| self.validation.report.depth() == 0) {
            let dtd = &Arc::<Dtd>::default();
            let prolog = Prolog { document, dtd, xml_models: &[], root, is_standalone: false };
            self.validation.begin([self.schema].into_iter(), &prolog)?;
        }
        self.validation.start(root)
    }

    fn end(&mut self) -> Result<()> {
        if !self.sieve.keeps_end() {
            return Ok(());
        }
        self.validation.end();
        if self.validation.report.depth() == 0 {
            let all = self.validation.report.take_violations();
            let violations = all.len();
            let first = all.into_iter().next();
            self.rejections.extend(first.map(|Violation { location, detail, .. }| Rejection {
                location,
                detail,
                violations,
            }));
        }
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, place: Place) {
        if self.is_in_tree() {
            self.validation.text(text, place);
        }
    }

    fn ignores_content(&self) -> bool {
        self.sieve.ignores_content()
    }

    fn wants_asides(&self) -> bool {
        true
    }

    fn aside(&mut self, aside: Aside, place: Place) {
        if self.is_in_tree() {
            self.validation.aside(aside, place);
        }
    }
}

impl Deref for Rejections {
    type Target = [Rejection];

    fn deref(&self) -> &[Rejection] {
        &self.0
    }
}

impl Tabular for Rejections {
    fn header(&self) -> Vec<String> {
        ["file", "line", "detail", "violations"].map(String::from).into()
    }

    fn rows(&self) -> impl Iterator<Item = Vec<Cell<'_>>> {
        self.iter().map(|Rejection { location, detail, violations }| {
            vec![(&location.file).into(), location.line.into(), detail.into(), (*violations).into()]
        })
    }
}

//! Which schemas judge a document, and what they leave unchecked.

use dtdsim_core::remark::{Remark, RemarkKind};
use dtdsim_core::{Location, Result};
use dtdsim_read::Reader;
use dtdsim_schema::{Models, NamedSchema, Outcome, Schema, dtd_models};
use dtdsim_xml::{Element, Prolog};

use crate::FindingKind;

/// The attributes in which root elements give their schema's version.
const VERSION_ATTRIBUTES: [&str; 3] = ["dtd-version", "schemaVersion", "version"];

const NOT_READ: &str = "; it could not be read, so try --catalog or --schema";

/// Something that is said once of all the documents of which it is true.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Statement {
    pub kind: FindingKind,
    /// The schema, as in "3 documents with ...". A warning has none.
    pub schema: String,
    /// What follows that, or else the whole warning.
    pub rest: String,
    pub rule: &'static str,
    pub fails_by_default: bool,
}

/// One document's share in a [`Statement`].
pub struct Instance {
    pub statement: Statement,
    /// The place to show, if not the document.
    pub location: Option<Location>,
    /// That of the schema that judged it.
    pub fingerprint: Option<u64>,
}

#[derive(Default)]
pub struct Coverage {
    pub schemas: Vec<Models>,
    pub instances: Vec<Instance>,
    /// The validity constraints that its own DTD breaks.
    pub breaches: Vec<Remark>,
    /// What its root says of the schema's version, as it follows the schema's name.
    version: String,
}

impl Coverage {
    /// That of the document with this prolog, whose DOCTYPE starts at `doctype`.
    pub fn of(reader: &Reader, prolog: &Prolog, doctype: Option<&Location>) -> Result<Self> {
        let mut coverage = Self { version: version(prolog.root), ..Self::default() };
        let name = own_schema_name(prolog);
        match (reader.schema(), reader.schema().models()) {
            (Schema::Own, _) => {
                for named in reader.named_schemas(prolog) {
                    coverage.add_named(&*named?);
                }
                coverage.add_own_dtd(prolog, &name, doctype);
                if coverage.instances.is_empty() {
                    coverage.unchecked("no-schema", &name, "; --schema supplies one", false);
                }
            }
            (Schema::None, _) => coverage.unchecked("no-schema", &name, "", false),
            (_, Some(chosen)) => coverage.add_schema(chosen, &name, "; checked against --schema"),
            (_, None) => coverage.unchecked("unusable-schema", &name, "; --schema declares no element", true),
        }
        Ok(coverage)
    }

    pub fn warn(&mut self, rule: &'static str, location: Location, detail: String) {
        let statement = Statement {
            kind: FindingKind::Warning,
            schema: String::new(),
            rest: detail,
            rule,
            fails_by_default: false,
        };
        self.instances.push(Instance { statement, location: Some(location), fingerprint: None });
    }

    /// Part of the document was not read, so its schemas did not judge it in full.
    pub fn lack_part(&mut self) {
        for Instance { statement, .. } in &mut self.instances {
            if statement.kind == FindingKind::Schema {
                let (schema, rest) = (
                    std::mem::take(&mut statement.schema),
                    "; a part of the document could not be read".into(),
                );
                *statement = Statement {
                    kind: FindingKind::Unchecked,
                    schema,
                    rest,
                    rule: "missing-part",
                    fails_by_default: true,
                };
            }
        }
    }

    fn add_named(&mut self, NamedSchema { address, outcome }: &NamedSchema) {
        let name = format!("the schema {address}");
        match outcome {
            Outcome::Loaded(models)
                if self
                    .schemas
                    .iter()
                    .any(|known| known.identity() == models.identity() && known.description().is_some()) => {}
            Outcome::Loaded(models) => {
                self.add_schema(
                    models.clone(),
                    &models.description().unwrap_or_else(|| format!("DTD {address}")),
                    "",
                );
            }
            Outcome::Missing => self.unchecked("missing-schema", &name, NOT_READ, true),
            Outcome::Unusable(cause) => {
                self.unchecked("unusable-schema", &name, &format!("; it cannot be used: {cause}"), true)
            }
            Outcome::Unsupported(language) => {
                self.unchecked(
                    "unsupported-schema",
                    &name,
                    &format!("; it is in {language}, so its rules were not applied"),
                    true,
                );
            }
        }
    }

    fn add_own_dtd(&mut self, prolog: &Prolog, name: &str, doctype: Option<&Location>) {
        let (dtd, Some(doctype)) = (prolog.dtd, doctype) else { return };
        // An internal subset is no schema without the DTD that it adds to.
        if dtd.lacks_external_subset() {
            return self.unchecked("missing-schema", name, NOT_READ, true);
        }
        let models = dtd_models(dtd);
        for remark in dtd.remarks() {
            let remark = Remark { location: dtd.relocate(&remark.location, doctype), ..remark.clone() };
            match remark.kind {
                // Beside another schema, a DTD without elements is there only for its entities.
                RemarkKind::Invalidating if models.is_some() || self.schemas.is_empty() => {
                    self.breaches.push(remark)
                }
                _ => self.add_remark(&remark, name),
            }
        }
        match models {
            Some(models) => self.judged_by(models, name, ""),
            // A warning alone would not say that nothing was checked.
            None if self.instances.iter().all(|instance| instance.statement.kind == FindingKind::Warning) => {
                self.unchecked(
                    "no-schema",
                    name,
                    "; it declares no element, and --schema supplies a schema",
                    false,
                );
            }
            None => {}
        }
    }

    fn add_schema(&mut self, models: Models, name: &str, rest: &str) {
        models.remarks().iter().for_each(|remark| self.add_remark(remark, name));
        self.judged_by(models, name, rest);
    }

    fn add_remark(&mut self, Remark { kind, rule, location, detail }: &Remark, name: &str) {
        match kind {
            RemarkKind::Invalidating | RemarkKind::Warning => {
                self.warn(rule, location.clone(), detail.clone())
            }
            RemarkKind::Unchecked => self.unchecked(rule, name, &format!("; {detail}"), true),
            RemarkKind::Annotation => self.unchecked(rule, name, &format!("; {detail}"), false),
        }
    }

    fn judged_by(&mut self, models: Models, name: &str, rest: &str) {
        let statement = self.statement(FindingKind::Schema, "schema", name, rest);
        self.instances.push(Instance { statement, location: None, fingerprint: Some(models.fingerprint()) });
        self.schemas.push(models);
    }

    fn unchecked(&mut self, rule: &'static str, name: &str, rest: &str, fails_by_default: bool) {
        let statement =
            Statement { fails_by_default, ..self.statement(FindingKind::Unchecked, rule, name, rest) };
        self.instances.push(Instance { statement, location: None, fingerprint: None });
    }

    fn statement(&self, kind: FindingKind, rule: &'static str, name: &str, rest: &str) -> Statement {
        Statement {
            kind,
            schema: format!("{name}{}", self.version),
            rest: rest.into(),
            rule,
            fails_by_default: false,
        }
    }
}

/// What a document's DOCTYPE or instructions call for, without reading any of it.
fn own_schema_name(prolog: &Prolog) -> String {
    match prolog.dtd.doctype().map(|doctype| &doctype.id) {
        Some(Some(id)) => format!("DTD {}", id.public.as_ref().unwrap_or(&id.system)),
        Some(None) if !prolog.dtd.declarations().is_empty() || prolog.xml_models.is_empty() => {
            "an internal DTD".into()
        }
        _ if !prolog.xml_models.is_empty() => "an xml-model instruction".into(),
        _ => "no schema".into(),
    }
}

fn version(root: &Element) -> String {
    let found =
        root.written_attributes().find(|found| VERSION_ATTRIBUTES.contains(&found.name.qualified.as_str()));
    found.map(|version| format!(" ({} {})", version.name.qualified, version.value)).unwrap_or_default()
}

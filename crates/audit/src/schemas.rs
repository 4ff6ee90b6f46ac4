//! Which schemas, in which versions, a collection's documents are under.

use std::collections::{BTreeMap, BTreeSet};

use dtdsim_core::Location;
use dtdsim_core::prose::counted;
use dtdsim_read::Total;
use dtdsim_schema::{Models, Schema};
use dtdsim_xml::{Element, Prolog};

use super::{Finding, FindingKind};

/// The attributes in which root elements give their schema's version.
const VERSION_ATTRIBUTES: [&str; 3] = ["dtd-version", "schemaVersion", "version"];

/// The schema that one document names, and the one that judged it.
#[derive(Default)]
pub struct SchemaUse {
    name: String,
    remark: &'static str,
    /// `None` if no schema judged it.
    fingerprint: Option<u64>,
}

impl SchemaUse {
    pub fn new(prolog: &Prolog, chosen: &Schema, models: Option<&Models>) -> Self {
        // An internal subset is no schema without the DTD that it adds to.
        let is_own = matches!(chosen, Schema::Own);
        let description = models.filter(|_| is_own).and_then(|models| models.description());
        let is_fragment = is_own && description.is_none() && prolog.dtd.lacks_external_subset();
        let models = models.filter(|_| !is_fragment);
        let has_instruction = !prolog.xml_models.is_empty();
        let name = match (description, prolog.dtd.doctype().map(|doctype| &doctype.id)) {
            (Some(description), _) => description,
            (_, Some(Some(id))) => format!("DTD {}", id.public.as_ref().unwrap_or(&id.system)),
            (_, Some(None)) if !prolog.dtd.declarations().is_empty() => "an internal DTD".into(),
            _ if has_instruction => "an xml-model instruction".into(),
            _ => "no schema".into(),
        };
        let remark = match (models, chosen) {
            (Some(_), Schema::Own) if !prolog.dtd.is_whole() => "; part of the DTD was not found",
            (Some(_), Schema::Own) | (_, Schema::None) => "",
            (Some(_), _) => "; checked against --schema",
            (None, _) if has_instruction || !prolog.dtd.is_whole() => {
                "; it could not be read, so try --catalog or --schema"
            }
            (None, _) => "; --schema supplies one",
        };
        Self { name, remark, fingerprint: models.map(|models| models.fingerprint()) }
    }

    pub fn is_checked(&self) -> bool {
        self.fingerprint.is_some()
    }

    pub fn add_version(&mut self, root: &Element) {
        let mut attributes = root.written_attributes();
        if let Some(version) =
            attributes.find(|found| VERSION_ATTRIBUTES.contains(&found.name.qualified.as_str()))
        {
            self.name += &format!(" ({} {})", version.name.qualified, version.value);
        }
    }
}

/// The documents that say the same of their schema, by its name and the remark on it.
#[derive(Default)]
pub struct Schemas(BTreeMap<(String, &'static str), Users>);

#[derive(Default)]
struct Users {
    documents: u64,
    first: Option<String>,
    /// One name may stand for several sets of content models, by an internal subset or a changed copy.
    variants: BTreeSet<u64>,
}

impl Total for Users {
    fn merge(&mut self, other: Self) {
        self.documents += other.documents;
        self.first = self.first.take().into_iter().chain(other.first).min();
        self.variants.extend(other.variants);
    }
}

impl Total for Schemas {
    fn merge(&mut self, other: Self) {
        Total::merge(&mut self.0, other.0);
    }
}

impl Schemas {
    pub fn add(&mut self, schema: &SchemaUse, file: String) {
        let user =
            Users { documents: 1, first: Some(file), variants: schema.fingerprint.into_iter().collect() };
        self.0.entry((schema.name.clone(), schema.remark)).or_default().merge(user);
    }

    pub fn findings(self) -> impl Iterator<Item = Finding> {
        self.0.into_iter().map(|((name, remark), Users { documents, first, variants })| {
            let kind = if variants.is_empty() { FindingKind::Unchecked } else { FindingKind::Schema };
            let variants =
                if variants.len() > 1 { format!(", in {} variants", variants.len()) } else { String::new() };
            let detail = format!("{} with {name}{variants}{remark}", counted(documents, "document"));
            Finding::new(kind, Location::new(first.unwrap_or_default(), 0, 0), detail, Some(documents as f64))
        })
    }
}

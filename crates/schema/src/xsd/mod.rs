//! W3C XML Schema 1.0.
//!
//! [`source`] reads a schema's documents, [`build`] makes [`components`] of them, and [`rules`] checks
//! those. [`documents`] runs documents through them, on the automata of [`content`].

mod build;
mod comparing;
mod components;
mod content;
mod diagrams;
mod documents;
mod hints;
mod library;
mod limits;
mod names;
mod rules;
mod source;
mod wildcard;
mod xpath;

use std::collections::BTreeSet;
use std::sync::Arc;

use dtdsim_core::remark::{Remark, RemarkKind};
use dtdsim_core::{Label, Result};
use dtdsim_files::{Resolver, Resource};
use quick_xml::events::Event;
use quick_xml::name::ResolveResult;

use self::components::Components;
use self::documents::{XsdTyper, XsdValidator};
pub use self::library::HintLibrary;
pub use self::source::find_part;
use self::source::{Remarks, Sources};
use crate::differences::Comparable;
use crate::language::Registration;
use crate::{Diagram, Language, Typer, Validator};

pub const REGISTRATION: Registration = Registration {
    extensions: &["xsd"],
    recognises: has_schema_root,
    read: |file| Ok(Xsd::load(file.resolver, std::slice::from_ref(file.resource))?),
};

fn has_schema_root(text: &str) -> bool {
    let mut reader = quick_xml::NsReader::from_str(text);
    loop {
        match reader.read_resolved_event() {
            Ok((ResolveResult::Bound(namespace), Event::Start(_) | Event::Empty(_))) => {
                return namespace.0 == names::XSD;
            }
            Ok((_, Event::Start(_) | Event::Empty(_) | Event::Eof)) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

#[derive(Debug)]
pub struct Xsd {
    components: Arc<Components>,
    description: String,
    fingerprint: u64,
    remarks: Vec<Remark>,
    /// The namespaces that it has a document for.
    namespaces: BTreeSet<Label>,
    /// Whether a document could make use of more schema documents than these.
    has_open_content: bool,
}

impl Xsd {
    /// The one schema that `files` make, with all that they include and import.
    pub fn load(resolver: &Resolver, files: &[Resource]) -> Result<Arc<Self>> {
        let mut remarks = Remarks::default();
        let sources = Sources::load(resolver, files, &mut remarks)?;
        let components = Arc::new(build::build(&sources, &mut remarks)?);
        let has_open_content = components.has_open_content();
        // Where content is closed, whatever a missing part would have judged is invalid without it.
        let kind = if has_open_content { RemarkKind::Unchecked } else { RemarkKind::Annotation };
        for (_, error) in &sources.missing {
            let detail = format!("a part of the schema is not applied: {}", error.cause());
            error
                .location()
                .into_iter()
                .for_each(|at| remarks.add(kind, at.clone(), "missing-schema", &detail));
        }
        let names: Vec<_> = files.iter().filter_map(|file| file.path().file_name()?.to_str()).collect();
        Ok(Arc::new(Self {
            description: format!("XSD {}", names.join(" ")),
            fingerprint: sources.fingerprint(),
            remarks: remarks.in_order(),
            namespaces: sources.documents.iter().map(|document| document.target.clone()).collect(),
            has_open_content,
            components,
        }))
    }

    fn covers(&self, namespace: &str) -> bool {
        self.namespaces.iter().any(|own| own.as_str() == namespace)
    }
}

impl Language for Xsd {
    fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// The fingerprint covers all that the documents say.
    fn identity(&self) -> u64 {
        self.fingerprint
    }

    fn element_names(&self) -> BTreeSet<Label> {
        let usable = self.components.elements.iter().filter(|element| !element.is_abstract);
        usable.map(|element| self.components.names.local(element.name).clone()).collect()
    }

    fn description(&self) -> Option<String> {
        Some(self.description.clone())
    }

    fn diagrams(&self) -> Vec<Diagram> {
        diagrams::diagrams(&self.components)
    }

    fn comparable(&self) -> &dyn Comparable {
        &*self.components
    }

    fn typer(self: Arc<Self>) -> Box<dyn Typer> {
        Box::new(XsdTyper::new(self.components.clone()))
    }

    fn validator(self: Arc<Self>) -> Box<dyn Validator> {
        Box::new(XsdValidator::new(self.components.clone()))
    }

    fn remarks(&self) -> &[Remark] {
        &self.remarks
    }
}

//! Which content models govern a document.

use std::path::Path;
use std::sync::Arc;

use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Error, Label, Result};
use dtdsim_files::has_extension;
use dtdsim_schema::relaxng::{NAMESPACE, XSD_NAMESPACE};
use dtdsim_schema::{Models, NamedSchema, Schema, dtd_models};
use dtdsim_xml::{Element, Handler, Prolog};

use super::Reader;

impl Reader {
    /// Those of the run's schema, or else of the document's `xml-model` instruction, its DTD or its XSD.
    pub fn models(&self, prolog: &Prolog) -> Result<Option<Models>> {
        let Schema::Own = self.schema() else { return Ok(self.schema().models()) };
        match first_loaded(self.instructed_schemas(prolog))?.or_else(|| dtd_models(prolog.dtd)) {
            None => first_loaded(self.hinted_schemas(prolog)),
            found => Ok(found),
        }
    }

    /// Every schema that a document names, other than by its DOCTYPE.
    pub fn named_schemas(&self, prolog: &Prolog) -> impl Iterator<Item = Result<Arc<NamedSchema>>> {
        self.instructed_schemas(prolog).chain(self.hinted_schemas(prolog))
    }

    /// Each is loaded when it is reached.
    fn instructed_schemas(&self, prolog: &Prolog) -> impl Iterator<Item = Result<Arc<NamedSchema>>> {
        self.xml_models.named_by(&self.resolver, prolog.xml_models, prolog.document)
    }

    fn hinted_schemas(&self, prolog: &Prolog) -> impl Iterator<Item = Result<Arc<NamedSchema>>> + use<> {
        let is_alone = prolog.xml_models.is_empty() && dtd_models(prolog.dtd).is_none();
        let (named, error) = match self.xml_models.hints.named_by(&self.resolver, prolog, is_alone) {
            Ok(named) => (named, None),
            Err(error) => (Vec::new(), Some(Err(error))),
        };
        named.into_iter().map(Ok).chain(error)
    }

    /// Says so if the run's schema names none of the documents' `roots`, since it then changes nothing.
    pub(super) fn note_if_schema_is_foreign<'l>(&self, mut roots: impl Iterator<Item = &'l Label> + Clone) {
        let Some((models, first)) = self.schema().models().zip(roots.clone().min()) else { return };
        let names = models.element_names();
        if !roots.any(|root| names.contains(root) || names.contains(&QualifiedName::new(root.as_str()).local))
        {
            let note = format!("--schema declares no element {first}, so it may be for other documents");
            self.diagnostics().note_on("foreign schema", note);
        }
    }

    /// The content models of the schema at `path`, or of the document there.
    pub fn models_in(&self, path: &Path) -> Result<Models> {
        let mut opening = Opening { reader: self, models: None, namespace: None };
        if !has_extension(path, &["dtd", "ent", "mod", "rng", "rnc", "xsd"]) {
            let outcome = self.parser().parse(&self.resolver.named(path), &mut opening);
            if opening.namespace.is_none() && has_extension(path, &["xml"]) {
                outcome?;
            }
        }
        let (models, lack) = match opening.namespace.as_ref().map(Label::as_str) {
            None | Some(NAMESPACE | XSD_NAMESPACE) => {
                (Schema::load(&self.resolver, path)?.models(), "this DTD declares no element")
            }
            Some(_) => (opening.models, "this document names no schema that can be found"),
        };
        models.ok_or_else(|| Error::usage(lack).in_file(path))
    }
}

fn first_loaded(named: impl Iterator<Item = Result<Arc<NamedSchema>>>) -> Result<Option<Models>> {
    named.filter_map(|named| named.map(|named| named.models().cloned()).transpose()).next().transpose()
}

/// Reads a file as far as its root's start tag.
struct Opening<'r> {
    reader: &'r Reader,
    models: Option<Models>,
    /// The root's, if the file is XML.
    namespace: Option<Label>,
}

impl Handler for Opening<'_> {
    fn prolog(&mut self, prolog: &Prolog) -> Result<()> {
        self.models = self.reader.models(prolog)?;
        Ok(())
    }

    fn start(&mut self, root: &Element) -> Result<()> {
        self.namespace = Some(root.name.namespace.clone());
        Err(Error::usage("the rest is not needed"))
    }

    fn end(&mut self) -> Result<()> {
        Ok(())
    }
}

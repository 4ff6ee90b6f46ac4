//! The XSD that a document asks for by its hints, or that a catalog gives for its namespace.

use std::path::PathBuf;
use std::sync::Arc;

use dtdsim_core::sync::Cache;
use dtdsim_core::{Label, Result};
use dtdsim_files::{ExternalId, Resolver, Resource};
use dtdsim_xml::{Prolog, dtd};

use super::hints::{self, Hint};
use super::names::XML;
use super::{Xsd, find_part};
use crate::{NamedSchema, Outcome};

/// Each schema is read once a run, and shared between threads.
#[derive(Debug, Default)]
pub struct HintLibrary {
    /// By the hints, the root's namespace, and the document's folder.
    requests: Cache<(Vec<Hint>, Label, Resource), Result<Answer>>,
    /// By its main files. The inner error is why they cannot be used.
    schemas: Cache<Vec<PathBuf>, Result<Result<Arc<Xsd>, String>>>,
}

/// The files that some hints lead to make one schema.
#[derive(Clone, Debug, Default)]
struct Answer {
    schema: Option<Arc<Xsd>>,
    named: Vec<Arc<NamedSchema>>,
}

impl HintLibrary {
    /// The schema that a document's hints make, and each of them that leads nowhere.
    /// `is_alone` says whether the document names no schema in any other way.
    pub fn named_by(
        &self,
        resolver: &Resolver,
        prolog: &Prolog,
        is_alone: bool,
    ) -> Result<Vec<Arc<NamedSchema>>> {
        let (mut hints, namespace) = (Hint::all_of(prolog.root), &prolog.root.name.namespace);
        if hints.is_empty() && (!is_alone || namespace.as_str().is_empty()) {
            return Ok(Vec::new());
        }
        let answer = |hints: &[Hint]| {
            let request = (hints.to_vec(), namespace.clone(), prolog.document.folder());
            self.requests.get(request, || self.follow(resolver, hints, namespace, prolog.document))
        };
        let Answer { schema: Some(schema), mut named } = answer(&hints)? else {
            return Ok(answer(&hints)?.named);
        };
        if !is_alone && !schema.covers(namespace.as_str()) {
            let outcome = Outcome::Unusable("it is not for the namespace of the root element".into());
            named[0] = Arc::new(NamedSchema { address: named[0].address.clone(), outcome });
        } else if schema.has_open_content {
            let inner = hints::throughout(resolver, prolog.document, prolog.root);
            let is_new = |hint: &Hint| !schema.covers(&hint.namespace) && !hints.contains(hint);
            let new: Vec<_> = inner.into_iter().filter(is_new).collect();
            if !new.is_empty() {
                hints.extend(new);
                named = answer(&hints)?.named;
            }
        }
        Ok(named)
    }

    fn follow(
        &self,
        resolver: &Resolver,
        hints: &[Hint],
        root: &Label,
        document: &Resource,
    ) -> Result<Answer> {
        let (mut files, mut unmet) = (Vec::new(), Vec::new());
        for hint in hints {
            match find_part(resolver, Some(&hint.address), Some(&hint.namespace), document) {
                Ok(Some(file)) => files.push(file),
                _ => unmet.push(hint),
            }
        }
        if hints.iter().all(|hint| hint.namespace != root.as_str()) {
            files.extend(find_part(resolver, None, Some(root.as_str()), document)?);
        }
        let mut answer = Answer::default();
        if let Some(first) = files.first() {
            let (address, loaded) = (first.path().display().to_string(), self.load(resolver, &files)?);
            // Without the root's part of it, a schema would call every document invalid.
            let lacks_root = |schema: &Xsd| {
                !schema.covers(root.as_str()) && unmet.iter().any(|hint| hint.namespace == root.as_str())
            };
            answer.schema = loaded.clone().ok().filter(|schema| !lacks_root(schema));
            let outcome = loaded
                .err()
                .map(Outcome::Unusable)
                .or(answer.schema.clone().map(|schema| Outcome::Loaded(schema)));
            answer.named.extend(outcome.map(|outcome| Arc::new(NamedSchema { address, outcome })));
        }
        let is_supplied = |hint: &Hint| {
            hint.namespace == XML
                || answer.schema.as_ref().is_some_and(|schema| schema.covers(&hint.namespace))
        };
        for hint in unmet.into_iter().filter(|hint| !is_supplied(hint)) {
            // This says why it was not found.
            dtd::find_part(
                resolver,
                &ExternalId { public: None, system: hint.address.clone() },
                document,
                "an XSD",
            )?;
            answer
                .named
                .push(Arc::new(NamedSchema { address: hint.address.clone(), outcome: Outcome::Missing }));
        }
        Ok(answer)
    }

    fn load(&self, resolver: &Resolver, files: &[Resource]) -> Result<Result<Arc<Xsd>, String>> {
        self.schemas.get(files.iter().map(Resource::identity).collect(), || {
            match Xsd::load(resolver, files) {
                Err(error) if error.ends_the_run() => Err(error),
                Err(error) => {
                    resolver
                        .diagnostics()
                        .note(format!("going on without a schema that cannot be read: {error}"));
                    Ok(Err(error.to_string()))
                }
                Ok(schema) => Ok(Ok(schema)),
            }
        })
    }
}

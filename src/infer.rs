//! From a corpus to its rules: a schema, a gate for new documents, and the fields of record data.

use dtdsim_corpus::profile::evidence;
use dtdsim_read::Source;

use crate::{Collection, Error, Reader, Result};

pub use dtdsim_infer::{
    Field, Fields, Files, Gate, Inference, InferredSchema, Match, Matches, Query, Rejection, Rejections,
    SchemaFormat, SchemaText, Threshold,
};

/// The schema of `collections` together, which may be documents or profiles.
///
/// ```
/// use dtdsim::{Inference, Reader, SchemaFormat};
///
/// let reader = Reader::default();
/// let letters = reader.collections(&["corpora/letters".into()])?;
/// let inference = Inference { format: Some(SchemaFormat::Dtd), ..Inference::default() };
/// let schema = dtdsim::infer(&reader, &letters, &inference)?;
/// assert!(schema.to_string().contains("<!ELEMENT work (front, body, back)>"));
/// # Ok::<(), dtdsim::Error>(())
/// ```
pub fn infer(reader: &Reader, collections: &[Collection], inference: &Inference) -> Result<InferredSchema> {
    let mut corpus = Collection::pooled("", collections.to_vec());
    let evidence = evidence(reader, std::slice::from_ref(&corpus), false)?.remove(0);
    corpus.sources.retain(|source| !matches!(source, Source::Profile(_)));
    inference.schema(reader, &evidence, &corpus)
}

/// The gate of the `accepted` documents or profiles together, for [`Audit::against`](crate::Audit::against).
pub fn gate(reader: &Reader, accepted: &[Collection]) -> Result<Gate> {
    Gate::new(&evidence(reader, &[Collection::pooled("", accepted.to_vec())], true)?[0])
}

/// The fields of each of `collections`, which may be documents or profiles.
pub fn fields(reader: &Reader, collections: &[Collection]) -> Result<Fields> {
    let mut fields = Fields::default();
    for (evidence, Collection { name, .. }) in evidence(reader, collections, false)?.iter().zip(collections) {
        if evidence.documents() == 0 {
            return Err(Error::usage(format!(
                "the collection {name} has no readable document with anything in this view"
            )));
        }
        fields.add(name, evidence);
    }
    Ok(fields)
}

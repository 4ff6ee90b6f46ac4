//! A place where a document breaks its schema.

use crate::Location;

/// More alternatives than this help nobody.
const SHOWN: usize = 12;

/// One breach of a schema.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Violation {
    /// The file and line.
    pub location: Location,
    /// What was found there, and what was allowed.
    pub detail: String,
}

impl Violation {
    /// Something other than what is `allowed` was `found` in the element `parent`.
    pub(crate) fn unexpected(
        location: Location,
        parent: &str,
        found: &str,
        mut allowed: Vec<String>,
    ) -> Self {
        let more = allowed.len().saturating_sub(SHOWN);
        if more > 1 {
            allowed.drain(SHOWN - 1..allowed.len() - 1);
            allowed.insert(SHOWN - 1, format!("{more} more"));
        }
        let allowed = match allowed.as_slice() {
            [] => "nothing".into(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} or {last}", others.join(", ")),
        };
        Self { location, detail: format!("in {parent}: found {found}, allowed {allowed}") }
    }
}

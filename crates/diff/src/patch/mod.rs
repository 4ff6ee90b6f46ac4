//! XML patch documents: RFC 7351, with the operations of RFC 5261.
//!
//! Those operations select by position, so they would fit many documents that they were not made for, and
//! they cannot reach a DOCTYPE. The root of a patch written here therefore has attributes of its own, which
//! other programs may ignore: the fingerprints of both documents, and the new DOCTYPE if it changes.

mod apply;
mod draft;
mod frame;
mod operations;
mod selector;
mod write;

pub use apply::{Fit, apply};
pub use write::write;

const NAMESPACE: &str = "urn:ietf:rfc:7351";
/// The namespace of the attributes that the root has beyond the standard.
const EXTENSIONS: &str = "urn:dtdsim:patch";

//! How much is kept of the documents, so that memory does not grow with them. `docs/infer.md` lists these.

/// Different values listed for one field. With one more, none is.
pub const LISTED_VALUES: usize = 64;
/// Bytes in a value that is listed.
pub const LISTED_BYTES: usize = 64;
/// Formats counted for one field: the shortest.
pub const FORMATS: usize = 64;
/// Bytes in a value that has a datatype and a format. A longer one is text.
pub const VALUE_BYTES: usize = 128;
/// IDs followed in one document, and likewise the words of one attribute that may refer to them.
pub const IDS: usize = 1 << 20;
/// Different children of one element whose order is worked out. It bounds the recursion over a content model.
pub const ORDERED_CHILDREN: usize = 1000;
/// Groups within one another in a content model of a DTD that is pruned.
pub const GROUP_NESTING: usize = 200;
/// Bytes in the text of an entity that an inferred DTD declares.
pub const ENTITY_BYTES: usize = 16;

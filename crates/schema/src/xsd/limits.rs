//! The sizes past which a schema is refused. `docs/xsd.md` lists them.

/// Files in one schema, each counted once for every namespace that it is included into.
pub const FILES: usize = 10_000;
/// Elements in those files, other than annotations.
pub const TAGS: usize = 5_000_000;
/// Definitions within or derived from one another. It bounds every recursion over a schema.
pub const NESTING: usize = 200;
/// Particles in one content model, once its groups are written out. Counts are never written out.
pub const PARTICLES: usize = 100_000;
/// Steps spent on building and checking the types of one schema.
pub const WORK: u64 = 100_000_000;
/// The ways in which the children so far can be matched, where a content model is ambiguous.
pub const READINGS: usize = 1000;

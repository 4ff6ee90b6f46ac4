//! Finding the files of a collection that need a look.

pub use dtdsim_audit::{Audit, Cause, FailOn, Finding, FindingKind, Findings, Summary};

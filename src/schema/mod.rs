//! Schema languages, parsed.

pub mod relaxng;

//! Tree edit distance, exact and learned. This crate knows trees, and no file or XML.

pub mod edit;
pub mod learn;

//! Tests of relaxng.

//! Tests of ted.

//! Findings in the formats that continuous integration shows in place.

mod junit;
mod sarif;

//! Tests of the public API.

mod coemission;

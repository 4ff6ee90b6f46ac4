//! Tests of the public API.

mod coemission;
mod distances;
mod reading;

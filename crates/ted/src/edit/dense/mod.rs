//! The whole dynamic programme, on vectors: for trees that need not resemble each other.
//!
//! The first tree is cut into paths ([`strategy`]) and written out as rows ([`plan`]). The second
//! becomes one long row of columns ([`columns`]), in which several small trees can lie together.
//! Roots that have [`anchors`] are spared part of it.

mod anchors;
mod batch;
mod columns;
mod gather;
mod heavy;
mod indexed;
mod kept;
mod pair;
mod plan;
mod repeats;
mod strategy;
mod sweep;

pub(super) use batch::{Batch, Plans, Visitor};
pub(super) use pair::{PlannedPair, unplanned};

#[cfg(test)]
pub(super) use strategy::Route;

//! From a corpus to its rules. Programs use the `dtdsim` crate, which re-exports what they need.
//!
//! An [`Observer`] turns documents into [`Evidence`], which adds up exactly and is saved in profiles. From
//! evidence alone come a schema ([`Inference`]), a [`Gate`] for new documents, and the [`Fields`] of record data.
//! A [`Query`] goes back from a piece of markup to its places.

mod evidence;
mod fields;
mod find;
mod gate;
mod inference;
mod learn;
mod limits;
mod model;
mod observe;
mod rarity;
mod rejections;
mod sieve;
mod subset;
mod write;

pub use evidence::Evidence;
pub use fields::{Field, Fields};
pub use find::{Files, Match, Matches, Query};
pub use gate::{Gate, Watch};
pub use inference::{Inference, InferredSchema, SchemaFormat, SchemaText};
pub use observe::Observer;
pub use rarity::Threshold;
pub use rejections::{Rejection, Rejections};

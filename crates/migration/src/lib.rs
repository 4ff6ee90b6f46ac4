//! Learning how documents are usually converted, and finding what in one of them was not.
//!
//! The [`Content`] of two documents shows which of their nodes surely belong together. Those anchors guide
//! the training of a model, whose likeliest script then pairs the other nodes. What happened to each node,
//! its text and its attributes is counted as the model's habits, and a [`Reviewer`] holds a new pair
//! against them.

mod content;
mod conversion;
mod events;
mod habits;
mod leftovers;
mod observe;
mod oddity;
mod odds;
mod review;
mod train;
mod words;

pub use content::Content;
pub use oddity::{Oddity, Review};
pub use review::Reviewer;
pub use train::train;

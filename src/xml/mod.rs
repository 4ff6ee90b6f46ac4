//! One stream of events for every command: the document as written, entities expanded.

mod event;

pub use event::{Attribute, Element, Handler, Name};

//! What every part of dtdsim shares. Programs use the `dtdsim` crate, which re-exports what they need.

pub mod diagnostics;
mod error;
pub mod format;
mod label;
pub mod limits;
pub mod location;
pub mod memo;
pub mod progress;
pub mod prose;
mod reason;
pub mod remark;
mod shard;
pub mod sync;
pub mod syntax;
pub mod table;
pub mod tree;
pub mod view;

pub use diagnostics::Diagnostics;
pub use error::{Error, ErrorKind, Result};
pub use label::Label;
pub use location::Location;
pub use reason::Reason;
pub use shard::Shard;

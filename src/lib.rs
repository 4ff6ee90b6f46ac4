//! Structural similarity of XML collections, and exact or learned tree edit distance.
//!
//! A [`Reader`] turns paths into collections or trees. It never opens a network connection. A file
//! that it cannot read is left out and recorded in its [`Diagnostics`]. Work runs on rayon's pool.
//!
//! # How alike are two collections?
//!
//! ```
//! use dtdsim::{Comparison, Measure, Reader, Strays};
//!
//! let reader = Reader::default();
//! let collections = reader.collections(&["corpora/novelist-a".into(), "corpora/novelist-b".into()])?;
//! let counts = dtdsim::count(&reader, &collections, Strays::default())?;
//! assert!(reader.diagnostics().take_broken().is_empty());
//!
//! let comparison = Comparison::new(&[&counts[0], &counts[1]], Measure::Cosine, None)?;
//! let cosine = comparison.between(0, 1)?.to_f64();
//! assert_eq!(format!("{cosine:.4}"), "0.6709");
//! # Ok::<(), dtdsim::Error>(())
//! ```
//!
//! # How far apart are two documents?
//!
//! ```
//! use dtdsim::{Costs, Engine, Ops, Reader};
//!
//! let named = Reader::default().trees(&["fixtures/edit/draft.xml".into(), "fixtures/edit/final.xml".into()])?;
//! let engine = Engine::new(&[&named[0].tree, &named[1].tree], &Costs::default(), Ops::Node);
//! assert_eq!(engine.distance(0, 1)?, 5.0);
//! # Ok::<(), dtdsim::Error>(())
//! ```
//!
//! # Learning a distance
//!
//! ```
//! use dtdsim::{Pairs, Reader, Score, Scorer, Training};
//!
//! let reader = Reader::default();
//! let Pairs { trees, pairs } = Pairs::read(&reader, "fixtures/vendors/pairs.tsv".as_ref())?;
//! let model = Training::default().on_pairs(&trees, &pairs, reader.diagnostics(), |_, _| Ok(()))?;
//!
//! let scorer = Scorer::new(&Vec::from_iter(trees.iter().map(|named| &named.tree)), &model, Score::Normalised);
//! let [(ours, partner), (_, stranger)] = [pairs[0], pairs[1]];
//! assert!(scorer.distance(ours, partner)? < scorer.distance(ours, stranger)?);
//! # Ok::<(), dtdsim::Error>(())
//! ```

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

mod audit;
mod collections;
mod diff;
mod distances;
mod grid;
mod infer;
mod renaming;
mod report;
mod schemas;
mod teds;

pub use audit::*;
pub use collections::*;
pub use diff::*;
pub use distances::*;
pub use dtdsim_core::progress::{Advance, Cancellation};
pub use dtdsim_core::table::{Cell, Tabular};
pub use dtdsim_core::tree::{NamedTree, Tree, TreeBuilder, Visit, tell_texts_from_tags};
pub use dtdsim_core::view::{Encoding, Form, TextLabel, View};
pub use dtdsim_core::{Diagnostics, Error, ErrorKind, Label, Location, Reason, Result, Shard};
pub use dtdsim_files::Resolver;
pub use dtdsim_read::{Collection, Reader};
pub use dtdsim_report::{Matrix, Sense};
pub use dtdsim_schema::Schema;
pub use infer::*;
pub use renaming::renamings;
pub use report::Report;
pub use schemas::*;
pub use teds::*;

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

#![warn(missing_docs)]

// A module imports only from the groups above its own.
mod location;
mod memo;
mod prose;
mod sync;

mod error;

mod diagnostics;
mod label;

mod limits;
mod syntax;
mod table;

mod tree;

mod resource;
mod solve;

mod schema;

mod xml;

mod image;

mod view;

mod input;

mod automaton;
mod edit;
mod model;

mod corpus;
mod learn;

mod similarity;
mod survey;

mod report;

#[doc(hidden)]
pub mod cli;

pub use corpus::{Strays, count};
pub use diagnostics::Diagnostics;
pub use edit::{Action, Costs, Edit, Engine, Neighbour, Operation, Ops, Pairs, Script, Site, Wanted};
pub use error::{Error, ErrorKind, Result};
pub use input::{Collection, Reader};
pub use label::Label;
pub use learn::{Model, Objective, Pairing, Progress, Score, Scorer, Settings, Start, Training};
pub use location::Location;
pub use model::Counts;
pub use resource::Resolver;
pub use schema::Schema;
pub use similarity::{Comparison, Measure, Smoothing};
pub use solve::Wide;
pub use tree::{NamedTree, Tree, TreeBuilder, Visit};
pub use view::{TextLabel, View};

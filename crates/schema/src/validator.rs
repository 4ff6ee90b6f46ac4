//! How a schema language judges a document.

use dtdsim_core::Result;
use dtdsim_xml::{Aside, Element, Place, Prolog};

use crate::{Models, Report};

/// Finds the violations in one document after another. Callers use it through a
/// [`Validation`](crate::Validation).
///
/// In every call, the innermost element of `report` is the one that starts, holds the text, or ends.
pub trait Validator: Send {
    /// Starts a document under `schema`, which has the identity of the one that made this validator.
    /// The document before it may have broken off anywhere.
    fn begin(&mut self, schema: &Models, prolog: &Prolog, report: &mut Report) -> Result<()>;

    /// An element starts.
    fn start(&mut self, element: &Element, report: &mut Report) -> Result<()>;

    /// Character data. One run of text may come in several pieces.
    fn text(&mut self, text: &str, place: Place, report: &mut Report);

    /// Something inside the root that is neither an element nor text.
    fn aside(&mut self, _aside: Aside, _place: Place, _report: &mut Report) {}

    /// The innermost open element ends.
    fn end(&mut self, report: &mut Report);

    /// The root has ended.
    fn finish(&mut self, report: &mut Report);

    /// Whether the document has `name` as an ID, by this schema.
    fn has_id(&self, name: &str) -> bool;
}

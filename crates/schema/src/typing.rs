//! Running one document after another through whichever schema governs it.

use dtdsim_core::Result;
use dtdsim_xml::{Element, Place, Prolog};

use crate::shelf::Shelf;
use crate::{Models, Placement, Typer};

/// A tag, handed back in order once its element's placement is known. `T` is the caller's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<T> {
    /// An element starts.
    Start(T, Placement),
    /// The innermost open element ends.
    End(T),
}

/// Gives each element its [`Placement`], under a schema in any language or none. One for each thread.
///
/// Where a placement depends on what follows, the caller gives a token for each tag, and gets them back
/// later, in order.
pub struct Typing<T> {
    /// The typer of the current document's schema, if it has one, and that schema's identity.
    typer: Option<Box<dyn Typer>>,
    identity: u64,
    shelf: Shelf<Box<dyn Typer>>,
    held: Vec<Event<T>>,
}

impl<T> Default for Typing<T> {
    fn default() -> Self {
        Self { typer: None, identity: 0, shelf: Shelf::default(), held: Vec::new() }
    }
}

impl<T> Typing<T> {
    /// Starts a document under `models`.
    pub fn begin(&mut self, models: Option<&Models>, prolog: &Prolog) -> Result<()> {
        self.held.clear();
        if let Some(typer) = self.typer.take() {
            self.shelf.put(self.identity, typer);
        }
        let Some(models) = models else { return Ok(()) };
        self.identity = models.identity();
        let typer = self.shelf.take(self.identity, || models.clone().typer());
        self.typer.insert(typer).begin(prolog)
    }

    /// An element starts. If its placement is not known yet, the caller must [`hold`](Self::hold) its tag.
    #[inline(always)]
    pub fn place(&mut self, element: &Element) -> Result<Option<Placement>> {
        match &mut self.typer {
            Some(typer) => typer.start(element),
            None => Ok(Some(Placement::default())),
        }
    }

    /// The innermost open element ends. Says whether no earlier tag is held, so that this one need not be.
    #[inline(always)]
    pub fn close(&mut self) -> bool {
        if let Some(typer) = &mut self.typer {
            typer.end();
        }
        self.held.is_empty()
    }

    /// Whether [`Self::text`] does anything in this document.
    pub fn wants_text(&self) -> bool {
        self.typer.as_ref().is_some_and(|typer| typer.wants_text())
    }

    /// Character data. One run of text may come in several pieces.
    #[inline]
    pub fn text(&mut self, text: &str, place: Place) {
        if let Some(typer) = &mut self.typer {
            typer.text(text, place);
        }
    }

    /// Adds `event` to those held back, and hands them all on if their placements are now known.
    #[inline(never)]
    pub fn hold(&mut self, event: Event<T>, sink: &mut impl FnMut(Event<T>)) {
        self.held.push(event);
        let Some(mut placements) = self.typer.as_mut().and_then(|typer| typer.settle()) else { return };
        for event in self.held.drain(..) {
            sink(match event {
                Event::Start(token, _) => Event::Start(token, placements.next().unwrap_or_default()),
                end => end,
            });
        }
    }
}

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
/// The caller gives a token with each tag and gets it back from `sink`: in order, but late where a
/// placement depends on what follows.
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

    /// An element starts.
    #[inline(always)]
    pub fn start(&mut self, element: &Element, token: T, sink: &mut impl FnMut(Event<T>)) -> Result<()> {
        match self.place(element)? {
            Some(placement) => sink(Event::Start(token, placement)),
            None => self.hold(Event::Start(token, Placement::default()), sink),
        }
        Ok(())
    }

    /// The innermost open element ends.
    #[inline(always)]
    pub fn end(&mut self, token: T, sink: &mut impl FnMut(Event<T>)) {
        if self.close() { sink(Event::End(token)) } else { self.hold(Event::End(token), sink) }
    }

    /// The first half of [`Self::start`], for a caller that needs no token unless it has to [`hold`](Self::hold) one.
    #[inline(always)]
    pub fn place(&mut self, element: &Element) -> Result<Option<Placement>> {
        match &mut self.typer {
            Some(typer) => typer.start(element),
            None => Ok(Some(Placement::default())),
        }
    }

    /// The same for [`Self::end`]. Says whether no earlier tag is held, so that this one need not be.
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

//! Running one document after another through whichever schema governs it.

use dtdsim_core::Result;
use dtdsim_xml::{Element, Place, Prolog};
use rustc_hash::FxHashMap;

use crate::{Checks, Models, Placement, Typer, Violation};

/// So many typers are kept, which keeps memory flat where every document brings its own schema.
const SHELF_CAPACITY: usize = 64;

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
/// placement depends on what follows. Placements are the same whether or not violations are looked for.
pub struct Typing<T> {
    checks: Checks,
    /// The typer of the current document's schema, if it has one, and that schema's identity.
    typer: Option<Box<dyn Typer>>,
    identity: u64,
    /// The typers of other schemas, by identity, with all that they have learnt.
    shelf: FxHashMap<u64, Box<dyn Typer>>,
    held: Vec<Event<T>>,
}

/// Finds placements only.
impl<T> Default for Typing<T> {
    fn default() -> Self {
        Self::new(Checks::None)
    }
}

impl<T> Typing<T> {
    /// Also finds violations.
    pub fn validating() -> Self {
        Self::new(Checks::All)
    }

    fn new(checks: Checks) -> Self {
        Self { checks, typer: None, identity: 0, shelf: FxHashMap::default(), held: Vec::new() }
    }

    /// Starts a document under `models`.
    pub fn begin(&mut self, models: Option<&Models>, prolog: &Prolog) -> Result<()> {
        self.held.clear();
        let shelved = self.typer.take().map(|typer| (self.identity, typer));
        self.shelf.extend(shelved);
        let Some(models) = models else { return Ok(()) };
        self.identity = models.identity();
        let typer = self.shelf.remove(&self.identity).unwrap_or_else(|| models.clone().typer(self.checks));
        if self.shelf.len() >= SHELF_CAPACITY {
            self.shelf.clear();
        }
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

    /// What was found since [`Self::begin`].
    pub fn violations(&self) -> &[Violation] {
        self.typer.as_ref().map_or(&[], |typer| typer.violations())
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

//! The XPointers that XInclude requires: a bare ID, and the `element()` scheme.

use dtdsim_core::{Result, syntax};

use super::event::{Aside, Element, Handler};
use super::place::Place;

/// Passes on only the element that a pointer names.
pub struct Selection<'h> {
    handler: &'h mut dyn Handler,
    /// The ID still to be found, from which the steps start.
    id: Option<&'h str>,
    /// The child numbers still to follow, last first.
    steps: Vec<usize>,
    depth: usize,
    /// The depth of the element reached so far, and how many of its children have started.
    reached: Option<(usize, usize)>,
    is_passing: bool,
    has_matched: bool,
}

impl<'h> Selection<'h> {
    /// `None` if the pointer is of another scheme.
    pub fn new(pointer: &'h str, handler: &'h mut dyn Handler) -> Option<Self> {
        let inside = |open: &str, close: &str| pointer.trim().strip_prefix(open)?.strip_suffix(close);
        let path = inside("element(", ")").or(inside("xpointer(id('", "'))")).unwrap_or(pointer);
        let mut parts = path.split('/');
        let id = parts.next().filter(|id| !id.is_empty());
        let steps: Vec<usize> = parts.rev().map(|step| step.parse().ok()).collect::<Option<_>>()?;
        let reached = id.is_none().then_some((0, 0));
        id.map_or(!steps.is_empty(), syntax::is_name).then_some(Self {
            handler,
            id,
            steps,
            depth: 0,
            reached,
            is_passing: false,
            has_matched: false,
        })
    }

    pub fn has_matched(&self) -> bool {
        self.has_matched
    }

    /// Whether `element` is the next on the pointer's path.
    fn follows(&mut self, element: &Element) -> bool {
        match &mut self.reached {
            None => self.id.take_if(|id| element.has_id(id)).is_some(),
            Some((depth, children)) if *depth + 1 == self.depth => {
                *children += 1;
                self.steps.pop_if(|step| step == children).is_some()
            }
            Some(_) => false,
        }
    }
}

impl Handler for Selection<'_> {
    fn start(&mut self, element: &Element) -> Result<()> {
        self.depth += 1;
        if !self.is_passing && self.follows(element) {
            self.reached = Some((self.depth, 0));
            (self.is_passing, self.has_matched) = (self.steps.is_empty(), self.steps.is_empty());
        }
        if self.is_passing { self.handler.start(element) } else { Ok(()) }
    }

    fn end(&mut self) -> Result<()> {
        let was_passing = self.is_passing;
        if self.reached.take_if(|(depth, _)| *depth == self.depth).is_some() {
            self.is_passing = false;
        }
        self.depth -= 1;
        if was_passing { self.handler.end() } else { Ok(()) }
    }

    fn wants_text(&self) -> bool {
        self.handler.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        if self.is_passing {
            self.handler.text(text, place);
        }
    }

    fn wants_asides(&self) -> bool {
        self.handler.wants_asides()
    }

    fn aside(&mut self, aside: Aside, place: Place) {
        if self.is_passing {
            self.handler.aside(aside, place);
        }
    }
}

//! Telling a handler the parts of a recording that a pointer selects.

use dtdsim_core::{Error, Result};

use super::pointer::select;
use super::recording::{NodeKind, Recording, is_xinclude};
use super::{Excerpt, lack, start_with_base, without_fallback};
use crate::namespaces::Namespaces;
use crate::place::Passage;
use crate::{Element, Handler, Nested, Parser, Place};

pub struct Replay<'a, 'r> {
    parser: &'a mut Parser<'r>,
    handler: &'a mut dyn Handler,
    /// The inclusion that asks.
    origin: Place<'a>,
    /// How many elements the handler has been told the start of, and not the end.
    unclosed: usize,
}

/// An element whose end is still to come.
struct Open {
    end: usize,
    namespaces_mark: usize,
    is_told: bool,
}

impl<'a, 'r> Replay<'a, 'r> {
    pub fn new(parser: &'a mut Parser<'r>, handler: &'a mut dyn Handler, origin: Place<'a>) -> Self {
        Self { parser, handler, origin, unclosed: 0 }
    }

    /// Gives the cause if there was nothing to include. After an error, all that was started has been ended.
    pub fn excerpt(mut self, excerpt: &Excerpt) -> Result<Option<String>> {
        let nesting = self.parser.nesting.len();
        let result = self.follow(excerpt);
        self.parser.nesting.truncate(nesting);
        (0..self.unclosed).try_for_each(|_| self.handler.end())?;
        result
    }

    fn follow(&mut self, Excerpt { target, pointer }: &Excerpt) -> Result<Option<String>> {
        let target = match target {
            Ok(target) => target,
            Err(error) => return lack(error),
        };
        let file = target.file.path().display();
        let recording = self.parser.recording(&target.file)?;
        let nodes = select(&recording, pointer, &mut self.parser.budget)?;
        if nodes.is_empty() {
            return Ok(Some(format!("{file} has nothing at {pointer}")));
        }
        // A pointer to the root takes the whole file, which then is no document of its own.
        if nodes.iter().any(|&node| recording.nodes[node].parent == 0) {
            self.parser.included.extend(recording.parts.iter().cloned());
        }
        let nested = Nested::Inclusion(target.file.identity(), Some(pointer.clone()));
        let nesting = self.parser.enter(nested, || format!("{file} includes itself"))?;
        for node in nodes {
            self.subtree(&recording, node, target.base.as_deref())?;
        }
        self.parser.nesting.truncate(nesting);
        Ok(None)
    }

    fn subtree(&mut self, recording: &Recording, top: usize, base: Option<&str>) -> Result<()> {
        let top = top.max(1);
        let mut namespaces = Namespaces::default();
        for &outer in Vec::from_iter(recording.ancestry(top).skip(1)).iter().rev() {
            self.parser.budget.spend(0)?;
            recording.bindings(outer).iter().for_each(|(prefix, uri)| namespaces.bind(prefix, uri.clone()));
        }
        let (mut node, mut open) = (top, Vec::<Open>::new());
        loop {
            while let Some(ended) = open.pop_if(|open| open.end <= node) {
                namespaces.restore(ended.namespaces_mark);
                if ended.is_told {
                    self.unclosed -= 1;
                    self.handler.end()?;
                }
            }
            if node >= recording.nodes[top].end {
                return Ok(());
            }
            let (end, namespaces_mark) = (recording.nodes[node].end, namespaces.mark());
            recording.bindings(node).iter().for_each(|(prefix, uri)| namespaces.bind(prefix, uri.clone()));
            match recording.excerpts.get(&node) {
                Some(excerpt) => {
                    self.inner_inclusion(recording, node, excerpt)?;
                    open.push(Open { end, namespaces_mark, is_told: false });
                    node = end;
                }
                None => {
                    let is_told = self.tell(recording, node, &namespaces, base.filter(|_| node == top))?;
                    open.push(Open { end, namespaces_mark, is_told });
                    node += 1;
                }
            }
        }
    }

    fn inner_inclusion(&mut self, recording: &Recording, node: usize, excerpt: &Excerpt) -> Result<()> {
        let located = |error: Error| error.at(recording.location(node));
        let Some(cause) = self.follow(excerpt).map_err(located)? else { return Ok(()) };
        let is_fallback =
            |&child: &usize| recording.name(child).is_some_and(|name| is_xinclude(name, "fallback"));
        let fallback =
            recording.children(node).find(is_fallback).ok_or_else(|| located(without_fallback(&cause)))?;
        let nesting = self.parser.enter(Nested::Entity(std::ptr::from_ref(excerpt) as usize), || cause)?;
        recording.children(fallback).try_for_each(|child| self.subtree(recording, child, None))?;
        self.parser.nesting.truncate(nesting);
        Ok(())
    }

    /// Tells a text or a start tag, and says whether it was a tag.
    fn tell(
        &mut self,
        recording: &Recording,
        node: usize,
        namespaces: &Namespaces,
        base: Option<&str>,
    ) -> Result<bool> {
        let location = recording.location(node);
        match &recording.nodes[node].kind {
            NodeKind::Document => Ok(false),
            NodeKind::Text(span) => {
                let text = &recording.strings[span.clone()];
                self.parser.budget.spend(text.len())?;
                if self.handler.wants_text() {
                    self.handler
                        .text(text, Passage::new(text, true, Some(&location), Some(self.origin)).place(0));
                }
                Ok(false)
            }
            NodeKind::Element { name, .. } => {
                let (text, names, written) =
                    (&recording.strings, &recording.names, recording.attributes(node));
                self.parser
                    .budget
                    .spend(written.iter().map(|attribute| 1 + attribute.value(text).len()).sum())?;
                let passage = Passage::new("", true, Some(&location), Some(self.origin));
                let place = passage.place(0);
                let element = Element {
                    name,
                    place,
                    written,
                    text,
                    names,
                    namespaces,
                    dtd: &recording.dtd,
                    has_defaults: true,
                };
                match base {
                    Some(base) => start_with_base(self.handler, &element, base)?,
                    None => self.handler.start(&element)?,
                }
                self.unclosed += 1;
                Ok(true)
            }
        }
    }
}

//! The text of a DTD: a stack of files and parameter entities, read token by token.

use std::sync::Arc;

use dtdsim_core::syntax;
use dtdsim_core::{Error, Location, Result};
use dtdsim_files::Resource;

use super::Parameter;

/// A file or a parameter entity that is being read.
pub struct Frame {
    pub text: Arc<str>,
    pub at: usize,
    /// The parameter entity that this is, if any.
    pub entity: Option<Arc<Parameter>>,
    /// The file that this is; `None` for an internal entity.
    pub file: Option<Box<File>>,
    /// Tells it from every other frame, even of the same entity.
    pub serial: usize,
    /// Whether this lies outside the document, where the rules are wider.
    pub is_outside: bool,
    /// Whether it was referred to inside a declaration, and so may end inside one.
    pub is_inline: bool,
}

/// The file of a frame. Its lines are counted as far as they have been asked for.
pub struct File {
    resource: Resource,
    counted: usize,
    location: Location,
}

impl File {
    /// `resource`, in which the frame's text starts at `start`.
    pub fn new(resource: Resource, start: Location) -> Box<Self> {
        Box::new(Self { resource, counted: 0, location: start })
    }

    pub fn whole(resource: &Resource) -> Box<Self> {
        Self::new(resource.clone(), Location::new(resource.path(), 1, 1))
    }
}

impl Frame {
    /// `text`, as part of the document itself.
    pub fn of(text: Arc<str>) -> Self {
        Self { text, at: 0, entity: None, file: None, serial: 0, is_outside: false, is_inline: false }
    }
}

/// The frames being read, innermost last. A token never spans two.
pub struct Input {
    pub current: Frame,
    outer: Vec<Frame>,
    pushed: usize,
}

impl Input {
    pub fn new(file: Frame) -> Self {
        Self { current: file, outer: Vec::new(), pushed: 0 }
    }

    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    pub fn push(&mut self, frame: Frame) {
        self.pushed += 1;
        self.outer.push(std::mem::replace(&mut self.current, Frame { serial: self.pushed, ..frame }));
    }

    /// Leaves the innermost frame, unless it is the only one.
    pub fn pop(&mut self) -> bool {
        self.outer.pop().map(|frame| self.current = frame).is_some()
    }

    fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::once(&self.current).chain(self.outer.iter().rev())
    }

    pub fn is_open(&self, entity: &Arc<Parameter>) -> bool {
        self.frames().flat_map(|frame| &frame.entity).any(|open| Arc::ptr_eq(open, entity))
    }

    /// The file against which relative paths resolve.
    pub fn base(&self) -> &Resource {
        &self.frames().find_map(|frame| frame.file.as_ref()).expect("the outermost frame is a file").resource
    }

    /// The place reached in the innermost file.
    pub fn location(&mut self) -> Location {
        let mut frames = std::iter::once(&mut self.current).chain(self.outer.iter_mut().rev());
        let innermost =
            frames.find_map(|frame| Some((frame.file.as_mut()?, &frame.text.as_bytes()[..frame.at])));
        let (file, read) = innermost.expect("the outermost frame is a file");
        file.location.advance(&read[file.counted..]);
        file.counted = read.len();
        file.location.clone()
    }

    /// Places `error` in the innermost file, and names the entities between there and the fault.
    pub fn locate(&mut self, error: Error) -> Error {
        if error.location().is_some() {
            return error;
        }
        let location = self.location();
        let entities = self.frames().take_while(|frame| frame.file.is_none()).flat_map(|frame| &frame.entity);
        let through: String = entities.map(|entity| format!(", in %{};", entity.name)).collect();
        error.reworded(|cause| format!("{cause}{through}")).at(location)
    }

    #[inline]
    pub fn rest(&self) -> &str {
        &self.current.text[self.current.at..]
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.current.text.as_bytes().get(self.current.at).copied()
    }

    #[inline]
    pub fn advance(&mut self, len: usize) {
        self.current.at += len;
    }

    /// Consumes `token` if it comes next.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.current.text.as_bytes()[self.current.at..].starts_with(token.as_bytes());
        self.advance(if is_next { token.len() } else { 0 });
        is_next
    }

    #[inline]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(token)) }
    }

    /// The error for something other than `wanted` coming next.
    #[cold]
    pub fn expected(&self, wanted: &str) -> Error {
        let found: String = self.rest().chars().take_while(|c| !matches!(c, '\r' | '\n')).take(16).collect();
        Error::malformed(match found.as_str() {
            "" if self.rest().is_empty() => format!("expected {wanted}, but the text ends"),
            "" => format!("expected {wanted}, but the line ends"),
            sgml if ["--", "- -", "- O", "O O"].iter().any(|start| sgml.starts_with(start)) => {
                format!("expected {wanted}, but found `{found}`, which is SGML and not XML")
            }
            _ => format!("expected {wanted}, but found `{found}`"),
        })
    }

    /// Consumes white space in this frame, and says whether there was any.
    #[inline]
    pub fn eat_space(&mut self) -> bool {
        let len = syntax::space_len(self.rest());
        self.advance(len);
        len > 0
    }

    /// Consumes what `leading` finds, which is `wanted`, unless it finds nothing.
    #[inline]
    pub fn word(&mut self, leading: fn(&str) -> &str, wanted: &str) -> Result<&str> {
        let (start, len) = (self.current.at, leading(self.rest()).len());
        if len == 0 {
            return Err(self.expected(wanted));
        }
        self.advance(len);
        Ok(&self.current.text[start..start + len])
    }

    #[inline]
    pub fn name(&mut self) -> Result<&str> {
        self.word(syntax::leading_name, "a name")
    }

    /// Consumes a quoted literal and gives what is inside the quotes.
    pub fn quoted(&mut self) -> Result<&str> {
        let Some(len) = syntax::split_quoted(self.rest()).map(|(inside, _)| inside.len()) else {
            return Err(self.expected("text in matching quotes"));
        };
        let start = self.current.at + 1;
        self.advance(len + 2);
        Ok(&self.current.text[start..start + len])
    }
}

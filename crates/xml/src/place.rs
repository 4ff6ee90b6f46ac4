//! Where in a document an event happens. Lines and columns are counted only when asked for.

use std::cell::{Cell, OnceCell};

use dtdsim_core::location::characters;
use dtdsim_core::{Location, syntax};

use crate::lines::LineEnds;

/// A place in a document.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub(super) passage: &'a Passage<'a>,
    pub(super) offset: usize,
}

impl<'a> Place<'a> {
    /// The text from here to the end of the passage.
    #[inline]
    pub(super) fn rest(&self) -> &'a str {
        &self.passage.text[self.offset..]
    }

    /// The place so many `bytes` further on.
    pub(super) fn after(self, bytes: usize) -> Self {
        Self { offset: self.offset + bytes, ..self }
    }

    /// The line in the document itself: for what an entity or inclusion brings, the line that asks for it.
    #[inline]
    pub fn line(&self) -> u64 {
        match self.passage.origin {
            Some(origin) => origin.line(),
            None => self.file_and_line().1,
        }
    }

    /// The line that is reached after `blank` bytes of white space, if they are written here.
    #[inline]
    pub fn line_after(&self, blank: usize) -> u64 {
        self.after(syntax::space_len(self.rest()).min(blank)).line()
    }

    /// The file in which it is written, which may be one that the document pulls in, and the line there.
    #[inline]
    pub fn file_and_line(&self) -> (&str, u64) {
        let passage = self.passage;
        let Some(start) = passage.start else {
            return passage.origin.as_ref().map_or(("", 0), Place::file_and_line);
        };
        (&start.file, start.line + passage.line_ends_before(self.offset))
    }

    /// The column on that line, in characters. Places asked for in order cost one pass over the text.
    pub fn column(&self) -> u64 {
        match self.passage.start {
            Some(start) => self.passage.column_at(self.offset, start),
            None => self.passage.origin.map_or(0, |origin| origin.column()),
        }
    }

    /// The file, line and column.
    pub fn location(&self) -> Location {
        let (file, line) = self.file_and_line();
        Location { file: file.into(), line, column: self.column() }
    }
}

/// Text that is being parsed: a window on a file, or an internal entity's replacement.
pub(super) struct Passage<'a> {
    pub text: &'a str,
    /// Whether nothing follows it in its file or entity.
    pub is_last: bool,
    /// Where it starts, if in a file.
    start: Option<&'a Location>,
    /// The reference that led here, if this is not the document itself.
    origin: Option<Place<'a>>,
    line_ends: OnceCell<LineEnds>,
    /// The offset last asked for and its column, since the next question is nearly always about one soon after.
    column: Cell<Option<(usize, u64)>>,
}

impl<'a> Passage<'a> {
    pub fn new(text: &'a str, is_last: bool, start: Option<&'a Location>, origin: Option<Place<'a>>) -> Self {
        Self { text, is_last, start, origin, line_ends: OnceCell::new(), column: Cell::default() }
    }

    pub fn place(&'a self, offset: usize) -> Place<'a> {
        Place { passage: self, offset }
    }

    fn column_at(&self, offset: usize, start: &Location) -> u64 {
        let on_the_way = self.column.get().filter(|&(known, _)| known <= offset);
        let (from, column) = on_the_way.unwrap_or((0, start.column));
        let bytes = self.text.as_bytes();
        let is_within_crlf = bytes[..offset].ends_with(b"\r") && bytes[offset..].starts_with(b"\n");
        let passed = &bytes[from..(offset - usize::from(is_within_crlf)).max(from)];
        let column = match memchr::memrchr2(b'\n', b'\r', passed) {
            Some(line_end) => 1 + characters(&bytes[from + line_end + 1..offset]),
            None => column + characters(&bytes[from..offset]),
        };
        self.column.set(Some((offset, column)));
        column
    }

    #[inline]
    fn line_ends_before(&self, offset: usize) -> u64 {
        if offset == 0 { 0 } else { self.line_ends.get_or_init(|| LineEnds::of(self.text)).before(offset) }
    }
}

//! From tags to elements, as libxml2 2.14 nests them, and the choice of the table among those.

use html5gum::State;

use crate::table::{Spans, TableBuilder};
use crate::tags::Tag;

/// libxml2 stops at an element that would lie deeper, and keeps what it has.
const DEEPEST: usize = 256;

/// Follows a document's open elements, and passes on those of its first table.
pub struct Nesting<'b, 'v> {
    pub table: &'b mut TableBuilder<'v>,
    open: Vec<Tag>,
    has_had_head: bool,
    has_had_body: bool,
    /// Misplaced `html`, `head` and `body` tags, each of which cancels one end tag of the three.
    misplaced: usize,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    BeforeTable,
    InTable,
    Done,
}

impl<'b, 'v> Nesting<'b, 'v> {
    /// What encloses the table.
    const ABOVE_TABLE: [Tag; 2] = [Tag::HTML, Tag::BODY];

    pub fn new(table: &'b mut TableBuilder<'v>) -> Self {
        let progress = Progress::BeforeTable;
        Self { table, open: Vec::new(), has_had_head: false, has_had_body: false, misplaced: 0, progress }
    }

    /// Whether the rest of the document is of no account.
    pub fn is_done(&self) -> bool {
        self.progress == Progress::Done
    }

    /// Gives the state in which the tokenizer goes on, if that is not the usual one.
    pub fn start_tag(&mut self, tag: Tag, spans: Spans, is_self_closing: bool) -> Option<State> {
        self.make_way_for(tag);
        let is_misplaced = match tag {
            Tag::HTML => !self.open.is_empty(),
            Tag::HEAD => self.open.len() != 1,
            Tag::BODY => self.open.contains(&Tag::BODY),
            _ => false,
        };
        if is_misplaced {
            self.misplaced += 1;
        } else {
            self.push(tag, spans);
        }
        let rules = tag.rules();
        if is_self_closing || rules.is_void {
            self.pop();
            return None;
        }
        rules.text_state
    }

    pub fn end_tag(&mut self, tag: Tag) {
        if self.misplaced > 0 && matches!(tag, Tag::HTML | Tag::HEAD | Tag::BODY) {
            self.misplaced -= 1;
            return;
        }
        let is_reached = |&open: &Tag| open == tag || open.rules().rank > tag.rules().rank;
        if let Some(depth) = self.open.iter().rposition(is_reached).filter(|&depth| self.open[depth] == tag) {
            self.pop_to(depth);
        }
    }

    pub fn text(&mut self, text: &[u8]) {
        if self.progress == Progress::InTable {
            self.table.text(text);
        } else if matches!(self.open.last(), None | Some(&(Tag::HTML | Tag::HEAD)))
            && !text.trim_ascii().is_empty()
        {
            self.make_way_for(Tag::P);
        }
    }

    /// Ends the elements that are still open.
    pub fn finish(&mut self) {
        self.pop_to(0);
    }

    /// Ends the elements that `tag` ends, and starts those that it implies.
    fn make_way_for(&mut self, tag: Tag) {
        let rules = tag.rules();
        while self.open.last().is_some_and(|&open| rules.ends(open)) {
            self.pop();
        }
        if self.has_had_body || tag == Tag::HTML {
            return;
        }
        if self.open.is_empty() {
            self.push(Tag::HTML, Spans::default());
        }
        if rules.is_metadata && self.open.len() == 1 {
            if !self.has_had_head {
                self.push(Tag::HEAD, Spans::default());
            }
        } else if !rules.is_frame && !matches!(tag, Tag::HEAD | Tag::BODY) && !self.open.contains(&Tag::HEAD)
        {
            self.push(Tag::BODY, Spans::default());
        }
    }

    fn push(&mut self, tag: Tag, spans: Spans) {
        if self.open.len() == DEEPEST {
            return self.finish();
        }
        if self.progress == Progress::BeforeTable && tag == Tag::TABLE && self.open == Self::ABOVE_TABLE {
            self.progress = Progress::InTable;
        }
        if self.progress == Progress::InTable {
            self.table.open(tag, spans);
        }
        self.has_had_head |= tag == Tag::HEAD;
        self.has_had_body |= tag == Tag::BODY;
        self.open.push(tag);
    }

    fn pop(&mut self) {
        self.open.pop();
        let is_in_table = self.progress == Progress::InTable;
        if is_in_table {
            self.table.close();
        }
        if self.open.is_empty() || (is_in_table && self.open == Self::ABOVE_TABLE) {
            self.progress = Progress::Done;
        }
    }

    fn pop_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            self.pop();
        }
    }
}

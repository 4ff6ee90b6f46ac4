//! A table as TEDS sees it: a tree of elements whose leaves, the `td`s, hold strings of symbols.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::tags::Tag;
use crate::{TableFlaw, Teds, tokens};

/// The number of a character, or of a tag within a cell. ASCII stands for itself.
pub type Symbol = u32;
const ASCII_SYMBOLS: usize = 128;

#[derive(Default)]
pub struct Table {
    /// In postorder.
    pub nodes: Vec<Node>,
    /// The content of all cells, end to end.
    symbols: Vec<Symbol>,
    /// How many elements lie below the root, with those inside cells.
    pub elements: usize,
}

pub struct Node {
    pub kind: Kind,
    /// The leftmost leaf under it.
    pub first: usize,
    content: Range<usize>,
}

/// Nodes of different kinds cost 1 to relabel, whatever they hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    tag: Tag,
    spans: [i64; 2],
}

impl Table {
    pub fn parse(html: &str, options: &Teds, vocabulary: &mut Vocabulary) -> Result<Self, TableFlaw> {
        let mut builder = TableBuilder::new(options, vocabulary);
        tokens::read(html, &mut builder);
        if builder.table.nodes.is_empty() {
            Err(TableFlaw::NoTable)
        } else if builder.has_bad_span {
            Err(TableFlaw::Span)
        } else {
            Ok(builder.table)
        }
    }

    pub fn content(&self, node: &Node) -> &[Symbol] {
        &self.symbols[node.content.clone()]
    }
}

/// A tag's `colspan` and `rowspan`.
#[derive(Clone, Copy, Default)]
pub struct Spans {
    written: [Option<i64>; 2],
    is_bad: bool,
}

impl Spans {
    /// Takes note of any attribute. Of two with one name, the first counts.
    pub fn add(&mut self, name: &[u8], value: &[u8]) {
        let span = match name {
            b"colspan" => &mut self.written[0],
            b"rowspan" => &mut self.written[1],
            _ => return,
        };
        if span.is_none() {
            *span = String::from_utf8_lossy(value).trim().parse().ok();
            self.is_bad |= span.is_none();
        }
    }
}

/// Numbers the tags and symbols of the two tables alike.
#[derive(Default)]
pub struct Vocabulary {
    unknown_tags: FxHashMap<Box<[u8]>, Tag>,
    symbols: FxHashMap<Token, Symbol>,
}

#[derive(PartialEq, Eq, Hash)]
enum Token {
    Character(char),
    Start(Tag),
    End(Tag),
}

impl Vocabulary {
    /// One more than the highest symbol.
    pub fn symbols(&self) -> usize {
        ASCII_SYMBOLS + self.symbols.len()
    }

    pub fn tag(&mut self, name: &[u8]) -> Tag {
        Tag::known(name).unwrap_or_else(|| {
            let next = Tag(Tag::FIRST_UNKNOWN + self.unknown_tags.len() as u32);
            *self.unknown_tags.entry(name.into()).or_insert(next)
        })
    }

    fn symbol(&mut self, token: Token) -> Symbol {
        let next = self.symbols() as Symbol;
        *self.symbols.entry(token).or_insert(next)
    }

    fn character(&mut self, character: char) -> Symbol {
        match character {
            '\0' => self.symbol(Token::Character(char::REPLACEMENT_CHARACTER)),
            '\x01'..='\x7F' => character.into(),
            _ => self.symbol(Token::Character(character)),
        }
    }
}

/// Builds a table from its elements and text, in document order.
pub struct TableBuilder<'v> {
    pub vocabulary: &'v mut Vocabulary,
    wants_content: bool,
    unwrapped: Vec<Tag>,
    table: Table,
    open: Vec<Open>,
    is_in_cell: bool,
    /// Whether text is content here. The reference loses what directly follows a cell within a cell.
    takes_text: bool,
    /// The text since the last tag. It comes in pieces that may split a character.
    text: Vec<u8>,
    has_bad_span: bool,
}

enum Open {
    Node(Node),
    InCell(Tag),
    Unwrapped,
}

impl<'v> TableBuilder<'v> {
    fn new(options: &Teds, vocabulary: &'v mut Vocabulary) -> Self {
        let tag = |name: &String| vocabulary.tag(name.to_ascii_lowercase().as_bytes());
        Self {
            unwrapped: options.unwrap.iter().map(tag).collect(),
            vocabulary,
            wants_content: !options.structure_only,
            table: Table::default(),
            open: Vec::new(),
            is_in_cell: false,
            takes_text: false,
            text: Vec::new(),
            has_bad_span: false,
        }
    }

    pub fn open(&mut self, tag: Tag, spans: Spans) {
        let is_root = self.open.is_empty();
        if !is_root && self.unwrapped.contains(&tag) {
            return self.open.push(Open::Unwrapped);
        }
        self.table.elements += usize::from(!is_root);
        if self.is_in_cell {
            self.end_text(Some(Token::Start(tag)));
            self.open.push(Open::InCell(tag));
        } else {
            self.is_in_cell = tag == Tag::TD;
            let spans = if self.is_in_cell { spans } else { Spans::default() };
            self.has_bad_span |= spans.is_bad;
            let kind = Kind { tag, spans: spans.written.map(|span| span.unwrap_or(1)) };
            let start = self.table.symbols.len();
            self.open.push(Open::Node(Node { kind, first: self.table.nodes.len(), content: start..start }));
        }
        self.takes_text = self.is_in_cell && self.wants_content;
    }

    pub fn text(&mut self, text: &[u8]) {
        if self.takes_text {
            self.text.extend_from_slice(text);
        }
    }

    pub fn close(&mut self) {
        match self.open.pop() {
            Some(Open::InCell(tag)) => {
                self.end_text((tag != Tag::UNK).then_some(Token::End(tag)));
                self.takes_text = self.wants_content && tag != Tag::TD;
            }
            Some(Open::Node(mut node)) => {
                if self.is_in_cell {
                    self.end_text(None);
                    node.content.end = self.table.symbols.len();
                }
                (self.is_in_cell, self.takes_text) = (false, false);
                self.table.nodes.push(node);
            }
            Some(Open::Unwrapped) | None => {}
        }
    }

    /// Adds the text so far to the cell, and then `tag`.
    fn end_text(&mut self, tag: Option<Token>) {
        if !self.wants_content {
            return;
        }
        let text = String::from_utf8_lossy(&self.text);
        self.table.symbols.extend(text.chars().map(|character| self.vocabulary.character(character)));
        self.table.symbols.extend(tag.map(|tag| self.vocabulary.symbol(tag)));
        self.text.clear();
    }
}

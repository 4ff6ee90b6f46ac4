//! Building a document from its parts, in order.

use dtdsim_core::{Error, Label, Result, syntax};

use super::{Declaration, Doctype, Document, Kind, Name, Record, Slot};
use crate::hash;

/// A word of prose with the space after it, roughly.
const BYTES_A_WORD: usize = 6;

/// A place in [`Document::names`].
#[derive(Clone, Copy)]
pub struct NameId(u32);

/// Builds a [`Document`] from its parts, in document order.
pub struct Builder {
    document: Document,
    /// The open nodes, from the document node on.
    open: Vec<Open>,
    /// Where the text that is being read starts.
    text_start: usize,
}

struct Open {
    id: usize,
    /// Whether there is text that is not blank anywhere within it.
    holds_words: bool,
    last_child_holds_words: bool,
    /// Whether its latest text is blank and follows a child that holds words.
    has_space_after_words: bool,
    /// Whether a blank text parts two children that hold words.
    has_space_between_words: bool,
    /// Whether a blank text comes first or breaks the line, as indentation does.
    is_laid_out: bool,
}

impl Default for Builder {
    fn default() -> Self {
        let mut builder = Self { document: Document::default(), open: Vec::new(), text_start: 0 };
        let name = builder.add_name(Name::new("#document", ""));
        builder.push(Kind::Document, name, 1);
        builder
    }
}

impl Builder {
    /// Makes `name` usable. Add each name once.
    pub fn add_name(&mut self, name: Name) -> NameId {
        self.document.names.push(name);
        NameId(self.document.names.len() as u32 - 1)
    }

    /// Adds the DOCTYPE.
    pub fn doctype(&mut self, written: String) {
        self.document.doctype = Some(Doctype { written, place: self.document.records.len() - 1 });
    }

    /// Starts an element. Its declarations and attributes come next.
    pub fn open(&mut self, name: NameId, line: u32) {
        self.end_text();
        self.push(Kind::Element, name, line);
    }

    /// Adds a namespace declaration to the element that has just started.
    pub fn declare(&mut self, prefix: Label, namespace: Label) {
        let element = self.document.records.len() as u32 - 1;
        self.document.records[element as usize].has_declarations = true;
        self.document.declarations.push(Declaration { element, prefix, namespace });
    }

    /// Adds an attribute to the element that has just started.
    pub fn attribute(&mut self, name: NameId, value: &str) {
        let Document { records, names, slots, values, .. } = &mut self.document;
        values.push_str(value);
        slots.push(Slot { name: name.0, value_end: values.len() as u32 });
        let (name, Some(record)) = (&names[name.0 as usize], records.last_mut()) else { return };
        // A sum, since the order of attributes means nothing.
        record.hash = record.hash.wrapping_add(hash::of_text_after(name.key, value));
        record.weight = record.weight.saturating_add(words_in(value));
        if name.qualified.as_str() == "xml:space" && record.kind == Kind::Element {
            record.preserves_space = value == "preserve";
        }
    }

    /// Adds a comment or instruction.
    pub fn leaf(&mut self, kind: Kind, name: NameId, data: &str, line: u32) {
        self.end_text();
        self.push(kind, name, line);
        self.attribute(name, data);
        self.close();
    }

    /// Adds to the text.
    pub fn text(&mut self, text: &str) {
        self.document.text.push_str(text);
    }

    /// How many bytes of text there are so far.
    pub fn text_len(&self) -> usize {
        self.document.text.len()
    }

    /// Ends the innermost element.
    pub fn close(&mut self) {
        self.end_text();
        let Some(closed) = self.open.pop() else { return };
        let Document { records, text, .. } = &mut self.document;
        let size = records.len() - closed.id;
        let record = &mut records[closed.id];
        record.size = size as u32;
        record.text_end = text.len() as u32;
        // In `<p><b>big</b> <i>dog</i></p>` the space is all that parts two words.
        let runs_inline = closed.has_space_between_words && !closed.is_laid_out;
        record.keeps_space = record.has_text || record.preserves_space || runs_inline || size == 1;

        let (hash, weight) = (record.hash, record.weight);
        let Some(parent) = self.open.last_mut() else { return };
        parent.holds_words |= closed.holds_words;
        parent.has_space_between_words |= parent.has_space_after_words && closed.holds_words;
        parent.last_child_holds_words = closed.holds_words;
        parent.has_space_after_words = false;
        let record = &mut records[parent.id];
        record.hash = hash::then(record.hash, hash);
        record.weight = record.weight.saturating_add(weight);
    }

    /// Fails once the document has outgrown its 32-bit offsets.
    pub fn check_size(&self) -> Result<()> {
        let Document { records, text, slots, values, .. } = &self.document;
        if records.len().max(text.len()).max(slots.len()).max(values.len()) >= i32::MAX as usize {
            return Err(Error::limit("a document to compare or patch holds at most 2 GB of text"));
        }
        Ok(())
    }

    /// The document, once every element has ended.
    pub fn finish(mut self) -> Document {
        self.close();
        self.document
    }

    fn push(&mut self, kind: Kind, name: NameId, line: u32) {
        let Document { records, names, text, slots, .. } = &mut self.document;
        let parent = self.open.last().map_or(0, |parent| parent.id);
        self.open.push(Open {
            id: records.len(),
            holds_words: false,
            last_child_holds_words: false,
            has_space_after_words: false,
            has_space_between_words: false,
            is_laid_out: false,
        });
        records.push(Record {
            hash: hash::then(names[name.0 as usize].key, kind as u64),
            size: 1,
            parent: parent as u32,
            name: name.0,
            line,
            text_start: text.len() as u32,
            text_end: text.len() as u32,
            first_slot: slots.len() as u32,
            weight: 1,
            kind,
            has_text: false,
            has_declarations: false,
            preserves_space: records.get(parent).is_some_and(|parent| parent.preserves_space),
            keeps_space: false,
        });
    }

    /// Takes account of the text since the last markup.
    fn end_text(&mut self) {
        let Document { records, text, .. } = &mut self.document;
        let piece = &text[std::mem::replace(&mut self.text_start, text.len())..];
        let Some(open) = self.open.last_mut().filter(|_| !piece.is_empty()) else { return };
        let words = &piece[syntax::space_len(piece)..];
        if words.is_empty() {
            let is_first = records.len() == open.id + 1;
            open.is_laid_out = open.is_laid_out || is_first || piece.contains('\n');
            open.has_space_after_words = open.last_child_holds_words;
            return;
        }
        let words = words.trim_ascii_end();
        let record = &mut records[open.id];
        record.hash = hash::then(record.hash, hash::of_text(words));
        record.weight = record.weight.saturating_add(words_in(words));
        record.has_text = true;
        open.holds_words = true;
    }
}

fn words_in(text: &str) -> u32 {
    1 + (text.len() / BYTES_A_WORD) as u32
}

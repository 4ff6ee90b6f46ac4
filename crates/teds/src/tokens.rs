//! Gathers html5gum's pieces into tags. Of the attributes, only the spans are kept.

use html5gum::{Emitter, Error, State, Tokenizer};

use crate::nesting::Nesting;
use crate::table::{Spans, TableBuilder};

/// Tells `table` the content of the first table in `html`.
pub fn read(html: &str, table: &mut TableBuilder) {
    let mut nesting = Nesting::new(table);
    let gatherer = Gatherer { nesting: &mut nesting, tag: WrittenTag::default(), text_only: Vec::new() };
    Tokenizer::new_with_emitter(html.trim_start_matches('\u{FEFF}'), gatherer).next();
    nesting.finish();
}

/// The one token that the tokenizer yields, so that it stops there.
struct EndOfTable;

struct Gatherer<'n, 'b, 'v> {
    nesting: &'n mut Nesting<'b, 'v>,
    tag: WrittenTag,
    /// The name of the last element that holds text alone, which only its own end tag ends.
    text_only: Vec<u8>,
}

#[derive(Default)]
struct WrittenTag {
    name: Vec<u8>,
    is_end: bool,
    is_self_closing: bool,
    attribute_name: Vec<u8>,
    attribute_value: Vec<u8>,
    spans: Spans,
}

impl WrittenTag {
    fn begin(&mut self, is_end: bool) {
        self.name.clear();
        (self.is_end, self.is_self_closing, self.spans) = (is_end, false, Spans::default());
    }

    fn end_attribute(&mut self) {
        self.spans.add(&self.attribute_name, &self.attribute_value);
        self.attribute_name.clear();
        self.attribute_value.clear();
    }
}

impl Emitter for Gatherer<'_, '_, '_> {
    type Token = EndOfTable;

    fn pop_token(&mut self) -> Option<EndOfTable> {
        self.nesting.is_done().then_some(EndOfTable)
    }

    fn emit_string(&mut self, text: &[u8]) {
        self.nesting.text(text);
    }

    fn init_start_tag(&mut self) {
        self.tag.begin(false);
    }

    fn init_end_tag(&mut self) {
        self.tag.begin(true);
    }

    fn push_tag_name(&mut self, piece: &[u8]) {
        self.tag.name.extend_from_slice(piece);
    }

    fn init_attribute(&mut self) {
        self.tag.end_attribute();
    }

    fn push_attribute_name(&mut self, piece: &[u8]) {
        self.tag.attribute_name.extend_from_slice(piece);
    }

    fn push_attribute_value(&mut self, piece: &[u8]) {
        self.tag.attribute_value.extend_from_slice(piece);
    }

    fn set_self_closing(&mut self) {
        self.tag.is_self_closing = true;
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.tag.end_attribute();
        let tag = self.nesting.table.vocabulary.tag(&self.tag.name);
        if self.tag.is_end {
            self.nesting.end_tag(tag);
            return None;
        }
        let state = self.nesting.start_tag(tag, self.tag.spans, self.tag.is_self_closing)?;
        self.text_only.clone_from(&self.tag.name);
        Some(state)
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag.is_end && self.tag.name == self.text_only
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    // Errors, comments, DOCTYPEs and instructions count for nothing.
    fn emit_error(&mut self, _: Error) {}
    fn emit_eof(&mut self) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn set_force_quirks(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}

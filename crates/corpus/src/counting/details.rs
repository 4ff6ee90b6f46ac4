//! What is taken from a document besides its transitions, and where one record ends and the next starts.

use std::collections::VecDeque;
use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_core::format::Format;
use dtdsim_xml::{Element, Name};
use rustc_hash::FxHashSet;

use super::samples::Samples;
use super::selector::{Selecting, Selector};
use super::{Sampling, Wants};
use crate::inventory::Notes;

/// The details of one document.
#[derive(Default)]
pub struct Details {
    /// The label and line of its first node.
    pub opening: Option<(Label, u64)>,
    /// The value to group it by.
    pub selected: Option<String>,
    pub samples: Samples,
    pub fields: Notes,
    /// Its elements as written, whatever the view.
    pub written: FxHashSet<Name>,
}

impl Details {
    fn clear(&mut self) {
        (self.opening, self.selected) = (None, None);
        self.samples.clear();
        self.fields.clear();
        self.written.clear();
    }
}

/// Takes the details of one document after another, as tags arrive.
///
/// A schema may hold tags back from the counter, so the details of finished records wait here for their counts.
pub struct Recorder<'r> {
    wants: Wants,
    /// Whether it wants the format of some leaves, and whether of all.
    wants_formats: bool,
    lists_formats: bool,
    by_record: bool,
    selecting: Option<Selecting<'r>>,
    pub path: Arc<str>,
    /// How many nodes are open.
    depth: usize,
    leaf: Leaf,
    pub current: Details,
    waiting: VecDeque<Details>,
    /// Cleared details, kept for their memory.
    spare: Details,
}

/// The innermost open node, while it has no child.
#[derive(Default)]
struct Leaf {
    /// `None` if there is none, or its format is not wanted.
    label: Option<Label>,
    is_sampled: bool,
    line: u64,
    /// Its text, from the first character that is not blank.
    text: String,
    is_long: bool,
}

impl<'r> Recorder<'r> {
    pub fn new(wants: Wants, by_record: bool, selector: Option<&'r Selector>) -> Self {
        let (path, depth, leaf, current, waiting, spare) = Default::default();
        let selecting = selector.map(|selector| Selecting::new(selector, by_record));
        let lists_formats = wants.fields.is_some_and(|listing| listing.formats);
        let wants_formats = lists_formats || wants.samples == Sampling::AttributesAndText;
        Self {
            wants,
            wants_formats,
            lists_formats,
            by_record,
            selecting,
            path,
            depth,
            leaf,
            current,
            waiting,
            spare,
        }
    }

    /// Whether it needs to hear of tags at all.
    pub fn is_needed(&self) -> bool {
        self.by_record
            || self.selecting.is_some()
            || self.wants.samples != Sampling::None
            || self.wants.fields.is_some()
    }

    pub fn wants_text(&self) -> bool {
        self.wants_formats || self.selecting.as_ref().is_some_and(Selecting::wants_text)
    }

    /// Starts a file.
    pub fn reset(&mut self, path: Arc<str>) {
        (self.path, self.depth, self.leaf.label) = (path, 0, None);
        self.current.clear();
        self.waiting.clear();
        self.selecting.iter_mut().for_each(Selecting::reset);
    }

    /// An element starts, which is a `node` unless the view drops it.
    #[inline(always)]
    pub fn start(&mut self, element: &Element, node: Option<&Label>, line: u64) {
        if let Some(label) = node {
            if self.depth == 0 {
                self.open_tree(label, line);
            }
            self.depth += 1;
            let is_sampled = match self.wants.samples {
                Sampling::AttributesAndText => self.current.samples.meet_tag(label, element, line),
                Sampling::Attributes if element.has_specifications() => {
                    self.current.samples.meet_tag(label, element, line);
                    false
                }
                _ => false,
            };
            if self.wants_formats {
                self.leaf.label = (is_sampled || self.lists_formats).then(|| label.clone());
                (self.leaf.is_sampled, self.leaf.line, self.leaf.is_long) = (is_sampled, line, false);
                self.leaf.text.clear();
            }
            if let Some(listing) = self.wants.fields {
                self.current.fields.meet_tag(label, element, listing, line);
            }
        }
        if self.wants.declared && !self.current.written.contains(element.name) {
            self.current.written.insert(element.name.clone());
        }
        if let Some(selecting) = &mut self.selecting {
            selecting.start(element);
        }
    }

    #[inline(never)]
    fn open_tree(&mut self, label: &Label, line: u64) {
        if self.by_record {
            if self.current.opening.is_some() {
                self.current.selected = self.selecting.as_mut().and_then(Selecting::take_value);
                let next = std::mem::take(&mut self.spare);
                self.waiting.push_back(std::mem::replace(&mut self.current, next));
            }
            self.selecting.iter_mut().for_each(Selecting::open_record);
        }
        self.current.opening.get_or_insert_with(|| (label.clone(), line));
    }

    /// The innermost open element ends.
    #[inline(always)]
    pub fn end(&mut self, is_node: bool) {
        if let Some(selecting) = &mut self.selecting {
            selecting.end();
        }
        self.depth -= usize::from(is_node);
        if let Some(label) = self.leaf.label.take_if(|_| is_node) {
            self.close_leaf(&label);
        }
    }

    #[inline(never)]
    fn close_leaf(&mut self, label: &Label) {
        let Leaf { line, ref text, is_long, is_sampled, .. } = self.leaf;
        let format = if is_long { Format::TEXT } else { Format::of(text) };
        if is_sampled && (is_long || !text.is_empty()) {
            self.current.samples.meet_leaf(label, format, line);
        }
        if let Some(listing) = self.wants.fields.filter(|listing| listing.formats) {
            self.current.fields.meet_leaf(label, format, listing, line);
        }
    }

    /// A piece of text, which `is_in_tree` unless the view drops it.
    #[inline]
    pub fn text(&mut self, text: &str, is_in_tree: bool) {
        if let Some(selecting) = &mut self.selecting {
            selecting.text(text);
        }
        if is_in_tree && self.leaf.label.is_some() && !self.leaf.is_long {
            self.leaf.push(text);
        }
    }

    /// Hands `visit` the details of the earliest record that waits for its counts.
    pub fn pass_on(&mut self, visit: impl FnOnce(&Details, &Arc<str>)) {
        if let Some(mut details) = self.waiting.pop_front() {
            visit(&details, &self.path);
            details.clear();
            self.spare = details;
        }
    }

    /// The file has ended, which completes the current details.
    pub fn finish(&mut self) {
        self.current.selected = self.selecting.as_mut().and_then(Selecting::take_last_value);
    }
}

impl Leaf {
    fn push(&mut self, piece: &str) {
        let piece = if self.text.is_empty() { piece.trim_ascii_start() } else { piece };
        let up_to_last_word = piece.trim_ascii_end().len();
        self.is_long = up_to_last_word > 0 && self.text.len() + up_to_last_word > Format::LONGEST_VALUE;
        if !self.is_long && self.text.len() <= Format::LONGEST_VALUE {
            self.text.push_str(piece);
        }
    }
}

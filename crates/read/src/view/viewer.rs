//! Applying a view to the events of a document.

use dtdsim_core::memo::Memo;
use dtdsim_core::{Label, Result, syntax};
use dtdsim_xml::{Element, Handler, Name, Place};

use super::labels::AttributeLabels;
use super::sightings::spellings;
use super::{Sightings, TextLabel, View};

/// Decides, event by event, which nodes a document's trees have. One for each thread.
///
/// A sink calls [`Viewer::enter`] or [`Viewer::leave`] at each tag, and for a node asks for the text before it
/// and its label. [`Viewer::feeding`] does that for a [`NodeSink`].
pub struct Viewer<'v> {
    view: &'v View,
    sightings: &'v Sightings,
    /// Whether every element is a node, and whether it goes by its local name.
    keeps_all: bool,
    keeps_names: bool,
    /// If not, every text leaf is on line 0.
    pub wants_lines: bool,
    rule_numbers: Memo<Name, u32>,
    rules: Vec<Rule>,
    attribute_labels: AttributeLabels<'v>,
    /// The label of the latest element that had attributes in it.
    latest_label: Label,
    /// For each open element: whether it is a node, and where its content stands. Empty if all are nodes.
    open: Vec<(bool, Zone)>,
    text: String,
    /// The line on which the run of text so far stops being blank.
    text_line: Option<u64>,
    text_leaf: Label,
    /// Room in which to collapse a text.
    collapsed: String,
}

/// A run of text as a node.
#[derive(Clone, Debug)]
pub struct TextLeaf {
    /// `#text`, or the text itself.
    pub label: Label,
    /// The line on which it starts.
    pub line: u64,
}

/// What a view says of the elements of one name.
pub struct Rule {
    /// Their label, but for any attributes.
    pub label: Label,
    /// Whether `--root` names them.
    pub is_root: bool,
    /// Whether `--ignore` does.
    pub is_ignored: bool,
    /// Whether `--unwrap` does.
    pub is_unwrapped: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Zone {
    /// Outside every `--root` element.
    Outside,
    /// Where the next element that is kept starts a tree.
    Treetop,
    InTree,
    Ignored,
}

impl<'v> Viewer<'v> {
    /// A viewer that records in `sightings` the names it meets.
    pub fn new(view: &'v View, sightings: &'v Sightings) -> Self {
        Self {
            view,
            sightings,
            keeps_all: view.root.is_empty() && view.ignore.is_empty() && view.unwrap.is_empty(),
            keeps_names: view.attr.is_empty() && view.rename.is_empty() && !view.namespaces,
            wants_lines: true,
            rule_numbers: Memo::default(),
            rules: Vec::new(),
            attribute_labels: AttributeLabels::new(view, sightings),
            latest_label: Label::default(),
            open: Vec::new(),
            text: String::new(),
            text_line: None,
            text_leaf: Label::new("#text"),
            collapsed: String::new(),
        }
    }

    /// Forgets a document that broke off.
    pub fn reset(&mut self) {
        self.open.clear();
        self.attribute_labels.forget_document();
        self.take_text();
    }

    /// Whether the view has text leaves.
    #[inline]
    pub fn wants_text(&self) -> bool {
        self.view.text.is_some()
    }

    /// Whether text in the innermost open element lies in a tree.
    #[inline]
    pub fn keeps_text(&self) -> bool {
        self.keeps_all || matches!(self.open.last(), Some((_, Zone::InTree)))
    }

    /// What the view says of the elements called `name`.
    pub fn rule(&mut self, name: &Name) -> &Rule {
        let number = self.rule_number(name);
        &self.rules[number]
    }

    /// Whether nothing that the innermost open element holds can be a node.
    pub fn ignores_content(&self) -> bool {
        matches!(self.open.last(), Some((_, Zone::Ignored)))
    }

    /// An element starts. Says whether it is a node.
    #[inline(always)]
    pub fn enter(&mut self, element: &Element) -> bool {
        self.keeps_all || self.enter_by_rule(element)
    }

    fn enter_by_rule(&mut self, element: &Element) -> bool {
        let number = self.rule_number(element.name);
        let rule = &self.rules[number];
        let top = if self.view.root.is_empty() { Zone::Treetop } else { Zone::Outside };
        let (is_node, zone) = match self.open.last().map_or(top, |&(_, zone)| zone) {
            Zone::Ignored => (false, Zone::Ignored),
            _ if rule.is_ignored => (false, Zone::Ignored),
            Zone::Outside if !rule.is_root => (false, Zone::Outside),
            Zone::Outside if rule.is_unwrapped => (false, Zone::Treetop),
            zone if rule.is_unwrapped => (false, zone),
            _ => (true, Zone::InTree),
        };
        self.open.push((is_node, zone));
        is_node
    }

    /// The innermost open element ends. Says whether it was a node.
    #[inline(always)]
    pub fn leave(&mut self) -> bool {
        self.keeps_all || self.open.pop().is_some_and(|(is_node, _)| is_node)
    }

    /// What `element` is called as a node.
    #[inline(always)]
    pub fn label<'l>(&'l mut self, element: &'l Element) -> &'l Label {
        if self.keeps_names { &element.name.local } else { self.label_by_rule(element) }
    }

    fn label_by_rule(&mut self, element: &Element) -> &Label {
        let number = self.rule_number(element.name);
        let tag = &self.rules[number].label;
        if self.view.attr.is_empty() || !(element.has_specifications() || element.may_have_defaults()) {
            return tag;
        }
        let Some(label) = self.attribute_labels.of(number, tag, element) else { return tag };
        self.latest_label = label;
        &self.latest_label
    }

    /// A piece of text.
    #[inline]
    pub fn text(&mut self, text: &str, place: Place) {
        if !self.wants_text() || !self.keeps_text() {
            return;
        }
        if self.text_line.is_none() {
            let blank = syntax::space_len(text);
            if blank == text.len() {
                return;
            }
            self.text_line = Some(if self.wants_lines { place.line_after(blank) } else { 0 });
        }
        if self.view.text == Some(TextLabel::Content) {
            self.text.push_str(text);
        }
    }

    /// The leaf for the run of text that a node's tag ends, unless that is blank.
    ///
    /// Text runs on past the elements that the view drops, as though they had never been there.
    #[inline(always)]
    pub fn take_text(&mut self) -> Option<TextLeaf> {
        let line = self.text_line.take()?;
        let label = if self.text.is_empty() { self.text_leaf.clone() } else { self.take_content() };
        Some(TextLeaf { label, line })
    }

    fn take_content(&mut self) -> Label {
        self.collapsed.clear();
        syntax::push_collapsed(&mut self.collapsed, &self.text);
        self.text.clear();
        Label::owned(&self.collapsed)
    }

    #[inline]
    fn rule_number(&mut self, name: &Name) -> usize {
        self.rule_numbers.get(name).copied().unwrap_or_else(|| self.learn_rule(name)) as usize
    }

    #[cold]
    fn learn_rule(&mut self, name: &Name) -> u32 {
        let spellings = spellings(name);
        self.sightings.element(&spellings);
        let is_in = |names: &[String]| spellings.iter().any(|spelling| names.contains(spelling));
        let View { root, ignore, unwrap, rename, namespaces, .. } = self.view;
        let new_name = spellings.iter().rev().find_map(|spelling| rename.get(spelling));
        let label = match (new_name, name.namespace.as_str()) {
            (Some(new), _) if new.starts_with('{') => Label::new(new),
            (new, uri) if *namespaces && !uri.is_empty() => {
                Label::new(&format!("{{{uri}}}{}", new.map_or(name.local.as_str(), String::as_str)))
            }
            (Some(new), _) => Label::new(new),
            // A prefix that nothing binds is all there is to tell its namespace by.
            (None, _) if *namespaces => name.qualified.clone(),
            (None, _) => name.local.clone(),
        };
        let number = self.rules.len() as u32;
        self.rules.push(Rule {
            label,
            is_root: is_in(root),
            is_ignored: is_in(ignore),
            is_unwrapped: is_in(unwrap),
        });
        self.rule_numbers.insert(name.clone(), number);
        number
    }

    /// A handler for one document, which tells `sink` the nodes of its trees.
    pub fn feeding<'a, S: NodeSink>(&'a mut self, sink: &'a mut S) -> Viewed<'a, 'v, S> {
        self.reset();
        Viewed { viewer: self, sink }
    }
}

/// Receives the nodes of a document's trees, in order.
pub trait NodeSink {
    /// A node starts, which stands for `element`.
    fn open(&mut self, label: Label, element: &Element);
    /// A text leaf starts and ends.
    fn text(&mut self, leaf: TextLeaf);
    /// The innermost open node ends.
    fn close(&mut self);
}

/// See [`Viewer::feeding`].
pub struct Viewed<'a, 'v, S> {
    viewer: &'a mut Viewer<'v>,
    sink: &'a mut S,
}

impl<S: NodeSink> Viewed<'_, '_, S> {
    #[inline(always)]
    fn flush_text(&mut self) {
        if let Some(leaf) = self.viewer.take_text() {
            self.sink.text(leaf);
        }
    }
}

impl<S: NodeSink> Handler for Viewed<'_, '_, S> {
    fn start(&mut self, element: &Element) -> Result<()> {
        if self.viewer.enter(element) {
            self.flush_text();
            self.sink.open(self.viewer.label(element).clone(), element);
        }
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        if self.viewer.leave() {
            self.flush_text();
            self.sink.close();
        }
        Ok(())
    }

    fn ignores_content(&self) -> bool {
        self.viewer.ignores_content()
    }

    fn wants_text(&self) -> bool {
        self.viewer.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.viewer.text(text, place);
    }
}

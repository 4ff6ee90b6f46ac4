//! Applying a view to the events of a document.

use dtdsim_core::memo::Memo;
use dtdsim_core::{Label, Result, syntax};
use dtdsim_xml::{Attribute, Element, Handler, Name, Place};
use smallvec::SmallVec;

use super::sightings::{attribute_spellings, spellings};
use super::{Sightings, TextLabel, View};

/// Decides, event by event, which nodes a document's trees have. One for each thread.
pub struct Viewer<'v> {
    view: &'v View,
    sightings: &'v Sightings,
    is_default: bool,
    /// If not, every text leaf is on line 0.
    pub wants_lines: bool,
    rules: Memo<Name, Rule>,
    /// Whether an attribute of an element joins its label.
    labelling: Memo<(Name, Name), bool>,
    /// For each open element: its label if it is a node, and where its content stands.
    open: Vec<(Option<Label>, Zone)>,
    text: String,
    /// The line on which the run of text so far stops being blank.
    text_line: Option<u64>,
    text_leaf: Label,
    /// Room in which to spell a label.
    label: String,
}

/// What a start or end tag does to the tree.
#[derive(Clone, Debug, Default)]
pub struct Effect {
    /// A leaf that comes first, for the run of text that the tag ends.
    pub text: Option<TextLeaf>,
    /// The node that the tag opens or closes, if the view keeps the element.
    pub node: Option<Label>,
}

/// A run of text as a node.
#[derive(Clone, Debug)]
pub struct TextLeaf {
    /// `#text`, or the text itself.
    pub label: Label,
    /// The line on which it starts.
    pub line: u64,
}

#[derive(Clone)]
struct Rule {
    label: Label,
    is_root: bool,
    is_ignored: bool,
    is_unwrapped: bool,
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
        let (rules, labelling, open, text, text_line, label) = Default::default();
        let (is_default, text_leaf) = (*view == View::default(), Label::new("#text"));
        Self {
            view,
            sightings,
            is_default,
            wants_lines: true,
            rules,
            labelling,
            open,
            text,
            text_line,
            text_leaf,
            label,
        }
    }

    /// Forgets a document that broke off.
    pub fn reset(&mut self) {
        self.open.clear();
        self.take_text();
    }

    /// Whether the view has text leaves.
    pub fn wants_text(&self) -> bool {
        self.view.text.is_some()
    }

    /// An element starts.
    #[inline]
    pub fn start(&mut self, element: &Element) -> Effect {
        if self.is_default {
            self.open.push((Some(element.name.local.clone()), Zone::InTree));
            return Effect { text: None, node: Some(element.name.local.clone()) };
        }
        self.start_with_options(element)
    }

    fn start_with_options(&mut self, element: &Element) -> Effect {
        let rule = self.rule(&element.name);
        let label =
            if self.view.attr.is_empty() { rule.label } else { self.with_attributes(rule.label, element) };
        let top = if self.view.root.is_empty() { Zone::Treetop } else { Zone::Outside };
        let (node, zone) = match self.open.last().map_or(top, |&(_, zone)| zone) {
            Zone::Ignored => (None, Zone::Ignored),
            _ if rule.is_ignored => (None, Zone::Ignored),
            Zone::Outside if !rule.is_root => (None, Zone::Outside),
            Zone::Outside if rule.is_unwrapped => (None, Zone::Treetop),
            zone if rule.is_unwrapped => (None, zone),
            _ => (Some(label), Zone::InTree),
        };
        self.open.push((node.clone(), zone));
        self.effect(node)
    }

    /// The innermost open element ends.
    #[inline]
    pub fn end(&mut self) -> Effect {
        let node = self.open.pop().and_then(|(node, _)| node);
        self.effect(node)
    }

    /// Text runs on past the elements that the view drops, as though they had never been there.
    #[inline]
    fn effect(&mut self, node: Option<Label>) -> Effect {
        Effect { text: if node.is_some() && self.wants_text() { self.take_text() } else { None }, node }
    }

    /// A piece of text.
    pub fn text(&mut self, text: &str, place: Place) {
        if !self.wants_text() || !matches!(self.open.last(), Some((_, Zone::InTree))) {
            return;
        }
        if self.text_line.is_none() {
            let blank = syntax::space_len(text);
            self.text_line =
                (blank < text.len()).then(|| if self.wants_lines { place.line_after(blank) } else { 0 });
        }
        if self.view.text == Some(TextLabel::Content) {
            self.text.push_str(text);
        }
    }

    fn take_text(&mut self) -> Option<TextLeaf> {
        let leaf = self.text_line.take().map(|line| {
            let label = if self.text.is_empty() {
                self.text_leaf.clone()
            } else {
                self.label.clear();
                syntax::push_collapsed(&mut self.label, &self.text);
                Label::owned(&self.label)
            };
            TextLeaf { label, line }
        });
        self.text.clear();
        leaf
    }

    #[inline]
    fn rule(&mut self, name: &Name) -> Rule {
        self.rules.get(name).cloned().unwrap_or_else(|| self.learn_rule(name))
    }

    #[cold]
    fn learn_rule(&mut self, name: &Name) -> Rule {
        let spellings = spellings(name);
        self.sightings.element(&spellings);
        let is_in = |names: &[String]| spellings.iter().any(|spelling| names.contains(spelling));
        let label = match (self.view.namespaces, name.namespace.as_str()) {
            (false, _) => name.local.clone(),
            // A prefix that nothing binds is all there is to tell its namespace by.
            (true, "") => name.qualified.clone(),
            (true, _) => Label::new(&spellings[2]),
        };
        let View { root, ignore, unwrap, .. } = self.view;
        let rule =
            Rule { label, is_root: is_in(root), is_ignored: is_in(ignore), is_unwrapped: is_in(unwrap) };
        self.rules.insert(name.clone(), rule.clone());
        rule
    }

    /// `label[name=value]`, with a bracket for each attribute, in alphabetical order.
    fn with_attributes(&mut self, label: Label, element: &Element) -> Label {
        let mut wanted = SmallVec::<[Attribute; 2]>::new();
        element.attributes().for_each(|attribute| {
            let names = (element.name.clone(), attribute.name.clone());
            if self.labelling.get(&names).copied().unwrap_or_else(|| self.learn_labelling(names)) {
                wanted.push(attribute);
            }
        });
        if wanted.is_empty() {
            return label;
        }
        fn opening<'a>(attribute: &'a Attribute) -> impl Iterator<Item = u8> + 'a {
            attribute.name.qualified.as_str().bytes().chain(*b"=")
        }
        wanted.sort_by(|a, b| opening(a).cmp(opening(b)));
        self.label.replace_range(.., label.as_str());
        for Attribute { name, value } in &wanted {
            self.label.extend(["[", name.qualified.as_str(), "="]);
            syntax::push_collapsed(&mut self.label, value);
            self.label.push(']');
        }
        Label::new(&self.label)
    }

    #[cold]
    fn learn_labelling(&mut self, (element, attribute): (Name, Name)) -> bool {
        let spellings = attribute_spellings(&element, &attribute);
        self.sightings.attribute(&spellings);
        let is_wanted = spellings.iter().any(|spelling| self.view.attr.contains(spelling));
        self.labelling.insert((element, attribute), is_wanted);
        is_wanted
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

impl<S: NodeSink> Handler for Viewed<'_, '_, S> {
    fn start(&mut self, element: &Element) -> Result<()> {
        let effect = self.viewer.start(element);
        effect.text.into_iter().for_each(|leaf| self.sink.text(leaf));
        effect.node.into_iter().for_each(|label| self.sink.open(label, element));
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let effect = self.viewer.end();
        effect.text.into_iter().for_each(|leaf| self.sink.text(leaf));
        effect.node.into_iter().for_each(|_| self.sink.close());
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.viewer.wants_text()
    }

    fn text(&mut self, text: &str, place: Place) {
        self.viewer.text(text, place);
    }
}

//! Writing XML, with whatever namespace declarations its names need.

use std::fmt::Write;

use dtdsim_core::Label;
use rustc_hash::FxHashMap;

use super::{Kind, Name, Node, REFERENCE, Step};

/// A start tag.
pub struct Tag<'t> {
    pub name: &'t Name,
    /// Each prefix with its namespace.
    pub declarations: Vec<(&'t Label, &'t Label)>,
    pub attributes: Vec<(&'t Name, &'t str)>,
}

impl<'t> Tag<'t> {
    pub fn of(element: Node<'t>) -> Self {
        Self {
            name: element.name(),
            declarations: element
                .declarations()
                .iter()
                .map(|found| (&found.prefix, &found.namespace))
                .collect(),
            attributes: element.attributes().map(|found| (found.name, found.value)).collect(),
        }
    }
}

#[derive(Default)]
pub struct XmlWriter {
    pub out: String,
    /// Whether to leave out a declaration of what is in force already.
    pub drops_repeats: bool,
    /// Whether a reference to an unread entity has been written.
    pub has_reference: bool,
    /// For each prefix, what the open elements bind it to, outermost first.
    bindings: FxHashMap<Label, Vec<Label>>,
    /// The prefixes that the open elements declare.
    declared: Vec<Label>,
    /// Each open element's name as written, and how many prefixes were declared before it.
    open: Vec<(Label, usize)>,
    /// Whether the last start tag still lacks its `>`.
    is_in_tag: bool,
    /// Whether names are written as they are, whatever is declared.
    is_excerpt: bool,
}

impl XmlWriter {
    /// Writes `node` with all that it holds.
    pub fn node(&mut self, node: Node) {
        self.node_up_to(node, usize::MAX);
    }

    /// The first `bytes` or so of `node`, for a person who knows the namespaces around it.
    pub fn excerpt(node: Node, bytes: usize) -> String {
        let mut writer = Self { is_excerpt: true, ..Self::default() };
        writer.node_up_to(node, bytes);
        if writer.out.len() > bytes {
            writer.out.truncate(writer.out.floor_char_boundary(bytes));
            writer.out.push('…');
        }
        writer.out
    }

    fn node_up_to(&mut self, node: Node, bytes: usize) {
        self.begin(node);
        for step in node.content() {
            if self.out.len() > bytes {
                return;
            }
            match step {
                Step::Open(inner) => self.begin(inner),
                Step::Text(_, span) => self.text(&node.document().text()[span]),
                Step::Close(inner) if inner.is_element() => self.end(),
                Step::Close(_) => {}
            }
        }
        if node.is_element() {
            self.end();
        }
    }

    /// Writes an element's start tag, or the whole of any other node.
    pub fn begin(&mut self, node: Node) {
        self.finish_tag();
        // Writing to a string cannot fail.
        let _ = match (node.kind(), node.data()) {
            (Kind::Comment, data) => write!(self.out, "<!--{data}-->"),
            (Kind::Instruction, "") => write!(self.out, "<?{}?>", node.name().qualified),
            (Kind::Instruction, data) => write!(self.out, "<?{} {data}?>", node.name().qualified),
            (Kind::Element | Kind::Document, _) => return self.start(&Tag::of(node)),
        };
    }

    pub fn start(&mut self, tag: &Tag) {
        self.finish_tag();
        let mark = self.declared.len();
        for &(prefix, namespace) in &tag.declarations {
            if !(self.drops_repeats && self.means(prefix, namespace)) {
                self.bind(prefix, namespace);
            }
        }
        let name = self.spell(tag.name, true, mark);
        let attributes = Vec::from_iter(
            tag.attributes.iter().map(|&(name, value)| (self.spell(name, false, mark), value)),
        );
        self.out.push('<');
        self.out.push_str(name.as_str());
        for index in mark..self.declared.len() {
            let prefix = &self.declared[index];
            let name = if prefix.as_str().is_empty() { "xmlns".into() } else { format!("xmlns:{prefix}") };
            let namespace = self.bound(prefix).to_owned();
            self.attribute(&name, &namespace);
        }
        attributes.iter().for_each(|(name, value)| self.attribute(name.as_str(), value));
        self.open.push((name, mark));
        self.is_in_tag = true;
    }

    pub fn end(&mut self) {
        let Some((name, mark)) = self.open.pop() else { return };
        if std::mem::take(&mut self.is_in_tag) {
            self.out.push_str("/>");
        } else {
            self.out.extend(["</", name.as_str(), ">"]);
        }
        for prefix in self.declared.drain(mark..) {
            self.bindings.entry(prefix).or_default().pop();
        }
    }

    pub fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.finish_tag();
            self.escaped(text, |byte| matches!(byte, b'&' | b'<' | b'>' | 0..=8 | 11..=31));
        }
    }

    /// Writes a space and `name="value"`.
    pub fn attribute(&mut self, name: &str, value: &str) {
        self.out.extend([" ", name, "=\""]);
        self.escaped(value, |byte| matches!(byte, b'&' | b'<' | b'"' | 0..=31));
        self.out.push('"');
    }

    pub fn finish_tag(&mut self) {
        if std::mem::take(&mut self.is_in_tag) {
            self.out.push('>');
        }
    }

    fn escaped(&mut self, mut text: &str, is_special: impl Fn(u8) -> bool) {
        while let Some(at) = text.bytes().position(&is_special) {
            self.out.push_str(&text[..at]);
            match char::from(text.as_bytes()[at]) {
                '&' => self.out.push_str("&amp;"),
                '<' => self.out.push_str("&lt;"),
                '>' => self.out.push_str("&gt;"),
                '"' => self.out.push_str("&quot;"),
                REFERENCE => {
                    self.has_reference = true;
                    self.out.push('&');
                }
                control => self.out.push_str(&format!("&#{};", u32::from(control))),
            }
            text = &text[at + 1..];
        }
        self.out.push_str(text);
    }

    /// How to write `name` in a tag whose own declarations start at `mark`: with its own prefix if that
    /// means the right thing, else with another that does, else with one declared for it.
    fn spell(&mut self, name: &Name, is_element: bool, mark: usize) -> Label {
        let Name { qualified, prefix, local, namespace, .. } = name;
        let is_plain = namespace.as_str().is_empty();
        let needs_nothing =
            prefix.as_str() == "xml" || name.unbound_prefix().is_some() || is_plain && !is_element;
        if needs_nothing || self.is_excerpt || self.means(prefix, namespace) {
            return qualified.clone();
        }
        let suits =
            |other: &&Label| self.means(other, namespace) && (is_element || !other.as_str().is_empty());
        let in_scope = self.declared.iter().rev().find(suits).filter(|_| !is_plain).cloned();
        let prefix = in_scope.unwrap_or_else(|| {
            // Another name in this tag may rely on what the prefix means now.
            let is_free = if is_element {
                !self.declared[mark..].contains(prefix)
            } else {
                self.bound(prefix).is_empty()
            };
            let mut invented = (1..).map(|number| Label::from(format!("ns{number}").as_str()));
            let unused = || invented.find(|prefix| self.bound(prefix).is_empty()).unwrap_or_default();
            let prefix = Some(prefix.clone()).filter(|_| is_free).unwrap_or_else(unused);
            self.bind(&prefix, namespace);
            prefix
        });
        if prefix.as_str().is_empty() { local.clone() } else { format!("{prefix}:{local}").as_str().into() }
    }

    fn bind(&mut self, prefix: &Label, namespace: &Label) {
        self.bindings.entry(prefix.clone()).or_default().push(namespace.clone());
        self.declared.push(prefix.clone());
    }

    fn bound(&self, prefix: &Label) -> &str {
        self.bindings.get(prefix).and_then(|bound| bound.last()).map_or("", |namespace| namespace.as_str())
    }

    fn means(&self, prefix: &Label, namespace: &Label) -> bool {
        let bound = self.bindings.get(prefix).and_then(|bound| bound.last());
        bound.map_or(namespace.as_str().is_empty(), |bound| bound == namespace)
    }
}

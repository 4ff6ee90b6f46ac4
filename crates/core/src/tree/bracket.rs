//! Bracket notation: `{a{b}{c}}`, with `\` before a brace or backslash in a label.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::braces::count_plain_nodes;
use super::{NamedTree, Tree, TreeBuilder, Visit};
use crate::syntax::Fault;
use crate::{Error, Label, Location, Result};

/// Reads a bracket file: one tree a line, with an optional class and a tab before it.
///
/// Blank lines are passed over. The tree on line N is named `file:N`.
pub fn parse_file(file: &Path, text: &str) -> Result<Vec<NamedTree>> {
    if is_json(text) || file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Err(Error::usage(NO_JSON).in_file(file));
    }
    let mut parser = Parser::default();
    let (mut trees, name) = (Vec::new(), file.display().to_string());
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    for (number, line) in (1..).zip(lines).filter(|(_, line)| !line.trim().is_empty()) {
        let (class, brackets) = match line.split_once('\t') {
            Some((class, brackets)) if !class.trim_start().starts_with('{') => (class.trim(), brackets),
            _ => ("", line),
        };
        let tree = parser.tree(brackets, number).map_err(|Fault { offset, error }| {
            let column = line[..line.len() - brackets.len() + offset].chars().count() + 1;
            error.at(Location::new(file, number.into(), column as u64))
        })?;
        let class = (!class.is_empty()).then(|| Label::new(class));
        trees.push(NamedTree {
            name: [&name, ":", itoa::Buffer::new().format(number)].concat(),
            class,
            tree,
        });
    }
    Ok(trees)
}

const NO_JSON: &str = "this is JSON, which dtdsim does not read; convert it to XML or to bracket trees";

/// Whether `text` starts with an array, or with an object's first key. Its braces would pass for a tree's.
#[inline]
fn is_json(text: &str) -> bool {
    let has_plain_label =
        matches!(text.as_bytes(), [b'{', next, ..] if next.is_ascii_graphic() && *next != b'"');
    !has_plain_label && starts_like_json(text)
}

fn starts_like_json(text: &str) -> bool {
    let text = text.trim_start();
    let Some(key) = text.strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"')) else {
        return text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[', '"']));
    };
    let mut ends = key.match_indices('"').filter(|&(at, _)| !key[..at].ends_with('\\'));
    ends.next().is_some_and(|(at, _)| key[at + 1..].trim_start().starts_with(':'))
}

/// Parses one tree after another.
#[derive(Default)]
pub struct Parser<'t> {
    builder: TreeBuilder,
    /// Labels by their spelling, escapes included.
    labels: FxHashMap<&'t str, Label>,
    line: u32,
    closed: Option<Tree>,
}

impl<'t> Parser<'t> {
    /// The tree that is all of `text`.
    pub fn parse(&mut self, text: &'t str) -> Result<Tree> {
        self.line = 0;
        feed(text, self).inspect_err(|_| self.builder = TreeBuilder::default())?;
        Ok(self.take_tree())
    }

    fn tree(&mut self, text: &'t str, line: u32) -> Result<Tree, Fault> {
        self.line = line;
        scan(text, self).map(|()| self.take_tree())
    }

    fn take_tree(&mut self) -> Tree {
        self.closed.take().expect("a scan ends by closing the root")
    }
}

impl<'t> Sink<'t> for Parser<'t> {
    fn open(&mut self, spelling: &'t str) {
        let label = self.labels.entry(spelling).or_insert_with(|| unescape(spelling));
        self.builder.open(label.clone(), self.line);
    }

    fn close(&mut self) {
        if let Some(tree) = self.builder.close() {
            self.closed = Some(tree);
        }
    }
}

/// Takes a tree's nodes in document order.
pub(super) trait Sink<'t> {
    fn open(&mut self, spelling: &'t str);
    fn close(&mut self);
}

/// The number of nodes of the tree that is all of `text`. It fails just where parsing would.
pub fn count_nodes(text: &str) -> Result<usize> {
    struct Count(usize);
    impl Sink<'_> for Count {
        fn open(&mut self, _: &str) {
            self.0 += 1;
        }
        fn close(&mut self) {}
    }
    if let Some(nodes) = count_plain_nodes(text.as_bytes()).filter(|_| !is_json(text)) {
        return Ok(nodes);
    }
    let mut count = Count(0);
    feed(text, &mut count).map(|()| count.0)
}

/// Hands `sink` the tree that is all of `text`.
pub(super) fn feed<'t>(text: &'t str, sink: &mut impl Sink<'t>) -> Result<()> {
    if is_json(text) {
        return Err(Error::usage(NO_JSON));
    }
    scan(text, sink).map_err(|Fault { offset, error }| {
        Error::malformed(format!("{} (at character {})", error.cause(), text[..offset].chars().count() + 1))
    })
}

/// tree ::= '{' label tree* '}'
fn scan<'t>(text: &'t str, sink: &mut impl Sink<'t>) -> Result<(), Fault> {
    let mut offset = if text.starts_with('{') { 0 } else { text.len() - text.trim_start().len() };
    if !text[offset..].starts_with('{') {
        return Err(Fault::new(offset, "a tree starts with {, and a class before it ends with a tab"));
    }
    let mut depth = 0_usize;
    loop {
        match text.as_bytes().get(offset) {
            Some(b'{') => {
                let spelling = label_spelling(&text[offset + 1..]);
                sink.open(spelling);
                offset += 1 + spelling.len();
                depth += 1;
            }
            Some(b'}') => {
                sink.close();
                offset += 1;
                depth -= 1;
                match depth {
                    0 if offset == text.len() || text[offset..].trim().is_empty() => return Ok(()),
                    0 => return Err(Fault::new(offset, "text after the end of the tree")),
                    _ => {}
                }
            }
            Some(_) => return Err(Fault::new(offset, "text after a child, where only { or } may follow")),
            None => return Err(Fault::new(offset, "the line ends before the tree's last }")),
        }
    }
}

/// The start of `text`, up to its first unescaped brace.
fn label_spelling(text: &str) -> &str {
    let mut escaped = false;
    let end = text.bytes().position(|byte| {
        let ends = !escaped && matches!(byte, b'{' | b'}');
        escaped = !escaped && byte == b'\\';
        ends
    });
    &text[..end.unwrap_or(text.len())]
}

/// A backslash before anything but a brace or a backslash stands for itself.
pub(super) fn unescape(spelling: &str) -> Label {
    let mut characters = spelling.chars().peekable();
    let mut label = String::with_capacity(spelling.len());
    while let Some(c) = characters.next() {
        label.push(characters.next_if(|&next| c == '\\' && needs_escape(next)).unwrap_or(c));
    }
    Label::new(&label)
}

fn needs_escape(c: char) -> bool {
    matches!(c, '{' | '}' | '\\')
}

impl FromStr for Tree {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Parser::default().parse(text)
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        for visit in self.walk(self.root()) {
            let Visit::Open(node) = visit else {
                text.push('}');
                continue;
            };
            text.push('{');
            let label = self.label(node).as_str();
            if label.bytes().fold(false, |any, byte| any | needs_escape(byte.into())) {
                text.extend(
                    label.chars().flat_map(|c| needs_escape(c).then_some('\\').into_iter().chain([c])),
                );
            } else {
                text.push_str(label);
            }
        }
        f.write_str(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_empty_labels_survive_a_round_trip() {
        let text = r"{a b{}{\{\\\}{é}}}";
        let tree: Tree = text.parse().unwrap();
        assert_eq!(tree.label(2).as_str(), r"{\}");
        assert_eq!(tree.to_string(), text);
    }

    #[test]
    fn a_file_names_its_trees_by_line_whatever_the_line_ends() {
        for end in ["\n", "\r\n", "\r"] {
            let trees = parse_file(Path::new("f"), &["{a}", "", "odd\t{b} ", ""].join(end)).unwrap();
            let seen: Vec<_> = trees.iter().map(|named| (named.name.as_str(), named.class.clone())).collect();
            assert_eq!(seen, [("f:1", None), ("f:3", Some("odd".into()))]);
        }
    }

    #[test]
    fn a_fault_has_its_line_and_column() {
        let error = parse_file(Path::new("f"), "{a}\nc\t{a{b}x}").unwrap_err();
        assert_eq!(error.to_string(), "f:2:8: text after a child, where only { or } may follow");
    }
}

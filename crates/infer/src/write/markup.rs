//! Indented XML.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use quick_xml::escape::escape;

/// The attributes of a tag. One whose value is `None` is left out.
pub type Attributes<'a> = &'a [(&'a str, Option<&'a str>)];

pub struct Markup {
    text: String,
    depth: usize,
}

impl Markup {
    /// A document that starts with the comment `heading`.
    pub fn new(heading: &str) -> Self {
        Self { text: format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", comment(heading)), depth: 0 }
    }

    /// An element with whatever `content` writes.
    pub fn element(&mut self, name: &str, attributes: Attributes, content: impl FnOnce(&mut Self)) {
        self.open(name, attributes);
        self.text += ">\n";
        let start = self.text.len();
        self.depth += 1;
        content(self);
        self.depth -= 1;
        if self.text.len() == start {
            self.text.replace_range(start - ">\n".len().., "/>\n");
        } else {
            self.indent();
            _ = writeln!(self.text, "</{name}>");
        }
    }

    pub fn empty(&mut self, name: &str, attributes: Attributes) {
        self.element(name, attributes, |_| {});
    }

    pub fn leaf(&mut self, name: &str, attributes: Attributes, text: &str) {
        self.open(name, attributes);
        _ = writeln!(self.text, ">{}</{name}>", escaped(text));
    }

    /// A comment on a line of its own, unless `text` is empty.
    pub fn comment(&mut self, text: &str) {
        if !text.is_empty() {
            self.indent();
            _ = writeln!(self.text, "{}", comment(text));
        }
    }

    pub fn blank_line(&mut self) {
        self.text.push('\n');
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn open(&mut self, name: &str, attributes: Attributes) {
        self.indent();
        _ = write!(self.text, "<{name}");
        for (key, value) in attributes.iter().filter_map(|&(key, value)| Some((key, value?))) {
            _ = write!(self.text, " {key}=\"{}\"", escaped(value));
        }
    }

    fn indent(&mut self) {
        self.text.extend(std::iter::repeat_n("  ", self.depth));
    }
}

/// `text` as an attribute's value, whose tabs and line ends would otherwise be read as spaces.
pub fn escaped(text: &str) -> String {
    escape(text).replace('\t', "&#9;").replace('\n', "&#10;").replace('\r', "&#13;")
}

/// The URI reference by which a file names its neighbour `name`.
pub fn address(name: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(name, RESERVED).to_string()
}

/// A comment cannot hold two hyphens in a row, as a name can.
pub fn comment(text: &str) -> String {
    format!("<!-- {} -->", text.replace("--", "- -").replace("--", "- -"))
}

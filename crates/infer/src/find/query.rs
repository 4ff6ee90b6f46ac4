//! What to look for, as `stats` and `explain` spell it.

use std::str::FromStr;

use dtdsim_core::syntax::is_name;
use dtdsim_core::{Error, Result};

/// A piece of markup, such as `div`, `div/head`, `div@type` or `div@type=chapter`.
///
/// | form | matches |
/// |---|---|
/// | `div/head+p` | a `p` straight after a `head`, in a `div` |
/// | `div/+head`, `div/p+`, `div/+` | a `head` that comes first; a `p` that comes last; a `div` without children |
/// | `@type`, `*/head` | any element will do |
/// | `date=1850` | an element without children whose text is this |
/// | `date@when~9999-99-99`, `date~9999` | a value of this format |
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub(super) parent: Option<String>,
    pub(super) position: Position,
    pub(super) element: String,
    pub(super) attribute: Option<String>,
    pub(super) test: Option<Test>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Position {
    Anywhere,
    First,
    After(String),
    Last,
    /// Not a position: the element has no children.
    Childless,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Test {
    Value(String),
    Format(String),
}

/// The name that any element or attribute has.
pub(super) const ANY: &str = "*";

impl FromStr for Query {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (path, test) = match split(text, &['=', '~']) {
            (path, Some(('=', value))) => (path, Some(Test::Value(value.into()))),
            (path, Some((_, format))) => (path, Some(Test::Format(format.into()))),
            (path, None) => (path, None),
        };
        let (path, attribute) = split(path.trim(), &['@']);
        let attribute = attribute.map(|(_, name)| name);
        // XPath's `div/@type` and `//div` mean the same here.
        let path = path.strip_prefix("//").unwrap_or(path);
        let path = path.strip_suffix('/').filter(|_| attribute.is_some()).unwrap_or(path);
        let (parent, position, element) = match split(path, &['/']) {
            ("", None) if attribute.is_some() => (None, Position::Anywhere, ANY),
            (element, None) => (None, Position::Anywhere, element),
            (parent, Some((_, children))) => match split(children, &['+']) {
                (child, None) => (Some(parent), Position::Anywhere, child),
                ("", Some((_, ""))) => (None, Position::Childless, parent),
                ("", Some((_, child))) => (Some(parent), Position::First, child),
                (child, Some((_, ""))) => (Some(parent), Position::Last, child),
                (before, Some((_, child))) => (Some(parent), Position::After(before.into()), child),
            },
        };
        let before = if let Position::After(before) = &position { Some(before.as_str()) } else { None };
        if ![parent, before, Some(element), attribute].into_iter().flatten().all(is_label) {
            let forms = "div, div/head, div@type or div@type=chapter";
            return Err(Error::usage(format!("`{text}` is no pattern; write it as {forms}")));
        }
        let (parent, attribute) = (parent.map(String::from), attribute.map(String::from));
        Ok(Self { parent, position, element: element.into(), attribute, test })
    }
}

/// `text` up to the first of `marks` that is not in brackets or braces, and then that mark and the rest.
fn split<'t>(text: &'t str, marks: &[char]) -> (&'t str, Option<(char, &'t str)>) {
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        match c {
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && marks.contains(&c) => {
                return (&text[..at], Some((c, &text[at + c.len_utf8()..])));
            }
            _ => {}
        }
    }
    (text, None)
}

/// Whether `text` is `*`, `#text`, or a name with any `{namespace}` before it and `[attribute=value]` after it.
fn is_label(text: &str) -> bool {
    let local = text.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or(text, |(_, local)| local);
    let name = local.split_once('[').filter(|_| local.ends_with(']')).map_or(local, |(name, _)| name);
    [ANY, "#text"].contains(&name) || is_name(name)
}

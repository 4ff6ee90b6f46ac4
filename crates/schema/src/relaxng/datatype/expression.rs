//! XML Schema's regular expressions (part 2, appendix F), run by regex-automata.

use std::sync::OnceLock;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;

const NAME_START: &str = r":A-Z_a-z\xC0-\xD6\xD8-\xF6\xF8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF\u3001-\uD7FF\uF900-\uFDCF\uFDF0-\uFFFD\U00010000-\U000EFFFF";
const NAME_REST: &str = r"\-.0-9\xB7\u0300-\u036F\u203F\u2040";

/// An expression that must match a whole value. It is compiled when first used, and most never are.
#[derive(Debug)]
pub(super) struct Expression {
    source: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Expression {
    pub fn new(source: &str) -> Self {
        Self { source: source.into(), compiled: OnceLock::new() }
    }

    /// Whether the source is an expression at all.
    pub fn is_well_formed(&self) -> bool {
        translate(&self.source).is_none_or(|translated| syntax::parse(&translated).is_ok())
    }

    /// Whether `value` matches. An expression with a Unicode block, or too large to compile, matches all.
    pub fn matches(&self, value: &str) -> bool {
        let compiled = self.compiled.get_or_init(|| Regex::new(&translate(&self.source)?).ok());
        compiled.as_ref().is_none_or(|regex| regex.is_match(value))
    }
}

/// `source` in the syntax of regex-automata, which has no Unicode blocks.
fn translate(source: &str) -> Option<String> {
    if source.contains(r"\p{Is") || source.contains(r"\P{Is") {
        return None;
    }
    let mut translated = String::new();
    // What ends each open class. `[^a-[b]]` becomes `[[^a]--[[b]]]`, so that `^` stops at the `-`.
    let mut closers = Vec::new();
    let mut characters = source.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, closers.last_mut()) {
            ('\\', _) => translated += &escape(characters.next()),
            ('[', _) => {
                translated += if characters.next_if_eq(&'^').is_some() { "[[^" } else { "[[" };
                closers.push("]]");
            }
            ('-', Some(closer)) if characters.peek() == Some(&'[') => {
                translated += "]--";
                *closer = "]";
            }
            (']', Some(_)) => translated.extend(closers.pop()),
            ('.', None) => translated += r"[^\n\r]",
            ('^' | '$' | '&' | '~', _) => translated.extend(['\\', character]),
            _ => translated.push(character),
        }
    }
    Some(format!("^(?:{translated})$"))
}

fn escape(letter: Option<char>) -> String {
    // A backslash at the very end escapes the closing parenthesis, which makes the whole malformed.
    let Some(letter) = letter else { return r"\".into() };
    let (members, is_negated) = match letter.to_ascii_lowercase() {
        's' => (r" \t\n\r".into(), letter == 'S'),
        'i' => (NAME_START.into(), letter == 'I'),
        'c' => ([NAME_START, NAME_REST].concat(), letter == 'C'),
        'w' => (r"\p{P}\p{Z}\p{C}".into(), letter == 'w'),
        _ => return format!("\\{letter}"),
    };
    format!("[{}{members}]", if is_negated { "^" } else { "" })
}

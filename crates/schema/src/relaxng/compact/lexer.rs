//! The tokens of the compact syntax.

use dtdsim_datatypes::is_local_name;
use std::fmt;

use dtdsim_core::syntax::is_name_char;

use crate::relaxng::syntax::{Place, Result};

const KEYWORDS: [&str; 19] = [
    "attribute",
    "default",
    "datatypes",
    "div",
    "element",
    "empty",
    "external",
    "grammar",
    "include",
    "inherit",
    "list",
    "mixed",
    "namespace",
    "notAllowed",
    "parent",
    "start",
    "string",
    "text",
    "token",
];

/// Longer ones first, since the first that fits is taken.
const SYMBOLS: [&str; 18] =
    ["|=", "&=", ">>", "=", "{", "}", "(", ")", "[", "]", ",", "&", "|", "?", "*", "+", "-", "~"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Symbol(&'static str),
    Keyword(&'static str),
    Identifier(String),
    /// `prefix:local`
    Prefixed(String, String),
    /// `prefix:*`
    AnyIn(String),
    Literal(String),
    End,
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Symbol(text) | Self::Keyword(text) => write!(f, "'{text}'"),
            Self::Identifier(name) => write!(f, "'{name}'"),
            Self::Prefixed(prefix, local) => write!(f, "'{prefix}:{local}'"),
            Self::AnyIn(prefix) => write!(f, "'{prefix}:*'"),
            Self::Literal(_) => f.write_str("a string"),
            Self::End => f.write_str("the end of the file"),
        }
    }
}

/// The tokens of `text`, of which the last is [`Token::End`].
pub(super) fn tokens(file: usize, text: &str) -> Result<Vec<(Place, Token)>> {
    let mut lexer = Lexer { text, at: Place { file, offset: 0 } };
    let mut tokens = Vec::new();
    while let Some(first) = lexer.skip_space() {
        tokens.push((lexer.at, lexer.token(first)?));
    }
    tokens.push((lexer.at, Token::End));
    Ok(tokens)
}

#[derive(Clone, Copy)]
struct Lexer<'t> {
    text: &'t str,
    at: Place,
}

impl Lexer<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at.offset..]
    }

    /// Takes a character. Escapes such as `\x{41}` count as their character everywhere.
    fn next(&mut self) -> Option<char> {
        let rest = self.rest();
        let (character, length) = match rest.chars().next()? {
            '\\' => escape(rest).unwrap_or(('\\', 1)),
            '\r' => ('\n', if rest.starts_with("\r\n") { 2 } else { 1 }),
            character => (character, character.len_utf8()),
        };
        self.at.offset += length;
        Some(character)
    }

    fn peek(mut self) -> Option<char> {
        self.next()
    }

    fn eat(&mut self, expected: &str) -> bool {
        let mut ahead = *self;
        let is_there = expected.chars().all(|character| ahead.next() == Some(character));
        if is_there {
            *self = ahead;
        }
        is_there
    }

    /// An escaped line feed does not end a line.
    fn is_at_line_end(&self) -> bool {
        self.rest().is_empty() || self.rest().starts_with(['\n', '\r'])
    }

    /// Skips white space and comments, and returns the character after them.
    fn skip_space(&mut self) -> Option<char> {
        loop {
            match self.peek()? {
                ' ' | '\t' | '\n' | '\r' => _ = self.next(),
                '#' => self.at.offset += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len()),
                other => return Some(other),
            }
        }
    }

    fn token(&mut self, first: char) -> Result<Token> {
        let start = self.at;
        if let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| self.eat(quote)) {
            return self.literal(start, quote);
        }
        if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| self.eat(symbol)) {
            return Ok(Token::Symbol(symbol));
        }
        if self.eat("\\") {
            return self.name().map(Token::Identifier);
        }
        if !is_name_char(first) {
            return Err(self.at.fault(format!("the character {first:?} is not allowed here")));
        }
        let name = self.name()?;
        Ok(if self.eat(":*") {
            Token::AnyIn(name)
        } else if self.eat(":") {
            Token::Prefixed(name, self.name()?)
        } else {
            KEYWORDS
                .into_iter()
                .find(|&keyword| keyword == name)
                .map_or(Token::Identifier(name), Token::Keyword)
        })
    }

    fn name(&mut self) -> Result<String> {
        let (start, mut name) = (self.at, String::new());
        while self.peek().is_some_and(|character| character != ':' && is_name_char(character)) {
            name.extend(self.next());
        }
        if is_local_name(&name) { Ok(name) } else { Err(start.fault("a name is needed here")) }
    }

    fn literal(&mut self, start: Place, quote: &str) -> Result<Token> {
        let mut text = String::new();
        while !self.eat(quote) {
            let is_cut_short = quote.len() == 1 && self.is_at_line_end();
            text.push(
                self.next()
                    .filter(|_| !is_cut_short)
                    .ok_or_else(|| start.fault("the string is not closed"))?,
            );
        }
        Ok(Token::Literal(text))
    }
}

/// The character that `\x{N}` at the start of `text` stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let digits = text.strip_prefix("\\x")?.trim_start_matches('x').strip_prefix('{')?;
    let after = digits.trim_start_matches(|c: char| c.is_ascii_hexdigit());
    let code = u32::from_str_radix(&digits[..digits.len() - after.len()], 16).ok()?;
    Some((char::from_u32(code)?, text.len() - after.strip_prefix('}')?.len()))
}

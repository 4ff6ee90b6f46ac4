//! The parser's steps through its tokens: words, literals, brackets and annotations.

use super::Parser;
use super::lexer::Token::{self, End, Identifier, Keyword, Literal, Prefixed, Symbol};
use crate::relaxng::syntax::{Fault, Place, Result};

impl Parser<'_, '_> {
    /// `identifierOrKeyword "=" literal`
    pub(super) fn assignment(&mut self) -> Result<(String, String)> {
        let name = self.word()?;
        self.expect(Symbol("="))?;
        Ok((name, self.literal()?))
    }

    /// `identifierOrKeyword`
    pub(super) fn word(&mut self) -> Result<String> {
        match self.take() {
            (_, Identifier(word)) => Ok(word),
            (_, Keyword(word)) => Ok(word.into()),
            found => Err(unexpected(found, "a name")),
        }
    }

    /// `literal ::= literalSegment ("~" literalSegment)*`
    pub(super) fn literal(&mut self) -> Result<String> {
        let first = self.segment()?;
        self.joined(first)
    }

    pub(super) fn joined(&mut self, mut text: String) -> Result<String> {
        while self.eat(Symbol("~")) {
            text += &self.segment()?;
        }
        Ok(text)
    }

    pub(super) fn segment(&mut self) -> Result<String> {
        match self.take() {
            (_, Literal(text)) => Ok(text),
            found => Err(unexpected(found, "a string")),
        }
    }

    /// Skips `"[" ... "]"`, whose content means nothing to validation.
    pub(super) fn skip_annotations(&mut self) -> Result<()> {
        let (start, mut depth) = (self.at(), 0_usize);
        while depth > 0 || *self.peek(0) == Symbol("[") {
            match self.take().1 {
                Symbol("[") => depth += 1,
                Symbol("]") => depth -= 1,
                End => return Err(start.fault("the annotation is not closed")),
                _ => {}
            }
        }
        Ok(())
    }

    /// Skips `(">>" name "[" ... "]")*`.
    pub(super) fn skip_following_annotations(&mut self) -> Result<()> {
        while self.eat(Symbol(">>")) {
            match (self.take(), self.peek(0)) {
                ((_, Identifier(_) | Keyword(_) | Prefixed(..)), Symbol("[")) => self.skip_annotations()?,
                (found, _) => return Err(unexpected(found, "an annotation element")),
            }
        }
        Ok(())
    }

    pub(super) fn braced<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(Symbol("{"))?;
        self.loader.descend(self.at())?;
        self.closed_by("}", parse).inspect(|_| self.loader.ascend())
    }

    pub(super) fn closed_by<T>(
        &mut self,
        closer: &'static str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let inside = parse(self)?;
        self.expect(Symbol(closer)).map(|()| inside)
    }

    pub(super) fn expect(&mut self, expected: Token) -> Result<()> {
        let found = self.take();
        if found.1 == expected { Ok(()) } else { Err(unexpected(found, &expected.to_string())) }
    }

    pub(super) fn eat(&mut self, token: Token) -> bool {
        let is_there = *self.peek(0) == token;
        self.next += usize::from(is_there);
        is_there
    }

    pub(super) fn take(&mut self) -> (Place, Token) {
        let taken = self.tokens[self.next].clone();
        self.next += usize::from(taken.1 != End);
        taken
    }

    pub(super) fn peek(&self, ahead: usize) -> &Token {
        self.tokens.get(self.next + ahead).map_or(&End, |(_, token)| token)
    }

    pub(super) fn at(&self) -> Place {
        self.tokens[self.next].0
    }
}

pub(super) fn unexpected((at, found): (Place, Token), expected: &str) -> Fault {
    at.fault(format!("expected {expected}, found {found}"))
}

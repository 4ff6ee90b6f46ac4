//! The part of XPath that selects the target of an operation (RFC 5261, section 4.1), and the tests by
//! name that `diff` prints.

use dtdsim_core::{Error, Result, syntax};

use crate::document::{Name, Node};

/// selector ::= '/'? (step '/')* (step | '@' name | 'namespace::' prefix)
pub struct Selector<'p> {
    pub steps: Vec<Step<'p>>,
    pub end: End<'p>,
}

pub enum End<'p> {
    /// The node that the steps lead to.
    Node,
    Attribute(Name),
    Namespace(&'p str),
}

/// step ::= test ('[' predicate ']')*
pub struct Step<'p> {
    pub test: Test<'p>,
    pub predicates: Vec<Predicate<'p>>,
}

pub enum Test<'p> {
    Named(Name),
    AnyElement,
    Text,
    Comment,
    Instruction(Option<&'p str>),
}

pub enum Predicate<'p> {
    Position(usize),
    Attribute(Name, &'p str),
    /// A child of this name has this text.
    Child(Name, &'p str),
    OwnText(&'p str),
    LocalName(&'p str),
    WrittenName(&'p str),
}

/// Reads selectors, with the prefixes that are in force at an operation.
pub struct Parser<'p> {
    rest: &'p str,
    operation: Node<'p>,
}

impl<'p> Parser<'p> {
    pub fn new(text: &'p str, operation: Node<'p>) -> Self {
        Self { rest: text.trim(), operation }
    }

    pub fn selector(mut self) -> Result<Selector<'p>> {
        let mut steps = Vec::new();
        self.take("/");
        let end = loop {
            if let Some(end) = self.end()? {
                break end;
            }
            steps.push(self.step()?);
            if !self.take("/") {
                break End::Node;
            }
        };
        if self.rest.is_empty() { Ok(Selector { steps, end }) } else { Err(self.unexpected()) }
    }

    fn end(&mut self) -> Result<Option<End<'p>>> {
        if self.take("@") {
            Ok(Some(End::Attribute(self.name(false)?)))
        } else if self.take("namespace::") {
            Ok(Some(End::Namespace(self.word()?)))
        } else {
            Ok(None)
        }
    }

    fn step(&mut self) -> Result<Step<'p>> {
        let test = if self.take("*") {
            Test::AnyElement
        } else if self.take("text()") {
            Test::Text
        } else if self.take("comment()") {
            Test::Comment
        } else if self.take("processing-instruction()") {
            Test::Instruction(None)
        } else if self.take("processing-instruction(") {
            let target = self.literal()?;
            self.expect(")")?;
            Test::Instruction(Some(target))
        } else if self.rest.starts_with("id(") {
            return Err(Error::malformed("id() is not supported in a selector; write a path with [@id='…']"));
        } else {
            Test::Named(self.name(true)?)
        };
        let mut predicates = Vec::new();
        while self.take("[") {
            predicates.push(self.predicate()?);
            self.expect("]")?;
        }
        Ok(Step { test, predicates })
    }

    /// predicate ::= digits | ('@' name | name | '.' | 'local-name()' | 'name()') '=' literal
    fn predicate(&mut self) -> Result<Predicate<'p>> {
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        if let Ok(position) = self.rest[..digits].parse() {
            self.rest = &self.rest[digits..];
            Ok(Predicate::Position(position))
        } else if self.take("@") {
            Ok(Predicate::Attribute(self.name(false)?, self.value()?))
        } else if self.take(".") {
            Ok(Predicate::OwnText(self.value()?))
        } else if self.take("local-name()") {
            Ok(Predicate::LocalName(self.value()?))
        } else if self.take("name()") {
            Ok(Predicate::WrittenName(self.value()?))
        } else {
            Ok(Predicate::Child(self.name(true)?, self.value()?))
        }
    }

    /// Unlike in XPath, an element's name without a prefix is in the patch's default namespace.
    fn name(&mut self, is_element: bool) -> Result<Name> {
        let written = self.word()?;
        let namespace = match written.split_once(':') {
            Some(("xml", _)) => "http://www.w3.org/XML/1998/namespace",
            None if !is_element => "",
            parts => {
                let prefix = parts.map_or("", |(prefix, _)| prefix);
                self.operation.namespace_of(prefix).map_or("", |namespace| namespace.as_str())
            }
        };
        Ok(Name::new(written, namespace))
    }

    fn word(&mut self) -> Result<&'p str> {
        let word = syntax::leading_name(self.rest);
        self.rest = &self.rest[word.len()..];
        if word.is_empty() { Err(self.unexpected()) } else { Ok(word) }
    }

    fn value(&mut self) -> Result<&'p str> {
        self.expect("=")?;
        self.literal()
    }

    fn literal(&mut self) -> Result<&'p str> {
        let quoted = |quote| self.rest.strip_prefix(quote)?.split_once(quote);
        let (literal, rest) = quoted('\'').or_else(|| quoted('"')).ok_or_else(|| self.unexpected())?;
        self.rest = rest;
        Ok(literal)
    }

    fn take(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> Error {
        match self.rest {
            "" => Error::malformed("the selector ends too soon"),
            rest => Error::malformed(format!("the selector leaves the syntax of RFC 5261 at `{rest:.40}`")),
        }
    }
}

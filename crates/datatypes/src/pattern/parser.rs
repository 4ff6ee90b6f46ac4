//! The syntax of patterns.

use regex_syntax::hir::ClassUnicode;
use rustc_hash::FxHashMap;

use super::classes::{between, negated, property, shorthand};
use crate::Misuse;

/// The most characters and classes in a pattern, once its counts are written out.
const SIZE: u64 = 200_000;
/// Groups and subtractions within one another. It bounds every recursion over a pattern.
const NESTING: usize = 100;
/// The most different characters and classes in a pattern.
const CLASSES: usize = 5000;

type Result<T> = std::result::Result<T, Misuse>;

#[derive(Debug)]
pub(super) enum Node {
    /// One character of the class with this number.
    Class(usize),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat {
        min: u32,
        max: Option<u32>,
        node: Box<Node>,
    },
}

impl Node {
    fn size(&self) -> u64 {
        match self {
            Self::Class(_) => 1,
            Self::Sequence(nodes) | Self::Choice(nodes) => {
                nodes.iter().map(Self::size).fold(0, u64::saturating_add).max(1)
            }
            Self::Repeat { min, max, node } => node.size().saturating_mul(max.unwrap_or(*min).max(1).into()),
        }
    }
}

/// What an escape or a character stands for.
enum Member {
    One(char),
    Many(ClassUnicode),
}

#[derive(Default)]
pub(super) struct Parser<'s> {
    source: &'s str,
    rest: &'s str,
    depth: usize,
    size: u64,
    classes: Vec<ClassUnicode>,
    /// The number of each class, by how it is written.
    numbers: FxHashMap<&'s str, usize>,
}

impl<'s> Parser<'s> {
    pub fn parse(&mut self, source: &'s str) -> Result<Node> {
        (self.source, self.rest) = (source, source);
        let node = self.choice()?;
        if !self.rest.is_empty() {
            return Err(self.fault("has a ) that closes nothing"));
        }
        self.size = self.size.saturating_add(node.size());
        if self.size > SIZE {
            return Err(
                self.past_limit(format!("has over {SIZE} characters once its counts are written out"))
            );
        }
        Ok(node)
    }

    pub fn into_classes(self) -> Vec<ClassUnicode> {
        self.classes
    }

    /// regExp ::= branch ('|' branch)*
    fn choice(&mut self) -> Result<Node> {
        let mut branches = Vec::new();
        loop {
            let mut pieces = Vec::new();
            while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
                pieces.push(self.piece()?);
            }
            branches.push(Node::Sequence(pieces));
            if !self.skip("|") {
                return Ok(Node::Choice(branches));
            }
        }
    }

    /// piece ::= atom (\[?*+\] | '{' quantity '}')?
    fn piece(&mut self) -> Result<Node> {
        let atom = self.atom()?;
        let (min, max) = match () {
            () if self.skip("?") => (0, Some(1)),
            () if self.skip("*") => (0, None),
            () if self.skip("+") => (1, None),
            () if self.skip("{") => self.quantity()?,
            () => return Ok(atom),
        };
        Ok(Node::Repeat { min, max, node: Box::new(atom) })
    }

    /// quantity ::= digits (',' digits?)?
    fn quantity(&mut self) -> Result<(u32, Option<u32>)> {
        let number = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let range = self.until('}').and_then(|quantity| match quantity.split_once(',') {
            None => number(quantity).map(|exact| (exact, Some(exact))),
            Some((min, "")) => Some((number(min)?, None)),
            Some((min, max)) => Some((number(min)?, Some(number(max)?))),
        });
        let range = range.filter(|&(min, max)| max.is_none_or(|max| min <= max));
        range.ok_or_else(|| self.fault("has a count that is not {n}, {n,} or {n,m} with n up to m"))
    }

    /// atom ::= Char | charClass | '(' regExp ')'
    fn atom(&mut self) -> Result<Node> {
        let start = self.rest;
        let class = match self.next()? {
            '(' => return self.enclosed(Self::choice, ")"),
            '[' => self.enclosed(Self::group, "]")?,
            '.' => shorthand('.').unwrap_or_else(ClassUnicode::empty),
            '\\' => match self.escape()? {
                Member::One(c) => between(c, c),
                Member::Many(class) => class,
            },
            c @ ('?' | '*' | '+' | '{') => {
                return Err(self.fault(&format!("has a {c} with nothing to repeat")));
            }
            c @ (']' | '}') => return Err(self.fault(&format!("has a {c} that closes nothing"))),
            c => between(c, c),
        };
        let written = &start[..start.len() - self.rest.len()];
        let number = *self.numbers.entry(written).or_insert(self.classes.len());
        if number == self.classes.len() {
            self.classes.push(class);
        }
        if number >= CLASSES {
            return Err(self.past_limit(format!("has over {CLASSES} different characters and classes")));
        }
        Ok(Node::Class(number))
    }

    fn enclosed<T>(&mut self, inner: fn(&mut Self) -> Result<T>, closer: &str) -> Result<T> {
        self.depth += 1;
        if self.depth > NESTING {
            return Err(self.past_limit(format!("is nested over {NESTING} deep")));
        }
        let inner = inner(self)?;
        self.depth -= 1;
        if self.skip(closer) { Ok(inner) } else { Err(self.fault(&format!("lacks a {closer}"))) }
    }

    /// charGroup ::= '^'? (charRange | charClassEsc)+ ('-' '\[' charGroup '\]')?
    fn group(&mut self) -> Result<ClassUnicode> {
        let is_negated = self.skip("^");
        let mut ranges = self.range(true)?.ranges().to_vec();
        while !self.rest.starts_with(']') && !self.rest.starts_with("-[") {
            ranges.extend(self.range(false)?.ranges());
        }
        let mut class =
            if is_negated { negated(ClassUnicode::new(ranges)) } else { ClassUnicode::new(ranges) };
        if self.skip("-[") {
            class.difference(&self.enclosed(Self::group, "]")?);
        }
        Ok(class)
    }

    /// charRange ::= charOrEsc '-' charOrEsc | XmlCharIncDash
    fn range(&mut self, is_first: bool) -> Result<ClassUnicode> {
        let is_group_end = |rest: &str| rest.starts_with(']') || rest.starts_with("-[");
        if self.skip("-") {
            let is_at_edge = is_first || is_group_end(self.rest);
            let misplaced = || self.fault(r"has a - within [ ] that makes no range; write \-");
            return is_at_edge.then(|| between('-', '-')).ok_or_else(misplaced);
        }
        let first = match self.member()? {
            Member::One(first) => first,
            Member::Many(class) => return Ok(class),
        };
        match self.rest.strip_prefix('-') {
            Some(after) if !after.starts_with('[') && !is_group_end(after) => self.rest = after,
            _ => return Ok(between(first, first)),
        }
        match (self.rest.starts_with('-'), self.member()?) {
            (false, Member::One(last)) if first <= last => Ok(between(first, last)),
            _ => Err(self.fault(&format!("has a range from {first} that does not end at a later character"))),
        }
    }

    fn member(&mut self) -> Result<Member> {
        match self.next()? {
            '\\' => self.escape(),
            c @ ('[' | ']') => Err(self.fault(&format!(r"has a {c} within [ ]; write \{c}"))),
            c => Ok(Member::One(c)),
        }
    }

    /// charClassEsc ::= SingleCharEsc | MultiCharEsc | catEsc | complEsc, after its backslash
    fn escape(&mut self) -> Result<Member> {
        Ok(match self.next()? {
            'n' => Member::One('\n'),
            'r' => Member::One('\r'),
            't' => Member::One('\t'),
            c if r"\|.?*+(){}-[]^".contains(c) => Member::One(c),
            letter @ ('p' | 'P') => {
                let name = self.skip("{").then(|| self.until('}')).flatten().unwrap_or_default();
                let unknown =
                    || self.fault(&format!(r"has \{letter}{{{name}}}, which is no category or block"));
                let class = property(name).ok_or_else(unknown)?;
                Member::Many(if letter == 'P' { negated(class) } else { class })
            }
            c => Member::Many(
                shorthand(c).ok_or_else(|| self.fault(&format!(r"has \{c}, which is no escape")))?,
            ),
        })
    }

    fn next(&mut self) -> Result<char> {
        let c = self.rest.chars().next().ok_or_else(|| self.fault("ends too soon"))?;
        self.rest = &self.rest[c.len_utf8()..];
        Ok(c)
    }

    fn skip(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    /// What stands before `closer`, which is skipped too.
    fn until(&mut self, closer: char) -> Option<&'s str> {
        let (inside, rest) = self.rest.split_once(closer)?;
        self.rest = rest;
        Some(inside)
    }

    fn fault(&self, cause: &str) -> Misuse {
        Misuse::new("pattern-syntax", format!("the pattern {:.200} {cause}", self.source))
    }

    fn past_limit(&self, cause: String) -> Misuse {
        Misuse { rule: Misuse::LIMIT, ..self.fault(&cause) }
    }
}

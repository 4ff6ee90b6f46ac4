//! The part of XPath 1.0 that documents use in `xpointer()`: paths, unions and simple predicates.

use dtdsim_core::syntax::{self, is_space};

/// Predicates and parentheses within one another. It bounds the recursion here and in `selection`.
const DEEPEST: usize = 32;

pub enum Expression {
    /// `a or b`, which like `a | b` is true if any operand is.
    Any(Vec<Expression>),
    All(Vec<Expression>),
    Not(Box<Expression>),
    Compare(Box<Expression>, Relation, Box<Expression>),
    Union(Vec<Path>),
    Literal(String),
    Number(f64),
    Position,
    Last,
    LocalName,
    QualifiedName,
}

#[derive(Clone, Copy)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

pub struct Path {
    pub start: Start,
    pub steps: Vec<Step>,
    /// What it ends in, if in an attribute.
    pub attribute: Option<Test>,
}

pub enum Start {
    Context,
    Document,
    Ids(String),
}

pub struct Step {
    pub axis: Axis,
    pub test: Test,
    pub predicates: Vec<Expression>,
}

#[derive(Clone, Copy)]
pub enum Axis {
    Child,
    Descendant,
    DescendantOrSelf,
    Itself,
    Parent,
    FollowingSibling,
}

pub enum Test {
    Node,
    Text,
    /// `None` is any.
    Name {
        namespace: Option<String>,
        local: Option<String>,
    },
}

/// `None` unless `text` selects elements or text in a way that this module knows.
pub fn parse(text: &str, prefixes: &[(String, String)]) -> Option<Expression> {
    let mut parser = Parser { rest: text, prefixes, depth: 0 };
    let expression = parser.or()?;
    let selects_nodes =
        matches!(&expression, Expression::Union(paths) if paths.iter().all(|path| path.attribute.is_none()));
    (selects_nodes && syntax::is_blank(parser.rest)).then_some(expression)
}

struct Parser<'p> {
    rest: &'p str,
    prefixes: &'p [(String, String)],
    depth: usize,
}

impl<'p> Parser<'p> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start_matches(is_space).strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Option<()> {
        self.eat(token).then_some(())
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(token, _)| self.eat(token)).map(|&(_, meaning)| meaning)
    }

    fn list<T>(&mut self, separator: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Some(items)
    }

    /// OrExpr ::= AndExpr ('or' AndExpr)*
    fn or(&mut self) -> Option<Expression> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= DEEPEST)?;
        let mut operands = self.list("or", Self::and)?;
        self.depth -= 1;
        if operands.len() == 1 { operands.pop() } else { Some(Expression::Any(operands)) }
    }

    /// AndExpr ::= Comparison ('and' Comparison)*
    fn and(&mut self) -> Option<Expression> {
        let mut operands = self.list("and", Self::comparison)?;
        if operands.len() == 1 { operands.pop() } else { Some(Expression::All(operands)) }
    }

    /// Comparison ::= Operand (Relation Operand)?
    fn comparison(&mut self) -> Option<Expression> {
        use Relation::*;
        let left = self.operand()?;
        let relations =
            [("=", Equal), ("!=", Unequal), ("<=", AtMost), ("<", Less), (">=", AtLeast), (">", Greater)];
        match self.one_of(&relations) {
            Some(relation) => Some(Expression::Compare(left.into(), relation, self.operand()?.into())),
            None => Some(left),
        }
    }

    /// Operand ::= Literal | Number | Function | 'not(' OrExpr ')' | '(' OrExpr ')' | Path ('|' Path)*
    fn operand(&mut self) -> Option<Expression> {
        if let Some(text) = self.literal() {
            return Some(Expression::Literal(text));
        }
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        if let Ok(number) = self.rest[..digits].parse() {
            self.rest = &self.rest[digits..];
            return Some(Expression::Number(number));
        }
        let functions = [
            ("position()", Expression::Position),
            ("last()", Expression::Last),
            ("local-name()", Expression::LocalName),
            ("local-name(.)", Expression::LocalName),
            ("name()", Expression::QualifiedName),
            ("name(.)", Expression::QualifiedName),
        ];
        if let Some((_, function)) = functions.into_iter().find(|(call, _)| self.eat(call)) {
            return Some(function);
        }
        let Some(is_negated) = self.one_of(&[("not(", true), ("(", false)]) else {
            return self.list("|", Self::path).map(Expression::Union);
        };
        let inside = self.or()?;
        self.expect(")")?;
        Some(if is_negated { Expression::Not(inside.into()) } else { inside })
    }

    fn literal(&mut self) -> Option<String> {
        self.rest = self.rest.trim_start_matches(is_space);
        let (text, rest) = syntax::split_quoted(self.rest)?;
        self.rest = rest;
        Some(text.into())
    }

    /// Path ::= ('id(' Literal ')' | Step)? (('/' | '//') Step)* ('/@' Test)?
    fn path(&mut self) -> Option<Path> {
        let mut path = Path { start: Start::Context, steps: Vec::new(), attribute: None };
        if self.eat("id(") {
            path.start = Start::Ids(self.literal()?);
            self.expect(")")?;
        } else if self.rest.trim_start_matches(is_space).starts_with('/') {
            path.start = Start::Document;
        } else {
            self.step(&mut path)?;
        }
        while let Some(is_deep) = self.one_of(&[("//", true), ("/", false)]) {
            if is_deep {
                path.steps.push(Step {
                    axis: Axis::DescendantOrSelf,
                    test: Test::Node,
                    predicates: Vec::new(),
                });
            } else if path.steps.is_empty() && syntax::is_blank(self.rest) {
                break;
            }
            self.step(&mut path)?;
        }
        Some(path)
    }

    /// Step ::= '.' | '..' | '@' Test | (Axis '::')? Test ('[' OrExpr ']')*
    fn step(&mut self, path: &mut Path) -> Option<()> {
        if path.attribute.is_some() {
            return None;
        }
        if self.eat("@") || self.eat("attribute::") {
            path.attribute = Some(self.test()?);
            return Some(());
        }
        if let Some(axis) = self.one_of(&[("..", Axis::Parent), (".", Axis::Itself)]) {
            path.steps.push(Step { axis, test: Test::Node, predicates: Vec::new() });
            return Some(());
        }
        let axes = [
            ("child::", Axis::Child),
            ("descendant::", Axis::Descendant),
            ("descendant-or-self::", Axis::DescendantOrSelf),
            ("self::", Axis::Itself),
            ("parent::", Axis::Parent),
            ("following-sibling::", Axis::FollowingSibling),
        ];
        let (axis, test, mut predicates) =
            (self.one_of(&axes).unwrap_or(Axis::Child), self.test()?, Vec::new());
        while self.eat("[") {
            predicates.push(self.or()?);
            self.expect("]")?;
        }
        path.steps.push(Step { axis, test, predicates });
        Some(())
    }

    /// Test ::= 'node()' | 'text()' | '*' | (Prefix ':')? (NCName | '*')
    fn test(&mut self) -> Option<Test> {
        if self.eat("node()") {
            return Some(Test::Node);
        } else if self.eat("text()") {
            return Some(Test::Text);
        } else if self.eat("*") {
            return Some(Test::Name { namespace: None, local: None });
        }
        self.rest = self.rest.trim_start_matches(is_space);
        let name =
            Some(syntax::leading_name(self.rest)).filter(|name| !name.is_empty() && !name.contains("::"))?;
        self.rest = &self.rest[name.len()..];
        let (namespace, local) = match name.split_once(':') {
            Some(("xml", local)) => (roxmltree::NS_XML_URI, local),
            Some((prefix, local)) => {
                (self.prefixes.iter().rfind(|(bound, _)| bound == prefix)?.1.as_str(), local)
            }
            None => ("", name),
        };
        if local.is_empty() {
            self.expect("*")?;
        }
        Some(Test::Name {
            namespace: Some(namespace.into()),
            local: (!local.is_empty()).then(|| local.into()),
        })
    }
}

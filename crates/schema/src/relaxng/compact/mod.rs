//! The compact syntax. The rules above the functions are those of its appendix A.

mod lexer;
mod tokens;

use dtdsim_core::Label;
use dtdsim_datatypes::Prefixes;
use rustc_hash::FxHashMap;

use self::lexer::Token::{self, AnyIn, End, Identifier, Keyword, Literal, Prefixed, Symbol};
use self::tokens::unexpected;
use super::datatype::XSD_LIBRARY;
use super::load::Loader;
use super::syntax::{Definition, Fault, Kind, Node, Place, Result};
use super::{ExpandedName, NameClass, Operator, SCHEMATRON_NAMESPACES};

/// `topLevel ::= decl* (pattern | grammarContent*)`
pub(super) fn parse(loader: &mut Loader, file: usize, text: &str, inherited: Label) -> Result<Node> {
    let mut parser = Parser {
        loader,
        tokens: lexer::tokens(file, text)?,
        next: 0,
        default_namespace: inherited.clone(),
        namespaces: [("xml".into(), roxmltree::NS_XML_URI.into())].into_iter().collect(),
        libraries: [("xsd".into(), XSD_LIBRARY.into())].into_iter().collect(),
    };
    while parser.declaration(&inherited)? {}
    parser.note_schematron();
    parser.skip_annotations()?;
    let at = parser.at();
    let node = match (parser.peek(0), parser.peek(1)) {
        (End | Keyword("start" | "div" | "include"), _)
        | (Identifier(_) | Prefixed(..), Symbol("=" | "|=" | "&=" | "[")) => {
            Kind::Grammar(parser.definitions(true)?).at(at)
        }
        _ => parser.pattern()?,
    };
    parser.expect(End).map(|()| node)
}

struct Parser<'l, 'r> {
    loader: &'l mut Loader<'r>,
    tokens: Vec<(Place, Token)>,
    next: usize,
    default_namespace: Label,
    namespaces: FxHashMap<String, Label>,
    libraries: FxHashMap<String, String>,
}

impl Prefixes for Parser<'_, '_> {
    fn namespace(&self, prefix: &str) -> Option<&str> {
        let uri = if prefix.is_empty() { &self.default_namespace } else { self.namespaces.get(prefix)? };
        Some(uri.as_str()).filter(|uri| !uri.is_empty())
    }
}

impl Parser<'_, '_> {
    /// `decl ::= ["default"] "namespace" prefix "=" (literal | "inherit") | "datatypes" prefix "=" literal`
    fn declaration(&mut self, inherited: &Label) -> Result<bool> {
        if self.eat(Keyword("datatypes")) {
            let (prefix, library) = self.assignment()?;
            self.libraries.insert(prefix, library);
            return Ok(true);
        }
        let is_default = self.eat(Keyword("default"));
        if !is_default && *self.peek(0) != Keyword("namespace") {
            return Ok(false);
        }
        self.expect(Keyword("namespace"))?;
        let prefix = if is_default && *self.peek(0) == Symbol("=") { None } else { Some(self.word()?) };
        self.expect(Symbol("="))?;
        let namespace =
            if self.eat(Keyword("inherit")) { inherited.clone() } else { Label::new(&self.literal()?) };
        self.namespaces.extend(prefix.map(|prefix| (prefix, namespace.clone())));
        if is_default {
            self.default_namespace = namespace;
        }
        Ok(true)
    }

    fn note_schematron(&mut self) {
        let is_schematron = |prefix| {
            Prefixes::namespace(self, prefix).is_some_and(|uri| SCHEMATRON_NAMESPACES.contains(&uri))
        };
        let first = self.tokens.iter().find(|(_, token)| matches!(token, Prefixed(prefix, name) if matches!(name.as_str(), "assert" | "report") && is_schematron(prefix)));
        if let Some(&(at, _)) = first {
            self.loader.note_schematron(self.loader.location(at));
        }
    }

    /// `grammarContent ::= start | define | "div" "{" grammarContent* "}" | include`
    fn definitions(&mut self, may_include: bool) -> Result<Vec<Definition>> {
        let mut definitions = Vec::new();
        loop {
            self.skip_annotations()?;
            if matches!(self.peek(0), End | Symbol("}")) {
                return Ok(definitions);
            }
            match self.take() {
                // The name of an annotation element.
                (_, Identifier(_) | Prefixed(..)) if *self.peek(0) == Symbol("[") => {}
                (at, Keyword("start")) => definitions.push(self.definition(at, None)?),
                (at, Identifier(name)) => definitions.push(self.definition(at, Some(Label::new(&name)))?),
                (_, Keyword("div")) => {
                    definitions.extend(self.braced(|parser| parser.definitions(may_include))?)
                }
                (at, Keyword("include")) if may_include => definitions.extend(self.include(at)?),
                found => return Err(unexpected(found, "a definition")),
            }
        }
    }

    /// `define ::= identifier ("=" | "|=" | "&=") pattern`
    fn definition(&mut self, at: Place, name: Option<Label>) -> Result<Definition> {
        let combine = match self.take() {
            (_, Symbol("=")) => None,
            (_, Symbol("|=")) => Some(Operator::Choice),
            (_, Symbol("&=")) => Some(Operator::Interleave),
            found => return Err(unexpected(found, "'=', '|=' or '&='")),
        };
        Ok(Definition { at, name, combine, body: self.pattern()? })
    }

    /// `include ::= "include" literal [inherit] ["{" includeContent* "}"]`
    fn include(&mut self, at: Place) -> Result<Vec<Definition>> {
        let (href, namespace) = self.address()?;
        let has_body = *self.peek(0) == Symbol("{");
        let overrides = if has_body { self.braced(|parser| parser.definitions(false))? } else { Vec::new() };
        self.loader.include(at, &href, namespace, overrides)
    }

    /// `literal ["inherit" "=" prefix]`
    fn address(&mut self) -> Result<(String, Label)> {
        let href = self.literal()?;
        if !self.eat(Keyword("inherit")) {
            return Ok((href, self.default_namespace.clone()));
        }
        self.expect(Symbol("="))?;
        let (at, prefix) = (self.at(), self.word()?);
        Ok((href, self.namespace(at, &prefix)?))
    }

    /// `pattern ::= particle (("," particle)* | ("|" particle)* | ("&" particle)*)`
    fn pattern(&mut self) -> Result<Node> {
        let mut nodes = vec![self.particle()?];
        let operator = self.operator().unwrap_or(Operator::Group);
        while let Some(next) = self.operator() {
            let (at, found) = self.take();
            if next != operator {
                return Err(
                    at.fault(format!("{found} and '{}' need parentheses between them", operator.symbol()))
                );
            }
            nodes.push(self.particle()?);
        }
        Ok(Node::join(nodes[0].at, operator, nodes))
    }

    fn operator(&self) -> Option<Operator> {
        let operators = [Operator::Group, Operator::Choice, Operator::Interleave];
        operators.into_iter().find(|operator| *self.peek(0) == Symbol(operator.symbol()))
    }

    /// `particle ::= primary ["?" | "*" | "+"]`
    fn particle(&mut self) -> Result<Node> {
        let node = self.primary()?;
        let repeat = match self.peek(0) {
            Symbol("?") => Kind::optional,
            Symbol("*") => Kind::zero_or_more,
            Symbol("+") => |node: Node| Kind::OneOrMore(node.into()),
            _ => return Ok(node),
        };
        let at = node.at;
        self.take();
        self.skip_following_annotations().map(|()| repeat(node).at(at))
    }

    fn primary(&mut self) -> Result<Node> {
        self.skip_annotations()?;
        let at = self.at();
        self.loader.descend(at)?;
        let kind = match self.take().1 {
            Keyword("element") => Kind::Element(
                self.name_class(&self.default_namespace.clone())?,
                self.braced(Self::pattern)?.into(),
            ),
            Keyword("attribute") => {
                Kind::Attribute(self.name_class(&Label::default())?, self.braced(Self::pattern)?.into())
            }
            Keyword("list") => Kind::List(self.braced(Self::pattern)?.into()),
            Keyword("mixed") => Kind::mixed(self.braced(Self::pattern)?),
            Keyword("grammar") => Kind::Grammar(self.braced(|parser| parser.definitions(true))?),
            Keyword("empty") => Kind::Empty,
            Keyword("text") => Kind::Text,
            Keyword("notAllowed") => Kind::NotAllowed,
            Keyword("parent") => Kind::Reference { name: Label::new(&self.word()?), is_parent: true },
            Identifier(name) => Kind::Reference { name: Label::new(&name), is_parent: false },
            Keyword("external") => {
                let (href, namespace) = self.address()?;
                self.loader.external(at, &href, namespace)?.kind
            }
            Keyword(name @ ("string" | "token")) => self.typed(at, "", name)?,
            Prefixed(prefix, name) => {
                let library = self.libraries.get(&prefix).ok_or_else(|| undeclared(at, &prefix))?.clone();
                self.typed(at, &library, &name)?
            }
            Literal(first) => {
                let written = self.joined(first)?;
                self.value(at, "", "token", written)?
            }
            Symbol("(") => self.closed_by(")", Self::pattern)?.kind,
            found => return Err(unexpected((at, found), "a pattern")),
        };
        self.loader.ascend();
        self.skip_following_annotations().map(|()| kind.at(at))
    }

    /// `datatypeName (literal | ["{" param* "}"] ["-" primary])`
    fn typed(&mut self, at: Place, library: &str, name: &str) -> Result<Kind> {
        if matches!(self.peek(0), Literal(_)) {
            let written = self.literal()?;
            return self.value(at, library, name, written);
        }
        let mut parameters = Vec::new();
        if self.eat(Symbol("{")) {
            while !self.eat(Symbol("}")) {
                self.skip_annotations()?;
                parameters.push(self.assignment()?);
            }
        }
        let except = if self.eat(Symbol("-")) { Some(self.primary()?.into()) } else { None };
        Ok(Kind::Data(self.loader.datatype(at, library, name, parameters)?, except))
    }

    fn value(&mut self, at: Place, library: &str, name: &str, written: String) -> Result<Kind> {
        let datatype = self.loader.datatype(at, library, name, Vec::new())?;
        let literal = datatype.literal(written, self);
        Ok(Kind::Value(datatype, literal))
    }

    /// `nameClass ::= simpleNameClass ("|" simpleNameClass)*`. Names without a prefix are in `namespace`.
    fn name_class(&mut self, namespace: &Label) -> Result<NameClass> {
        let mut classes = vec![self.simple_name_class(namespace)?];
        while self.eat(Symbol("|")) {
            classes.push(self.simple_name_class(namespace)?);
        }
        Ok(<[_; 1]>::try_from(classes).map_or_else(NameClass::Choice, |[only]| only))
    }

    /// `simpleNameClass ::= name | (nsName | "*") ["-" simpleNameClass] | "(" nameClass ")"`
    fn simple_name_class(&mut self, namespace: &Label) -> Result<NameClass> {
        self.skip_annotations()?;
        self.loader.descend(self.at())?;
        let mut class = match self.take() {
            (_, Keyword(local)) => NameClass::Name(ExpandedName::new(namespace.clone(), local)),
            (_, Identifier(local)) => NameClass::Name(ExpandedName::new(namespace.clone(), &local)),
            (at, Prefixed(prefix, local)) => {
                NameClass::Name(ExpandedName::new(self.namespace(at, &prefix)?, &local))
            }
            (at, AnyIn(prefix)) => {
                NameClass::Wildcard { namespace: Some(self.namespace(at, &prefix)?), except: Vec::new() }
            }
            (_, Symbol("*")) => NameClass::Wildcard { namespace: None, except: Vec::new() },
            (_, Symbol("(")) => self.closed_by(")", |parser| parser.name_class(namespace))?,
            found => return Err(unexpected(found, "a name")),
        };
        if let NameClass::Wildcard { except, .. } = &mut class
            && self.eat(Symbol("-"))
        {
            except.push(self.simple_name_class(namespace)?);
        }
        self.loader.ascend();
        self.skip_following_annotations().map(|()| class)
    }

    fn namespace(&self, at: Place, prefix: &str) -> Result<Label> {
        self.namespaces.get(prefix).cloned().ok_or_else(|| undeclared(at, prefix))
    }
}

fn undeclared(at: Place, prefix: &str) -> Fault {
    at.fault(format!("the prefix '{prefix}' is not declared"))
}

//! The small part of XPath that identity constraints use (part 1, section 3.11.6).

use dtdsim_core::Label;
use dtdsim_core::syntax::is_space;
use dtdsim_datatypes::{is_local_name, trim};

use super::names::{Bindings, Names, Namespace, Symbol};

#[derive(Debug)]
pub struct Path {
    /// Whether it starts with `.//`.
    pub is_anywhere: bool,
    pub steps: Vec<Test>,
    pub attribute: Option<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Any,
    Namespace(Namespace),
    Name(Symbol),
}

impl Test {
    #[inline]
    pub fn passes(self, name: Symbol, names: &Names) -> bool {
        match self {
            Self::Any => true,
            Self::Namespace(namespace) => names.namespace(name) == namespace,
            Self::Name(own) => own == name,
        }
    }

    /// NameTest ::= QName | '*' | NCName ':' '*'
    fn parse(text: &str, bindings: &Bindings, names: &mut Names) -> Result<Self, String> {
        let uri = |prefix: &str| {
            let bound = bindings.uri(prefix).filter(|_| !prefix.is_empty());
            bound.ok_or_else(|| format!("the prefix '{prefix}' is not declared"))
        };
        match text.split_once(':') {
            None if text == "*" => Ok(Self::Any),
            None if is_local_name(text) => Ok(Self::Name(names.add(&Label::default(), text))),
            Some((prefix, "*")) => Ok(Self::Namespace(names.add_namespace(uri(prefix)?))),
            Some((prefix, local)) if is_local_name(local) => Ok(Self::Name(names.add(uri(prefix)?, local))),
            _ => Err(format!("'{text}' is no name")),
        }
    }
}

impl Path {
    /// Paths ::= Path ('|' Path)*
    pub fn parse_all(text: &str, bindings: &Bindings, names: &mut Names) -> Result<Vec<Self>, String> {
        text.split('|').map(|path| Self::parse(trim(path), bindings, names)).collect()
    }

    /// Path ::= ('.//')? (Step '/')* (Step | '@' NameTest), where Step ::= '.' | NameTest
    fn parse(text: &str, bindings: &Bindings, names: &mut Names) -> Result<Self, String> {
        let below = after(text, &[".", "//"]);
        let mut path = Self { is_anywhere: below.is_some(), steps: Vec::new(), attribute: None };
        for step in below.unwrap_or(text).split('/').map(trim) {
            if path.attribute.is_some() {
                return Err("nothing can follow an attribute".into());
            }
            if let Some(test) = after(step, &["@"]).or_else(|| after(step, &["attribute", "::"])) {
                path.attribute = Some(Test::parse(test, bindings, names)?);
            } else if step != "." {
                path.steps.push(Test::parse(after(step, &["child", "::"]).unwrap_or(step), bindings, names)?);
            }
        }
        Ok(path)
    }

    /// Whether its steps lead to the last of `below`: the open elements under the one that it starts from.
    #[inline]
    pub fn leads_to(&self, below: &[Symbol], names: &Names) -> bool {
        let is_deep_enough =
            below.len() == self.steps.len() || (self.is_anywhere && below.len() > self.steps.len());
        is_deep_enough
            && self.steps.iter().rev().zip(below.iter().rev()).all(|(test, &name)| test.passes(name, names))
    }
}

/// What follows `tokens`, which white space may part.
fn after<'t>(text: &'t str, tokens: &[&str]) -> Option<&'t str> {
    tokens.iter().try_fold(text, |rest, token| Some(rest.strip_prefix(token)?.trim_start_matches(is_space)))
}

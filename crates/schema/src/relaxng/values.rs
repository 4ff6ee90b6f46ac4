//! Whether a string matches a pattern (sections 6.2.7 to 6.2.10).

use std::collections::BTreeSet;

use dtdsim_core::syntax::{collapse_space, is_blank, words};
use dtdsim_datatypes::Role;
use rustc_hash::FxHashMap;

use super::{Context, Grammar, Operator, Pattern, PatternId};

/// A choice of up to so many values is gone through, and a longer one looked up.
const FEW_VALUES: usize = 16;

/// The alternatives of a choice, with the literal strings by their words.
#[derive(Debug, Default)]
pub(super) struct ValueIndex {
    literals: FxHashMap<String, Vec<PatternId>>,
    others: Vec<PatternId>,
}

impl ValueIndex {
    fn new(grammar: &Grammar, parts: &[PatternId]) -> Self {
        let mut index = Self::default();
        for &part in parts {
            match &grammar[part] {
                Pattern::Value(_, literal) if literal.is_text() => {
                    index.literals.entry(collapse_space(&literal.written)).or_default().push(part);
                }
                _ => index.others.push(part),
            }
        }
        index
    }

    /// The alternatives that `text` may match.
    fn candidates(&self, text: &str) -> impl Iterator<Item = &PatternId> {
        let literals = self.literals.get(text).or_else(|| self.literals.get(&collapse_space(text)));
        literals.into_iter().flatten().chain(&self.others)
    }
}

impl Grammar {
    /// Whether `text` matches `id`, which is an attribute's value or a data, value or list pattern.
    pub fn matches(&self, id: PatternId, text: &str, context: &dyn Context) -> bool {
        match &self[id] {
            Pattern::NotAllowed | Pattern::Element(_) | Pattern::Attribute(..) => false,
            Pattern::Empty => is_blank(text),
            Pattern::Value(datatype, value) => datatype.equates(value, text, context),
            Pattern::Data(datatype, except) => {
                datatype.allows(text, context)
                    && !except.is_some_and(|except| self.matches(except, text, context))
            }
            Pattern::Join(Operator::Choice, parts) if parts.len() > FEW_VALUES => {
                let index =
                    self.value_indexes[id.index()].get_or_init(|| ValueIndex::new(self, parts).into());
                index.candidates(text).any(|&part| self.matches(part, text, context))
            }
            Pattern::Join(Operator::Choice, parts) => {
                parts.iter().any(|&part| self.matches(part, text, context))
            }
            Pattern::List(items) => self.matches_list(*items, text, context),
            // The restrictions leave nothing but text to be grouped or repeated here.
            Pattern::Text | Pattern::Join(..) | Pattern::OneOrMore(_) => true,
        }
    }

    fn matches_list(&self, items: PatternId, text: &str, context: &dyn Context) -> bool {
        // Nearly every list is one or more of one thing, which needs no search.
        if let Pattern::OneOrMore(item) = self[items]
            && self.is_one_word(item)
        {
            return !is_blank(text) && words(text).all(|word| self.matches(item, word, context));
        }
        let words: Vec<_> = words(text).collect();
        self.ends(items, &words, &[0].into(), context).contains(&words.len())
    }

    fn is_one_word(&self, id: PatternId) -> bool {
        match &self[id] {
            Pattern::Value(..) | Pattern::Data(..) => true,
            Pattern::Join(Operator::Choice, parts) => parts.iter().all(|&part| self.is_one_word(part)),
            _ => false,
        }
    }

    /// A pattern for a string, much as the compact syntax writes it.
    pub(super) fn spell_value(&self, id: PatternId) -> String {
        match &self[id] {
            Pattern::Value(_, literal) => format!("\"{}\"", literal.written),
            Pattern::Data(datatype, None) => datatype.to_string(),
            Pattern::Data(datatype, Some(except)) => format!("({datatype} - {})", self.spell_value(*except)),
            Pattern::Join(Operator::Choice, parts)
                if parts.len() == 2 && matches!(self[parts[1]], Pattern::Empty) =>
            {
                match self[parts[0]] {
                    Pattern::OneOrMore(part) => self.spell_value(part) + "*",
                    _ => self.spell_value(parts[0]) + "?",
                }
            }
            Pattern::Join(operator, parts) => {
                let separator = if *operator == Operator::Choice { " | " } else { ", " };
                format!(
                    "({})",
                    Vec::from_iter(parts.iter().map(|&part| self.spell_value(part))).join(separator)
                )
            }
            Pattern::OneOrMore(part) => self.spell_value(*part) + "+",
            Pattern::List(items) => format!("list {{{}}}", self.spell_value(*items)),
            Pattern::Empty => "empty".into(),
            _ => "text".into(),
        }
    }

    /// The role of an attribute with the value `id`, by section 4 of RELAX NG DTD Compatibility.
    pub(super) fn role(&self, id: PatternId) -> Option<Role> {
        match &self[id] {
            Pattern::Value(datatype, _) | Pattern::Data(datatype, _) => datatype.role(),
            _ => None,
        }
    }

    /// Where in `words` a match of `id` can end, if it begins at one of `starts`.
    fn ends(
        &self,
        id: PatternId,
        words: &[&str],
        starts: &BTreeSet<usize>,
        context: &dyn Context,
    ) -> BTreeSet<usize> {
        match &self[id] {
            Pattern::Empty => starts.clone(),
            Pattern::Join(Operator::Choice, parts) => {
                parts.iter().flat_map(|&part| self.ends(part, words, starts, context)).collect()
            }
            Pattern::Join(_, parts) => {
                parts.iter().fold(starts.clone(), |at, &part| self.ends(part, words, &at, context))
            }
            Pattern::OneOrMore(part) => {
                let (mut reached, mut latest) = (BTreeSet::new(), starts.clone());
                while !latest.is_empty() {
                    latest = self.ends(*part, words, &latest, context);
                    latest.retain(|&end| reached.insert(end));
                }
                reached
            }
            _ => {
                let fits = |&&at: &&usize| words.get(at).is_some_and(|word| self.matches(id, word, context));
                starts.iter().filter(fits).map(|at| at + 1).collect()
            }
        }
    }
}

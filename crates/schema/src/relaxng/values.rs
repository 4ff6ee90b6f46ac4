//! Whether a string matches a pattern (sections 6.2.7 to 6.2.10).

use std::collections::BTreeSet;

use dtdsim_core::syntax::is_blank;
use dtdsim_core::syntax::words;

use super::{Grammar, Operator, Pattern, PatternId};

impl Grammar {
    /// Whether `text` matches `id`, which is an attribute's value or a data, value or list pattern.
    pub fn matches(&self, id: PatternId, text: &str) -> bool {
        match &self[id] {
            Pattern::NotAllowed | Pattern::Element(_) | Pattern::Attribute(..) => false,
            Pattern::Empty => is_blank(text),
            Pattern::Value(datatype, value) => datatype.equates(value, text),
            Pattern::Data(datatype, except) => {
                datatype.allows(text) && !except.is_some_and(|except| self.matches(except, text))
            }
            Pattern::Join(Operator::Choice, parts) => parts.iter().any(|&part| self.matches(part, text)),
            Pattern::List(items) => {
                let words: Vec<_> = words(text).collect();
                self.ends(*items, &words, &[0].into()).contains(&words.len())
            }
            // The restrictions leave nothing but text to be grouped or repeated here.
            Pattern::Text | Pattern::Join(..) | Pattern::OneOrMore(_) => true,
        }
    }

    /// Where in `words` a match of `id` can end, if it begins at one of `starts`.
    fn ends(&self, id: PatternId, words: &[&str], starts: &BTreeSet<usize>) -> BTreeSet<usize> {
        match &self[id] {
            Pattern::Empty => starts.clone(),
            Pattern::Join(Operator::Choice, parts) => {
                parts.iter().flat_map(|&part| self.ends(part, words, starts)).collect()
            }
            Pattern::Join(_, parts) => {
                parts.iter().fold(starts.clone(), |at, &part| self.ends(part, words, &at))
            }
            Pattern::OneOrMore(part) => {
                let (mut reached, mut latest) = (BTreeSet::new(), starts.clone());
                while !latest.is_empty() {
                    latest = self.ends(*part, words, &latest);
                    latest.retain(|&end| reached.insert(end));
                }
                reached
            }
            _ => {
                let fits = |&&at: &&usize| words.get(at).is_some_and(|word| self.matches(id, word));
                starts.iter().filter(fits).map(|at| at + 1).collect()
            }
        }
    }
}

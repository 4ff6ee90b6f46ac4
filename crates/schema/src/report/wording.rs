//! How messages put what was found and what was allowed.

use dtdsim_core::prose::one_of;
use dtdsim_core::syntax::collapse_space;

/// More alternatives than this help nobody.
const SHOWN: usize = 12;
/// The most characters of a value that a message quotes.
const QUOTED: usize = 40;
/// A typo changes at most one character in so many, and at most `MOST_SLIPS` in all.
const ONE_SLIP_IN: usize = 3;
const MOST_SLIPS: usize = 2;

/// What a schema would have taken in place of what was found.
#[derive(Clone, Debug, Default)]
pub struct Allowed {
    /// Names of elements or attributes, or literal values, bare and in any order. A typo is matched with them.
    pub words: Vec<String>,
    /// Whatever else, in words: `text`, `a value of type date`.
    pub phrases: Vec<String>,
    /// Whether the element may end here.
    pub may_end: bool,
}

/// What the words of an [`Allowed`] are.
#[derive(Clone, Copy)]
pub(super) enum Noun {
    Element,
    Attribute,
    Value,
}

impl Noun {
    pub fn spell(self, word: &str) -> String {
        match self {
            Self::Element => word.into(),
            Self::Attribute => format!("@{word}"),
            Self::Value => quoted(word),
        }
    }

    fn plural(self) -> &'static str {
        match self {
            Self::Element => "elements",
            Self::Attribute => "attributes",
            Self::Value => "values",
        }
    }
}

impl Allowed {
    /// One of these names or values.
    pub fn words(words: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { words: words.into_iter().map(|word| word.to_string()).collect(), ..Self::default() }
    }

    /// Only what `phrase` describes.
    pub fn phrase(phrase: impl ToString) -> Self {
        Self { phrases: vec![phrase.to_string()], ..Self::default() }
    }

    /// Such as `a value of type date, "soon" or "never"`.
    pub fn values(self) -> String {
        self.list(Noun::Value)
    }

    /// Such as `text, a, b or its end`.
    pub(super) fn list(mut self, noun: Noun) -> String {
        for alternatives in [&mut self.words, &mut self.phrases] {
            alternatives.sort_unstable();
            alternatives.dedup();
        }
        let shown = if self.words.len() > SHOWN { SHOWN - 1 } else { self.words.len() };
        let (mut list, others) = (self.phrases, self.words.len() - shown);
        list.extend(self.words[..shown].iter().map(|word| noun.spell(word)));
        list.extend((others > 0).then(|| format!("{others} other {}", noun.plural())));
        list.extend(self.may_end.then(|| "its end".into()));
        one_of(&list)
    }

    /// The word of which `found` is likely to be a typo.
    pub fn nearest(&self, found: &str) -> Option<&str> {
        let folded = found.trim().to_lowercase();
        let slips = |word: &str| {
            let most = (word.len().max(folded.len()) / ONE_SLIP_IN).min(MOST_SLIPS);
            (word != found && word.len().abs_diff(folded.len()) <= most)
                .then(|| strsim::osa_distance(&folded, &word.to_lowercase()))
                .filter(|&slips| slips <= most)
        };
        // `sect2` where `sect3` is allowed is a slip of structure, not of typing.
        let stem = |word: &'_ str| word.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        let others = self.words.iter().filter(|word| word[..stem(word)] != found[..stem(found)]);
        let near = others.filter_map(|word| Some((slips(word)?, word.as_str())));
        near.min().map(|(_, word)| word)
    }
}

/// `value` in quotes, on one line, and cut short if it is long.
pub fn quoted(value: &str) -> String {
    let shown = if value.contains(['\n', '\r', '\t']) { &collapse_space(value) } else { value };
    format!("\"{shown:.QUOTED$}{}\"", if shown.chars().nth(QUOTED).is_some() { "..." } else { "" })
}

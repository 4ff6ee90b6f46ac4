//! Which values of an attribute look like slips.
//!
//! Rarity alone says little: most rare values are right. A slip is a rare value that is nearly a far
//! commoner one, where chance is unlikely to have brought the two so close.

use dtdsim_core::prose::counted;

/// A slip is sought beside so many of the commonest values.
const COMMONEST: usize = 50;
/// In bytes. A longer value is prose or data, and no word of a vocabulary.
const LONGEST_WORD: usize = 60;
/// The common value occurs at least so many times as often as the slip.
const LEAST_LEAD: u64 = 3;
/// A value is rare if it occurs no more often than this.
const FEW: u64 = 2;
/// An attribute with more rare values than this is open: it takes new ones freely, as names and glosses do.
const MOST_RARE_IF_CLOSED: usize = 3;

/// How a value differs from a common one. The likelier slips come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Slip {
    /// In letter case or white space, or by one mark of punctuation.
    Variant,
    /// Two letters have changed places, or one is doubled.
    Fumble,
    /// One letter is added, dropped or replaced.
    Letter,
    /// Two are.
    TwoLetters,
}

/// Why a value is worth a look.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rarity {
    slip: Slip,
    /// The value that it is close to, and how often that occurs.
    common: (String, u64),
}

impl Rarity {
    /// Lower for the likelier slips.
    pub fn rank(&self) -> impl Ord + use<> {
        self.slip
    }

    pub fn words(&self) -> String {
        let (value, count) = &self.common;
        format!("close to `{value}`, which occurs {}", counted(*count, "time"))
    }
}

/// The likely slips among `values`, which come commonest first with their counts, each by its place.
///
/// A value that `finds_its_target` is no slip, however it is spelt.
pub fn rare_values(values: &[(&str, u64)], finds_its_target: impl Fn(&str) -> bool) -> Vec<(usize, Rarity)> {
    let is_open = values.iter().filter(|&&(_, count)| count <= FEW).count() > MOST_RARE_IF_CLOSED;
    let common = values
        .iter()
        .take(COMMONEST)
        .filter(|&&(value, count)| count >= LEAST_LEAD && value.len() <= LONGEST_WORD);
    let common: Vec<_> = common.map(|&(value, count)| (Spelling::of(value), value, count)).collect();
    let rarity = |&(value, count): &(&str, u64)| {
        let mut commoner = common.iter().take_while(|&&(.., other)| other >= LEAST_LEAD * count).peekable();
        commoner.peek().filter(|_| value.len() <= LONGEST_WORD)?;
        let spelling = Spelling::of(value);
        let rarity = commoner.find_map(|&(ref usual, common_value, common_count)| {
            let slip = spelling.slip_from(usual, is_open)?;
            // A pointer that leads nowhere, beside one that does, needs no further evidence.
            let lead = if finds_its_target(common_value) {
                LEAST_LEAD
            } else {
                least_lead(slip, usual, is_open, count)?
            };
            (common_count >= lead * count)
                .then(|| Rarity { slip, common: (common_value.into(), common_count) })
        });
        rarity.filter(|_| !finds_its_target(value))
    };
    values.iter().enumerate().filter_map(|(place, value)| Some((place, rarity(value)?))).collect()
}

/// How many times as often `usual` must occur for this to be a slip that occurs `count` times, if it can be one.
fn least_lead(slip: Slip, usual: &Spelling, is_open: bool, count: u64) -> Option<u64> {
    // A slip seldom recurs, so a value that does needs a far wider lead.
    let recurring = (LEAST_LEAD * count).min(20);
    match (slip, usual.letters) {
        // Short codes differ by case, or by one letter, on purpose.
        (Slip::Variant, 1) | (Slip::Fumble | Slip::Letter, 0..3) => None,
        (Slip::Variant, _) => Some(LEAST_LEAD),
        (Slip::Fumble, _) => Some(recurring),
        (_, 3..5) if is_open => Some(100),
        _ if is_open => Some(recurring.max(10)),
        _ => Some(recurring),
    }
}

struct Spelling {
    /// In lower case, with no white space.
    folded: Vec<char>,
    letters: usize,
    /// The runs of digits, with a space after each. Numbers differ on purpose.
    numbers: String,
}

impl Spelling {
    fn of(value: &str) -> Self {
        let folded =
            Vec::from_iter(value.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase));
        let runs = value.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
        Self {
            letters: folded.iter().filter(|c| c.is_alphabetic()).count(),
            numbers: runs.flat_map(|run| [run, " "]).collect(),
            folded,
        }
    }

    fn slip_from(&self, usual: &Self, is_open: bool) -> Option<Slip> {
        if self.folded.len().abs_diff(usual.folded.len()) > 2 || self.numbers != usual.numbers {
            return None;
        }
        let (own, theirs) = (&self.folded[..], &usual.folded[..]);
        let start = own.iter().zip(theirs).take_while(|(a, b)| a == b).count();
        let end =
            own[start..].iter().rev().zip(theirs[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        let (own_part, their_part) = (&own[start..own.len() - end], &theirs[start..theirs.len() - end]);
        let is_mark = |c: &char| !c.is_alphanumeric();
        match (own_part, their_part) {
            ([], []) => Some(Slip::Variant),
            // Beside a number, a sign or a letter is part of it: `-12`, `bib11a`.
            _ if !self.numbers.is_empty() && usual.letters < 8 => None,
            ([_] | [], [_] | []) if own_part.iter().chain(their_part).all(is_mark) => {
                (usual.letters > 0).then_some(Slip::Variant)
            }
            ([extra], []) | ([], [extra]) if theirs[..start].last() == Some(extra) => Some(Slip::Fumble),
            ([_] | [], [_] | []) => Some(Slip::Letter),
            ([a, b], [c, d]) if (a, b) == (d, c) => Some(Slip::Fumble),
            _ if usual.letters < 8 => None,
            ([a, own_middle @ .., b], [c, their_middle @ .., d])
                if (a, own_middle, b) == (d, their_middle, c) =>
            {
                Some(Slip::Fumble)
            }
            _ if is_open => None,
            _ => is_two_slips(own_part, their_part).then_some(Slip::TwoLetters),
        }
    }
}

/// Whether one slip at each end explains two parts that differ at both. Two at one place make another word: `un`-, -`ly`.
fn is_two_slips(own: &[char], theirs: &[char]) -> bool {
    let [own, theirs] = [own, theirs].map(String::from_iter);
    own.len().min(theirs.len()) > 2 && strsim::osa_distance(&own, &theirs) <= 2
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slips<'v>(values: &[(&'v str, u64)]) -> Vec<&'v str> {
        rare_values(values, |_| false).into_iter().map(|(place, _)| values[place].0).collect()
    }

    #[test]
    fn slips_of_spelling_case_space_and_punctuation_are_near_their_value() {
        for slip in
            ["chapetr", "chaper", "chappter", "chaptar", "Chapter", "chapter ", "chap ter", "chapter."]
        {
            assert_eq!(slips(&[("chapter", 4), (slip, 1), ("preface", 1)]), [slip]);
        }
        for slip in ["irrevelant", "irelevent"] {
            assert_eq!(slips(&[("irrelevant", 9), (slip, 1)]), [slip]);
        }
    }

    #[test]
    fn numbers_codes_and_other_words_are_no_slips() {
        assert!(
            slips(&[("fig1", 90), ("12", 50), ("fig2", 1), ("fig1a", 1), ("-12", 1), ("1.2", 1)]).is_empty()
        );
        assert!(slips(&[("en", 500), ("a", 90), ("es", 3), ("A", 1)]).is_empty());
        assert!(slips(&[("numbered", 500), ("unnumbered", 1), ("preface", 1)]).is_empty());
    }

    #[test]
    fn an_open_vocabulary_needs_more_evidence() {
        let open = [("act", 40), ("personas", 9), ("art", 1), ("atc", 1), ("persona", 1), ("x", 1), ("y", 1)];
        assert_eq!(slips(&open), ["atc"]);
        assert_eq!(slips(&open[..5]), ["art", "atc", "persona"]);
    }

    #[test]
    fn a_pointer_that_finds_its_target_is_no_slip() {
        let values = [("#mina", 9), ("#dina", 1), ("#mima", 1), ("#a", 1), ("#b", 1)];
        let found = rare_values(&values, |value| value != "#mima");
        assert_eq!(Vec::from_iter(found.into_iter().map(|(place, _)| values[place].0)), ["#mima"]);
    }
}

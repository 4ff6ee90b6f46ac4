//! Which values of an attribute look like slips.

use dtdsim_core::prose::counted;

/// A slip is sought among so many of the commonest values. An attribute with more has no fixed vocabulary.
const VOCABULARY: usize = 50;
/// A rare value has at most one in so many uses, and so have the values that occur once, together.
const ONE_IN: u64 = 20;
/// It also occurs no more often than this, unless it is close to a common value.
const FEW: u64 = 2;
/// A longer value is prose or data, and no word of a vocabulary.
const LONGEST_WORD: usize = 60;

/// Why a value is worth a look. The likelier slips come first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rarity {
    /// It is nearly the same as this far commoner value, which occurs so often.
    Near(String, u64),
    /// The attribute, which occurs so often, seldom takes a new value.
    Seldom(u64),
}

impl Rarity {
    pub fn words(&self) -> String {
        match self {
            Self::Near(value, count) => {
                format!("close to `{value}`, which occurs {}", counted(*count, "time"))
            }
            Self::Seldom(uses) => format!("the attribute occurs {}", counted(*uses, "time")),
        }
    }
}

/// The rare ones among `values`, which come commonest first with their counts, each by its place.
pub fn rare_values(values: &[(&str, u64)]) -> Vec<(usize, Rarity)> {
    let uses: u64 = values.iter().map(|&(_, count)| count).sum();
    let singles = values.iter().filter(|&&(_, count)| count == 1).count() as u64;
    let is_vocabulary = values.len() <= VOCABULARY && singles.saturating_sub(1) * ONE_IN < uses;
    let is_common_word = |&&(value, count): &&(&str, u64)| count >= 3 && value.len() <= LONGEST_WORD;
    let common = values.iter().take(VOCABULARY).filter(is_common_word);
    let common: Vec<_> = common.map(|&(value, count)| (Spelling::of(value), value, count)).collect();
    let rarity = |&(value, count): &(&str, u64)| {
        // Three uses make one slip look odd, but a value that recurs needs a far wider lead.
        let least = count * (3 * count).min(ONE_IN);
        let mut commoner = common.iter().take_while(|&&(.., other)| other >= least).peekable();
        commoner.peek().filter(|_| value.len() <= LONGEST_WORD)?;
        // Among many values, those with digits are references, such as bib11a beside bib11.
        let spelling =
            Some(Spelling::of(value)).filter(|own| own.digits.is_empty() || values.len() <= VOCABULARY)?;
        match commoner.find(|(other, ..)| spelling.is_near(other)) {
            Some(&(_, other, count)) => Some(Rarity::Near(other.into(), count)),
            None => (is_vocabulary && count <= FEW && count * ONE_IN <= uses && spelling.digits.is_empty())
                .then_some(Rarity::Seldom(uses)),
        }
    };
    values.iter().enumerate().filter_map(|(place, value)| Some((place, rarity(value)?))).collect()
}

struct Spelling {
    /// In lower case, with no white space at either end.
    folded: String,
    letters: usize,
    digits: String,
    /// A bit for each character of `folded`. A slip changes two at most.
    characters: u64,
}

impl Spelling {
    fn of(value: &str) -> Self {
        let letters = value.chars().filter(|c| c.is_alphabetic()).count();
        let folded = value.trim().to_lowercase();
        Self {
            characters: folded.chars().fold(0, |set, c| set | 1 << (c as u32 % 64)),
            folded,
            letters,
            digits: value.chars().filter(char::is_ascii_digit).collect(),
        }
    }

    /// Numbers and short codes differ by one character on purpose.
    fn is_near(&self, common: &Self) -> bool {
        let slips = match common.letters {
            0..3 => 0,
            3..8 => 1,
            _ => 2,
        };
        (self.characters ^ common.characters).count_ones() as usize <= 2 * slips
            && self.letters.abs_diff(common.letters) <= slips
            && self.digits == common.digits
            && (self.folded == common.folded
                || (slips > 0 && strsim::osa_distance(&self.folded, &common.folded) <= slips))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_of_spelling_case_and_space_are_near_their_value() {
        let values =
            [("chapter", 90), ("part", 12), ("chapetr", 4), ("Part", 1), ("part ", 1), ("preface", 1)];
        let near = |value: &str, count| Rarity::Near(value.into(), count);
        let expected = [
            (2, near("chapter", 90)),
            (3, near("part", 12)),
            (4, near("part", 12)),
            (5, Rarity::Seldom(109)),
        ];
        assert_eq!(rare_values(&values), expected);
    }

    #[test]
    fn numbers_codes_and_names_are_no_slips() {
        assert_eq!(rare_values(&[("fig1", 90), ("12", 50), ("fig2", 1), ("13", 1), ("-12", 1)]), []);
        assert_eq!(rare_values(&[("en", 500), ("es", 3)]), []);
        assert_eq!(rare_values(&[("Ann", 20), ("Bob", 1), ("Cyril", 1), ("Dora", 1)]), []);
    }
}

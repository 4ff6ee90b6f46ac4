//! The classes of characters that have names: `\d`, `\p{Lu}`, `\p{IsGreek}` and the like.

use std::sync::LazyLock;

use dtdsim_core::syntax::{is_name_char, is_name_start};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};
use rustc_hash::FxHashMap;

/// Each group of general categories, with the second letters of its members.
const CATEGORIES: [(char, &str); 7] = [
    ('L', "ultmo"),
    ('M', "nce"),
    ('N', "dlo"),
    ('P', "cdseifo"),
    ('Z', "slp"),
    ('S', "mcko"),
    ('C', "cfon"),
];

pub(super) fn between(first: char, last: char) -> ClassUnicode {
    ClassUnicode::new([ClassUnicodeRange::new(first, last)])
}

pub(super) fn negated(mut class: ClassUnicode) -> ClassUnicode {
    class.negate();
    class
}

/// MultiCharEsc ::= '\\' \[sSiIcCdDwW\], and `.`
pub(super) fn shorthand(letter: char) -> Option<ClassUnicode> {
    static NAME_START: LazyLock<ClassUnicode> = LazyLock::new(|| name_characters(is_name_start));
    static NAME: LazyLock<ClassUnicode> = LazyLock::new(|| name_characters(is_name_char));
    let class = match letter.to_ascii_lowercase() {
        '.' => of_regex(r"[^\n\r]")?,
        's' => of_regex(r"[ \t\n\r]")?,
        'i' => NAME_START.clone(),
        'c' => NAME.clone(),
        'd' => of_regex(r"\p{Nd}")?,
        'w' => of_regex(r"[^\p{P}\p{Z}\p{C}]")?,
        _ => return None,
    };
    Some(if letter.is_ascii_uppercase() { negated(class) } else { class })
}

/// charProp ::= IsCategory | IsBlock
pub(super) fn property(name: &str) -> Option<ClassUnicode> {
    if let Some(name) = name.strip_prefix("Is") {
        return block(name);
    }
    let is_category = |&(group, members): &(char, &str)| {
        name.strip_prefix(group).is_some_and(|member| member.len() <= 1 && members.contains(member))
    };
    CATEGORIES.iter().any(is_category).then(|| of_regex(&format!(r"\p{{{name}}}")))?
}

fn block(name: &str) -> Option<ClassUnicode> {
    static BLOCKS: LazyLock<FxHashMap<String, (char, char)>> = LazyLock::new(|| {
        // Every block starts at a multiple of 16.
        let blocks = ('\0'..=char::MAX).step_by(16).filter_map(|c| {
            let block =
                unicode_blocks::find_unicode_block(c).filter(|block| block.start() == u32::from(c))?;
            Some((block.name().replace(' ', ""), (c, char::from_u32(block.end())?)))
        });
        blocks.collect()
    });
    // XML Schema has the names of Unicode 3.1, some of which have changed since.
    let parts: &[&str] = match name {
        "Greek" => &["GreekandCoptic"],
        "CombiningMarksforSymbols" => &["CombiningDiacriticalMarksforSymbols"],
        "PrivateUse" => &["PrivateUseArea", "SupplementaryPrivateUseArea-A", "SupplementaryPrivateUseArea-B"],
        "HighSurrogates" | "HighPrivateUseSurrogates" | "LowSurrogates" => &[],
        _ => &[name],
    };
    let range = |&part: &&str| BLOCKS.get(part).map(|&(first, last)| ClassUnicodeRange::new(first, last));
    parts.iter().map(range).collect::<Option<Vec<_>>>().map(ClassUnicode::new)
}

fn of_regex(source: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(source).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        // A category of one character, such as Zl.
        HirKind::Literal(only) => str::from_utf8(&only.0).ok()?.chars().next().map(|c| between(c, c)),
        _ => None,
    }
}

fn name_characters(test: fn(char) -> bool) -> ClassUnicode {
    let mut ranges = vec![ClassUnicodeRange::new('\u{10000}', '\u{EFFFF}')];
    for c in ('\0'..='\u{FFFF}').filter(|&c| test(c)) {
        match ranges.last_mut() {
            Some(last) if u32::from(last.end()) + 1 == u32::from(c) => {
                *last = ClassUnicodeRange::new(last.start(), c)
            }
            _ => ranges.push(ClassUnicodeRange::new(c, c)),
        }
    }
    ClassUnicode::new(ranges)
}

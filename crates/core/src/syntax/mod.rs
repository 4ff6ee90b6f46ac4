//! The small productions of XML 1.0 (fifth edition) that documents and schemas share.

mod declaration;

use fearless_simd::{Level, dispatch};

use crate::{Error, Label, Reason};

pub use declaration::XmlDeclaration;

/// An error at a byte offset of some text, not yet given a line.
#[derive(Debug)]
pub struct Fault {
    /// Where it lies.
    pub offset: usize,
    /// What is wrong.
    pub error: Error,
}

impl Fault {
    /// A breach of the format at `offset`.
    #[cold]
    pub fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self { offset, error: Error::malformed(cause) }
    }

    /// The same fault, in a text that starts `distance` bytes earlier.
    pub fn after(self, distance: usize) -> Self {
        Self { offset: self.offset + distance, ..self }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { offset: 0, error }
    }
}

/// S ::= (#x20 | #x9 | #xD | #xA)+
pub fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\r' | '\n')
}

/// The length of the white space that `text` starts with.
#[inline]
pub fn space_len(text: &str) -> usize {
    let (bytes, mut len) = (text.as_bytes(), 0);
    while bytes.get(len).is_some_and(|&byte| is_space(byte.into())) {
        len += 1;
        // Indentation goes eight spaces at a time.
        if let Some(&word) = bytes[len..].first_chunk() {
            len += (u64::from_le_bytes(word) ^ u64::from_le_bytes([b' '; 8])).trailing_zeros() as usize / 8;
        }
    }
    len
}

/// Whether `text` is all white space.
pub fn is_blank(text: &str) -> bool {
    space_len(text) == text.len()
}

/// What lies between the white space of `text`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_space).filter(|word| !word.is_empty())
}

/// `text` with no white space at its ends and single spaces within.
pub fn collapse_space(text: &str) -> String {
    let mut collapsed = String::with_capacity(text.len());
    push_collapsed(&mut collapsed, text);
    collapsed
}

/// Appends what [`collapse_space`] gives.
pub fn push_collapsed(to: &mut String, text: &str) {
    let mut rest = text[space_len(text)..].trim_end_matches(is_space);
    // Single spaces stay as they are, so whole lines are copied at once.
    let is_gap = |pair: &[u8]| pair == b"  " || (pair[1] != b' ' && is_space(pair[1].into()));
    while let Some(before) = rest.as_bytes().windows(2).position(is_gap) {
        let end = before + usize::from(rest.as_bytes()[before] != b' ');
        to.extend([&rest[..end], " "]);
        rest = &rest[end + space_len(&rest[end..])..];
    }
    to.push_str(rest);
}

/// Char ::= #x9 | #xA | #xD | \[#x20-#xD7FF\] | \[#xE000-#xFFFD\] | \[#x10000-#x10FFFF\]
pub fn is_char(c: char) -> bool {
    is_space(c) || (c >= ' ' && !matches!(c, '\u{FFFE}' | '\u{FFFF}'))
}

/// NameStartChar, production 4.
pub const fn is_name_start(c: char) -> bool {
    matches!(c,
        ':' | 'A'..='Z' | '_' | 'a'..='z' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}' | '\u{F8}'..='\u{2FF}'
        | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}' | '\u{200C}' | '\u{200D}' | '\u{2070}'..='\u{218F}'
        | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}' | '\u{F900}'..='\u{FDCF}'
        | '\u{FDF0}'..='\u{FFFD}' | '\u{10000}'..='\u{EFFFF}')
}

/// NameChar, production 4a.
pub const fn is_name_char(c: char) -> bool {
    matches!(c, 'a'..='z' | '-' | '.' | '0'..='9' | '\u{B7}' | '\u{300}'..='\u{36F}' | '\u{203F}' | '\u{2040}')
        || is_name_start(c)
}

/// The Nmtoken that `text` starts with, which is empty if there is none.
#[inline]
pub fn leading_token(text: &str) -> &str {
    // Nearly every name is ASCII, which needs no decoding.
    static IS_ASCII_NAME_CHAR: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = is_name_char(byte as char);
            byte += 1;
        }
        table
    };
    let ascii = text.bytes().position(|byte| !IS_ASCII_NAME_CHAR[usize::from(byte)]).unwrap_or(text.len());
    if text.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
        return &text[..ascii];
    }
    &text[..text.find(|c| !is_name_char(c)).unwrap_or(text.len())]
}

/// The Name that `text` starts with, which is empty if there is none.
#[inline]
pub fn leading_name(text: &str) -> &str {
    if text.starts_with(is_name_start) { leading_token(text) } else { "" }
}

/// Name ::= NameStartChar (NameChar)*
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && leading_name(text).len() == text.len()
}

/// A name as written, cut at its colon as Namespaces in XML says.
#[derive(Clone, Debug)]
pub struct QualifiedName {
    /// The whole name.
    pub qualified: Label,
    /// What stands before the colon.
    pub prefix: Option<Label>,
    /// The rest.
    pub local: Label,
    /// The prefix that an attribute of this name binds: `p` for `xmlns:p`, and the empty one for `xmlns`.
    pub binds: Option<Label>,
}

impl QualifiedName {
    /// A name with several colons, or one at either end, is legal XML but has no prefix.
    pub fn new(name: &str) -> Self {
        let qualified = Label::new(name);
        match name.bytes().position(|byte| byte == b':').map(|at| (&name[..at], &name[at + 1..])) {
            Some((prefix, local)) if !prefix.is_empty() && !local.is_empty() && !local.contains(':') => {
                let local = Label::new(local);
                Self {
                    qualified,
                    prefix: Some(prefix.into()),
                    binds: (prefix == "xmlns").then(|| local.clone()),
                    local,
                }
            }
            _ => Self {
                local: qualified.clone(),
                qualified,
                prefix: None,
                binds: (name == "xmlns").then(Label::default),
            },
        }
    }
}

/// The first character of `text` that XML forbids.
pub fn forbidden_character(text: &str) -> Option<Fault> {
    const BLOCK: usize = 256;
    // Branch-free, so that it vectorises. 0xEF leads U+FFFE and U+FFFF, among harmless others.
    let is_suspect = |byte: u8| ((byte < 0x20) & (byte != 9) & (byte != 10) & (byte != 13)) | (byte == 0xEF);
    let ((blocks, rest), mut suspects) = (text.as_bytes().as_chunks::<BLOCK>(), Vec::new());
    dispatch!(Level::new(), _simd => {
        for (start, block) in (0..).step_by(BLOCK).zip(blocks) {
            if block.iter().fold(0, |any, &byte| any | u8::from(is_suspect(byte))) != 0 {
                suspects.push(start..start + BLOCK);
            }
        }
    });
    suspects.push(text.len() - rest.len()..text.len());
    suspects.into_iter().flatten().filter(|&offset| is_suspect(text.as_bytes()[offset])).find_map(|offset| {
        let c = text.get(offset..)?.chars().next().filter(|&c| !is_char(c))?;
        Some(Fault { offset, error: Reason::ForbiddenCharacter(c).into() })
    })
}

/// What `&...;` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference<'t> {
    /// `&#233;`
    Character(char),
    /// `&lt;` and the four others that need no declaration.
    Predefined(char),
    /// `&name;`
    Entity(&'t str),
}

/// Reference ::= '&' Name ';' | '&#' \[0-9\]+ ';' | '&#x' \[0-9a-fA-F\]+ ';'
///
/// `text` starts at the `&`. Gives the reference and its length.
pub fn reference(text: &str) -> Result<(Reference<'_>, usize), Fault> {
    reference_in(text, false)
}

/// The same in either version of XML. 1.1 allows references to all control characters but NUL.
pub fn reference_in(text: &str, is_version_1_1: bool) -> Result<(Reference<'_>, usize), Fault> {
    if let Some(number) = text.strip_prefix("&#") {
        let (radix, digits) = number.strip_prefix('x').map_or((10, number), |digits| (16, digits));
        let count = digits.bytes().take_while(|&byte| char::from(byte).is_digit(radix)).count();
        if count == 0 || !digits[count..].starts_with(';') {
            return Err(Fault::new(0, "a character reference is &#, then digits, then ;"));
        }
        let len = text.len() - digits.len() + count + 1;
        return match u32::from_str_radix(&digits[..count], radix).ok().and_then(char::from_u32) {
            Some(c) if is_char(c) || (is_version_1_1 && ('\u{1}'..' ').contains(&c)) => {
                Ok((Reference::Character(c), len))
            }
            _ => Err(Fault::new(0, format!("{:.24} is not a character that XML allows", &text[..len]))),
        };
    }
    let name = leading_name(&text[1..]);
    if name.is_empty() || !text[1 + name.len()..].starts_with(';') {
        return Err(Fault::new(0, "& starts no reference here; write &amp; for the character itself"));
    }
    let reference = match name {
        "lt" => Reference::Predefined('<'),
        "gt" => Reference::Predefined('>'),
        "amp" => Reference::Predefined('&'),
        "apos" => Reference::Predefined('\''),
        "quot" => Reference::Predefined('"'),
        _ => Reference::Entity(name),
    };
    Ok((reference, name.len() + 2))
}

/// PI ::= '<?' PITarget (S Char*)? '?>'
///
/// `body` lies between the delimiters. Gives the target and what follows it.
pub fn instruction(body: &str) -> Result<(&str, &str), Fault> {
    let (target, data) = body.split_at(leading_name(body).len());
    if target.eq_ignore_ascii_case("xml") {
        return Err(Fault::new(0, "<?xml may stand only at the very start of a file, and in lower case"));
    }
    if target.is_empty() || !(data.is_empty() || data.starts_with(is_space)) {
        return Err(Fault::new(0, "a processing instruction starts with a name and then a space"));
    }
    Ok((target, data))
}

/// What lies inside the quotes that `text` starts with, and what follows them.
pub fn split_quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.bytes().next().filter(|byte| matches!(byte, b'"' | b'\''))?;
    let len = memchr::memchr(quote, &text.as_bytes()[1..])?;
    Some((&text[1..=len], &text[len + 2..]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_quick_scans_find_what_plain_ones_do(
            pieces in prop::collection::vec(prop::sample::select(vec![" ", "       ", "\n", "\t", "a", "é", "×", "-", "<"]), 0..12),
        ) {
            let text = pieces.concat();
            prop_assert_eq!(&text[space_len(&text)..], text.trim_start_matches(is_space));
            prop_assert_eq!(collapse_space(&text), Vec::from_iter(words(&text)).join(" "));
            prop_assert_eq!(Some(leading_token(&text)), text.split(|c| !is_name_char(c)).next());
        }
    }

    #[test]
    fn the_block_scan_finds_what_a_plain_scan_does() {
        for c in ['\0', '\x1b', '\t', '\u{FFFD}', '\u{FFFE}', '\u{FFFF}', '\u{FEFF}'] {
            for before in 248..264 {
                let text = format!("{}{c}{}", "x".repeat(before), "é".repeat(before % 2 * 200));
                assert_eq!(forbidden_character(&text).map(|fault| fault.offset), text.find(|c| !is_char(c)));
            }
        }
    }
}

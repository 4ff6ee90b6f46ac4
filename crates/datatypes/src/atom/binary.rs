//! Bytes, written in hexadecimal or in base 64.

use dtdsim_core::syntax::is_space;

pub(super) fn is_hex(text: &str) -> bool {
    text.len().is_multiple_of(2) && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// How many bytes `text` encodes, if it is base 64. White space may stand anywhere in it.
pub(super) fn base64_bytes(text: &str) -> Option<usize> {
    let body = text.trim_end_matches(|c| c == '=' || is_space(c));
    let padding = text[body.len()..].matches('=').count();
    let digits = count_digits(body.as_bytes())?;
    // The bits of the last digit that belong to no byte must be zero.
    let is_closed = match padding {
        0 => true,
        1 => body.ends_with(|last| "AEIMQUYcgkosw048".contains(last)),
        2 => body.ends_with(['A', 'Q', 'g', 'w']),
        _ => false,
    };
    (is_closed && (digits + padding).is_multiple_of(4)).then_some(digits * 3 / 4)
}

/// The number of base 64 digits, if all else is white space.
fn count_digits(bytes: &[u8]) -> Option<usize> {
    // Branch-free, and summed in bytes, so that it vectorises.
    let is_digit =
        |byte: u8| ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'/') <= 10) | (byte == b'+');
    let is_blank = |byte: u8| (byte == b' ') | (byte == b'\n') | (byte == b'\r') | (byte == b'\t');
    let count = |chunk: &[u8]| {
        let (mut digits, mut blanks) = (0_u8, 0_u8);
        for &byte in chunk {
            digits = digits.wrapping_add(is_digit(byte).into());
            blanks = blanks.wrapping_add(is_blank(byte).into());
        }
        (usize::from(digits + blanks) == chunk.len()).then_some(usize::from(digits))
    };
    let (chunks, rest) = bytes.as_chunks::<128>();
    chunks.iter().try_fold(count(rest)?, |digits, chunk| Some(digits + count(chunk)?))
}

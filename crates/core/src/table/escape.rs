//! Keeping users' text as text in each format.

use std::borrow::Cow;

/// `text` with the characters that steer a terminal spelt out, as in `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::new();
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    Cow::Owned(safe)
}

/// Whether a spreadsheet would run `text` as a formula. CSV output puts a `'` before such text.
pub fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// Appends `text` so that Markdown shows it as it is.
pub fn push_markdown(out: &mut String, text: &str) {
    for c in printable(text).chars() {
        if "\\`*_[]<>|&~$".contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
}

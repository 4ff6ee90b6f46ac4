//! The types whose values are names, tags and addresses.

use dtdsim_core::syntax::{is_name, is_space, leading_token};

use super::Prefixes;

const XML_NAMESPACE: &str = "http://www.w3.org/XML/1998/namespace";

/// `text` without XML's white space at its ends.
#[inline]
pub fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if *first > b' ' && *last > b' ' => text,
        [only] if *only > b' ' => text,
        _ => text.trim_matches(is_space),
    }
}

/// NCName ::= Name - (Char* ':' Char*)
#[inline]
pub fn is_local_name(text: &str) -> bool {
    // Nearly every name is of these few characters, which can be told without a branch.
    let is_start = |byte: u8| ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte == b'_');
    let is_usual = |byte: u8| is_start(byte) | (byte.wrapping_sub(b'0') < 10) | (byte.wrapping_sub(b'-') < 2);
    let bytes = text.as_bytes();
    let is_plain = bytes.first().is_some_and(|&first| is_start(first))
        && bytes.iter().fold(true, |all, &byte| all & is_usual(byte));
    is_plain || (is_name(text) && !bytes.contains(&b':'))
}

/// Nmtoken ::= (NameChar)+
pub(super) fn is_name_token(text: &str) -> bool {
    !text.is_empty() && leading_token(text).len() == text.len()
}

/// language ::= \[a-zA-Z\]{1,8} ('-' \[a-zA-Z0-9\]{1,8})*
pub(super) fn is_language(text: &str) -> bool {
    let is_tag =
        |tag: &str, test: fn(&u8) -> bool| (1..=8).contains(&tag.len()) && tag.as_bytes().iter().all(test);
    let mut tags = text.split('-');
    tags.next().is_some_and(|first| is_tag(first, u8::is_ascii_alphabetic))
        && tags.all(|tag| is_tag(tag, u8::is_ascii_alphanumeric))
}

/// The namespace and local part of a QName.
pub(super) fn expand<'t>(text: &'t str, prefixes: &'t dyn Prefixes) -> Option<(&'t str, &'t str)> {
    let (namespace, local) = match text.split_once(':') {
        None => (prefixes.namespace("").unwrap_or(""), text),
        Some(("xml", local)) => (XML_NAMESPACE, local),
        Some(("", _)) => return None,
        Some((prefix, local)) => (prefixes.namespace(prefix).filter(|uri| !uri.is_empty())?, local),
    };
    is_local_name(local).then_some((namespace, local))
}

/// Whether `text` is an `anyURI`. Only the faults that no escaping can mend count: a stray `%`, a second
/// `#`, or a colon after what is no scheme.
pub fn is_uri(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_escape =
        |at: usize| bytes.get(at + 1..at + 3).is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit));
    let mut fragments = 0;
    for at in memchr::memchr2_iter(b'%', b'#', bytes) {
        fragments += usize::from(bytes[at] == b'#');
        if fragments > 1 || (bytes[at] == b'%' && !is_escape(at)) {
            return false;
        }
    }
    match bytes.iter().position(|byte| matches!(byte, b':' | b'/' | b'?' | b'#')) {
        Some(end) if bytes[end] == b':' => is_scheme(&bytes[..end]),
        _ => true,
    }
}

/// scheme ::= alpha (alpha | digit | '+' | '-' | '.')*
fn is_scheme(bytes: &[u8]) -> bool {
    bytes.first().is_some_and(u8::is_ascii_alphabetic)
        && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'))
}

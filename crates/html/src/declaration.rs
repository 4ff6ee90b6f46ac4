//! What a file says of itself: its language and its encoding.

use encoding_rs::Encoding;
use html5gum::{Token, Tokenizer};

const XHTML_NAMESPACE: &[u8] = b"http://www.w3.org/1999/xhtml";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declaration {
    /// An XML declaration, XHTML's DOCTYPE, or XHTML's namespace with no DOCTYPE.
    Xml,
    /// HTML's DOCTYPE, or a first element `html`.
    Html,
    None,
}

/// What `text` declares before its first element, or in it.
pub fn declaration(text: &str) -> Declaration {
    if text.trim_start().starts_with("<?xml") {
        return Declaration::Xml;
    }
    let xml_if = |is_xml| if is_xml { Declaration::Xml } else { Declaration::Html };
    let declared = |token| match token {
        Token::Doctype(doctype) => {
            let mut identifiers = doctype.public_identifier.iter().chain(&doctype.system_identifier);
            let is_xhtml = identifiers.any(|id| String::from_utf8_lossy(id).to_lowercase().contains("xhtml"));
            Some(if is_xhtml || doctype.name.as_slice() == b"html" {
                xml_if(is_xhtml)
            } else {
                Declaration::None
            })
        }
        Token::StartTag(tag) if tag.name.as_slice() == b"html" => {
            let namespace = tag.attributes.get(b"xmlns".as_slice());
            Some(xml_if(namespace.is_some_and(|namespace| namespace.as_slice() == XHTML_NAMESPACE)))
        }
        Token::StartTag(_) => Some(Declaration::None),
        _ => None,
    };
    Tokenizer::new(text).flatten().find_map(declared).unwrap_or(Declaration::None)
}

/// The encoding that the first `meta` element to name one names.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    Tokenizer::new(bytes).flatten().find_map(|token| {
        let Token::StartTag(tag) = token else { return None };
        let value =
            |name: &[u8]| tag.attributes.get(name).map(|value| String::from_utf8_lossy(value).to_lowercase());
        let in_content =
            || Some(value(b"content")?.split_once("charset=")?.1.trim_matches(['"', '\'', ';']).into());
        let label = (tag.name.as_slice() == b"meta").then(|| value(b"charset").or_else(in_content))??;
        // A file whose tags can be read as ASCII is not in UTF-16, whatever it says.
        Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding::output_encoding)
    })
}

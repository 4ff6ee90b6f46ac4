//! HTML that is not XML, as a source of node events. html5ever builds the tree, as a browser would.

mod declaration;
mod dom;
pub mod limits;

use std::io::Read;

use dtdsim_core::{Error, Location, Reason, Result};
use dtdsim_files::{Resource, Stream, has_extension};
use dtdsim_xml::{Emitter, Source};
use encoding_rs::{UTF_8, WINDOWS_1252};

use crate::declaration::{Declaration, declaration, declared_encoding};
use crate::dom::Dom;

/// The files that are named as HTML or start like it, and do not declare themselves XML or XHTML.
pub struct Html;

impl Source for Html {
    fn name(&self) -> &'static str {
        "HTML5"
    }

    fn may_claim(&self, file: &Resource, head: &[u8]) -> bool {
        let is_named = |extensions| has_extension(file.path(), extensions);
        if is_named(&["xml", "xhtml", "xht"]) {
            return false;
        }
        let head = UTF_8.decode(head).0;
        match declaration(&head) {
            Declaration::Xml => false,
            Declaration::Html => true,
            Declaration::None => is_named(&["html", "htm"]) && !head.contains('\0'),
        }
    }

    fn read(&self, file: &Resource, stream: Stream, emitter: &mut Emitter) -> Result<bool> {
        let text = read_text(file, stream)?;
        // The declaration may lie past the head.
        let is_html = text.contains('<') && declaration(&text) != Declaration::Xml;
        if is_html {
            Dom::parse(&text, file, emitter.cancellation())?.emit(emitter)?;
        }
        Ok(is_html)
    }
}

/// The text of an HTML file: by its byte order mark, or UTF-8 if it is that, or by its `meta` element,
/// or else in HTML's default of windows-1252.
pub fn read_text(file: &Resource, stream: Stream) -> Result<String> {
    let mut bytes = Vec::new();
    stream.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(Error::limit(format!("HTML is read up to {} bytes", limits::FILE_BYTES)));
    }
    let encoding = match str::from_utf8(&bytes) {
        Ok(_) => UTF_8,
        Err(_) => declared_encoding(&bytes).unwrap_or(WINDOWS_1252),
    };
    let (text, encoding, has_errors) = encoding.decode(&bytes);
    if let Some(offset) = has_errors.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten() {
        let mut location = Location::new(file.path(), 1, 1);
        location.advance(text[..offset].as_bytes());
        return Err(Error::from(Reason::InvalidBytes(encoding.name())).at(location));
    }
    Ok(text.into_owned())
}

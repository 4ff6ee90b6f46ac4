//! The canonical form: what is left of a document without its spelling.
//!
//! It has each element's namespace and local name, its attributes in sorted order, and all comments,
//! instructions and text but indentation. It has no prefixes, namespace declarations or DOCTYPE.

use xxhash_rust::xxh3::Xxh3Default;

use super::{Attribute, Document, Step};

impl Document {
    /// A 128-bit hash of the canonical form, in hexadecimal. Patches store it, so it must never change.
    pub fn fingerprint(&self) -> String {
        let mut hasher = Xxh3Default::new();
        // No UTF-8 text holds the byte 0xFF, so the stream can be read in one way only.
        let mut put = |mark: u8, texts: &[&str]| {
            hasher.update(&[mark]);
            for text in texts {
                hasher.update(text.as_bytes());
                hasher.update(&[0xFF]);
            }
        };
        let mut attributes = Vec::new();
        for step in self.top().content() {
            match step {
                Step::Open(node) if node.is_element() => {
                    put(b'<', &[node.name().namespace.as_str(), node.name().local.as_str()]);
                    attributes.extend(node.attributes().map(parts));
                    attributes.sort_unstable();
                    attributes.drain(..).for_each(|attribute| put(b'@', &attribute));
                }
                Step::Open(node) => put(b'?', &[node.name().local.as_str(), node.data()]),
                Step::Text(parent, span) if parent.keeps_space() => put(b'"', &[&self.text[span]]),
                Step::Text(..) => {}
                Step::Close(_) => put(b'>', &[]),
            }
        }
        format!("{:032x}", hasher.digest128())
    }
}

fn parts(Attribute { name, value }: Attribute<'_>) -> [&str; 3] {
    [name.namespace.as_str(), name.local.as_str(), value]
}

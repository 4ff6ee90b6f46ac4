//! A vectorised short cut through ordinary text and tags, which are nearly all of any document.
//!
//! It stops before anything else, such as a reference, a comment, odd spacing or a fault. The general
//! path in `content` then takes one token, and is the reference that this one is tested against.

use dtdsim_core::syntax::Fault;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32};

use super::content::Document;
use super::names::{BLOCK, NameId};
use super::place::Passage;
use super::tag::WrittenAttribute;

type Block = [u8; BLOCK];

#[inline(always)]
fn block(bytes: &[u8], at: usize) -> Option<&Block> {
    bytes.get(at..)?.first_chunk()
}

/// The offset of the first byte from `at` on that `stops` picks, unless that lies in the last block.
macro_rules! find {
    ($simd:expr, $bytes:expr, $at:expr, |$vector:ident| $stops:expr) => {{
        let mut at = $at;
        loop {
            let Some(block) = block($bytes, at) else { break None };
            let $vector = u8x32::load_array_ref($simd, block);
            match $stops.to_bitmask() {
                0 => at += BLOCK,
                found => break Some(at + found.trailing_zeros() as usize),
            }
        }
    }};
}

/// How many bytes two blocks start with in common.
#[inline(always)]
fn common_len<S: Simd>(simd: S, a: &Block, b: &Block) -> usize {
    u8x32::load_array_ref(simd, a).simd_eq(u8x32::load_array_ref(simd, b)).to_bitmask().trailing_ones()
        as usize
}

impl Document<'_, '_> {
    /// Parses what is plain from offset `at`, and gives the offset reached.
    pub fn plain_content(&mut self, passage: &Passage, at: usize) -> Result<usize, Fault> {
        match self.parser.level {
            Some(level) => dispatch!(level, simd => self.plain_tokens(simd, passage, at)),
            None => Ok(at),
        }
    }

    #[inline(always)]
    fn plain_tokens<S: Simd>(&mut self, simd: S, passage: &Passage, mut at: usize) -> Result<usize, Fault> {
        let bytes = passage.text.as_bytes();
        while let Some(innermost) = self.open[self.floor..].last().map(|open| open.name) {
            let Some(tag) = find!(simd, bytes, at, |v| v.simd_eq(b'<') | v.simd_eq(b'&') | v.simd_eq(b']'))
            else {
                break;
            };
            if self.wants_text && tag > at {
                self.text(&passage.text[at..tag], passage.place(at));
            }
            at = tag;
            let located = |error| Fault { offset: tag, error };
            if bytes[tag..].starts_with(b"</") {
                let Some(len) = self.plain_end_tag(simd, bytes, tag, innermost) else { break };
                self.close().map_err(located)?;
                at += len;
            } else {
                let Some((name, end)) = self.plain_start_tag(simd, bytes, tag) else { break };
                self.open_element(name, passage.place(tag))?;
                at = end + 1;
                if bytes[end] == b'/' {
                    self.close().map_err(located)?;
                    at += 1;
                }
            }
        }
        Ok(at)
    }

    /// '</' Name '>', for the element `expected`. Gives its length.
    #[inline(always)]
    fn plain_end_tag<S: Simd>(&self, simd: S, bytes: &[u8], tag: usize, expected: NameId) -> Option<usize> {
        let (written, known) = (block(bytes, tag + 2)?, &self.parser.names[expected]);
        (written.get(known.len) == Some(&b'>') && common_len(simd, written, &known.start) >= known.len)
            .then_some(known.len + 3)
    }

    /// '<' Name (S Name '=' AttValue)* S? '/'? '>', with no reference or control character in a value.
    ///
    /// Leaves the attributes in `self`, and gives the name and the offset of the `>` or `/>`.
    #[inline(always)]
    fn plain_start_tag<S: Simd>(&mut self, simd: S, bytes: &[u8], tag: usize) -> Option<(NameId, usize)> {
        if bytes[tag] != b'<' {
            return None;
        }
        let (element, mut at) = self.plain_name(simd, bytes, tag + 1)?;
        self.attributes.clear();
        loop {
            let before_space = at;
            while *bytes.get(at)? <= b' ' {
                at += 1;
            }
            if bytes[at] == b'>' || bytes[at..].starts_with(b"/>") {
                return Some((element, at));
            }
            let (name, equals) = self.plain_name(simd, bytes, at)?;
            let &[b'=', quote @ (b'"' | b'\''), ..] = &bytes[equals..] else { return None };
            if at == before_space {
                return None;
            }
            let value = equals + 2;
            at = find!(simd, bytes, value, |v| v.simd_eq(quote)
                | v.simd_eq(b'<')
                | v.simd_eq(b'&')
                | v.simd_lt(b' '))?;
            if bytes[at] != quote {
                return None;
            }
            self.attributes
                .push(WrittenAttribute::plain(self.parser.names[name].name.clone(), value - tag..at - tag));
            at += 1;
        }
    }

    /// The name at `at`, if it is short and this thread has met it, and the offset after it.
    #[inline(always)]
    fn plain_name<S: Simd>(&mut self, simd: S, bytes: &[u8], at: usize) -> Option<(NameId, usize)> {
        let written = block(bytes, at)?;
        let v = u8x32::load_array_ref(simd, written);
        let len = (v.simd_le(b' ') | v.simd_eq(b'>') | v.simd_eq(b'/') | v.simd_eq(b'='))
            .to_bitmask()
            .trailing_zeros() as usize;
        if !(1..BLOCK).contains(&len) {
            return None;
        }
        let is_it = |id: NameId| {
            let known = &self.parser.names[id];
            known.len == len && common_len(simd, written, &known.start) >= len
        };
        let id = match self.parser.names.guess(written, len) {
            Some(id) if is_it(id) => id,
            _ => self.parser.names.recall(written, len)?,
        };
        Some((id, at + len))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::Parser;
    use crate::tests::Transcript;
    use dtdsim_files::Resolver;

    fn content() -> impl Strategy<Value = String> {
        let name = || {
            prop::sample::select(vec![
                "a",
                "ab",
                "p:a",
                "é",
                "xmlns:p",
                "thirty-one-bytes-is-the-longest",
                "thirty-two-bytes-is-one-too-many",
            ])
        };
        let text = || {
            prop::sample::select(vec![
                "",
                " ",
                "é\n",
                "&lt;",
                "]",
                ">",
                "'",
                "text that runs on past the end of a block",
            ])
        };
        let space = || prop::sample::select(vec![" ", " ", "\r\n\t"]);
        let attribute = (space(), name(), text(), prop::sample::select(vec!['"', '"', '\'']))
            .prop_map(|(space, name, value, quote)| format!("{space}{name}={quote}{value}{quote}"));
        text().prop_map(String::from).prop_recursive(3, 20, 4, move |inner| {
            (name(), prop::collection::vec(attribute.clone(), 0..3), prop::collection::vec(inner, 0..5))
                .prop_map(|(name, attributes, children)| match children.concat() {
                    empty if empty.is_empty() => format!("<{name}{}/>", attributes.concat()),
                    children => format!("<{name}{}>{children}</{name}>", attributes.concat()),
                })
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_short_cut_tells_what_the_general_path_does(
            content in content(),
            slip in prop::option::of((any::<prop::sample::Index>(), prop::sample::select(vec!["", " ", "<", "/", "=", "\"", "b"]))),
        ) {
            let mut second = content.clone();
            if let Some((typed, (offset, c))) = slip.and_then(|(index, typed)| Some((typed, content.char_indices().nth(index.index(content.len() + 1))?))) {
                second.replace_range(offset..offset + c.len_utf8(), typed);
            }
            let (resolver, dtds) = (Resolver::default(), Default::default());
            let file = resolver.named(&resolver.hold("d.xml", format!("<r>{content}{second}</r>{:64}", "")));
            let [general, baseline, best] = [None, Some(Level::baseline()), Some(Level::new())].map(|level| {
                let (mut parser, mut transcript) = (Parser { level, ..Parser::new(&resolver, &dtds) }, Transcript::default());
                let result = parser.parse(&file, &mut transcript);
                (transcript.0, result.map_err(|error| error.to_string()))
            });
            prop_assert_eq!(&general, &baseline);
            prop_assert_eq!(&general, &best);
        }
    }
}

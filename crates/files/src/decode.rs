//! From bytes to UTF-8, by byte order mark and XML declaration.

use std::io::{self, BufRead, BufReader, Read};

use dtdsim_core::syntax::XmlDeclaration;
use dtdsim_core::{Error, Reason, Result};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Stream;

/// A file as UTF-8. Bytes that are not text in its encoding come out as invalid UTF-8, so that the
/// reader, which knows the line, is the one to find them.
pub struct Decoded {
    encoding: &'static Encoding,
    utf8: Box<dyn Read>,
}

impl Decoded {
    /// Decodes `stream` as appendix F of XML 1.0 says; with no mark and no declaration, as UTF-8.
    pub fn new(mut stream: Stream) -> Result<Self> {
        let (encoding, mark_len) = encoding_of(stream.head())?;
        stream.skip(mark_len);
        if encoding == UTF_8 {
            return Ok(Self { encoding, utf8: Box::new(stream) });
        }
        let decoder = Some(encoding.new_decoder_without_bom_handling());
        let transcoder = Transcoder { source: BufReader::with_capacity(1 << 16, stream), decoder };
        Ok(Self { encoding, utf8: Box::new(BufReader::new(transcoder)) })
    }

    /// The error for invalid UTF-8 in the output.
    pub fn invalid_bytes(&self) -> Error {
        Reason::InvalidBytes(self.encoding.name()).into()
    }
}

impl Read for Decoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.utf8.read(buffer)
    }
}

/// Whether a file that starts with `head` starts with `<`, after any white space.
pub fn starts_like_xml(head: &[u8]) -> bool {
    let (encoding, mark_len) = marked_encoding(head).unwrap_or((UTF_8, 0));
    encoding.decode_without_bom_handling(&head[mark_len..]).0.trim_start().starts_with('<')
}

/// The encoding that the first bytes give away, and the length of its mark.
fn marked_encoding(head: &[u8]) -> Option<(&'static Encoding, usize)> {
    match head {
        [b'<', 0, ..] => Some((UTF_16LE, 0)),
        [0, b'<', ..] => Some((UTF_16BE, 0)),
        _ => Encoding::for_bom(head),
    }
}

fn encoding_of(head: &[u8]) -> Result<(&'static Encoding, usize)> {
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = head {
        return Err(Error::malformed("UTF-32 is not supported; save the file as UTF-8"));
    }
    let marked = marked_encoding(head);
    let (evident, mark_len) = marked.unwrap_or((UTF_8, 0));
    let start = evident.decode_without_bom_handling(&head[mark_len..]).0;
    // A malformed declaration is the reader's to report.
    let Some(name) = XmlDeclaration::parse(&start).ok().and_then(|declaration| declaration.encoding) else {
        return Ok((evident, mark_len));
    };
    let known = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    let declared = known(name)
        .or_else(|| known(&name.replace(['-', '_'], "")))
        .ok_or_else(|| Reason::UnsupportedEncoding(name.into()))?;
    let is_utf16 = |encoding| encoding == UTF_16LE || encoding == UTF_16BE;
    match marked {
        Some(_) if declared == evident || (is_utf16(declared) && is_utf16(evident)) => {
            Ok((evident, mark_len))
        }
        None if !is_utf16(declared) => Ok((declared, 0)),
        _ => Err(Error::malformed(format!(
            "the file is saved as {} but declares encoding=\"{name}\"; correct the declaration",
            evident.name()
        ))),
    }
}

/// Needs room for a few characters in each read, which a `BufReader` around it gives.
struct Transcoder {
    source: BufReader<Stream>,
    /// `None` after the end.
    decoder: Option<Decoder>,
}

impl Read for Transcoder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len() - 1;
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.source.fill_buf()?;
            let is_last = bytes.is_empty();
            let (result, read, mut written) =
                decoder.decode_to_utf8_without_replacement(bytes, &mut buffer[..room], is_last);
            self.source.consume(read);
            if let DecoderResult::Malformed(..) = result {
                buffer[written] = 0xFF;
                written += 1;
            } else if is_last {
                self.decoder = None;
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}

//! From bytes to UTF-8, by byte order mark and XML declaration.

use std::io::{self, BufRead, BufReader, Read};

use dtdsim_core::syntax::XmlDeclaration;
use dtdsim_core::{Error, Reason, Result};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use oem_cp::code_table_type::TableType;

use super::Stream;
use super::encoding::Charset;

/// A file as UTF-8. Bytes that are not text in its encoding come out as invalid UTF-8, so that the
/// reader, which knows the line, is the one to find them.
pub struct Decoded {
    encoding: Charset,
    utf8: Box<dyn Read + Send>,
}

impl Decoded {
    /// Decodes `stream` as appendix F of XML 1.0 says; with no mark and no declaration, as UTF-8.
    pub fn new(mut stream: Stream) -> Result<Self> {
        let (encoding, mark_len) = encoding_of(stream.head())?;
        stream.skip(mark_len);
        Ok(Self::with(encoding, stream))
    }

    fn with(encoding: Charset, stream: Stream) -> Self {
        let buffered = |stream| BufReader::with_capacity(1 << 16, stream);
        let utf8: Box<dyn Read + Send> = match encoding {
            Charset::Web(encoding) if encoding == UTF_8 => Box::new(stream),
            Charset::Web(encoding) => {
                let decoder = Some(encoding.new_decoder_without_bom_handling());
                Box::new(BufReader::new(Transcoder { source: buffered(stream), decoder }))
            }
            Charset::Ascii => {
                Box::new(BufReader::new(ByteByByte { source: buffered(stream), upper_half: None }))
            }
            Charset::Oem(table) => {
                Box::new(BufReader::new(ByteByByte { source: buffered(stream), upper_half: Some(table) }))
            }
        };
        Self { encoding, utf8 }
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

/// All of `stream` as plain text, by its byte order mark or else in the encoding called `label`.
pub fn decode_text(mut stream: Stream, label: &str) -> Result<String> {
    let declared = Charset::for_label(label).ok_or_else(|| Reason::UnsupportedEncoding(label.into()))?;
    let marked = Encoding::for_bom(stream.head()).map(|(encoding, len)| (Charset::Web(encoding), len));
    let (encoding, mark_len) = marked.unwrap_or((declared, 0));
    stream.skip(mark_len);
    let (mut decoded, mut bytes) = (Decoded::with(encoding, stream), Vec::new());
    decoded.read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|_| decoded.invalid_bytes())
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

fn encoding_of(head: &[u8]) -> Result<(Charset, usize)> {
    if let [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] = head {
        return Err(Error::malformed("UTF-32 is not supported; save the file as UTF-8"));
    }
    let marked = marked_encoding(head);
    let (evident, mark_len) = marked.unwrap_or((UTF_8, 0));
    let start = evident.decode_without_bom_handling(&head[mark_len..]).0;
    // A malformed declaration is the reader's to report.
    let Some(name) = XmlDeclaration::parse(&start).ok().and_then(|declaration| declaration.encoding) else {
        return Ok((Charset::Web(evident), mark_len));
    };
    let declared = Charset::for_label(name).ok_or_else(|| Reason::UnsupportedEncoding(name.into()))?;
    let is_declared = |encoding| matches!(declared, Charset::Web(own) if own == encoding);
    let declares_utf16 = is_declared(UTF_16LE) || is_declared(UTF_16BE);
    match marked {
        Some(_) if is_declared(evident) || (declares_utf16 && evident != UTF_8) => {
            Ok((Charset::Web(evident), mark_len))
        }
        None if !declares_utf16 => Ok((declared, 0)),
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

/// An encoding that is ASCII in its lower half. It needs the same room as a [`Transcoder`].
struct ByteByByte {
    source: BufReader<Stream>,
    upper_half: Option<&'static TableType>,
}

impl Read for ByteByByte {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.source.fill_buf()?;
        let ascii = Encoding::ascii_valid_up_to(&bytes[..bytes.len().min(buffer.len())]);
        let Some(&other) = bytes.first().filter(|_| ascii == 0) else {
            return self.source.read(&mut buffer[..ascii]);
        };
        self.source.consume(1);
        buffer[0] = 0xFF;
        let decoded = self.upper_half.and_then(|table| table.decode_string_checked(&[other]));
        decoded.map_or(Ok(1), |text| text.as_bytes().read(buffer))
    }
}

//! A file's bytes, unpacked, with a look at their start.

use std::io::{self, Read};

use dtdsim_core::{Error, Reason, limits};
use flate2::read::MultiGzDecoder;

/// Enough for any magic number, a tar header or an XML declaration.
const HEAD: usize = 1024;

/// An open file.
pub struct Stream {
    head: Vec<u8>,
    head_read: usize,
    rest: Box<dyn Read + Send>,
    is_gunzipped: bool,
}

impl Stream {
    /// The content of `source`, which is `size` bytes long, gunzipped if it is gzipped.
    pub(super) fn unpacked(source: impl Read + Send + 'static, size: u64) -> io::Result<Self> {
        let stream = Self::new(source)?;
        if stream.head.starts_with(&[0x1F, 0x8B]) {
            let gunzipped = Self::new(Unpacking::new(MultiGzDecoder::new(stream), size))?;
            return Ok(Self { is_gunzipped: true, ..gunzipped });
        }
        Ok(stream)
    }

    fn new(mut source: impl Read + Send + 'static) -> io::Result<Self> {
        let mut head = Vec::with_capacity(HEAD);
        source.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
        Ok(Self { head, head_read: 0, rest: Box::new(source), is_gunzipped: false })
    }

    /// The first kilobyte, by which a format can be told.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub(super) fn is_as_stored(&self) -> bool {
        !self.is_gunzipped
    }

    /// Passes over the first `count` bytes of the head.
    pub(super) fn skip(&mut self, count: usize) {
        self.head_read = count;
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.head_read == self.head.len() {
            return self.rest.read(buffer);
        }
        let count = (&self.head[self.head_read..]).read(buffer)?;
        self.head_read += count;
        Ok(count)
    }
}

/// Refuses a decompression bomb, and says that a failure lies in the compressed data.
pub(super) struct Unpacking<R> {
    decoder: R,
    allowance: u64,
}

impl<R> Unpacking<R> {
    pub fn new(decoder: R, packed_size: u64) -> Self {
        Self { decoder, allowance: limits::unpacked_bytes(packed_size) }
    }
}

impl<R: Read> Read for Unpacking<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|error| {
            io::Error::other(Error::malformed(format!(
                "the compressed data is damaged or cut short: {error}"
            )))
        })?;
        self.allowance = self.allowance.checked_sub(count as u64).ok_or_else(|| io::Error::other(bomb()))?;
        Ok(count)
    }
}

pub(super) fn bomb() -> Error {
    Reason::CompressionBomb.into()
}

//! A file's bytes, unpacked, with a look at their start.

use std::io::{self, Read};

use crate::compression::{Bytes, Compression, Unpacking};

/// Enough for any magic number, a tar header or an XML declaration.
const HEAD: usize = 1024;

/// An open file.
pub struct Stream {
    head: Vec<u8>,
    head_read: usize,
    rest: Bytes,
    was_compressed: bool,
}

impl Stream {
    /// The content of `source`, which is `size` bytes long, unpacked if it is compressed.
    pub(super) fn unpacked(source: impl Read + Send + 'static, size: u64) -> io::Result<Self> {
        let stream = Self::new(source)?;
        let Some(compression) = Compression::of(&stream.head) else { return Ok(stream) };
        let unpacked = Self::new(Unpacking::new(compression.unpack(Box::new(stream)), size))?;
        Ok(Self { was_compressed: true, ..unpacked })
    }

    fn new(mut source: impl Read + Send + 'static) -> io::Result<Self> {
        let mut head = Vec::with_capacity(HEAD);
        source.by_ref().take(HEAD as u64).read_to_end(&mut head)?;
        Ok(Self { head, head_read: 0, rest: Box::new(source), was_compressed: false })
    }

    /// The first kilobyte, by which a format can be told.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// All of it.
    pub fn into_bytes(mut self) -> dtdsim_core::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn is_as_stored(&self) -> bool {
        !self.was_compressed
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

//! A window that slides over a file, showing only characters that XML allows.

use std::io::Read;

use dtdsim_core::syntax;
use dtdsim_core::{Error, Location, Result, limits};
use dtdsim_files::{Decoded, Resource, Stream};

/// Small enough to stay in the processor's cache between the checks and the parse.
const SIZE: usize = 128 * 1024;

pub struct Window {
    source: Decoded,
    buffer: Vec<u8>,
    filled: usize,
    /// Where in the file the buffer starts.
    start: Location,
}

/// What a window shows.
pub struct Sight<'w> {
    pub text: &'w str,
    pub start: &'w Location,
    pub beyond: Beyond,
}

/// What follows the text in sight.
#[derive(Clone)]
pub enum Beyond {
    More,
    Nothing,
    Fault(Error),
}

impl Window {
    /// `buffer` is one that an earlier window gave back, or an empty one.
    pub fn new(file: &Resource, stream: Stream, mut buffer: Vec<u8>) -> Result<Self> {
        let start = Location::new(file.path(), 1, 1);
        let source = Decoded::new(stream).map_err(|error| error.at(start.clone()))?;
        buffer.resize(SIZE, 0);
        buffer.shrink_to_fit();
        Ok(Self { source, buffer, filled: 0, start })
    }

    pub fn into_buffer(self) -> Vec<u8> {
        self.buffer
    }

    /// Fills the window and checks its characters.
    pub fn look(&mut self) -> Sight<'_> {
        let mut beyond = self.fill();
        let bytes = &self.buffer[..self.filled];
        // A character, or a CRLF, that the window's edge cuts in two waits for the next look.
        let whole = match beyond {
            Beyond::Nothing => bytes.len(),
            _ => bytes
                .iter()
                .rposition(|&byte| byte & 0xC0 != 0x80)
                .filter(|at| bytes.len() - at <= 4)
                .unwrap_or(bytes.len()),
        };
        let whole = whole - usize::from(whole < bytes.len() && bytes[..whole].ends_with(b"\r"));
        let mut text = simdutf8::basic::from_utf8(&bytes[..whole]).unwrap_or_else(|_| {
            beyond = Beyond::Fault(self.source.invalid_bytes());
            bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
        });
        if let Some(fault) = syntax::forbidden_character(text) {
            (text, beyond) = (&text[..fault.offset], Beyond::Fault(fault.error));
        }
        Sight { text, start: &self.start, beyond }
    }

    fn fill(&mut self) -> Beyond {
        while self.filled < self.buffer.len() {
            match self.source.read(&mut self.buffer[self.filled..]) {
                Ok(0) => return Beyond::Nothing,
                Ok(count) => self.filled += count,
                Err(error) => return Beyond::Fault(error.into()),
            }
        }
        Beyond::More
    }

    /// Moves past the `used` bytes, and widens if the piece of markup that is left fills much of the window.
    pub fn slide(&mut self, used: usize) -> Result<()> {
        self.pass(used);
        check_markup_len(self.filled, &self.start)?;
        if self.filled > self.buffer.len() / 2 {
            self.buffer.resize((2 * self.buffer.len()).min(limits::MARKUP_BYTES), 0);
        }
        Ok(())
    }

    /// Moves past the `used` bytes.
    pub fn pass(&mut self, used: usize) {
        self.start.advance(&self.buffer[..used]);
        self.buffer.copy_within(used..self.filled, 0);
        self.filled -= used;
    }
}

/// Checks a piece of markup at `start` that has not ended after `len` bytes.
pub fn check_markup_len(len: usize, start: &Location) -> Result<()> {
    if len >= limits::MARKUP_BYTES {
        let cause = "this tag, comment or CDATA section does not end within the limit of 256 MB";
        return Err(Error::limit(cause).at(start.clone()));
    }
    Ok(())
}

//! Compressed data, known by its first bytes.

use std::io::{self, BufRead, BufReader, Read};

use dtdsim_core::{Error, Reason, limits};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

/// What a compressed file's name may end in.
pub const EXTENSIONS: [&str; 4] = ["gz", "bz2", "xz", "zst"];

pub(crate) type Bytes = Box<dyn Read + Send>;
type Packed = BufReader<Bytes>;

/// A way to compress one file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Compression {
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9', b'1' | 0x17, ..] => Some(Self::Bzip2),
            [0xFD, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // A frame, or a skippable one such as pzstd starts with.
            [0x28, 0xB5, 0x2F, 0xFD, ..] | [0x50..=0x5F, 0x2A, 0x4D, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// What `packed` unpacks to.
    pub fn unpack(self, packed: Bytes) -> Bytes {
        let packed = BufReader::with_capacity(1 << 16, packed);
        match self {
            Self::Gzip => Box::new(Frames::<flate2::bufread::GzDecoder<Packed>>::Between(packed)),
            Self::Bzip2 => Box::new(Frames::<bzip2::bufread::BzDecoder<Packed>>::Between(packed)),
            Self::Xz => Box::new(lzma_rust2::XzReader::new(packed, true)),
            Self::Zstd => Box::new(Frames::<ZstdFrame>::Between(packed)),
        }
    }
}

/// Compressed files joined end to end. Zeros may follow, as when tar fills a block on a pipe.
enum Frames<F> {
    Between(Packed),
    Within(F),
    Ended,
}

trait Frame: Read + Sized {
    fn begin(packed: Packed) -> io::Result<Frames<Self>>;
    fn end(self) -> io::Result<Packed>;
}

impl<F: Frame> Read for Frames<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Self::Within(frame) = self {
                let count = frame.read(buffer)?;
                if count > 0 || buffer.is_empty() {
                    return Ok(count);
                }
            }
            *self = match std::mem::replace(self, Self::Ended) {
                Self::Within(frame) => Self::Between(frame.end()?),
                Self::Between(mut packed) => match skip_zeros(&mut packed)? {
                    Some(_) => F::begin(packed)?,
                    None => Self::Ended,
                },
                Self::Ended => return Ok(0),
            };
        }
    }
}

/// Gives the next other byte, without taking it.
fn skip_zeros(packed: &mut Packed) -> io::Result<Option<u8>> {
    loop {
        match packed.fill_buf()?.first().copied() {
            Some(0) => packed.consume(1),
            next => return Ok(next),
        }
    }
}

impl Frame for flate2::bufread::GzDecoder<Packed> {
    fn begin(packed: Packed) -> io::Result<Frames<Self>> {
        Ok(Frames::Within(Self::new(packed)))
    }

    fn end(self) -> io::Result<Packed> {
        Ok(self.into_inner())
    }
}

impl Frame for bzip2::bufread::BzDecoder<Packed> {
    fn begin(packed: Packed) -> io::Result<Frames<Self>> {
        Ok(Frames::Within(Self::new(packed)))
    }

    fn end(self) -> io::Result<Packed> {
        Ok(self.into_inner())
    }
}

type ZstdFrame = StreamingDecoder<Packed, FrameDecoder>;

impl Frame for ZstdFrame {
    fn begin(mut packed: Packed) -> io::Result<Frames<Self>> {
        if let [0x50..=0x5F, ..] = packed.fill_buf()? {
            let mut header = [[0; 4]; 2];
            packed.read_exact(header.as_flattened_mut())?;
            let skippable = u32::from_le_bytes(header[1]).into();
            io::copy(&mut packed.by_ref().take(skippable), &mut io::sink())?;
            return Ok(Frames::Between(packed));
        }
        Self::new(packed).map(Frames::Within).map_err(io::Error::other)
    }

    fn end(self) -> io::Result<Packed> {
        let (packed, frame) = self.into_parts();
        match frame.get_checksum_from_data() {
            Some(stored) if Some(stored) != frame.get_calculated_checksum() => {
                Err(io::Error::other("wrong checksum"))
            }
            _ => Ok(packed),
        }
    }
}

/// Refuses a decompression bomb, and says that a failure lies in the compressed data.
pub(crate) struct Unpacking<R> {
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

pub(crate) fn bomb() -> Error {
    Reason::CompressionBomb.into()
}

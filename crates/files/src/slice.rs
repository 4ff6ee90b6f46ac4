//! Parts of files, and the temporary file that makes pipes and `.tar.gz` readable twice.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use dtdsim_core::Error;
use dtdsim_core::sync::lock;

/// A range of an open file, or of bytes in memory. Each clone reads from its own position.
#[derive(Clone)]
pub struct Slice {
    whole: Whole,
    start: u64,
    len: u64,
    position: u64,
}

#[derive(Clone)]
enum Whole {
    File(Arc<Mutex<File>>),
    Memory(Arc<dyn AsRef<[u8]> + Send + Sync>),
}

impl fmt::Debug for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.len)
    }
}

impl Slice {
    pub fn of_file(file: File) -> io::Result<Self> {
        let len = file.metadata()?.len();
        Ok(Self::new(Whole::File(Arc::new(Mutex::new(file))), 0, len))
    }

    pub fn in_memory(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        let len = bytes.as_ref().len() as u64;
        Self::new(Whole::Memory(Arc::new(bytes)), 0, len)
    }

    fn new(whole: Whole, start: u64, len: u64) -> Self {
        Self { whole, start, len, position: 0 }
    }

    pub fn part(&self, offset: u64, len: u64) -> Self {
        let offset = offset.min(self.len);
        Self::new(self.whole.clone(), self.start + offset, len.min(self.len - offset))
    }

    pub fn size(&self) -> u64 {
        self.len
    }
}

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(left @ 1..) = self.len.checked_sub(self.position) else { return Ok(0) };
        let from = self.start + self.position;
        let count = match &self.whole {
            Whole::File(file) => {
                let mut file = lock(file);
                file.seek(SeekFrom::Start(from))?;
                (&*file).take(left).read(buffer)?
            }
            Whole::Memory(bytes) => (**bytes).as_ref()[from as usize..].take(left).read(buffer)?,
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Slice {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.len.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// One nameless temporary file for the whole run, which the system removes however the run ends.
#[derive(Debug, Default)]
pub struct Spool(Mutex<Option<Arc<Mutex<File>>>>);

impl Spool {
    /// Copies `source` to disk.
    pub fn keep(&self, source: impl Read) -> io::Result<Slice> {
        let mut spool = lock(&self.0);
        let file = match &mut *spool {
            Some(file) => file,
            none => none.insert(Arc::new(Mutex::new(tempfile::tempfile().map_err(in_temporary_folder)?))),
        };
        let mut source = io::BufReader::with_capacity(1 << 18, source);
        let (start, mut len) = (lock(file).seek(SeekFrom::End(0))?, 0);
        // `source` may itself be a slice of the spool, so the file is locked for each write alone.
        while let bytes @ [_, ..] = source.fill_buf()? {
            let (mut file, count) = (lock(file), bytes.len());
            file.seek(SeekFrom::End(0))?;
            file.write_all(bytes).map_err(in_temporary_folder)?;
            len += count as u64;
            source.consume(count);
        }
        Ok(Slice::new(Whole::File(file.clone()), start, len))
    }
}

/// Such a failure is no fault of the input that was being copied.
fn in_temporary_folder(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::other(Error::usage(format!(
        "it cannot be copied to the temporary folder {}: {}; TMPDIR names another",
        folder.display(),
        error.kind()
    )))
}

//! Parts of files, and the temporary file that makes pipes and `.tar.gz` readable twice.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex};

use dtdsim_core::sync::lock;

/// A range of an open file. Each clone reads from its own position.
#[derive(Clone, Debug)]
pub struct Slice {
    file: Arc<Mutex<File>>,
    start: u64,
    len: u64,
    position: u64,
}

impl Slice {
    pub fn whole(file: File) -> io::Result<Self> {
        Ok(Self { len: file.metadata()?.len(), file: Arc::new(Mutex::new(file)), start: 0, position: 0 })
    }

    pub fn part(&self, offset: u64, len: u64) -> Self {
        let offset = offset.min(self.len);
        Self {
            file: self.file.clone(),
            start: self.start + offset,
            len: len.min(self.len - offset),
            position: 0,
        }
    }

    pub fn size(&self) -> u64 {
        self.len
    }
}

impl Read for Slice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(left @ 1..) = self.len.checked_sub(self.position) else { return Ok(0) };
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(self.start + self.position))?;
        let count = (&*file).take(left).read(buffer)?;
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
pub struct Spool(Mutex<Option<Slice>>);

impl Spool {
    /// Copies `source` to disk.
    pub fn keep(&self, source: impl Read) -> io::Result<Slice> {
        let mut kept = lock(&self.0);
        let kept = match &mut *kept {
            Some(kept) => kept,
            none => none.insert(Slice::whole(tempfile::tempfile()?)?),
        };
        let mut source = io::BufReader::with_capacity(1 << 18, source);
        let start = kept.len;
        // `source` may itself be a slice of the spool, so the file is locked for each write alone.
        while let bytes @ [_, ..] = io::BufRead::fill_buf(&mut source)? {
            let (mut file, count) = (lock(&kept.file), bytes.len());
            file.seek(SeekFrom::Start(kept.len))?;
            io::Write::write_all(&mut *file, bytes)?;
            kept.len += count as u64;
            io::BufRead::consume(&mut source, count);
        }
        Ok(kept.part(start, kept.len - start))
    }
}

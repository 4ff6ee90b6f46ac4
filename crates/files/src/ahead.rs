//! Unpacking on one thread while another parses.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, sync_channel};

use crate::compression::Bytes;

/// Large enough that handing one over costs little, and small enough to stay in the shared cache.
const BLOCK: u64 = 256 * 1024;
const BLOCKS_AHEAD: usize = 4;

/// The bytes of a source that a thread of its own reads. The thread ends when this is dropped.
pub struct ReadAhead {
    blocks: Receiver<io::Result<Vec<u8>>>,
    current: Cursor<Vec<u8>>,
}

impl ReadAhead {
    pub fn new(mut source: Bytes) -> io::Result<Self> {
        let (sender, blocks) = sync_channel(BLOCKS_AHEAD);
        std::thread::Builder::new().spawn(move || {
            loop {
                let mut block = Vec::with_capacity(BLOCK as usize);
                let outcome = source.by_ref().take(BLOCK).read_to_end(&mut block);
                // What came before a failure goes first, so that the failure keeps its place.
                if !block.is_empty() && sender.send(Ok(block)).is_err() {
                    return;
                }
                match outcome {
                    Ok(0) => return,
                    Ok(_) => {}
                    Err(error) => return drop(sender.send(Err(error))),
                }
            }
        })?;
        Ok(Self { blocks, current: Cursor::default() })
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let Ok(next) = self.blocks.recv() else { return Ok(0) };
            self.current = Cursor::new(next?);
        }
        self.current.read(buffer)
    }
}

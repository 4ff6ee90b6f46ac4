//! Reading a large file on two threads: one unpacks, checks and scans it while the other tells the handler.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};

use dtdsim_core::{Error, Location, Result, limits};

use crate::scan::{Scanner, Tape};
use crate::window::{Beyond, Sight, Window, check_markup_len};

/// Enough to even out the two threads' pace, and few enough to stay in their shared cache.
const PIECES_AHEAD: usize = 8;
/// A piece ends before its last `<`, if that is so near its end, and so seldom inside any markup.
const LONGEST_CUT_OFF: usize = 4096;

/// How many threads of a run have nothing to do, and so may read ahead for the others.
#[derive(Clone, Debug, Default)]
pub struct SpareThreads(Arc<AtomicUsize>);

/// One of them, until it is dropped.
pub struct SpareThread(SpareThreads);

impl SpareThreads {
    /// So many more are idle.
    pub fn add(&self, count: usize) {
        self.0.fetch_add(count, Relaxed);
    }

    pub(crate) fn claim(&self) -> Option<SpareThread> {
        self.0.fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1)).ok()?;
        Some(SpareThread(self.clone()))
    }
}

impl Drop for SpareThread {
    fn drop(&mut self) {
        self.0.add(1);
    }
}

/// Where the parser gets a file's text.
pub enum Feed {
    Here(Window),
    Ahead(Ahead),
}

impl Feed {
    /// The text in sight. `tape` gets what is known of its tags.
    pub fn look(&mut self, tape: &mut Tape) -> Sight<'_> {
        tape.clear();
        match self {
            Self::Here(window) => window.look(),
            Self::Ahead(Ahead { current, .. }) => {
                std::mem::swap(tape, &mut current.tape);
                Sight { text: &current.text, start: &current.start, beyond: current.beyond.clone() }
            }
        }
    }

    /// Moves past the `used` bytes. If `helper` gives a thread and its scanner, that reads on from there.
    pub fn slide(self, used: usize, helper: impl FnOnce() -> Option<(SpareThread, Scanner)>) -> Result<Self> {
        match self {
            Self::Here(mut window) => {
                window.slide(used)?;
                match helper() {
                    Some((thread, scanner)) => Ahead::new(window, thread, scanner).map(Self::Ahead),
                    None => Ok(Self::Here(window)),
                }
            }
            Self::Ahead(mut ahead) => ahead.slide(used).map(|()| Self::Ahead(ahead)),
        }
    }
}

/// A file that a thread of its own reads. The thread ends when this is dropped.
pub struct Ahead {
    current: Piece,
    pieces: Receiver<Piece>,
    /// How many are on their way.
    queued: Arc<AtomicUsize>,
    /// Pieces go back, to be filled again.
    spent: Sender<Piece>,
}

struct Piece {
    text: String,
    start: Location,
    beyond: Beyond,
    tape: Tape,
}

impl Piece {
    fn empty() -> Self {
        let (text, tape) = Default::default();
        Self { text, start: Location::new("", 0, 0), beyond: Beyond::More, tape }
    }
}

impl Ahead {
    fn new(window: Window, thread: SpareThread, scanner: Scanner) -> Result<Self> {
        let ((filled, pieces), (spent, reusable)) = (sync_channel(PIECES_AHEAD), channel());
        let mut ahead = Self { current: Piece::empty(), pieces, queued: Arc::default(), spent };
        let queued = ahead.queued.clone();
        std::thread::Builder::new().spawn(move || {
            read_ahead(window, scanner, &reusable, &filled, &queued);
            drop(thread);
        })?;
        ahead.slide(0).map(|()| ahead)
    }

    fn next_piece(&self) -> Result<Piece> {
        let piece = self.pieces.recv().map_err(|_| Error::usage("the thread that was reading it failed"))?;
        self.queued.fetch_sub(1, Relaxed);
        Ok(piece)
    }

    fn slide(&mut self, used: usize) -> Result<()> {
        let left = self.current.text.len() - used;
        if left == 0 {
            let next = self.next_piece()?;
            _ = self.spent.send(std::mem::replace(&mut self.current, next));
            return Ok(());
        }
        self.current.start.advance(&self.current.text.as_bytes()[..used]);
        self.current.text.drain(..used);
        check_markup_len(left, &self.current.start)?;
        // What is left will be parsed again, so only doubling it keeps the time linear.
        let wanted = (2 * left).min(limits::MARKUP_BYTES);
        while self.current.text.len() < wanted && matches!(self.current.beyond, Beyond::More) {
            let next = self.next_piece()?;
            self.current.text.push_str(&next.text);
            self.current.beyond = next.beyond.clone();
            _ = self.spent.send(next);
        }
        Ok(())
    }
}

fn read_ahead(
    mut window: Window,
    mut scanner: Scanner,
    reusable: &Receiver<Piece>,
    filled: &SyncSender<Piece>,
    queued: &AtomicUsize,
) {
    loop {
        let Sight { text, start, beyond } = window.look();
        let is_last = !matches!(beyond, Beyond::More);
        let is_near_end = |&tag: &usize| !is_last && tag > 0 && text.len() - tag <= LONGEST_CUT_OFF;
        let len = memchr::memrchr(b'<', text.as_bytes()).filter(is_near_end).unwrap_or(text.len());

        let mut piece = reusable.try_recv().unwrap_or_else(|_| Piece::empty());
        piece.text.clear();
        piece.text.push_str(&text[..len]);
        (piece.start, piece.beyond) = (start.clone(), beyond);
        piece.tape.clear();
        // A parser that would otherwise wait, as when unpacking is slow, scans for itself.
        if queued.load(Relaxed) > 0 {
            scanner.scan(&piece.text, 0..len, &mut piece.tape);
        }
        queued.fetch_add(1, Relaxed);
        if filled.send(piece).is_err() || is_last {
            return;
        }
        window.pass(len);
    }
}

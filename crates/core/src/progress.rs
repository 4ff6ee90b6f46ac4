//! Following a long computation, and stopping it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use crate::{Error, ErrorKind, Result};

/// A switch that stops the work which holds a clone of it, from any thread.
///
/// That work then fails with [`ErrorKind::Cancelled`]. The switch stays thrown.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether it has been asked to.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Fails if it has.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::new(ErrorKind::Cancelled, "cancelled")) } else { Ok(()) }
    }
}

/// How far one activity has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advance {
    /// A word such as "reading" or "comparing".
    pub activity: &'static str,
    /// The steps taken, such as files or pairs.
    pub done: u64,
    /// The steps that it needs.
    pub total: u64,
    /// Whether this is the last word on the activity, however it ended.
    pub is_over: bool,
}

/// Hears each [`Advance`], on any thread.
#[derive(Clone)]
pub(crate) struct Listener(pub Arc<dyn Fn(Advance) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

/// Counts the steps of one activity, which is over when its last clone is dropped.
///
/// The default one has no listener, and costs nothing.
#[derive(Clone, Debug, Default)]
pub struct Meter(Option<Arc<Activity>>);

#[derive(Debug)]
struct Activity {
    name: &'static str,
    done: AtomicU64,
    total: u64,
    listener: Listener,
}

impl Meter {
    pub(crate) fn new(name: &'static str, total: u64, listener: Listener) -> Self {
        let meter = Self(Some(Arc::new(Activity { name, done: AtomicU64::new(0), total, listener })));
        meter.advance(0);
        meter
    }

    /// Records that so many more `steps` are done.
    pub fn advance(&self, steps: u64) {
        if let Some(activity) = &self.0 {
            activity.tell(activity.done.fetch_add(steps, Ordering::Relaxed) + steps, false);
        }
    }
}

impl Activity {
    fn tell(&self, done: u64, is_over: bool) {
        (self.listener.0)(Advance { activity: self.name, done, total: self.total, is_over });
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        self.tell(self.done.load(Ordering::Relaxed), true);
    }
}

//! Where long work runs: on a pool of this process's own, while the caller watches for Ctrl-C.
//!
//! rayon's global pool is never used, since a forked child would inherit it without its threads.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use dtdsim::{Diagnostics, Result};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::{exception, note};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Locked only with the interpreter's lock held, and so never while `os.fork` runs.
static THREADS: Mutex<Threads> = Mutex::new(Threads { count: None, pool: None, process: 0 });

struct Threads {
    count: Option<NonZeroUsize>,
    pool: Option<Arc<ThreadPool>>,
    /// The process that the pool's threads live in.
    process: u32,
}

impl Threads {
    fn of_this_process(_attached: Python) -> MutexGuard<'static, Self> {
        let mut threads = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut threads.process, std::process::id()) != threads.process {
            // Dropping the parent's pool would take locks that its threads may have held.
            std::mem::forget(threads.pool.take());
        }
        threads
    }

    fn pool(&mut self) -> PyResult<Arc<ThreadPool>> {
        if let Some(pool) = &self.pool {
            return Ok(pool.clone());
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.count.map_or(0, usize::from)).build();
        let pool = pool.map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?;
        Ok(self.pool.insert(pool.into()).clone())
    }
}

/// Sets how many threads later calls use. None, the default, means one for each core.
#[pyfunction]
pub fn set_threads(py: Python, count: Option<NonZeroUsize>) {
    let mut threads = Threads::of_this_process(py);
    (threads.count, threads.pool) = (count, None);
}

/// Runs `job` with the interpreter's lock released, and turns its notes into warnings.
///
/// An input that it reports as broken is an error, unless it takes that back from the diagnostics.
pub fn run<T: Send>(py: Python, job: impl FnOnce(&Arc<Diagnostics>) -> Result<T> + Send) -> PyResult<T> {
    let diagnostics = &Arc::new(Diagnostics::default());
    let pool = Threads::of_this_process(py).pool()?;
    let (mut outcome, mut interruption) = (None, Ok(()));
    pool.in_place_scope(|scope| {
        let (alive, mut watcher) = mpsc::channel::<()>();
        scope.spawn(|_| {
            let _alive = alive;
            outcome = Some(job(diagnostics));
        });
        while is_still_alive(py, &mut watcher) {
            if let Err(signal) = py.check_signals() {
                diagnostics.cancellation().cancel();
                interruption = Err(signal);
            }
        }
    });
    interruption?;
    // A broken input is the likely cause of any later failure.
    if let Some(error) = diagnostics.take_broken().into_iter().next() {
        return Err(exception(error));
    }
    diagnostics.take_notes().iter().try_for_each(|text| note(py, text))?;
    outcome.expect("the scope waits for its job").map_err(exception)
}

fn is_still_alive(py: Python, watcher: &mut mpsc::Receiver<()>) -> bool {
    py.detach(move || watcher.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout))
}

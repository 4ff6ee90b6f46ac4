//! Sharing out memory among the pairs that are being worked on.

use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

use dtdsim_core::sync::lock;
use dtdsim_core::{Error, Result};

use super::headroom::available;

/// With no limit given, this much is taken without asking the system.
const TRIFLE: u64 = 4 << 20;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    limit: OnceLock<u64>,
    taken: Mutex<u64>,
    freed: Condvar,
}

/// Memory that is spoken for until this is dropped.
pub(crate) struct Claim<'a>(&'a Memory, u64);

impl Memory {
    /// So many `bytes`, or else what the process can get.
    pub fn limited_to(bytes: Option<u64>) -> Self {
        Self { limit: bytes.map(OnceLock::from).unwrap_or_default(), ..Self::default() }
    }

    /// `bytes`, or as much of it as there could ever be room for.
    pub fn at_most(&self, bytes: u64) -> u64 {
        if bytes <= TRIFLE && self.limit.get().is_none() {
            bytes
        } else {
            bytes.min(*self.limit.get_or_init(available))
        }
    }

    /// Waits until other pairs leave room for `bytes`. Fails if they never could.
    pub fn claim(&self, bytes: u64) -> Result<Claim<'_>> {
        let limit = self.at_most(bytes);
        if limit < bytes {
            return Err(Error::limit(format!(
                "this pair needs about {} of memory and there is {}; compare smaller parts (--root, --ignore), \
                 or allow more (--memory)",
                spelt(bytes),
                spelt(limit)
            )));
        }
        let is_full =
            |taken: &mut u64| self.limit.get().is_some_and(|&limit| *taken > 0 && *taken + bytes > limit);
        *self.freed.wait_while(lock(&self.taken), is_full).unwrap_or_else(PoisonError::into_inner) += bytes;
        Ok(Claim(self, bytes))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        *lock(&self.0.taken) -= self.1;
        if self.0.limit.get().is_some() {
            self.0.freed.notify_all();
        }
    }
}

fn spelt(bytes: u64) -> String {
    const UNITS: [&str; 6] = ["kB", "MB", "GB", "TB", "PB", "EB"];
    match bytes.checked_ilog(1000) {
        None | Some(0) => format!("{bytes} B"),
        Some(power) => {
            format!("{:.2} {}", bytes as f64 / 1000_f64.powi(power as i32), UNITS[power as usize - 1])
        }
    }
}

//! Sharing out memory among the pairs that are being worked on.

use std::sync::{Condvar, Mutex, OnceLock, PoisonError};

use dtdsim_core::sync::lock;
use dtdsim_core::{Error, Result};
use sysinfo::System;

/// With no limit given, this much is taken without asking the system.
const TRIFLE: u64 = 32 << 20;

#[derive(Debug, Default)]
pub(crate) struct Memory {
    limit: OnceLock<u64>,
    taken: Mutex<u64>,
    freed: Condvar,
}

/// Memory that is spoken for until this is dropped.
pub(crate) struct Claim<'a>(&'a Memory, u64);

impl Memory {
    pub fn limited_to(bytes: u64) -> Self {
        Self { limit: bytes.into(), ..Self::default() }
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

/// Most of what the system, and any control group, has free.
fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let in_group =
        system.cgroup_limits().map_or(u64::MAX, |group| group.total_memory.saturating_sub(group.rss));
    match system.available_memory().min(in_group) {
        0 => u64::MAX,
        free => free / 10 * 9,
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

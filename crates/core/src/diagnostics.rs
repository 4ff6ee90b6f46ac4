//! What a run has to say besides its result: notes, unreadable files and progress.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::Error;
use crate::progress::{Advance, Cancellation, Listener, Meter};
use crate::sync::lock;

/// Gathers notes and broken files from any thread, to be reported in a fixed order.
#[derive(Debug, Default)]
pub struct Diagnostics {
    notes: Mutex<BTreeMap<String, String>>,
    broken: Mutex<Vec<Error>>,
    listener: Option<Listener>,
    cancellation: Cancellation,
}

impl Diagnostics {
    /// Diagnostics that tell `listener` how each long activity advances. It is called from any thread.
    pub fn with_progress(listener: impl Fn(Advance) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Listener(Arc::new(listener))), ..Self::default() }
    }

    /// Whether anything listens to progress, so that counting steps beforehand is worth the time.
    pub fn wants_progress(&self) -> bool {
        self.listener.is_some()
    }

    /// The switch that stops all work which reports here.
    pub fn cancellation(&self) -> &Cancellation {
        &self.cancellation
    }

    /// Records a note. The same text is kept once.
    pub fn note(&self, text: impl Into<String>) {
        let text = text.into();
        self.note_on(text.clone(), text);
    }

    /// Records one note on `topic`. Of several, the alphabetically first is kept, whichever thread came first.
    pub fn note_on(&self, topic: impl Into<String>, text: String) {
        let mut notes = lock(&self.notes);
        let kept = notes.entry(topic.into()).or_insert_with(|| text.clone());
        if text < *kept {
            *kept = text;
        }
    }

    /// Records an input that was left out while the run went on.
    pub fn broken(&self, error: Error) {
        lock(&self.broken).push(error);
    }

    /// Removes the notes so far, in a fixed order.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut *lock(&self.notes)).into_values().collect()
    }

    /// Removes the broken inputs so far, by file and line.
    pub fn take_broken(&self) -> Vec<Error> {
        let mut broken = std::mem::take(&mut *lock(&self.broken));
        broken.sort_by(|a, b| (a.location(), a.cause()).cmp(&(b.location(), b.cause())));
        broken
    }

    /// Starts an activity of so many `steps`.
    pub fn progress(&self, activity: &'static str, steps: u64) -> Meter {
        self.listener.clone().map(|listener| Meter::new(activity, steps, listener)).unwrap_or_default()
    }
}

//! What a run has to say besides its result: notes, unreadable files and progress.

use std::collections::BTreeMap;
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Error;
use crate::sync::lock;

/// Gathers notes and broken files from any thread, to be reported in a fixed order.
#[derive(Debug, Default)]
pub struct Diagnostics {
    notes: Mutex<BTreeMap<String, String>>,
    broken: Mutex<Vec<Error>>,
    shows_progress: bool,
}

impl Diagnostics {
    /// Diagnostics that draw progress bars when standard error is a terminal.
    pub(crate) fn with_progress() -> Self {
        Self { shows_progress: true, ..Self::default() }
    }

    /// Whether the run is to say nothing as it goes.
    pub(crate) fn is_quiet(&self) -> bool {
        !self.shows_progress
    }

    /// Records a note. The same text is kept once.
    pub(crate) fn note(&self, text: impl Into<String>) {
        let text = text.into();
        self.note_on(text.clone(), text);
    }

    /// Records one note on `topic`. Of several, the alphabetically first is kept, whichever thread came first.
    pub(crate) fn note_on(&self, topic: impl Into<String>, text: String) {
        let mut notes = lock(&self.notes);
        let kept = notes.entry(topic.into()).or_insert_with(|| text.clone());
        if text < *kept {
            *kept = text;
        }
    }

    /// Records an input that was left out while the run went on.
    pub(crate) fn broken(&self, error: Error) {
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

    /// A bar of `steps` steps that clears itself when dropped.
    pub(crate) fn progress(&self, activity: &'static str, steps: u64) -> ProgressBar {
        if !self.shows_progress {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} {eta} {msg}")
            .expect("the template is valid");
        ProgressBar::new(steps).with_style(style).with_prefix(activity).with_finish(ProgressFinish::AndClear)
    }
}

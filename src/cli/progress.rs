//! Progress bars on standard error.

use std::io::{self, IsTerminal};
use std::sync::Mutex;

use dtdsim_core::sync::lock;
use indicatif::{ProgressBar, ProgressStyle};

use crate::{Advance, Diagnostics};

/// Diagnostics that draw a bar for the current activity, if a person is there to see it.
pub fn diagnostics(is_quiet: bool) -> Diagnostics {
    if is_quiet || !io::stderr().is_terminal() {
        return Diagnostics::default();
    }
    let current = Mutex::new(None);
    Diagnostics::with_progress(move |advance| {
        let mut current = lock(&current);
        let bar = current.get_or_insert_with(|| bar(advance));
        // Threads may report out of order.
        bar.set_position(advance.done.max(bar.position()));
        if advance.is_over {
            bar.finish_and_clear();
            *current = None;
        }
    })
}

fn bar(Advance { activity, total, .. }: Advance) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} {eta}")
        .expect("the template is valid");
    ProgressBar::new(total).with_style(style).with_prefix(activity)
}

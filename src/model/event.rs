//! Transitions as a reader of the markup sees them: by label, whatever the schema.

use super::{Counts, Transition};
use crate::Label;

/// Two neighbours among an element's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Event {
    /// The element.
    pub parent: Label,
    /// The previous child, or `None` at the start.
    pub previous: Option<Label>,
    /// The next child, or `None` at the end.
    pub next: Option<Label>,
}

impl From<Transition> for Event {
    fn from(Transition { parent, from, to }: Transition) -> Self {
        let [previous, next] = [from, to].map(|position| position.map(|position| position.child.label));
        Self { parent: parent.label, previous, next }
    }
}

impl Counts {
    /// How often each event occurs, in order of events.
    pub fn events(&self) -> Vec<(Event, u64)> {
        let mut events: Vec<_> =
            self.transitions.iter().map(|(&step, &count)| (step.into(), count)).collect();
        events.sort_unstable();
        events.dedup_by(|repeat, kept| {
            let is_repeat = repeat.0 == kept.0;
            if is_repeat {
                kept.1 += repeat.1;
            }
            is_repeat
        });
        events
    }
}

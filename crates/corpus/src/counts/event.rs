//! Transitions as a reader of the markup sees them: by label, whatever the schema.

use std::fmt;

use dtdsim_core::Label;

use super::{Counts, Transition};
use crate::choice::{Choice, NOTHING, Occasion};

/// Two neighbours among an element's children.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Event {
    /// The element.
    pub parent: Label,
    /// The previous child, or `None` at the start.
    pub previous: Option<Label>,
    /// The next child, or `None` at the end.
    pub next: Option<Label>,
}

impl From<&Transition> for Event {
    fn from(Transition { parent, from, to }: &Transition) -> Self {
        let [previous, next] =
            [from, to].map(|position| position.as_ref().map(|position| position.child.label.clone()));
        Self { parent: parent.label.clone(), previous, next }
    }
}

impl Event {
    /// The same as a choice.
    pub(crate) fn choice(&self) -> Choice<'_> {
        let occasion = Occasion::Children(&self.parent, self.previous.as_ref());
        Choice { occasion, option: self.next.as_ref().map_or(NOTHING, Label::as_str) }
    }

    /// Its element and previous child, which it shares with the events that could take its place.
    pub(crate) fn occasion(&self) -> (&Label, Option<&Label>) {
        (&self.parent, self.previous.as_ref())
    }
}

impl fmt::Display for Event {
    /// The event in words, such as "in `div`, `head` comes first".
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parent = &self.parent;
        match (&self.previous, &self.next) {
            (None, None) => write!(f, "`{parent}` has no children"),
            (None, Some(next)) => write!(f, "in `{parent}`, `{next}` comes first"),
            (Some(previous), None) => write!(f, "in `{parent}`, nothing follows `{previous}`"),
            (Some(previous), Some(next)) => write!(f, "in `{parent}`, `{next}` follows `{previous}`"),
        }
    }
}

impl Counts {
    /// How often each event occurs, in order of events.
    pub fn events(&self) -> Vec<(Event, u64)> {
        let mut events: Vec<_> =
            self.transitions.iter().map(|(transition, &count)| (transition.into(), count)).collect();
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

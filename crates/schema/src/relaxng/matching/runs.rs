//! The ways of reading a document that are still open, and the placements held back until one is left.
//!
//! Each open element has a list of runs, in order of preference. A run is a state for the element
//! and a choice of states for its children so far. Runs with the same future are one run, so nearly
//! always there is just one and nothing is held.

use std::vec::Drain;

use smallvec::SmallVec;

use super::content::Move;
use super::steps::Steps;
use crate::Placement;
use crate::relaxng::{ElementId, ExpandedName};
use crate::terms::Term;

/// Past this many, an element's runs pool their futures. Validity is still judged exactly.
const MAX_RUNS: usize = 64;

/// The last of a chain of decisions.
type History = Option<u32>;

/// The state that a run gives to one child.
struct Decision {
    /// Its index among the held placements.
    held: usize,
    placement: Placement,
    /// The decisions about the child's own children, and about its earlier siblings.
    others: [History; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub element: Option<ElementId>,
    pub term: Term,
    history: History,
}

impl Run {
    fn new(element: Option<ElementId>, term: Term) -> Self {
        Self { element, term, history: None }
    }
}

/// An open element, or the document itself.
struct Frame {
    has_children: bool,
    runs: SmallVec<[Run; 1]>,
    /// Set until the parent's runs have taken this element.
    pending: Option<Pending>,
}

struct Pending {
    name: ExpandedName,
    /// Its index among the held placements.
    held: usize,
    fit: Fit,
}

/// How a child stands to its parent's content model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    Allowed,
    /// It is not allowed here. The parent goes on from the first position with its name.
    Stray,
    /// The same, but the parent also keeps open the other ways to mend it.
    Forgiven,
}

pub(super) struct Runs {
    pub steps: Steps,
    frames: Vec<Frame>,
    /// How many frames have more than one run.
    undecided: usize,
    held: Vec<Placement>,
    decisions: Vec<Decision>,
}

impl Runs {
    pub fn new(steps: Steps) -> Self {
        Self { steps, frames: Vec::new(), undecided: 0, held: Vec::new(), decisions: Vec::new() }
    }

    /// Drops whatever is open, and stands before a document's root.
    pub fn begin(&mut self) {
        self.frames.clear();
        self.held.clear();
        self.decisions.clear();
        self.undecided = 0;
        let start = Run::new(None, self.steps.start);
        self.push(SmallVec::from_buf([start]), None);
    }

    /// The innermost open element.
    fn top(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    pub fn runs(&self) -> &[Run] {
        &self.top().runs
    }

    pub fn has_children(&self) -> bool {
        self.top().has_children
    }

    pub fn is_holding(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn is_outside_root(&self) -> bool {
        self.frames.len() == 1
    }

    /// Opens a child that has one state whatever comes after it, if this is such a child.
    pub fn open_decided(&mut self, name: &ExpandedName) -> Option<Move> {
        let run = &mut self.frames.last_mut().filter(|_| self.held.is_empty())?.runs[0];
        let &[only] = self.steps.child(run.term, name) else { return None };
        run.term = only.next;
        self.push(SmallVec::from_buf([Run::new(only.element, only.content.whole)]), None);
        Some(only)
    }

    /// Whether any run allows a child called `name` next.
    pub fn allows(&mut self, name: &ExpandedName) -> bool {
        let runs = &self.frames[self.frames.len() - 1].runs;
        runs.iter().any(|run| !self.steps.child(run.term, name).is_empty())
    }

    /// Opens a child with a run for each state that it may have.
    pub fn open(&mut self, name: ExpandedName, fit: Fit) {
        let mut runs = SmallVec::<[Run; 1]>::new();
        for run in &self.frames[self.frames.len() - 1].runs {
            let moves = moves(&mut self.steps, run, &name, fit);
            runs.extend(moves.iter().map(|found| Run::new(found.element, found.content.whole)));
        }
        runs.sort_by_key(|run| (run.element.is_none(), run.element));
        runs.dedup_by_key(|run| run.element);
        self.push(runs, Some(Pending { name, held: self.held.len(), fit }));
        self.held.push(Placement::default());
    }

    fn push(&mut self, runs: SmallVec<[Run; 1]>, pending: Option<Pending>) {
        if let Some(parent) = self.frames.last_mut() {
            parent.has_children = true;
        }
        self.undecided += usize::from(runs.len() > 1);
        self.frames.push(Frame { has_children: false, runs, pending });
    }

    /// Moves each run of the innermost element on by `step`, and drops those that die.
    /// If all would die, it changes nothing and returns false.
    pub fn narrow(&mut self, mut step: impl FnMut(&mut Steps, Term) -> Term) -> bool {
        let depth = self.frames.len() - 1;
        let runs = &mut self.frames[depth].runs;
        let mut alive = 0;
        for index in 0..runs.len() {
            let term = step(&mut self.steps, runs[index].term);
            if term != Term::DEAD {
                runs[alive] = Run { term, ..runs[index] };
                alive += 1;
            }
        }
        if alive > 0 && alive < runs.len() {
            self.undecided -= usize::from(alive == 1);
            runs.truncate(alive);
        }
        alive > 0
    }

    /// Closes the innermost element, which may have the state of any run that it still has.
    pub fn close(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        self.undecided -= usize::from(frame.runs.len() > 1);
        match frame.pending {
            Some(pending) => self.take_child(self.frames.len() - 1, pending, &frame.runs),
            None if frame.runs[0].history.is_some() => self.commit(frame.runs[0].history),
            None => {}
        }
        if self.is_outside_root() {
            let mut is_first = true;
            self.narrow(|_, term| if std::mem::take(&mut is_first) { term } else { Term::DEAD });
        }
    }

    /// Moves the runs of the frame at `depth` past a child that has the runs `child`.
    fn take_child(&mut self, depth: usize, pending: Pending, child: &[Run]) {
        let before = std::mem::take(&mut self.frames[depth].runs);
        let mut after = SmallVec::<[Run; 1]>::new();
        for (run, inner) in before.iter().flat_map(|run| child.iter().map(move |inner| (run, inner))) {
            let moves = moves(&mut self.steps, run, &pending.name, pending.fit);
            let Some(&Move { placement, mut next, is_in_model, .. }) =
                moves.iter().find(|found| found.element == inner.element)
            else {
                continue;
            };
            if pending.fit == Fit::Forgiven {
                next = self.steps.recover(run.term, is_in_model.then_some(next));
            }
            if after.iter().any(|known| (known.element, known.term) == (run.element, next)) {
                continue;
            }
            let is_full = after.len() >= MAX_RUNS;
            if let Some(last) = after.iter_mut().rfind(|known| is_full && known.element == run.element) {
                last.term = self.steps.either(last.term, next);
                continue;
            }
            after.push(Run { element: run.element, term: next, history: Some(self.decisions.len() as u32) });
            self.decisions.push(Decision {
                held: pending.held,
                placement,
                others: [inner.history, run.history],
            });
        }
        self.undecided = self.undecided + usize::from(after.len() > 1) - usize::from(before.len() > 1);
        self.frames[depth].runs = after;
    }

    /// Writes a history into the held placements.
    fn commit(&mut self, history: History) {
        let mut stack = SmallVec::<[u32; 4]>::from_iter(history);
        while let Some(number) = stack.pop() {
            let decision = &self.decisions[number as usize];
            self.held[decision.held] = decision.placement;
            stack.extend(decision.others.into_iter().flatten());
        }
    }

    /// Follows up what the latest tag has decided, and gives the held placements if all is.
    pub fn release(&mut self) -> Option<Drain<'_, Placement>> {
        for depth in (0..self.frames.len()).rev() {
            let frame = &mut self.frames[depth];
            let [run] = &mut frame.runs[..] else { break };
            let history = run.history.take();
            let (run, pending) = (*run, frame.pending.take());
            self.commit(history);
            let Some(pending) = pending else { break };
            self.take_child(depth - 1, pending, &[run]);
        }
        (self.undecided == 0).then(|| {
            self.decisions.clear();
            self.held.drain(..)
        })
    }

    /// Forgets the steps taken, except those on which the open elements stand.
    pub fn forget_steps(&mut self) {
        let runs = self.frames.iter_mut().flat_map(|frame| &mut frame.runs);
        self.steps.forget_all_but(runs.map(|run| &mut run.term));
    }
}

fn moves<'s>(steps: &'s mut Steps, run: &Run, name: &ExpandedName, fit: Fit) -> &'s [Move] {
    if fit == Fit::Allowed { steps.child(run.term, name) } else { steps.stray(run.element, name) }
}

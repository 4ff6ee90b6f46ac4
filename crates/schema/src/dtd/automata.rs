//! The deterministic automata of a DTD, built only as far as documents go.

use std::sync::Arc;

use dtdsim_core::memo::Memo;
use dtdsim_core::{Error, Label, Result, limits};
use dtdsim_xml::dtd::{Content, Declarations};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Allowed;
use crate::glushkov::{Glushkov, Successors};
use crate::typer::{Placement, occurrence_number};

/// What a state counts for against the limit on work, since it costs memory as well as time.
const STATE_WORK: u64 = 100;

/// A state of some element's automaton. The default one allows everything, as at the top of a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateId(u32);

/// What reading one child does.
#[derive(Clone, Copy)]
pub struct Transition {
    pub placement: Placement,
    /// The parent's state afterwards.
    pub next: StateId,
    /// The state in which the child's own content starts.
    pub inside: StateId,
    pub is_allowed: bool,
    pub is_declared: bool,
}

pub struct Automata {
    declarations: Arc<Declarations>,
    models: Vec<Model>,
    states: Vec<State>,
    /// Each declared element's first state.
    starts: FxHashMap<Label, StateId>,
    /// The states that validation goes on from after a violation, by model, successors and `may_end`.
    recoveries: FxHashMap<(usize, Vec<u32>, bool), StateId>,
    subsets: FxHashMap<(usize, Vec<u32>), StateId>,
    transitions: Memo<(StateId, Label), Transition>,
    work: u64,
}

enum Model {
    Empty,
    Any,
    /// Every position of mixed content has the same successors, so one state serves.
    Mixed(FxHashSet<Label>),
    Children(Glushkov),
}

struct State {
    model: usize,
    /// In element content, the positions that the next child may have.
    successors: Vec<u32>,
    may_end: bool,
    text: Text,
}

/// Which character data a state allows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Text {
    None,
    Blank,
    Any,
}

impl Automata {
    pub fn new(declarations: Arc<Declarations>) -> Self {
        let (starts, recoveries, subsets, transitions) = Default::default();
        let states = vec![State { model: 0, successors: Vec::new(), may_end: true, text: Text::Any }];
        Self {
            declarations,
            models: vec![Model::Any],
            states,
            starts,
            recoveries,
            subsets,
            transitions,
            work: 0,
        }
    }

    /// Starts a document. Afresh, if earlier ones used much of the limit that this one is to have.
    pub fn begin(&mut self) {
        if self.work > limits::AUTOMATON_WORK / 2 {
            *self = Self::new(self.declarations.clone());
        }
    }

    #[inline(always)]
    pub fn transition(&mut self, from: StateId, name: &Label) -> Result<Transition> {
        self.recent(from, name).copied().map_or_else(|| self.learn(from, name), Ok)
    }

    /// The same, if it was asked for lately.
    #[inline(always)]
    pub fn recent(&self, from: StateId, name: &Label) -> Option<&Transition> {
        self.transitions.recent(&(from, name), |(state, own)| *state == from && own == name)
    }

    #[cold]
    fn learn(&mut self, from: StateId, name: &Label) -> Result<Transition> {
        if let Some(&known) = self.transitions.get(&(from, name.clone())) {
            return Ok(known);
        }
        let State { model, ref successors, .. } = self.states[from.0 as usize];
        let (next, occurrence, is_allowed) = match &self.models[model] {
            Model::Empty => (from, 0, false),
            Model::Any => (from, 0, true),
            Model::Mixed(names) => (from, 0, names.contains(name)),
            Model::Children(glushkov) => {
                self.work += 1 + successors.len() as u64 / 16;
                let has_name = |&position: &u32| glushkov.name(position) == name;
                let mut reached: Vec<u32> = successors.iter().copied().filter(has_name).collect();
                let is_allowed = !reached.is_empty();
                if !is_allowed {
                    // A forbidden child still counts: at the first position with its name, or at none.
                    reached.extend(glushkov.positions().find(has_name));
                    self.work += glushkov.positions().len() as u64 / 16;
                }
                let occurrences: Vec<u32> =
                    reached.iter().map(|&position| glushkov.occurrence(position)).collect();
                (self.subset(model, reached), occurrence_number(&occurrences), is_allowed)
            }
        };
        if self.work > limits::AUTOMATON_WORK {
            return Err(Error::limit(format!(
                "the DTD's automata grow past the limit of {} steps; --schema none reads it without them",
                limits::AUTOMATON_WORK
            )));
        }
        let inside = self.start_of(name);
        let placement = Placement { declaration: self.declarations.fingerprint_of(name), occurrence };
        let transition = Transition {
            placement,
            next,
            inside: inside.unwrap_or_default(),
            is_allowed,
            is_declared: inside.is_some(),
        };
        self.transitions.insert((from, name.clone()), transition);
        Ok(transition)
    }

    fn start_of(&mut self, element: &Label) -> Option<StateId> {
        if let Some(&start) = self.starts.get(element) {
            return Some(start);
        }
        self.models.push(match &**self.declarations.get(element)? {
            Content::Empty => Model::Empty,
            Content::Any => Model::Any,
            Content::Mixed(names) => Model::Mixed(names.iter().cloned().collect()),
            Content::Children(particles) => Model::Children(Glushkov::new(particles)),
        });
        let start = self.add_state(self.models.len() - 1, None);
        self.starts.insert(element.clone(), start);
        Some(start)
    }

    fn subset(&mut self, model: usize, positions: Vec<u32>) -> StateId {
        let key = (model, positions);
        self.subsets.get(&key).copied().unwrap_or_else(|| {
            let state = self.add_state(model, Some(&key.1));
            self.subsets.insert(key, state);
            state
        })
    }

    /// The state after a child at any of `positions`, or before the first child.
    fn add_state(&mut self, model: usize, positions: Option<&[u32]>) -> StateId {
        let Successors { positions: successors, may_end, work } = match &self.models[model] {
            Model::Children(glushkov) => glushkov.successors(positions),
            _ => Successors { may_end: true, ..Successors::default() },
        };
        self.work += STATE_WORK + work as u64;
        let text = match self.models[model] {
            Model::Empty => Text::None,
            Model::Children(_) => Text::Blank,
            Model::Any | Model::Mixed(_) => Text::Any,
        };
        self.states.push(State { model, successors, may_end, text });
        StateId(self.states.len() as u32 - 1)
    }

    /// The state after a child `name` that `from` does not allow. It allows whatever would be right if the
    /// child were left out, or stood for an allowed one, or had its own place in the model.
    pub fn recover(&mut self, from: StateId, name: &Label) -> StateId {
        let State { model, ref successors, may_end, text } = self.states[from.0 as usize];
        let Model::Children(glushkov) = &self.models[model] else { return from };
        let own_places = glushkov.positions().filter(|&position| glushkov.name(position) == name);
        let after = glushkov.successors(Some(&Vec::from_iter(own_places.chain(successors.iter().copied()))));
        let mut successors = [successors, &after.positions[..]].concat();
        successors.sort_unstable();
        successors.dedup();
        let may_end = may_end || after.may_end;
        *self.recoveries.entry((model, successors.clone(), may_end)).or_insert_with(|| {
            self.work += STATE_WORK + successors.len() as u64;
            self.states.push(State { model, successors, may_end, text });
            StateId(self.states.len() as u32 - 1)
        })
    }

    #[inline]
    pub fn may_end(&self, state: StateId) -> bool {
        self.states[state.0 as usize].may_end
    }

    #[inline]
    pub fn text(&self, state: StateId) -> Text {
        self.states[state.0 as usize].text
    }

    /// What may come next.
    pub fn allowed(&self, state: StateId) -> Allowed {
        let State { model, successors, may_end, text } = &self.states[state.0 as usize];
        let children = match &self.models[*model] {
            Model::Empty | Model::Any => Allowed::default(),
            Model::Mixed(names) => Allowed::words(names),
            Model::Children(glushkov) => Allowed::words(successors.iter().map(|&next| glushkov.name(next))),
        };
        let text = (*text == Text::Any).then(|| "text".into());
        Allowed { phrases: text.into_iter().collect(), may_end: *may_end, ..children }
    }
}

//! Finding each element's declaration from its name and its place among its siblings.

use std::sync::Arc;

use dtdsim_core::memo::Memo;
use dtdsim_core::{Error, Label, Result};
use dtdsim_xml::Name;

use crate::xsd::components::{Components, ElementId, TypeId};
use crate::xsd::content::{Match, Move, Readings, State, TooAmbiguous};
use crate::xsd::limits;
use crate::xsd::names::Symbol;
use crate::xsd::wildcard::Process;

/// What the schema makes of a child, before its `xsi:type` is looked at.
#[derive(Clone, Copy, Debug)]
pub struct Child {
    pub name: Symbol,
    pub declaration: Option<ElementId>,
    pub process: Process,
    /// How many earlier positions of the parent's model it could match.
    pub occurrence: u32,
}

/// A move through a content model, with all that follows from it.
#[derive(Clone, Copy)]
struct Step {
    by: Move,
    child: Child,
    /// Where it leads, and whether the content may end there, if no counter has a say.
    plainly: Option<(State, bool)>,
}

#[derive(Clone)]
struct Shortcut {
    namespace: Label,
    child: Child,
    plain: (State, bool),
}

struct Frame {
    /// `None` in content that is skipped.
    type_id: Option<TypeId>,
    /// The state and whether it may end there, or else `None`, and the last of the readings are its.
    plain: Option<(State, bool)>,
    /// Whether its last child was out of place.
    is_lost: bool,
    /// Where that child belongs, if the model has a place for it.
    stray: Option<u32>,
}

pub struct Walker {
    schema: Arc<Components>,
    /// Where in `steps` those from a state by a name lie. They are worked out as documents take them.
    known: Memo<(TypeId, State, Symbol), (u32, u32)>,
    steps: Vec<Step>,
    /// The plain steps to declared elements once more, by local name, which spares finding the symbol.
    shortcuts: Memo<(TypeId, State, Label), Shortcut>,
    frames: Vec<Frame>,
    readings: Vec<Readings>,
    spare: Vec<Readings>,
}

impl Walker {
    pub fn new(schema: Arc<Components>) -> Self {
        let (known, steps, shortcuts, frames, readings, spare) = Default::default();
        Self { schema, known, steps, shortcuts, frames, readings, spare }
    }

    pub fn clear(&mut self) {
        self.frames.clear();
        self.readings.clear();
    }

    /// Takes a child of the innermost element. Nothing changes if it is not allowed there.
    #[inline(always)]
    pub fn take(&mut self, name: &Name) -> Result<Option<Child>> {
        if let Some(frame) = self.frames.last_mut()
            && let (Some(id), Some((state, _))) = (frame.type_id, frame.plain)
            && let probe = (id, state, &name.local)
            && let Some(shortcut) = self.shortcuts.recent(&probe, |key| (key.0, key.1, &key.2) == probe)
            && shortcut.namespace == name.namespace
        {
            (frame.plain, frame.is_lost, frame.stray) = (Some(shortcut.plain), false, None);
            return Ok(Some(shortcut.child));
        }
        self.take_slowly(name)
    }

    #[inline(never)]
    fn take_slowly(&mut self, written: &Name) -> Result<Option<Child>> {
        let name = self.schema.names.find(&written.namespace, &written.local);
        let Some(frame) = self.frames.last() else { return Ok(Some(self.global(name, Process::Strict, 0))) };
        let Some(type_id) = frame.type_id else { return Ok(Some(self.global(name, Process::Skip, 0))) };
        if let Some((state, _)) = frame.plain
            && let steps = self.steps_from(type_id, state, name)
            && let [Step { child, plainly: Some(plain), .. }] = self.steps[steps]
            && let Some(frame) = self.frames.last_mut()
        {
            (frame.plain, frame.is_lost, frame.stray) = (Some(plain), false, None);
            let key = (type_id, state, written.local.clone());
            if child.declaration.is_some() && self.shortcuts.get(&key).is_none() {
                self.shortcuts.insert(key, Shortcut { namespace: written.namespace.clone(), child, plain });
            }
            return Ok(Some(child));
        }
        self.with_readings(type_id, |walker, readings| walker.take_by_readings(type_id, name, readings))
    }

    fn take_by_readings(
        &mut self,
        type_id: TypeId,
        name: Symbol,
        readings: &mut Readings,
    ) -> Result<Option<Child>, TooAmbiguous> {
        let mut taken: Option<Step> = None;
        for reading in 0..readings.count() {
            let steps = self.steps_from(type_id, readings.state(reading), name);
            for step in &self.steps[steps] {
                if readings.offer(self.schema.model(type_id), reading, step.by) {
                    taken =
                        taken.filter(|taken| taken.child.occurrence <= step.child.occurrence).or(Some(*step));
                }
            }
        }
        let Some(step) = taken else { return Ok(None) };
        readings.commit(step.by.position)?;
        let stray = self.frames.last_mut().and_then(|frame| {
            frame.is_lost = false;
            frame.stray.take()
        });
        // The last two children may have changed places.
        if let Some(stray) = stray.filter(|&stray| stray > step.by.position) {
            readings.also_after(self.schema.model(type_id), stray)?;
        }
        Ok(Some(step.child))
    }

    /// Lends `change` the innermost element's readings, and then keeps only a state if that will do.
    #[inline(never)]
    fn with_readings<T>(
        &mut self,
        type_id: TypeId,
        change: impl FnOnce(&mut Self, &mut Readings) -> Result<T, TooAmbiguous>,
    ) -> Result<T> {
        let innermost = self.frames.len() - 1;
        let mut readings = match self.frames[innermost].plain {
            None => self.readings.pop().unwrap_or_default(),
            Some((state, _)) => {
                let mut readings = self.spare.pop().unwrap_or_default();
                readings.begin(self.schema.model(type_id), state);
                readings
            }
        };
        let outcome = change(self, &mut readings);
        let plain = readings.plain_state().map(|state| (state, self.schema.model(type_id).may_end(state)));
        self.frames[innermost].plain = plain;
        if plain.is_some() {
            self.spare.push(readings)
        } else {
            self.readings.push(readings)
        }
        outcome.map_err(|TooAmbiguous| {
            let title = &self.schema[type_id].title;
            Error::limit(format!(
                "the children here match the type {title} in over {} ways",
                limits::READINGS
            ))
        })
    }

    #[inline]
    fn steps_from(&mut self, type_id: TypeId, state: State, name: Symbol) -> std::ops::Range<usize> {
        let known = self.known.get(&(type_id, state, name)).copied();
        let (start, end) = known.unwrap_or_else(|| self.learn_steps(type_id, state, name));
        start as usize..end as usize
    }

    #[cold]
    fn learn_steps(&mut self, type_id: TypeId, state: State, name: Symbol) -> (u32, u32) {
        let (model, start) = (self.schema.model(type_id), self.steps.len() as u32);
        for (occurrence, (position, matched)) in (0..).zip(model.matching(name, &self.schema)) {
            let (child, next) = (self.child(matched, name, occurrence), model.after(position));
            let plainly = model.is_uncounted(position).then(|| (next, model.may_end(next)));
            self.steps.extend(model.moves(state, position).into_iter().map(|by| Step { by, child, plainly }));
        }
        let range = (start, self.steps.len() as u32);
        self.known.insert((type_id, state, name), range);
        range
    }

    fn child(&self, matched: Match, name: Symbol, occurrence: u32) -> Child {
        match matched {
            Match::Element(element) => {
                Child { name, declaration: Some(element), process: Process::Strict, occurrence }
            }
            Match::Any(wildcard) => self.global(name, wildcard.process, occurrence),
        }
    }

    fn global(&self, name: Symbol, process: Process, occurrence: u32) -> Child {
        let declaration =
            (process != Process::Skip).then(|| self.schema.global_elements.get(&name).copied()).flatten();
        Child { name, declaration, process, occurrence }
    }

    /// Takes a child that is not allowed where it stands: at the first position that it matches, or else
    /// by any declaration of its name. Also says whether it is a fault of its own, which it is not if the
    /// model names it and the child before it was out of place too.
    #[cold]
    pub fn take_stray(&mut self, written: &Name) -> Result<(Child, bool)> {
        let name = self.schema.names.find(&written.namespace, &written.local);
        let (schema, undeclared) = (self.schema.clone(), self.global(name, Process::Lax, 0));
        let Some(Frame { type_id: Some(type_id), is_lost, stray, .. }) = self.frames.last_mut() else {
            return Ok((undeclared, true));
        };
        let (type_id, was_lost) = (*type_id, std::mem::replace(is_lost, true));
        let model = schema.model(type_id);
        let Some((position, matched)) = model.matching(name, &schema).next() else {
            return Ok((undeclared, true));
        };
        *stray = Some(position);
        self.with_readings(type_id, |_, readings| {
            model.matching(name, &schema).try_for_each(|(position, _)| readings.also_after(model, position))
        })?;
        // What only a wildcard matches is most likely a misspelling, of which no more is asked.
        let child = if let Match::Element(_) = matched { self.child(matched, name, 0) } else { undeclared };
        Ok((child, !was_lost || matches!(matched, Match::Any(_))))
    }

    /// Goes into the child that was taken. Its content is skipped if it has no type.
    #[inline]
    pub fn enter(&mut self, type_id: Option<TypeId>) {
        let particle = type_id.and_then(|id| self.schema[id].content.particle.as_ref());
        let may_end = particle.is_none_or(|particle| particle.is_emptiable());
        self.frames.push(Frame {
            type_id,
            plain: Some((State::START, may_end)),
            is_lost: false,
            stray: None,
        });
    }

    #[inline]
    pub fn leave(&mut self) {
        if self.frames.pop().is_some_and(|frame| frame.plain.is_none()) {
            self.spare.extend(self.readings.pop());
        }
    }

    /// Whether the innermost element may end here.
    #[inline]
    pub fn may_end(&self) -> bool {
        match (self.frames.last(), self.readings.last()) {
            (Some(&Frame { plain: Some((_, may_end)), .. }), _) => may_end,
            (Some(&Frame { type_id: Some(id), .. }), Some(readings)) => {
                readings.may_end(self.schema.model(id))
            }
            _ => true,
        }
    }

    /// Whether the innermost element's last child was out of place.
    pub fn is_lost(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.is_lost)
    }

    /// The innermost element's type, and the positions of its model that may come next.
    pub fn expected(&self) -> Option<(TypeId, Vec<u32>)> {
        let frame = self.frames.last()?;
        let (model, mut plain) = (self.schema.model(frame.type_id?), Readings::default());
        frame.plain.into_iter().for_each(|(state, _)| plain.begin(model, state));
        let readings = if frame.plain.is_some() { &plain } else { self.readings.last()? };
        Some((frame.type_id?, readings.expected(model)))
    }
}

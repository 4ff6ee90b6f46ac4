//! Giving each element its state, which is its type.

use std::sync::Arc;

use dtdsim_core::Result;
use dtdsim_xml::{Element, Place, Prolog};
use xxhash_rust::xxh3::Xxh3Default;

use super::walker::Walker;
use super::xsi::Xsi;
use crate::xsd::components::{Components, Particle, Term, TypeId};
use crate::xsd::wildcard::Process;
use crate::{Placement, Typer};

pub struct XsdTyper {
    schema: Arc<Components>,
    walker: Walker,
    xsi: Xsi,
    /// That of each type, once an element has had it.
    fingerprints: Vec<Option<u64>>,
}

impl XsdTyper {
    pub fn new(schema: Arc<Components>) -> Self {
        let (walker, fingerprints) = (Walker::new(schema.clone()), vec![None; schema.types.len()]);
        Self { schema, walker, xsi: Xsi::new(), fingerprints }
    }
}

impl Typer for XsdTyper {
    fn begin(&mut self, _prolog: &Prolog) -> Result<()> {
        self.walker.clear();
        Ok(())
    }

    fn start(&mut self, element: &Element) -> Result<Option<Placement>> {
        let schema = &*self.schema;
        let child = match self.walker.take(element.name)? {
            Some(child) => child,
            None => self.walker.take_stray(element.name)?.0,
        };
        let type_id = (child.process != Process::Skip).then(|| {
            let [written, _] = self.xsi.attributes(element);
            let chosen = written.and_then(|written| self.xsi.named_type(schema, element, written.value));
            chosen.unwrap_or(child.declaration.map_or(TypeId::ANY, |declaration| schema[declaration].type_id))
        });
        self.walker.enter(type_id);
        let id = type_id.unwrap_or(TypeId::ANY);
        let declaration = *self.fingerprints[id.0 as usize].get_or_insert_with(|| fingerprint(schema, id));
        Ok(Some(Placement { declaration, occurrence: child.occurrence.into() }))
    }

    fn end(&mut self) {
        self.walker.leave();
    }

    fn wants_text(&self) -> bool {
        false
    }

    fn text(&mut self, _text: &str, _place: Place) {}
}

/// A digest of a type's name and content model. Saved profiles hold it, so it must never change.
fn fingerprint(schema: &Components, id: TypeId) -> u64 {
    let (own, mut hasher) = (&schema[id], Xxh3Default::new());
    let spell = |particle: &Particle| match &particle.term {
        &Term::Element(element) => schema.names.expanded(schema[element].name),
        Term::Any(_) => "*".into(),
        Term::Group(group) => format!("{}({})", group.compositor.name(), group.particles.len()),
    };
    hasher.update(format!("{{{}}}{}", own.namespace, own.title).as_bytes());
    let mut pending = Vec::from_iter(&own.content.particle);
    while let Some(particle) = pending.pop() {
        hasher.update(format!(" {} {} {}", spell(particle), particle.min, particle.max).as_bytes());
        pending.extend(particle.group().into_iter().flat_map(|group| &group.particles));
    }
    hasher.digest()
}

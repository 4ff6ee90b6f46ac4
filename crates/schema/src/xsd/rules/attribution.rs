//! Each child must have one particle that it can match, and each name one type (part 1, section 3.8.6).

use dtdsim_core::Result;

use super::Checker;
use crate::xsd::components::{Components, Particle};
use crate::xsd::content::{Model, Span, State};

impl Checker<'_> {
    pub(super) fn check_model(&mut self, schema: &Components, particle: &Particle) -> Result<()> {
        let model = Model::new(schema, Some(particle));
        self.spend(4 * model.size(), particle.at)?;
        // Only positions that share a name can compete, and most models have none.
        let mut rivals = Vec::new();
        for namesakes in model.named().chunk_by(|a, b| a.name == b.name) {
            let (name, first_type) = (namesakes[0].name, schema[namesakes[0].element].type_id);
            if let Some(other) = namesakes.iter().find(|other| schema[other.element].type_id != first_type) {
                let cause = format!("{} has two types in one content model", schema.names.local(name));
                self.breach(model.place(other.position), "cos-element-consistent", cause);
            }
            self.spend(model.wildcards().len(), particle.at)?;
            if namesakes.len() > 1 || !model.wildcards().is_empty() {
                let positions: Vec<_> = model.matching(name, schema).map(|(position, _)| position).collect();
                rivals
                    .extend((positions.len() > 1).then(|| (positions, schema.names.local(name).to_string())));
            }
        }
        for (at, (position, wildcard)) in model.wildcards().iter().enumerate() {
            self.spend(16 * at, particle.at)?;
            let overlapping = model.wildcards()[..at].iter().filter(|(_, other)| wildcard.overlaps(other));
            rivals.extend(overlapping.map(|(other, _)| (vec![*other, *position], "an element".into())));
        }
        rivals.sort_unstable();
        rivals.dedup_by(|a, b| a.0 == b.0);
        if rivals.is_empty() {
            return Ok(());
        }
        for state in model.states() {
            let spans: Vec<_> = model.spans(state).collect();
            for (positions, name) in &rivals {
                self.spend(spans.len() * positions.len(), particle.at)?;
                if let Some([first, second]) = contest(&model, state, &spans, positions) {
                    let other = self.sources.location(model.place(first));
                    let cause = format!("{name} can match both this particle and the one at {other}");
                    self.breach(model.place(second), "cos-nonambig", cause);
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// Two of `positions` that can both come next.
fn contest(model: &Model, state: State, spans: &[Span], positions: &[u32]) -> Option<[u32; 2]> {
    let mut reached: Vec<(&Span, u32)> = Vec::new();
    for span in spans {
        for &position in positions.iter().filter(|&&position| model.reaches(span, position)) {
            let is_rival =
                |&&(inner, other): &&(&Span, u32)| other != position && !model.excludes(state, inner, span);
            if let Some(&(_, other)) = reached.iter().find(is_rival) {
                return Some([other.min(position), other.max(position)]);
            }
            reached.push((span, position));
        }
    }
    None
}

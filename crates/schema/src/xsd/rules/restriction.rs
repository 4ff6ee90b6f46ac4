//! Whether one content model restricts another, by the cases of part 1, section 3.9.6.

use super::keeps_fixed;
use crate::xsd::components::{Components, Compositor, ElementId, Group, Methods, Particle, Term, UNBOUNDED};
use crate::xsd::source::Place;
use crate::xsd::wildcard::Wildcard;

/// Where the restriction fails, and why.
type Outcome = Result<(), (Place, &'static str)>;

pub(super) struct Comparison<'s> {
    schema: &'s Components,
    steps: u64,
    most_steps: u64,
}

/// Whether `particle` matches no children, and nothing else.
pub(super) fn is_nothing(particle: &Particle) -> bool {
    particle.is_emptiable() && particle.group().is_some_and(|group| group.particles.iter().all(is_nothing))
}

impl<'s> Comparison<'s> {
    pub fn new(schema: &'s Components, most_steps: u64) -> Self {
        Self { schema, steps: 0, most_steps }
    }

    pub fn steps(&self) -> usize {
        self.steps.try_into().unwrap_or(usize::MAX)
    }

    pub fn compare(&mut self, own: &Particle, base: &Particle) -> Outcome {
        match (self.simplify(own), self.simplify(base)) {
            (Some(own), Some(base)) => self.restricts(&own, &base),
            (None, _) => require(base.is_emptiable(), own, "the base cannot be empty"),
            (Some(own), None) => Err((own.at, "the base is empty")),
        }
    }

    /// `particle` without its pointless groups, and with a choice for each head of a substitution group.
    fn simplify(&mut self, particle: &Particle) -> Option<Particle> {
        self.steps += 1;
        let (compositor, mut members) = match &particle.term {
            &Term::Element(head) if !self.schema[head].substitutes.is_empty() => {
                let mut members: Vec<_> =
                    self.schema[head].substitutes.iter().copied().chain([head]).collect();
                members.sort_unstable();
                self.steps += members.len() as u64;
                let once = |member| Particle::once(Term::Element(member), particle.at);
                (Compositor::Choice, members.into_iter().map(once).collect())
            }
            Term::Group(group) => {
                let mut members = Vec::new();
                for member in group.particles.iter().filter_map(|member| self.simplify(member)) {
                    match member
                        .group()
                        .filter(|inner| is_once(&member) && inner.compositor == group.compositor)
                    {
                        Some(inner) => members.extend_from_slice(&inner.particles),
                        None => members.push(member),
                    }
                }
                (group.compositor, members)
            }
            _ => return Some(particle.clone()),
        };
        match members.len() {
            _ if self.steps > self.most_steps => None,
            0 if particle.is_emptiable() => None,
            1 if is_once(particle) => members.pop(),
            _ => Some(Particle { term: Term::Group(Group::new(compositor, members).into()), ..*particle }),
        }
    }

    fn restricts(&mut self, own: &Particle, base: &Particle) -> Outcome {
        self.steps += 1;
        require(self.steps <= self.most_steps, own, "it takes too long to tell")?;
        match (&own.term, &base.term) {
            (&Term::Element(element), &Term::Element(inherited)) => {
                self.same_element(element, inherited, own)?;
                within((own.min, own.max), own, base)
            }
            (_, Term::Any(any)) => {
                self.under_wildcard(own, any)?;
                within(total_range(own), own, base)
            }
            (Term::Element(_), Term::Group(inherited)) => {
                let alone = Particle::once(own.term.clone(), own.at);
                self.members(std::slice::from_ref(own), &alone, inherited)?;
                within((1, 1), own, base)
            }
            (Term::Group(group), Term::Group(inherited)) => match (group.compositor, inherited.compositor) {
                (Compositor::Sequence, Compositor::All) => {
                    self.in_any_order(&group.particles, own, inherited)?;
                    within((own.min, own.max), own, base)
                }
                (Compositor::Sequence, Compositor::Choice) => {
                    for member in &group.particles {
                        let is_choice =
                            inherited.particles.iter().any(|choice| self.restricts(member, choice).is_ok());
                        require(is_choice, member, NO_MATCH)?;
                    }
                    let count = group.particles.len() as u64;
                    within((own.min.saturating_mul(count), own.max.saturating_mul(count)), own, base)
                }
                (own_kind, base_kind) => {
                    require(own_kind == base_kind, own, "the base has another kind of group here")?;
                    within((own.min, own.max), own, base)?;
                    self.members(&group.particles, own, inherited)
                }
            },
            _ => Err((own.at, NO_MATCH)),
        }
    }

    /// NameAndTypeOK
    fn same_element(&self, own: ElementId, base: ElementId, particle: &Particle) -> Outcome {
        let schema = self.schema;
        let (is_same, own, base) = (own == base, &schema[own], &schema[base]);
        require(own.name == base.name, particle, NO_MATCH)?;
        let datatype = schema[own.type_id].content.value.as_ref().map(|simple| &*simple.datatype);
        require(base.is_nillable || !own.is_nillable, particle, "the element is not nillable in the base")?;
        require(
            keeps_fixed(own.preset.as_ref(), base.preset.as_ref(), datatype),
            particle,
            "the base fixes its value",
        )?;
        require(
            is_same || own.constraints.is_empty(),
            particle,
            "the element has identity constraints of its own",
        )?;
        require(own.blocked.has(base.blocked), particle, "the element blocks less than in the base")?;
        let is_derived = schema.derives(own.type_id, base.type_id, Methods::EXTENSION);
        require(is_derived, particle, "the element's type is no restriction of the one in the base")
    }

    /// NSCompat, NSSubset and NSRecurseCheckCardinality, but for their ranges.
    fn under_wildcard(&mut self, own: &Particle, base: &Wildcard) -> Outcome {
        self.steps += 1;
        let is_allowed = match &own.term {
            &Term::Element(element) => base.allows(self.schema.names.namespace(self.schema[element].name)),
            Term::Any(any) => any.is_subset_of(base) && any.process >= base.process,
            Term::Group(group) => {
                return group.particles.iter().try_for_each(|member| self.under_wildcard(member, base));
            }
        };
        require(is_allowed, own, "the wildcard in the base does not allow this")
    }

    /// Recurse and RecurseLax: `members` restrict those of `base` in order, and only a choice drops any.
    fn members(&mut self, members: &[Particle], whole: &Particle, base: &Group) -> Outcome {
        let may_drop =
            |inherited: &Particle| base.compositor == Compositor::Choice || inherited.is_emptiable();
        let mut rest = base.particles.iter();
        for member in members {
            // The most telling reason is one that says more than that nothing matches.
            let mut reason = (member.at, NO_MATCH);
            loop {
                let inherited = rest.next().ok_or(reason)?;
                match self.restricts(member, inherited) {
                    Ok(()) => break,
                    Err(failure) if reason.1 == NO_MATCH => reason = failure,
                    Err(_) => {}
                }
                may_drop(inherited).then_some(()).ok_or(reason)?;
            }
        }
        require(rest.all(may_drop), whole, LEFT_OUT)
    }

    /// RecurseUnordered
    fn in_any_order(&mut self, members: &[Particle], whole: &Particle, base: &Group) -> Outcome {
        let mut unused: Vec<_> = base.particles.iter().collect();
        for member in members {
            let found = unused.iter().position(|inherited| self.restricts(member, inherited).is_ok());
            unused.swap_remove(found.ok_or((member.at, NO_MATCH))?);
        }
        require(unused.iter().all(|inherited| inherited.is_emptiable()), whole, LEFT_OUT)
    }
}

const NO_MATCH: &str = "nothing at this place in the base matches this particle";
const LEFT_OUT: &str = "it leaves out a particle that the base requires";

fn require(holds: bool, particle: &Particle, cause: &'static str) -> Outcome {
    if holds { Ok(()) } else { Err((particle.at, cause)) }
}

fn is_once(particle: &Particle) -> bool {
    (particle.min, particle.max) == (1, 1)
}

fn within((min, max): (u64, u64), own: &Particle, base: &Particle) -> Outcome {
    require(
        base.min <= min && max <= base.max,
        own,
        "this particle may occur more or less often than in the base",
    )
}

/// The fewest and the most children that `particle` matches.
fn total_range(particle: &Particle) -> (u64, u64) {
    let (least, most) = particle.group().map_or((1, 1), |group| {
        let ranges = group.particles.iter().map(total_range);
        let joined = match group.compositor {
            Compositor::Choice => ranges.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))),
            _ => ranges.reduce(|a, b| (a.0.saturating_add(b.0), a.1.saturating_add(b.1))),
        };
        joined.unwrap_or_default()
    });
    const { assert!(UNBOUNDED == u64::MAX, "saturating keeps what is unbounded so") };
    (least.saturating_mul(particle.min), most.saturating_mul(particle.max))
}

//! Narrowing a type by facets, and the rules that they must keep (part 2, section 4.3).

use std::cmp::Ordering;
use std::sync::Arc;

use crate::atom::{Decimal, Form};
use crate::facet::{Enumeration, Facets, WhiteSpace};
use crate::pattern::Pattern;
use crate::{Datatype, Facet, Flaw, Misuse, Prefixes, Variety, trim};

const NARROWS: &str = "facet-valid-restriction";
const AGREES: &str = "facet-consistency";

/// One step of derivation by restriction.
///
/// A value must match one of a step's patterns, as in XSD. RELAX NG wants all of them matched, so there
/// each parameter is a step of its own.
pub struct Restriction {
    base: Arc<Datatype>,
    facets: Facets,
    written: Vec<(Facet, Arc<str>)>,
    patterns: Vec<String>,
    enumeration: Option<Enumeration>,
    breaches: Vec<Misuse>,
}

impl Restriction {
    /// A step that narrows `base`.
    pub fn of(base: Arc<Datatype>) -> Self {
        let (written, patterns, enumeration, breaches) = Default::default();
        Self { facets: base.facets.clone(), base, written, patterns, enumeration, breaches }
    }

    /// Adds a facet. It fails if the type cannot have it, or if `value` means nothing there.
    pub fn add(&mut self, facet: Facet, value: &str, prefixes: &dyn Prefixes) -> Result<(), Misuse> {
        if !self.can_have(facet) {
            let name = match self.base.variety {
                Variety::Atomic => self.base.built_in_name,
                Variety::List(_) => "list",
                Variety::Union(_) => "union",
            };
            return Err(Misuse::new("cos-applicable-facets", format!("the type {name} cannot have {facet}")));
        }
        match facet {
            Facet::Pattern => self.patterns.push(value.into()),
            Facet::Enumeration => self.add_choice(value, prefixes),
            _ if self.has(facet) => {
                return Err(Misuse::new("src-single-facet-value", format!("{facet} is given twice")));
            }
            Facet::WhiteSpace => self.add_white_space(trim(value))?,
            _ if facet.is_bound() => self.add_bound(facet, trim(value))?,
            _ => self.add_count(facet, trim(value))?,
        }
        self.written.push((facet, value.into()));
        Ok(())
    }

    /// Forbids later steps to change `facet`.
    pub fn fix(&mut self, facet: Facet) {
        self.facets.fixed.push(facet);
    }

    /// The narrowed type, and the rules that its facets break without making it unusable: all of them
    /// and all of the base's apply. It fails on a wrong pattern.
    pub fn finish(mut self) -> Result<(Arc<Datatype>, Vec<Misuse>), Misuse> {
        self.check_counts_agree();
        if !self.patterns.is_empty() {
            self.facets.patterns.push(Arc::new(Pattern::any_of(&self.patterns)?));
        }
        self.facets.enumeration = self.enumeration.map(Arc::new).or(self.facets.enumeration);
        let base = &self.base;
        let is_overridden =
            |facet: Facet| facet == Facet::Enumeration && self.written.iter().any(|own| own.0 == facet);
        let inherited = base.written.iter().filter(|(facet, _)| !is_overridden(*facet));
        let datatype = Datatype {
            variety: base.variety.clone(),
            facets: self.facets,
            written: inherited.chain(&self.written).cloned().collect(),
            shortcut: base.shortcut.clone(),
            parts: base.parts + 1,
            ..**base
        };
        Ok((datatype.finished()?, self.breaches))
    }

    fn can_have(&self, facet: Facet) -> bool {
        let form = self.base.form;
        match (&self.base.variety, facet) {
            (Variety::Atomic, _) if self.base.built_in_name == "anySimpleType" => false,
            (Variety::Atomic, Facet::Enumeration) => form != Form::Boolean,
            (_, Facet::Pattern | Facet::Enumeration) => true,
            (Variety::Union(_), _) => false,
            (_, Facet::WhiteSpace) => true,
            (Variety::List(_), _) => facet.is_length(),
            (_, Facet::TotalDigits | Facet::FractionDigits) => form.has_digits(),
            _ if facet.is_length() => form.has_length(),
            _ => form.is_ordered(),
        }
    }

    fn has(&self, facet: Facet) -> bool {
        self.written.iter().any(|(own, _)| *own == facet)
    }

    fn breach(&mut self, rule: &'static str, cause: String) {
        self.breaches.push(Misuse::new(rule, cause));
    }

    fn check_unfixed(&mut self, facet: Facet) {
        if self.base.facets.fixed.contains(&facet) {
            self.breach(NARROWS, format!("{facet} is fixed in the base type"));
        }
    }

    fn add_choice(&mut self, written: &str, prefixes: &dyn Prefixes) {
        let enumeration = self.enumeration.get_or_insert_default();
        match self.base.value(written, prefixes) {
            Ok(value) => {
                if enumeration.values.insert(value) {
                    enumeration.written.push(written.into());
                }
            }
            Err(flaw) => {
                let cause = format!("the enumeration has \"{written}\", where the base type allows {flaw}");
                self.breach("enumeration-valid-restriction", cause);
            }
        }
    }

    fn add_white_space(&mut self, written: &str) -> Result<(), Misuse> {
        let wanted = match written {
            "preserve" => WhiteSpace::Preserve,
            "replace" => WhiteSpace::Replace,
            "collapse" => WhiteSpace::Collapse,
            _ => return Err(wrong_value(Facet::WhiteSpace, written, "preserve, replace or collapse")),
        };
        match wanted.cmp(&self.facets.white_space) {
            Ordering::Less => self.breach(NARROWS, format!("whiteSpace cannot go back to {written}")),
            Ordering::Equal => {}
            Ordering::Greater => {
                self.check_unfixed(Facet::WhiteSpace);
                self.facets.white_space = wanted;
            }
        }
        Ok(())
    }

    fn add_count(&mut self, facet: Facet, written: &str) -> Result<(), Misuse> {
        let least = i64::from(facet == Facet::TotalDigits);
        let number =
            Decimal::parse(written).filter(|_| !written.contains('.')).map(|count| count.saturated());
        let count =
            number.filter(|&count| count >= least).map(|count| usize::try_from(count).unwrap_or(usize::MAX));
        let count =
            count.ok_or_else(|| wrong_value(facet, written, format!("an integer of at least {least}")))?;
        let of_integers = (facet == Facet::FractionDigits && self.base.form == Form::Integer).then_some(0);
        if let Some(inherited) = of_integers.or(self.base.facets.count(facet)).filter(|&other| other != count)
        {
            self.check_unfixed(facet);
            if !facet.passes(count.cmp(&inherited)) {
                self.breach(NARROWS, format!("{facet} is {count}, where the base type has {inherited}"));
            }
        }
        self.facets.counts.push((facet, count));
        Ok(())
    }

    fn check_counts_agree(&mut self) {
        use Facet::{FractionDigits, Length, MaxLength, MinLength, TotalDigits};
        for (lesser, greater) in
            [(MinLength, MaxLength), (MinLength, Length), (Length, MaxLength), (FractionDigits, TotalDigits)]
        {
            if let (Some(low), Some(high)) = (self.facets.count(lesser), self.facets.count(greater))
                && low > high
                && (self.has(lesser) || self.has(greater))
            {
                self.breach(AGREES, format!("{lesser} is {low}, which is more than {greater}, {high}"));
            }
        }
        for facet in [MinLength, MaxLength] {
            if self.facets.count(Length).is_some()
                && self.facets.count(facet) != self.base.facets.count(facet)
            {
                self.breach(
                    "length-minLength-maxLength",
                    format!("a type with length cannot be given {facet}"),
                );
            }
        }
    }

    fn add_bound(&mut self, facet: Facet, written: &str) -> Result<(), Misuse> {
        let base = self.base.clone();
        let bound =
            base.form.parse(written, &()).ok_or_else(|| wrong_value(facet, written, Flaw::Form(&base)))?;
        if let Err(flaw @ (Flaw::Count(..) | Flaw::Pattern(_))) = base.examine_unlisted(written, &(), None) {
            self.breach(NARROWS, format!("{facet} is {written}, where the base type allows {flaw}"));
        }
        let inherited = base.facets.bounds.len();
        for (at, (other, other_written)) in self.facets.bounds.clone().into_iter().enumerate() {
            let (is_own, is_opposite) = (at >= inherited, other.is_lower() != facet.is_lower());
            let order = base.form.parse(&other_written, &()).and_then(|other| bound.compare(&other));
            let fits = match order {
                _ if is_own && !is_opposite => false,
                Some(Ordering::Equal) if !is_opposite => facet.is_exclusive() || !other.is_exclusive(),
                Some(Ordering::Equal) if is_own => facet.is_exclusive() == other.is_exclusive(),
                Some(Ordering::Equal) => !facet.is_exclusive() && !other.is_exclusive(),
                Some(order) => other.passes(order),
                None => true,
            };
            if !fits {
                let (rule, whose) = if is_own { (AGREES, "") } else { (NARROWS, "the base type's ") };
                self.breach(
                    rule,
                    format!("{facet} {written} does not go with {whose}{other} {other_written}"),
                );
            }
        }
        let latest = base.facets.bounds.iter().rfind(|(other, _)| *other == facet);
        let order = latest.and_then(|(_, latest)| bound.compare(&base.form.parse(latest, &())?));
        if order != Some(Ordering::Equal) {
            self.check_unfixed(facet);
        }
        self.facets.bounds.push((facet, written.into()));
        Ok(())
    }
}

fn wrong_value(facet: Facet, written: &str, allowed: impl std::fmt::Display) -> Misuse {
    Misuse::new("facet-value", format!("{facet} is \"{written}\", but must be {allowed}"))
}

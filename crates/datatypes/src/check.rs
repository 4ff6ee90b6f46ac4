//! Whether a string is a value of a type, and which.

use std::borrow::Cow;

use dtdsim_core::syntax::words;

use crate::atom::{Atom, Form, small_integer};
use crate::datatype::Shortcut;
use crate::{Datatype, Facet, Flaw, Prefixes, Value, Variety, trim};

impl Datatype {
    /// Whether `text` stands for a value of this type.
    #[inline]
    pub fn allows(&self, text: &str, prefixes: &dyn Prefixes) -> bool {
        self.check(text, prefixes).is_ok()
    }

    /// The same, with the reason if it does not.
    #[inline]
    pub fn check(&self, text: &str, prefixes: &dyn Prefixes) -> Result<(), Flaw<'_>> {
        let is_plainly_right = match &self.shortcut {
            Shortcut::None => false,
            Shortcut::Always => true,
            Shortcut::Form => self.form.allows(trim(text), prefixes),
            Shortcut::Listed => {
                self.enumeration().is_some_and(|values| values.iter().any(|value| value == text))
            }
            Shortcut::Integer(range) => small_integer(text).is_some_and(|number| range.contains(&number)),
        };
        if is_plainly_right { Ok(()) } else { self.examine(text, prefixes, None) }
    }

    /// The value that `text` stands for.
    pub fn value(&self, text: &str, prefixes: &dyn Prefixes) -> Result<Value, Flaw<'_>> {
        let mut value = Value::default();
        self.examine(text, prefixes, Some(&mut value))?;
        Ok(value)
    }

    /// Applies every facet, and appends the value to `wanted`.
    fn examine(
        &self,
        text: &str,
        prefixes: &dyn Prefixes,
        wanted: Option<&mut Value>,
    ) -> Result<(), Flaw<'_>> {
        let Some(enumeration) = &self.facets.enumeration else {
            return self.examine_unlisted(text, prefixes, wanted);
        };
        let mut value = Value::default();
        if self.examine_unlisted(text, prefixes, Some(&mut value)).is_err()
            || !enumeration.values.contains(&value)
        {
            return Err(Flaw::Enumeration(&enumeration.written));
        }
        wanted.into_iter().for_each(|wanted| wanted.append(&value));
        Ok(())
    }

    /// Applies every facet but the enumeration.
    pub(crate) fn examine_unlisted(
        &self,
        text: &str,
        prefixes: &dyn Prefixes,
        mut wanted: Option<&mut Value>,
    ) -> Result<(), Flaw<'_>> {
        match &self.variety {
            Variety::Atomic => self.examine_atom(text, prefixes, wanted),
            Variety::List(item) => {
                let mut length = 0;
                for word in words(text) {
                    match wanted.as_deref_mut() {
                        None => item.check(word, prefixes)?,
                        value => item.examine(word, prefixes, value)?,
                    }
                    length += 1;
                }
                self.check_counts(|_| Some((length, "item")))?;
                self.check_patterns(|| self.facets.white_space.apply(text))
            }
            Variety::Union(members) => {
                let member =
                    members.iter().find(|member| member.allows(text, prefixes)).ok_or(Flaw::Form(self))?;
                self.check_patterns(|| member.normalise(text, prefixes))?;
                wanted.map_or(Ok(()), |value| member.examine(text, prefixes, Some(value)))
            }
        }
    }

    fn examine_atom(
        &self,
        text: &str,
        prefixes: &dyn Prefixes,
        wanted: Option<&mut Value>,
    ) -> Result<(), Flaw<'_>> {
        // In the other forms, white space within a value is either wrong or skipped.
        let normal = match self.form {
            Form::String | Form::Uri => self.facets.white_space.apply(text),
            _ => trim(text).into(),
        };
        let atom = self.form.parse(&normal, prefixes).ok_or(Flaw::Form(self))?;
        self.check_patterns(|| self.facets.white_space.apply(&normal))?;
        self.check_counts(|facet| match (facet, &atom) {
            (Facet::TotalDigits, Atom::Decimal(decimal)) => Some((decimal.total_digits(), "digit")),
            (Facet::FractionDigits, Atom::Decimal(decimal)) => {
                Some((decimal.fraction_digits(), "decimal place"))
            }
            _ => atom.length(),
        })?;
        // The latest bound is the tightest, so it makes the best message.
        for (facet, written) in self.facets.bounds.iter().rev() {
            let order = self.form.parse(written, prefixes).and_then(|bound| atom.compare(&bound));
            if !order.is_some_and(|order| facet.passes(order)) {
                return Err(Flaw::Bound(*facet, written));
            }
        }
        wanted.into_iter().for_each(|value| atom.write(value));
        Ok(())
    }

    fn check_counts(&self, measure: impl Fn(Facet) -> Option<(usize, &'static str)>) -> Result<(), Flaw<'_>> {
        self.facets.counts.iter().rev().try_for_each(|&(facet, limit)| match measure(facet) {
            Some((count, unit)) if !facet.passes(count.cmp(&limit)) => Err(Flaw::Count(facet, limit, unit)),
            _ => Ok(()),
        })
    }

    fn check_patterns<'t>(&self, normalise: impl FnOnce() -> Cow<'t, str>) -> Result<(), Flaw<'_>> {
        if self.facets.patterns.is_empty() {
            return Ok(());
        }
        let normal = normalise();
        let unmatched = self.facets.patterns.iter().rfind(|pattern| !pattern.matches(&normal));
        unmatched.map_or(Ok(()), |pattern| Err(Flaw::Pattern(pattern.source())))
    }

    /// `text` with its white space as the type has it. A union leaves that to the member that allows it.
    pub fn normalise<'t>(&self, text: &'t str, prefixes: &dyn Prefixes) -> Cow<'t, str> {
        if let Variety::Union(members) = &self.variety
            && let Some(member) = members.iter().find(|member| member.allows(text, prefixes))
        {
            return member.normalise(text, prefixes);
        }
        self.facets.white_space.apply(text)
    }
}

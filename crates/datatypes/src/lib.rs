//! The datatypes of XML Schema 1.0 (part 2), which XSD and RELAX NG share.
//!
//! Arithmetic is exact: decimals and fractions of a second have any number of digits. Checking a value
//! allocates nothing, unless white space must be rewritten before a facet can look at it.
//!
//! ```
//! use dtdsim_datatypes::{Datatype, Facet, Restriction};
//!
//! let mut price = Restriction::of(Datatype::built_in("decimal").unwrap());
//! price.add(Facet::MinExclusive, "0", &())?;
//! price.add(Facet::FractionDigits, "2", &())?;
//! let (price, breaches) = price.finish()?;
//! assert!(breaches.is_empty());
//!
//! assert_eq!(price.value(" 1.50 ", &()).ok(), price.value("+01.5", &()).ok());
//! assert_eq!(price.check("0.0", &()).unwrap_err().to_string(), "a value above 0");
//! # Ok::<(), dtdsim_datatypes::Misuse>(())
//! ```

mod atom;
mod built_in;
mod check;
mod datatype;
mod facet;
mod flaw;
mod pattern;
mod restriction;
#[cfg(test)]
mod tests;
mod value;

pub use atom::{Prefixes, is_local_name, is_uri, trim};
pub use built_in::built_in_types;
pub use datatype::{Datatype, Role, Variety};
pub use facet::Facet;
pub use flaw::{Flaw, Misuse};
pub use restriction::Restriction;
pub use value::Value;

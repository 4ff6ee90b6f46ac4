//! The library's enums as the values of options.

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::{EnumMessage, VariantArray};

/// Parses any name of any variant of `T`. The variants' doc comments are their help.
pub fn choices<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + EnumMessage + FromStr<Err = strum::ParseError> + Into<&'static str>,
    T: Copy + Send + Sync,
{
    let possible = |&variant: &T| {
        let name: &str = variant.into();
        let aliases = variant.get_serializations().iter().filter(|&&alias| alias != name);
        PossibleValue::new(name).aliases(aliases).help(variant.get_documentation().unwrap_or_default())
    };
    PossibleValuesParser::new(T::VARIANTS.iter().map(possible)).try_map(|name| name.parse())
}

//! Small XML files, such as catalogs and schemas, which roxmltree reads whole.

use std::path::Path;

use dtdsim_core::limits::ExpansionBudget;
use dtdsim_core::syntax::{leading_name, split_quoted};
use dtdsim_core::{Error, Location, Result};
use rustc_hash::FxHashMap;

/// The tree of `text`, which is the content of `file`.
pub(crate) fn parse_small_xml<'t>(text: &'t str, file: &Path) -> Result<roxmltree::Document<'t>> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| small_xml_error(&error, file))
}

/// `text` with the parameter entities of its DOCTYPE expanded, which roxmltree does not do.
///
/// External ones are left out, as a processor that does not validate may.
pub(crate) fn without_parameter_entities(text: &str) -> Result<String> {
    let (mut done, mut ahead) = (String::new(), vec![text]);
    let (mut declared, mut budget) = (FxHashMap::default(), ExpansionBudget::default());
    while let Some(rest) = ahead.pop() {
        let length_through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let reference =
            rest.strip_prefix('%').map(leading_name).filter(|name| rest[1 + name.len()..].starts_with(';'));
        if let Some(name) = reference {
            let value: &str = declared.get(name).copied().unwrap_or_default();
            budget.spend(value.len())?;
            ahead.extend([&rest[name.len() + 2..], value]);
            continue;
        }
        let len = match rest.as_bytes() {
            [] => continue,
            [b'<', b'!', b'-', ..] => length_through("-->"),
            [b'<', b'?', ..] => length_through("?>"),
            [b'<', b'!', ..] => {
                if let Some((name, value)) = parameter_declaration(rest) {
                    declared.entry(name).or_insert(value);
                }
                "<!".len()
            }
            // The root, after which a % is just text.
            [b'<', ..] => rest.len(),
            _ => split_quoted(rest).map_or(rest.ceil_char_boundary(1), |(inside, _)| inside.len() + 2),
        };
        done += &rest[..len];
        ahead.push(&rest[len..]);
    }
    Ok(done)
}

/// PEDecl ::= '<!ENTITY' S '%' S Name S EntityValue
fn parameter_declaration(text: &str) -> Option<(&str, &str)> {
    let named = text.strip_prefix("<!ENTITY")?.trim_start().strip_prefix('%')?.trim_start();
    let name = leading_name(named);
    Some((name, split_quoted(named[name.len()..].trim_start())?.0))
}

/// What roxmltree found wrong with `file`.
fn small_xml_error(error: &roxmltree::Error, file: &Path) -> Error {
    let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
    Error::malformed(cause).at(Location::new(file, error.pos().row.into(), error.pos().col.into()))
}

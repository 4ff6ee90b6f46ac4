//! DTDs. The model's names are those written in documents, prefixes included.

use std::fmt::Write;

use dtdsim_core::syntax::leading_token;
use dtdsim_schema::relaxng::Operator;

use super::markup::{comment, escaped};
use super::{BREAK, filled};
use crate::model::{Attribute, Model, Pattern, Presence};

/// The datatypes that a DTD has too.
const TOKEN_TYPES: [&str; 7] = ["ID", "IDREF", "IDREFS", "ENTITY", "ENTITIES", "NMTOKEN", "NMTOKENS"];

pub fn dtd(model: &Model) -> String {
    let mut text = comment(&model.heading) + "\n";
    if !model.declarations.is_empty() {
        _ = writeln!(text, "\n{}", model.declarations.join("\n"));
    }
    for definition in &model.definitions {
        let name = definition.name().local;
        let declaration = format!("<!ELEMENT {name} {}>", content(model, &definition.content));
        _ = writeln!(text, "\n{}\n{}", comment(&definition.comment), filled(&declaration, ""));
        // A comment cannot stand inside a declaration, so each attribute has its own.
        for attribute in &definition.attributes {
            let declaration = format!("<!ATTLIST {name} {}>", attribute_definition(attribute));
            _ = writeln!(text, "{}  {}", filled(&declaration, ""), comment(&attribute.comment));
        }
    }
    text
}

/// The declaration of an internal entity whose replacement is `text`.
pub fn entity_declaration(name: &str, text: &str) -> String {
    let spell = |c: char| match c {
        '&' | '%' | '"' => format!("&#{};", u32::from(c)),
        ' '..='~' => c.to_string(),
        _ => format!("&#x{:X};", u32::from(c)),
    };
    format!("<!ENTITY {name} \"{}\">", String::from_iter(text.chars().map(spell)))
}

fn content(model: &Model, pattern: &Pattern) -> String {
    match pattern {
        Pattern::Empty => "EMPTY".into(),
        _ if pattern.elements().next().is_none() => "(#PCDATA)".into(),
        Pattern::Join(..) => particle(model, pattern),
        Pattern::Repeat(_, part) if matches!(**part, Pattern::Join(..)) => particle(model, pattern),
        _ => format!("({})", particle(model, pattern)),
    }
}

fn particle(model: &Model, pattern: &Pattern) -> String {
    match pattern {
        Pattern::Element(number) => model.definitions[*number].name().local.to_string(),
        Pattern::Join(operator, parts) => {
            let separator = if *operator == Operator::Choice { " |" } else { "," };
            let parts = Vec::from_iter(parts.iter().map(|part| particle(model, part)));
            format!("({})", parts.join(&format!("{separator}{BREAK}")))
        }
        Pattern::Repeat(how, part) => particle(model, part) + how.symbol(),
        _ => "#PCDATA".into(),
    }
}

fn attribute_definition(Attribute { name, value, presence, .. }: &Attribute) -> String {
    let is_token = |value: &&str| !value.is_empty() && leading_token(value) == *value;
    let kind = match (value, value.literals()) {
        (Pattern::Data(datatype, _), _) if TOKEN_TYPES.contains(&datatype.name.as_str()) => {
            datatype.name.clone()
        }
        (_, Some(values)) if values.iter().all(is_token) => {
            format!("({})", values.join(&format!(" |{BREAK}")))
        }
        _ => "CDATA".into(),
    };
    let presence = match presence {
        Presence::Required => "#REQUIRED".into(),
        Presence::Optional => "#IMPLIED".into(),
        Presence::Default(value) => format!("\"{}\"", escaped(value)),
        Presence::Fixed(value) => format!("#FIXED \"{}\"", escaped(value)),
    };
    format!("{} {kind} {presence}", name.local)
}

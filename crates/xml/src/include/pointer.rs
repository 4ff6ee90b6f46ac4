//! The XPointer framework: a bare ID, or parts in the schemes `element()`, `xmlns()` and `xpointer()`.

use dtdsim_core::limits::ExpansionBudget;
use dtdsim_core::{Error, Result, syntax};

use super::recording::Recording;
use super::selection::Selection;
use super::xpath;

/// The nodes that the first part of `pointer` to find any finds, in document order.
pub fn select(recording: &Recording, pointer: &str, budget: &mut ExpansionBudget) -> Result<Vec<usize>> {
    let pointer = pointer.trim_matches(syntax::is_space);
    if !pointer.contains('(') {
        return Ok(Vec::from_iter(recording.ids.get(pointer).copied()));
    }
    let unreadable = |what: &str| Error::malformed(format!("the xpointer {pointer} {what}"));
    let mut prefixes = Vec::new();
    for (scheme, data) in parts(pointer).ok_or_else(|| unreadable("is malformed"))? {
        let nodes = match scheme {
            "element" => Vec::from_iter(element(recording, &data, budget)?),
            "xmlns" => {
                let binding =
                    data.split_once('=').map(|(prefix, uri)| (prefix.trim().into(), uri.trim().into()));
                prefixes.extend(binding);
                continue;
            }
            "xpointer" | "xpath1" | "xpath" => {
                // Passing on to the fallback would give a wrong tree in silence.
                let beyond = || unreadable("is malformed, or uses more of XPath than dtdsim follows");
                let expression = xpath::parse(&data, &prefixes).ok_or_else(beyond)?;
                Selection { recording, budget }.nodes(&expression, 0)?
            }
            // The framework has a processor pass over the schemes that it does not know.
            _ => continue,
        };
        if !nodes.is_empty() {
            return Ok(nodes);
        }
    }
    Ok(Vec::new())
}

/// SchemeBased ::= (QName '(' SchemeData ')' S?)+, where `^` escapes a parenthesis or itself.
fn parts(mut rest: &str) -> Option<Vec<(&str, String)>> {
    let mut parts = Vec::new();
    while !rest.is_empty() {
        let (scheme, inside) = rest.split_once('(').filter(|(scheme, _)| syntax::is_name(scheme))?;
        let (mut characters, mut data, mut depth) = (inside.chars(), String::new(), 0);
        loop {
            match characters.next()? {
                '^' => data.push(characters.next()?),
                ')' if depth == 0 => break,
                c => {
                    depth += i32::from(c == '(') - i32::from(c == ')');
                    data.push(c);
                }
            }
        }
        parts.push((scheme, data));
        rest = characters.as_str().trim_start_matches(syntax::is_space);
    }
    Some(parts)
}

/// ElementSchemeData ::= NCName? ('/' [1-9] [0-9]*)*
fn element(recording: &Recording, data: &str, budget: &mut ExpansionBudget) -> Result<Option<usize>> {
    let mut steps = data.split('/');
    let mut reached = match steps.next() {
        Some("") if !data.is_empty() => Some(0),
        id => id.and_then(|id| recording.ids.get(id).copied()),
    };
    for step in steps {
        let before = step.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let Some((parent, before)) = reached.zip(before) else { return Ok(None) };
        budget.spend(before.min(recording.nodes.len()))?;
        reached = recording.children(parent).filter(|&child| recording.name(child).is_some()).nth(before);
    }
    Ok(reached)
}

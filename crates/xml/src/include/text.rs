//! Including a file as text.

use dtdsim_core::{Error, Result};
use dtdsim_files::{Resource, decode_text};

use super::Request;
use crate::Place;
use crate::content::Document;

impl Document<'_, '_> {
    pub(super) fn include_text(&mut self, file: &Resource, request: &Request, place: Place) -> Result<()> {
        if !self.wants_text {
            return Ok(());
        }
        let is_new = self.parser.open_once_more(file)?;
        let text =
            decode_text(self.parser.resolver.open(file)?, request.encoding.as_deref().unwrap_or("UTF-8"))
                .map_err(|error| error.reworded(|cause| format!("in {}: {cause}", file.path().display())))?;
        let part = match &request.pointer {
            Some(pointer) => fragment(&text, pointer).ok_or_else(|| {
                Error::malformed(format!(
                    "{pointer} is no part of a text; write line=FROM,TO or char=FROM,TO"
                ))
            })?,
            None => &text,
        };
        if is_new {
            self.parser.budget.earn(text.len());
        }
        self.parser.budget.spend(text.len())?;
        self.handler.text(part, place);
        Ok(())
    }
}

/// RFC 5147: ('line' | 'char') '=' FROM? (',' TO?)? (';' check)*, with positions between lines or characters.
fn fragment<'t>(text: &'t str, pointer: &str) -> Option<&'t str> {
    let (unit, range) = pointer.split(';').next()?.trim().split_once('=')?;
    let offset = |position: &str, default| {
        let position: usize = if position.is_empty() { default } else { position.parse().ok()? };
        match unit {
            "line" => Some(text.split_inclusive('\n').take(position).map(str::len).sum()),
            "char" => Some(text.chars().take(position).map(char::len_utf8).sum()),
            _ => None,
        }
    };
    let (from, to) = range.split_once(',').unwrap_or((range, range));
    text.get(offset(from, 0)?..offset(to, usize::MAX)?)
}

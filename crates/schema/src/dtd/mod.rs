//! DTDs as a schema language. The XML parser reads them, since it needs their entities and defaults.

mod attributes;
mod automata;
mod comparable;
mod diagrams;
#[cfg(test)]
mod tests;
mod typer;
mod validator;

use std::collections::BTreeSet;
use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_core::remark::Remark;
use dtdsim_xml::dtd::{Dtd, DtdLibrary};

use self::typer::DtdTyper;
use self::validator::DtdValidator;
use crate::differences::Comparable;
use crate::language::Registration;
use crate::{Diagram, Language, Models, Typer, Validator};

pub const REGISTRATION: Registration = Registration {
    extensions: &["dtd", "ent", "mod"],
    recognises: starts_like_dtd,
    read: |file| Ok(Arc::new(DtdLibrary::load(file.resolver, file.resource)?)),
};

/// The content models of `dtd`, if it declares any element.
pub fn dtd_models(dtd: &Arc<Dtd>) -> Option<Models> {
    (!dtd.declarations().is_empty()).then(|| dtd.clone() as Models)
}

impl Language for Dtd {
    fn fingerprint(&self) -> u64 {
        self.declarations().fingerprint()
    }

    /// Only the automata are kept from one document to the next.
    fn identity(&self) -> u64 {
        self.fingerprint()
    }

    fn element_names(&self) -> BTreeSet<Label> {
        self.declarations().iter().map(|(name, _)| name.clone()).collect()
    }

    fn declares_qualified_names(&self) -> bool {
        true
    }

    fn description(&self) -> Option<String> {
        None
    }

    fn diagrams(&self) -> Vec<Diagram> {
        diagrams::diagrams(self.declarations())
    }

    fn comparable(&self) -> &dyn Comparable {
        self
    }

    fn typer(self: Arc<Self>) -> Box<dyn Typer> {
        Box::new(DtdTyper::new(self.declarations().clone()))
    }

    fn validator(self: Arc<Self>) -> Box<dyn Validator> {
        Box::new(DtdValidator::new(self))
    }

    fn remarks(&self) -> &[Remark] {
        Dtd::remarks(self)
    }

    fn into_dtd(self: Arc<Self>) -> Option<Arc<Dtd>> {
        Some(self)
    }
}

/// Whether the first thing in `text` but comments and instructions is a markup declaration.
fn starts_like_dtd(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let skipped = |(open, close)| Some(text.strip_prefix(open)?.split_once(close)?.1);
        match [("<!--", "-->"), ("<?", "?>")].into_iter().find_map(skipped) {
            Some(rest) => text = rest,
            None => return text.starts_with('%') || text.starts_with("<!") && !text.starts_with("<!DOCTYPE"),
        }
    }
}

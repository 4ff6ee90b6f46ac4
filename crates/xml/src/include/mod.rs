//! XInclude 1.0, with the `fragid` of 1.1.
//!
//! A whole file streams through the parser where it is asked for. A file that a pointer picks from is
//! recorded once, so that any number of pointers into it cost only what they select.

mod directives;
mod pointer;
mod recording;
mod replay;
mod selection;
mod text;
mod xpath;

use dtdsim_core::syntax::QualifiedName;
use dtdsim_core::{Error, ErrorKind, Result};
use dtdsim_files::{ExternalId, Resource, uri};

use self::replay::Replay;
use crate::attribute::WrittenAttribute;
use crate::content::Document;
use crate::names::NameId;
use crate::{Element, Handler, Nested, Place};

pub use self::directives::{Directive, Inclusions, Mode, Request};
pub use self::recording::Recordings;

/// The file that an inclusion names.
#[derive(Clone)]
pub struct Target {
    file: Resource,
    /// Its address from the including element, if it lies in another folder, for the `xml:base` of what it gives.
    base: Option<String>,
}

/// An inclusion with a pointer, and the file that it names unless that cannot be had.
pub struct Excerpt {
    target: Result<Target>,
    pointer: String,
}

impl Document<'_, '_> {
    /// Brings in what `request` names. Where that is not to be had, a fallback may yet follow.
    pub fn include(&mut self, request: &Request, place: Place) -> Result<()> {
        let lack = match self.bring_in(request, place) {
            Ok(lack) => lack,
            Err(error) => return self.parser.survive(error.at(place.location())),
        };
        if let Some(cause) = lack {
            self.inclusions.fail(without_fallback(&cause).at(place.location()));
        }
        Ok(())
    }

    /// Leaves `request` to whatever replays the recording that is being made.
    pub fn defer(&mut self, request: &Request) -> Result<()> {
        let excerpt = self.excerpt(request)?;
        self.parser.recordings.deferred.push(excerpt);
        Ok(())
    }

    /// Gives the cause if there was nothing to include.
    fn bring_in(&mut self, request: &Request, place: Place) -> Result<Option<String>> {
        if request.is_for_xml() && request.pointer.is_some() {
            let excerpt = self.excerpt(request)?;
            return Replay::new(self.parser, self.handler, place).excerpt(&excerpt);
        }
        let target = match self.target(request)? {
            Ok(target) => target,
            Err(error) => return lack(&error),
        };
        match request.parse.as_deref() {
            _ if request.is_for_xml() => self.include_whole(target, place),
            Some(parse) if parse == "text" || parse.starts_with("text/") => {
                self.include_text(&target.file, request, place)
            }
            parse => {
                Err(Error::malformed(format!("parse=\"{}\" is not xml or text", parse.unwrap_or_default())))
            }
        }
        .map(|()| None)
    }

    fn excerpt(&mut self, request: &Request) -> Result<Excerpt> {
        Ok(Excerpt { target: self.target(request)?, pointer: request.pointer.clone().unwrap_or_default() })
    }

    /// The outer error is a limit, and the inner one says why the file cannot be had.
    fn target(&mut self, request: &Request) -> Result<Result<Target>> {
        if request.href.is_empty() {
            return Ok(Ok(Target { file: self.file.clone(), base: None }));
        }
        // A remote base says where the document was published, and its parts lie beside this copy.
        let bases = self.inclusions.bases.iter().rev().map(|(_, base)| base.as_str());
        let mut system = request.href.clone();
        for outer in bases.take_while(|base| uri::is_local(base)) {
            system = uri::rebased(system, outer);
            self.parser.budget.spend(system.len() + outer.len())?;
        }
        let holder = self.entity_file.as_ref().unwrap_or(self.file);
        let file = self.parser.resolver.resolve(&ExternalId { public: None, system }, holder);
        // As in libxml2, a neighbour needs no base, since relative addresses mean the same from there.
        let base = Some(&request.href).filter(|href| href.trim_start_matches("./").contains('/')).cloned();
        Ok(file.map(|file| Target { file, base }))
    }

    fn include_whole(&mut self, Target { file, base }: Target, place: Place) -> Result<()> {
        let describe_loop = || format!("{} includes itself", file.path().display());
        let nesting = self.parser.enter(Nested::Inclusion(file.identity(), None), describe_loop)?;
        let result = self.parser.pull_in(&file).and_then(|is_new| {
            let stream = self.parser.resolver.open(&file)?;
            let mut part = Document::new(self.parser, &file, self.handler, Some(place));
            part.root_base = base;
            part.read(stream, is_new)
        });
        self.parser.nesting.truncate(nesting);
        result
    }
}

/// A file that is not there is a cause for the fallback. One that is refused is an error.
fn lack(error: &Error) -> Result<Option<String>> {
    match error.kind() {
        ErrorKind::Io(_) => Ok(Some(error.cause().into())),
        _ => Err(error.clone()),
    }
}

fn without_fallback(cause: &str) -> Error {
    Error::malformed(format!("this inclusion fails and has no fallback: {cause}"))
}

/// Starts an element at the top of an inclusion, with the `xml:base` that section 4.5.5 gives it.
#[cold]
pub fn start_with_base(handler: &mut dyn Handler, element: &Element, base: &str) -> Result<()> {
    let (name, mut value) = (QualifiedName::new("xml:base"), base.to_owned());
    let (mut names, mut written) = (Vec::new(), Vec::new());
    for (attribute, own) in element.written.iter().zip(element.specifications()) {
        if own.name.qualified == name.qualified {
            value = uri::rebased(own.value.into(), base);
        } else {
            written.push(WrittenAttribute {
                name: NameId::added(&mut names, own.name.clone()),
                ..attribute.clone()
            });
        }
    }
    let name = NameId::added(&mut names, name);
    written.push(WrittenAttribute { normalised: Some(value.into()), ..WrittenAttribute::plain(name, 0..0) });
    handler.start(&Element { written: &written, names: &names, ..*element })
}

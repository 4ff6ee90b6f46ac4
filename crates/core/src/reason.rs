//! The failures that a caller can tell apart, and their wording.

use std::path::PathBuf;
use std::{fmt, io};

use crate::{Error, ErrorKind, Label, limits};

/// Just what went wrong, for the failures that a program may want to handle. See [`Error::reason`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// An end tag is not that of the open element.
    MismatchedTag {
        /// The open element.
        open: Label,
        /// The name in the end tag.
        found: Label,
    },
    /// The file ends inside this element.
    UnclosedElement(Label),
    /// There is no element at all.
    NoRoot,
    /// Another element follows the root.
    SecondRoot,
    /// A tag has this attribute twice.
    RepeatedAttribute(Label),
    /// Nothing declares this entity.
    UndeclaredEntity(Label),
    /// XML does not allow this character.
    ForbiddenCharacter(char),
    /// Some bytes are not text in the file's encoding, which this names.
    InvalidBytes(&'static str),
    /// The file declares an encoding with this unknown label.
    UnsupportedEncoding(String),
    /// A document or schema names this local file, which is not there.
    Missing(String),
    /// A document or schema names this URL, and no catalog has a copy.
    Remote(String),
    /// A document names a file that it may not read.
    Outside {
        /// The file.
        file: PathBuf,
        /// The folder to allow, if the document is trusted.
        folder: PathBuf,
    },
    /// The result would replace an input.
    OverwritesInput,
    /// Elements nest too deeply.
    TooDeep,
    /// Entities or inclusions nest too deeply.
    EntitiesTooDeep,
    /// Entities or inclusions bring in too much text.
    EntityBomb,
    /// A compressed file unpacks to too much.
    CompressionBomb,
}

impl Reason {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Missing(_) | Self::Remote(_) => ErrorKind::Io(io::ErrorKind::NotFound),
            Self::Outside { .. } => ErrorKind::Refused,
            Self::OverwritesInput => ErrorKind::Usage,
            Self::TooDeep | Self::EntitiesTooDeep | Self::EntityBomb | Self::CompressionBomb => {
                ErrorKind::Limit
            }
            _ => ErrorKind::Malformed,
        }
    }
}

impl From<Reason> for Error {
    #[cold]
    fn from(reason: Reason) -> Self {
        Self::new(reason.kind(), reason.to_string()).because(reason)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MismatchedTag { open, found } => {
                write!(f, "</{found:.60}> does not close the open element {open}")
            }
            Self::UnclosedElement(name) => write!(f, "the file ends while element {name} is still open"),
            Self::NoRoot => write!(f, "the file has no root element"),
            Self::SecondRoot => write!(f, "a second root element starts here; a document has only one"),
            Self::RepeatedAttribute(name) => write!(f, "the attribute {name} is given twice"),
            Self::UndeclaredEntity(name) => write!(f, "the entity &{name}; is not declared"),
            Self::ForbiddenCharacter(c) => {
                write!(f, "the character U+{:04X} is not allowed in XML", u32::from(*c))
            }
            Self::InvalidBytes(encoding) => write!(
                f,
                "these bytes are not {encoding}; save the file as UTF-8, or declare its encoding if it is XML"
            ),
            Self::UnsupportedEncoding(label) => write!(f, "the encoding {label} is not supported"),
            Self::Missing(reference) => write!(f, "{reference} was not found"),
            Self::Remote(reference) => write!(f, "{reference} is remote and in no catalog"),
            Self::Outside { file, folder } => write!(
                f,
                "{} is hidden or outside the input's folder; --allow {} admits it",
                file.display(),
                folder.display()
            ),
            Self::OverwritesInput => write!(f, "this is an input, so the result may not be written over it"),
            Self::TooDeep => write!(f, "elements nest past the limit of {}", limits::DEPTH),
            Self::EntitiesTooDeep => {
                write!(f, "entities or inclusions nest past the limit of {}", limits::ENTITY_NESTING)
            }
            Self::EntityBomb => {
                write!(f, "entities or inclusions expand past the limit of 32 MB plus 32 times the input")
            }
            Self::CompressionBomb => write!(
                f,
                "it unpacks past the limit of 128 MB plus 200 times its size; unpack it first if you trust it"
            ),
        }
    }
}

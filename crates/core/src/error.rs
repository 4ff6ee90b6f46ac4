//! The library's one error type.

use std::{fmt, io, path::Path};

use crate::Location;

/// The result of anything that can fail in dtdsim.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io(io::ErrorKind),
    /// An input breaks the rules of its format.
    Malformed,
    /// An input is past a stated limit of size or nesting.
    Limit,
    /// A document asked for a file that it may not read.
    Refused,
    /// The request cannot be answered as it stands.
    Usage,
    /// A computation did not reach its tolerance.
    Numeric,
    /// The caller stopped the work.
    Cancelled,
}

/// A failure, shown as `file:line:column: cause`.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    location: Option<Location>,
    cause: String,
}

impl Error {
    /// An error with no location yet.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, location: None, cause: cause.into() }))
    }

    /// See [`ErrorKind::Malformed`].
    pub fn malformed(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, cause)
    }

    /// See [`ErrorKind::Limit`].
    pub fn limit(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, cause)
    }

    /// See [`ErrorKind::Usage`].
    pub fn usage(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, cause)
    }

    /// Places the error, unless code nearer to the fault already has.
    #[must_use]
    pub fn at(mut self, location: Location) -> Self {
        self.0.location.get_or_insert(location);
        self
    }

    /// Places the error in `file`, unless it has a place.
    #[must_use]
    pub fn in_file(self, file: impl AsRef<Path>) -> Self {
        self.at(Location::new(file, 0, 0))
    }

    /// Places the error in `document`, or says that it arose from reading that, if it lies in another file.
    #[must_use]
    pub fn within(mut self, document: &Path) -> Self {
        let name = document.display().to_string();
        if self.location().is_some_and(|location| location.file != name) {
            self.0.cause += &format!(" (reading {name})");
        }
        self.in_file(document)
    }

    /// What went wrong, broadly.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where it went wrong.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The cause, without the location.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Some(location) => write!(f, "{location}: {}", self.cause()),
            None => f.write_str(self.cause()),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    /// Recovers an [`Error`] that travelled through a `Read` or `Write`.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| {
            let text = error.to_string();
            let cause = text.split(" (os error").next().unwrap_or(&text);
            Self::new(ErrorKind::Io(error.kind()), cause)
        })
    }
}

//! The library's one error type.

use std::{fmt, io, path::Path};

use crate::{Location, Reason};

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

/// A failure, shown as `file:line:column: cause`. Match on its [`kind`](Self::kind) or [`reason`](Self::reason).
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    location: Option<Location>,
    cause: String,
    reason: Option<Reason>,
}

impl Error {
    /// An error with no location yet.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, location: None, cause: cause.into(), reason: None }))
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

    pub(crate) fn because(mut self, reason: Reason) -> Self {
        self.0.reason = Some(reason);
        self
    }

    /// The same failure, with the cause that `reword` makes of the present one.
    #[must_use]
    pub fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        self.0.cause = reword(&self.0.cause);
        self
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

    /// Just what went wrong, unless it is a failure that only its [`cause`](Self::cause) describes.
    pub fn reason(&self) -> Option<&Reason> {
        self.0.reason.as_ref()
    }

    /// Whether it concerns the whole run, which cannot go on by leaving out one file.
    pub fn ends_the_run(&self) -> bool {
        matches!(self.kind(), ErrorKind::Usage | ErrorKind::Cancelled)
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

//! RELAX NG schemas.

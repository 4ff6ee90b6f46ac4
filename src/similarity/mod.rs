//! How alike two collections are, and why.

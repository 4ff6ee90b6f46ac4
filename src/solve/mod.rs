//! Least fixed points of polynomial systems.

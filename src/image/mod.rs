//! Images as trees.

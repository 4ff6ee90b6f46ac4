//! Exact tree edit distance.

//! Stochastic tree edit distance, and learning its probabilities.

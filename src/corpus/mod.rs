//! Walking collections and counting their transitions.

//! Giving each element its RELAX NG state.

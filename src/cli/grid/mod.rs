//! The tables of pairs that `matrix` and `ted` print.

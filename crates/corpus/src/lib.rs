//! Questions about collections: their counts and profiles, how alike they are, and what is wrong in them.

pub mod corpus;
pub mod model;
pub mod similarity;
pub mod solve;
pub mod survey;

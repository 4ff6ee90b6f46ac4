//! One part of a job that several processes share.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

/// Part `K` of `N`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    /// `K`
    pub part: u32,
    /// `N`
    pub parts: u32,
}

impl Shard {
    /// This shard's stretch of `total` units of work. An item goes to the shard in which its work starts.
    pub fn stretch(self, total: u128) -> Range<u128> {
        let bound = |k: u32| total * u128::from(k) / u128::from(self.parts);
        bound(self.part - 1)..bound(self.part)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(k, n)| Some(Self { part: k.trim().parse().ok()?, parts: n.trim().parse().ok()? }))
            .filter(|shard| (1..=shard.parts).contains(&shard.part))
            .ok_or("expected K/N with K from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}

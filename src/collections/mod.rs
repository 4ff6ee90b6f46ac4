//! Questions about collections.

mod compare;
mod notes;

pub use compare::{Compare, Similarities};
pub use dtdsim_corpus::classify::{
    Accuracy, Assignment, Classification, Classify, Confusion, Grounds, Likelihood,
};
pub use dtdsim_corpus::counting::Selector;
pub use dtdsim_corpus::counts::Counts;
pub use dtdsim_corpus::explain::{Explain, Explanation, Observation, Rates, Topic, Whole};
pub use dtdsim_corpus::gathering::{Grouping, Strays, count};
pub use dtdsim_corpus::profile::{GroupSize, Profile, ProfileSizes};
pub use dtdsim_corpus::similarity::{Comparison, Measure, Smoothing};
pub use dtdsim_corpus::solve::Wide;
pub use dtdsim_corpus::stats::{Amount, Statistic, StatisticKind, Statistics, Stats};
pub use dtdsim_report::{ClusterCount, Clusters};

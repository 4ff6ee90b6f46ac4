//! Tests of the built binary, one module a topic.

mod common;

mod audit;
mod classify;
mod diff;
mod docs;
mod explain;
mod html;
mod infer;
mod learn;
mod matrix;
mod reading;
mod relaxng;
mod report;
mod scale;
mod stats;
mod ted;
mod teds;
mod xsd;

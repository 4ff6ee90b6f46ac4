//! The sizes past which reading is refused. `docs/limits.md` gives the reason for each.

use crate::{Reason, Result};

const MEGABYTE: u64 = 1_000_000;

/// Open elements.
pub const DEPTH: usize = 1_000_000;
/// Entities and inclusions within one another.
pub const ENTITY_NESTING: usize = 40;
/// Bytes in one tag, comment, CDATA section or DOCTYPE.
pub const MARKUP_BYTES: usize = 256 * MEGABYTE as usize;
/// Bytes in one DTD file.
pub const DTD_FILE_BYTES: u64 = 64 * MEGABYTE;
/// Names, groups and repetition marks in one content model, other than mixed content.
pub const CONTENT_MODEL_SIZE: usize = 100_000;
/// Steps spent on building the automata of one DTD.
pub const AUTOMATON_WORK: u64 = 20_000_000;
/// RELAX NG patterns within one another, through references. It bounds every recursion over a grammar.
pub const PATTERN_NESTING: usize = 200;
/// Patterns in one RELAX NG content model, once its references are expanded.
pub const PATTERN_SIZE: u32 = 200_000;
/// Files in one RELAX NG schema, each counted as often as it is included.
pub const GRAMMAR_FILES: usize = 10_000;
/// Bytes in the files that one RELAX NG schema includes.
pub const GRAMMAR_BYTES: usize = 100 * MEGABYTE as usize;

/// The most that `packed` bytes may unpack to.
pub fn unpacked_bytes(packed: u64) -> u64 {
    packed.saturating_mul(200).saturating_add(128 * MEGABYTE)
}

/// How much more text entities may bring in: 32 MB, and 32 bytes for each byte read.
#[derive(Debug)]
pub struct ExpansionBudget(u64);

impl Default for ExpansionBudget {
    fn default() -> Self {
        Self(32 * MEGABYTE)
    }
}

impl ExpansionBudget {
    /// What opening a file once more costs, in bytes.
    pub const REOPENING: usize = 4096;

    /// Credits `bytes` of input, read for the first time.
    pub fn earn(&mut self, bytes: usize) {
        self.0 = self.0.saturating_add(32 * bytes as u64);
    }

    /// Pays for one expansion. Even an empty one costs something, since it takes time.
    pub fn spend(&mut self, bytes: usize) -> Result<()> {
        self.spend_exactly(bytes + 16)
    }

    /// Pays for work that takes about as long as reading so many `bytes`.
    pub fn spend_exactly(&mut self, bytes: usize) -> Result<()> {
        self.0 = self.0.checked_sub(bytes as u64).ok_or(Reason::EntityBomb)?;
        Ok(())
    }
}

/// Checks that one more entity may open inside the `open` ones.
pub fn check_entity_nesting(open: usize) -> Result<()> {
    if open >= ENTITY_NESTING {
        return Err(Reason::EntitiesTooDeep.into());
    }
    Ok(())
}

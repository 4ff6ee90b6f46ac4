//! The sizes past which HTML is refused.

/// Bytes in a file. HTML5 may move any element, so the whole tree is held, at some 20 times this size.
pub const FILE_BYTES: u64 = 256_000_000;
/// Open elements. The parser searches them at most tags. Browsers stop nesting at 512.
pub const DEPTH: usize = 5_000;
/// Nodes, beyond one for each byte. The parser repeats an unclosed `b` or `font` in every later block.
pub const SPARE_NODES: usize = 100_000;

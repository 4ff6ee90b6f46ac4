//! The second of the two passes over ordinary text and tags, which are nearly all of any document.
//!
//! It follows the tape that `scan` writes, and stops before anything else. The general path in `content`
//! then takes one token, and is the reference that these passes are tested against.

use dtdsim_core::syntax::Fault;

use super::content::Document;
use super::pieces::Kind;
use super::place::Passage;
use super::scan::Tape;

/// At most so many bytes are scanned at a time, which bounds the tape however wide the window has grown.
const PART: usize = 128 * 1024;

impl Document<'_, '_> {
    /// Parses what is plain from offset `at`, and gives the offset reached.
    pub fn plain_content(
        &mut self,
        passage: &Passage,
        tape: &mut Tape,
        mut at: usize,
    ) -> Result<usize, Fault> {
        while self.open.len() > self.floor {
            at = self.follow(passage, tape, at)?;
            if !tape.ahead().is_empty() || !self.scan_on(passage, tape, at) {
                break;
            }
        }
        Ok(at)
    }

    fn scan_on(&mut self, passage: &Passage, tape: &mut Tape, at: usize) -> bool {
        let (Some(scanner), from) = (&mut self.parser.scanner, at.max(tape.end)) else { return false };
        let has_scanned = scanner.scan(passage.text, from..from + PART, tape);
        if has_scanned {
            self.parser.names.catch_up();
        }
        has_scanned
    }

    fn follow(&mut self, passage: &Passage, tape: &mut Tape, mut at: usize) -> Result<usize, Fault> {
        let mut ahead = tape.ahead();
        while let [tag, rest @ ..] = ahead {
            let start = tag.start as usize;
            if start >= at {
                let Some(innermost) = self.open[self.floor..].last().map(|open| open.name) else { break };
                if self.wants_text && start > at {
                    self.text(&passage.text[at..start], passage.place(at));
                }
                let located = |error| Fault { offset: start, error };
                if tag.kind == Kind::End && tag.name == innermost {
                    self.close().map_err(located)?;
                } else if matches!(tag.kind, Kind::Start | Kind::Empty) {
                    let (attributes, place) = (tape.attributes_of(tag), passage.place(start));
                    self.open_element(tag.name, attributes, tag.may_declare, place).map_err(located)?;
                    if tag.kind == Kind::Empty {
                        self.close().map_err(located)?;
                    }
                } else {
                    at = start;
                    break;
                }
                at = tag.end as usize;
            }
            ahead = rest;
        }
        tape.passed += tape.ahead().len() - ahead.len();
        Ok(at)
    }
}

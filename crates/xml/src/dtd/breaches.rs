//! What the parser notes for validation: where declarations stand, and the constraints that it sees broken.

use dtdsim_core::remark::{Remark, RemarkKind};

use super::Origin;
use super::constraints::MOST_REMARKS;
use super::parser::Parser;

impl Parser<'_> {
    pub(super) fn lacks_module(&self) -> bool {
        self.subset.lacks_module || self.earlier.is_some_and(|earlier| earlier.lacks_module)
    }

    /// Where the declaration that is being parsed stands.
    pub(super) fn origin(&mut self) -> Origin {
        let is_outside = self.input.current.is_outside || self.input.depth() > 0;
        Origin { location: self.input.location(), is_outside }
    }

    /// The three constraints of proper nesting: `what` has just ended, and must have started in this `frame`.
    #[inline]
    pub(super) fn check_nesting(&mut self, frame: usize, what: &str) {
        if frame != self.input.current.serial {
            self.breach(
                "entity-nesting",
                format!("{what} lies partly inside a parameter entity and partly outside it"),
            );
        }
    }

    /// The DTD breaks a validity constraint here.
    #[cold]
    pub(super) fn breach(&mut self, rule: &'static str, detail: String) {
        self.remark(RemarkKind::Invalidating, rule, detail);
    }

    pub(super) fn remark(&mut self, kind: RemarkKind, rule: &'static str, detail: String) {
        if self.subset.remarks.len() < MOST_REMARKS {
            self.subset.remarks.push(Remark::new(kind, rule, self.input.location(), detail));
        }
    }
}

//! Judging values, in attributes and in text.

use std::sync::Arc;

use dtdsim_core::Label;
use dtdsim_datatypes::{Datatype, Prefixes, Role};
use dtdsim_xml::dtd::Dtd;

use super::complaints;
use crate::report::Ids;
use crate::xsd::components::Preset;
use crate::{Allowed, Report, quoted};

/// It keeps the IDs among them.
#[derive(Default)]
pub(super) struct ValueJudge {
    pub ids: Ids,
    pub dtd: Arc<Dtd>,
}

impl ValueJudge {
    /// `text` is that of `attribute`, or else of the innermost element.
    #[inline(always)]
    pub fn judge(
        &mut self,
        datatype: &Datatype,
        preset: Option<&Preset>,
        text: &str,
        prefixes: &dyn Prefixes,
        attribute: Option<&Label>,
        report: &mut Report,
    ) {
        if let Err(flaw) = datatype.check(text, prefixes) {
            self.ids.excuse(text);
            return report.wrong_value(attribute, text, complaints::allowed_values(flaw));
        }
        if let Some(fixed) = preset.filter(|preset| preset.is_fixed)
            && (text != fixed.text || datatype.needs_prefixes())
            && datatype.value(text, prefixes).ok() != datatype.value(&fixed.text, &fixed.bindings).ok()
        {
            report.wrong_value(attribute, text, Allowed::words([&fixed.text]));
        }
        if datatype.role().is_some() {
            self.note_names(datatype, text, prefixes, attribute, report);
        }
    }

    pub fn note_names(
        &mut self,
        datatype: &Datatype,
        text: &str,
        prefixes: &dyn Prefixes,
        attribute: Option<&Label>,
        report: &mut Report,
    ) {
        datatype.names(text, prefixes, &mut |role, name| match role {
            Role::Id => self.ids.declare(name, attribute, report),
            Role::IdRef => self.ids.refer(name, attribute, report),
            Role::Entity if !self.dtd.has_unparsed_entity(name) => {
                report.add(
                    "unknown-entity",
                    attribute,
                    &format!("{} is no unparsed entity of the DTD", quoted(name)),
                );
            }
            Role::Entity | Role::Notation => {}
        });
    }
}

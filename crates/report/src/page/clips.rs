//! The part of a long line that matters. Many documents are a single line.

use dtdsim_core::Label;
use dtdsim_corpus::counts::Event;
use quick_xml::events::Event as Markup;
use rustc_hash::FxHashMap;

/// The most characters that are quoted of a line.
pub const WIDTH: usize = 160;
/// How many of them come before the focus.
const LEAD: usize = 60;

/// What to show of a line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Focus {
    /// A character, from 1, or nothing in particular if 0.
    Column(u64),
    /// The first start tag of an element.
    Element(Label),
    /// The tag of the next child or, if there is none, the parent's end.
    Event(Event),
}

/// The local names of a parent, a child and the next child. Each is empty if the line shows none.
type Neighbours<'l> = [&'l str; 3];

pub struct LongLine<'l> {
    text: &'l str,
    /// The offset of the tag at which each first meet.
    meetings: FxHashMap<Neighbours<'l>, usize>,
}

impl<'l> LongLine<'l> {
    /// Follows the tags of `text`, which may start and end within any element.
    pub fn new(text: &'l str) -> Self {
        let mut reader = quick_xml::Reader::from_str(text);
        let config = reader.config_mut();
        (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) =
            (false, true, true);
        let mut meetings = FxHashMap::default();
        let (mut parents, mut previous) = (Vec::new(), "");
        loop {
            let offset = reader.buffer_position() as usize;
            let (opens, closes) = match reader.read_event() {
                Ok(Markup::Start(_)) => (true, false),
                Ok(Markup::Empty(_)) => (true, true),
                Ok(Markup::End(_)) => (false, true),
                Ok(Markup::Eof) | Err(_) => return Self { text, meetings },
                Ok(_) => continue,
            };
            let name = local_name(text.get(offset..).unwrap_or_default().trim_start_matches(['<', '/']));
            if opens {
                meetings.entry([parents.last().copied().unwrap_or(""), previous, name]).or_insert(offset);
                parents.push(name);
                previous = "";
            }
            if closes {
                meetings.entry([name, previous, ""]).or_insert(offset);
                parents.pop();
                previous = name;
            }
        }
    }

    /// What stands before the focus, and from it on. A view may have made an event that no tags show.
    pub fn clip(&self, focus: &Focus) -> Option<[String; 2]> {
        let (before, after) = self.text.split_at_checked(self.offset(focus)?)?;
        let start = before.char_indices().rev().nth(LEAD - 1).map_or(0, |(start, _)| start);
        let end = after.char_indices().nth(WIDTH - LEAD).map_or(after.len(), |(end, _)| end);
        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        Some([
            format!("{}{}", ellipsis(start > 0), &before[start..]),
            format!("{}{}", &after[..end], ellipsis(end < after.len())),
        ])
    }

    fn offset(&self, focus: &Focus) -> Option<usize> {
        match focus {
            Focus::Column(column) => {
                let mut offsets = self.text.char_indices().map(|(offset, _)| offset).chain([self.text.len()]);
                offsets.nth(column.checked_sub(1)? as usize)
            }
            Focus::Element(label) => {
                let name = local_name(label.as_str());
                self.meetings.iter().filter(|([.., next], _)| *next == name).map(|(_, &offset)| offset).min()
            }
            Focus::Event(Event { parent, previous, next }) => {
                let [parent, previous, next] = [Some(parent), previous.as_ref(), next.as_ref()]
                    .map(|label| label.map_or("", |label| local_name(label.as_str())));
                // The parent, and the previous child too, may have started on an earlier line.
                let tried = [[parent, previous, next], ["", previous, next], ["", "", next]];
                tried.iter().find_map(|neighbours| self.meetings.get(neighbours).copied())
            }
        }
    }
}

/// The name that a tag or label starts with, less any prefix or `{namespace}`.
fn local_name(text: &str) -> &str {
    let text = text.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or(text, |(_, name)| name);
    let name = &text[..text.find([' ', '\t', '/', '>', '[']).unwrap_or(text.len())];
    name.rsplit_once(':').map_or(name, |(_, local)| local)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event(parent: &str, previous: Option<&str>, next: Option<&str>) -> Focus {
        Focus::Event(Event {
            parent: parent.into(),
            previous: previous.map(Label::new),
            next: next.map(Label::new),
        })
    }

    #[test]
    fn an_event_is_found_under_its_own_parent() {
        let line =
            LongLine::new("</h><p n='1'/><fig><h/><p n='2'/></fig>é<t:sec><h>&x;</h> <p n='3'/></t:sec>");
        let from_focus =
            |focus| line.clip(&focus).map(|[_, after]| after.chars().take(8).collect::<String>());
        assert_eq!(from_focus(event("{urn:x}sec", Some("h"), Some("p[n=3]"))).unwrap(), "<p n='3'");
        assert_eq!(from_focus(event("body", Some("h"), Some("p"))).unwrap(), "<p n='1'");
        assert_eq!(from_focus(event("fig", Some("p"), None)).unwrap(), "</fig>é<");
        assert_eq!(from_focus(Focus::Element("sec".into())).unwrap(), "<t:sec><");
        assert_eq!(from_focus(Focus::Column(40)).unwrap(), "é<t:sec>");
        assert_eq!(from_focus(event("sec", None, Some("list"))), None);
    }

    #[test]
    fn a_clip_is_cut_on_both_sides() {
        let text = format!("{0}<a/>{0}", "é".repeat(500));
        let [before, after] = LongLine::new(&text).clip(&Focus::Element("a".into())).unwrap();
        assert_eq!(before, format!("…{}", "é".repeat(LEAD)));
        assert_eq!(after, format!("<a/>{}…", "é".repeat(WIDTH - LEAD - 4)));
    }
}

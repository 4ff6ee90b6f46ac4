//! `#name` pointers that lead nowhere.

use super::{assert_faults, faults};
use crate::common::Folder;

fn dangling(document: &str) -> Vec<String> {
    let (status, found) = faults(&Folder::with(&[("d.xml", document)]), "d.xml");
    assert_eq!(status, 0);
    found.iter().map(|fault| fault.split('"').nth(1).unwrap().into()).collect()
}

#[test]
fn a_pointer_needs_a_target_anywhere_in_its_document() {
    let play = "<TEI><sp who='#anna #bea'/><ref target='other.xml#x #n%C3%A9 #12'/><x link='#gone'/><person xml:id='anna'/><p id='né'/></TEI>";
    assert_eq!(dangling(play), ["#bea", "#12", "#gone"]);
    assert_eq!(
        dangling("<html><a href='#here'/><a href='#there'/><a name='here'/><meta name='there'/></html>"),
        ["#there"]
    );
    let declared = "<!DOCTYPE r [<!ELEMENT r ANY><!ATTLIST r key ID #IMPLIED ref CDATA #IMPLIED>]><r ref='#a #b' key='a'/>";
    assert_eq!(dangling(declared), ["#b"]);
}

#[test]
fn colours_numbers_keywords_and_prose_are_no_pointers() {
    let attributes = "fill='#fff' color='#C0FFEE' n='#x' issue='#12' note='see #one above' mode='#all' href='#top' target='# #range(a,b)'";
    assert_eq!(dangling(&format!("<r {attributes}/>")), [""; 0]);
}

#[test]
fn they_fail_an_audit_only_when_asked_to() {
    let folder = Folder::with(&[("d.xml", "<r ref='#a'/>")]);
    assert_faults(
        &folder,
        "d.xml --fail-on invalid,dangling",
        1,
        &["dangling dangling-pointer: in r: @ref points to"],
    );
}

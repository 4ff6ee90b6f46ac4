//! The view options.

use super::tree_of;

const DOCUMENT: &str = "<doc xmlns:m='urn:m'><head><p>skip</p></head>
    <div type='chapter' n='1'><p>one <hi>two</hi><!-- c --> <![CDATA[three]]><note>x</note></p><div> </div></div>
    <div><m:p type='a  b'/></div></doc>";

#[test]
fn each_option_changes_the_tree_as_documented() {
    for (options, expected) in [
        ("", "{doc{head{p}}{div{p{hi}{note}}{div}}{div{p}}}"),
        ("--root div", "{div{p{hi}{note}}{div}} {div{p}}"),
        ("--root p --ignore head,m:p", "{p{hi}{note}}"),
        ("--unwrap div --ignore head --ignore note", "{doc{p{hi}}{p}}"),
        ("--unwrap doc --ignore p", "{head} {div{div}} {div}"),
        ("--root div --ignore hi,note --attr type", "{div[type=chapter]{p}{div}} {div{p[type=a b]}}"),
        ("--root div --unwrap p,hi,note --attr n --attr div@type", "{div[n=1][type=chapter]{div}} {div}"),
        ("--root p --text", "{p{#text}} {p{#text}{hi{#text}}{#text}{note{#text}}} {p}"),
        ("--root p --text=content --unwrap hi --ignore note,head", "{p{one two three}} {p}"),
        ("--root {urn:m}p --namespaces", r"{\{urn:m\}p}"),
    ] {
        let run = tree_of(DOCUMENT, options);
        assert_eq!(
            (run.stdout.trim().replace('\n', " ").as_str(), run.stderr.as_str()),
            (expected, ""),
            "{options}"
        );
    }
}

#[test]
fn several_trees_of_one_document_are_numbered() {
    assert_eq!(tree_of("<a><b/><b/></a>", "--root b --names").ok(), "doc.xml#1\t{b}\ndoc.xml#2\t{b}\n");
}

#[test]
fn a_name_that_matches_nothing_gets_the_nearest_that_does() {
    tree_of(DOCUMENT, "--ignore Haed").says(0, "--ignore Haed matches nothing; the nearest is head");
    tree_of(DOCUMENT, "--attr div@typ").says(0, "the nearest is div@type");
    tree_of(DOCUMENT, "--root DIV").says(2, "the nearest is div");
}

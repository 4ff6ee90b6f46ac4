//! The events that sinks are told.

mod short_cuts;

use dtdsim_core::Result;
use dtdsim_files::{Resolver, Resource, Stream};

use crate::{Aside, Element, Emitter, Handler, Parser, Place, Source};

/// Writes out all that it is told.
#[derive(Default)]
pub struct Transcript(pub String);

impl Handler for Transcript {
    fn start(&mut self, element: &Element) -> Result<()> {
        self.0 += &format!("<{{{}}}{}", element.name.namespace, element.name.qualified);
        for attribute in element.attributes() {
            self.0 +=
                &format!(" {{{}}}{}={}", attribute.name.namespace, attribute.name.qualified, attribute.value);
        }
        self.0 += &format!(" {}:{}>", element.line(), element.place.column());
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        self.0 += "</>";
        Ok(())
    }

    fn wants_text(&self) -> bool {
        true
    }

    fn text(&mut self, text: &str, _: Place) {
        self.0 += text;
    }

    fn wants_asides(&self) -> bool {
        true
    }

    fn aside(&mut self, aside: Aside, _: Place) {
        self.0 += &format!("[{aside:?}]");
    }
}

fn transcript(document: &'static str, sources: &[&dyn Source]) -> String {
    let (resolver, dtds, mut transcript) = (Resolver::default(), Default::default(), Transcript::default());
    let file = resolver.named(&resolver.hold("d.xml", document));
    Parser::new(&resolver, &dtds).with_sources(sources).parse(&file, &mut transcript).unwrap();
    transcript.0
}

#[test]
fn asides_come_in_their_places() {
    assert_eq!(
        transcript(
            "<?a  b?><!DOCTYPE r SYSTEM 'no.dtd'[<!ENTITY e 'E'>]>\n<r>&e;&u;<![CDATA[<]]></r><!--z-->",
            &[]
        ),
        concat!(
            r#"[Instruction { target: "a", data: "b" }][Doctype("<!DOCTYPE r SYSTEM 'no.dtd'[<!ENTITY e 'E'>]>")]"#,
            r#"<{}r 2:1>[Entity("e")]E[UndeclaredEntity("u")]&u;[CData]<</>[Comment("z")]"#
        )
    );
}

#[test]
fn line_ends_become_lf_unless_a_reference_gives_them() {
    assert_eq!(
        transcript("<r>a\r\nb\r\ré<x/>é<y/>&#13;</r>", &[]),
        "<{}r 1:1>a\nb\n\né<{}x 4:2></>é<{}y 4:7></>[CharacterReference]\r</>"
    );
}

#[test]
fn another_source_gives_the_events_that_xml_would() {
    struct MadeUp;

    impl Source for MadeUp {
        fn name(&self) -> &'static str {
            "made-up"
        }

        fn may_claim(&self, _: &Resource, head: &[u8]) -> bool {
            head == b"made up"
        }

        fn read(&self, _: &Resource, _: Stream, emitter: &mut Emitter) -> Result<bool> {
            emitter.move_to(1, 1);
            emitter.start("p:r", [("xmlns:p", "u"), ("p:a", "1"), ("b", "2")])?;
            emitter.text("text");
            emitter.aside(Aside::Comment("c"));
            emitter.end().map(|()| true)
        }
    }

    let xml = "<p:r xmlns:p='u' p:a='1' b='2'>text<!--c--></p:r>";
    assert_eq!(transcript("made up", &[&MadeUp]), transcript(xml, &[&MadeUp]));
}

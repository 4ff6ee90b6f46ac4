//! The XML syntax (sections 3 and 4.1 to 4.15).

use dtdsim_core::Label;
use dtdsim_core::syntax::{is_blank, space_len};
use dtdsim_files::uri;
use roxmltree::{Document, NS_XML_URI, ParsingOptions};

use super::datatype::{is_uri, trim};
use super::load::Loader;
use super::syntax::{Definition, Fault, Kind, Node, Place, Result};
use super::{ExpandedName, NAMESPACE, NameClass, Operator, XSD_NAMESPACE, is_local_name};

pub(super) fn parse(loader: &mut Loader, file: usize, text: &str, namespace: Label) -> Result<Node> {
    let options = ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        let at = Place { file, offset: 0 };
        Fault { at, error: dtdsim_files::small_xml_error(&error, loader.path(at)) }
    })?;
    let node = document.root_element();
    let root = Tag {
        node,
        at: Place { file, offset: node.range().start },
        namespace: namespace.as_str(),
        library: "",
    };
    match node.tag_name().namespace() {
        Some(NAMESPACE) => Parser { loader }.pattern(root.child(node)?),
        Some(XSD_NAMESPACE) => Err(root.at.fault(
            "this is a W3C XML Schema (XSD), which is not supported: \
             give a DTD or a RELAX NG schema, or use --schema none, which needs no schema",
        )),
        _ => Err(root.fault(&format!("is not in the RELAX NG namespace, {NAMESPACE}"))),
    }
}

/// An element of the RELAX NG namespace, with the attributes that it inherits.
#[derive(Clone, Copy)]
struct Tag<'d> {
    node: roxmltree::Node<'d, 'd>,
    at: Place,
    namespace: &'d str,
    library: &'d str,
}

impl<'d> Tag<'d> {
    fn name(self) -> &'d str {
        self.node.tag_name().name()
    }

    fn fault(self, cause: &str) -> Fault {
        self.at.fault(format!("<{}> {cause}", self.name()))
    }

    fn child(self, node: roxmltree::Node<'d, 'd>) -> Result<Self> {
        let mut child = Self { node, at: Place { offset: node.range().start, ..self.at }, ..self };
        for attribute in node.attributes() {
            match (attribute.namespace(), attribute.name(), child.name()) {
                (None, "ns", _) => child.namespace = attribute.value(),
                (None, "datatypeLibrary", _) if is_library(attribute.value()) => {
                    child.library = attribute.value()
                }
                (None, "datatypeLibrary", _) => {
                    return Err(child.fault("needs an absolute URI with no fragment for its datatypeLibrary"));
                }
                (None, "name", "element" | "attribute" | "ref" | "parentRef" | "define" | "param")
                | (None, "type", "value" | "data")
                | (None, "href", "externalRef" | "include")
                | (None, "combine", "start" | "define") => {}
                (None | Some(NAMESPACE), name, _) => {
                    return Err(child.fault(&format!("has no attribute '{name}'")));
                }
                _ => {}
            }
        }
        Ok(child)
    }

    /// The children that are not annotations.
    fn children(self) -> Result<Vec<Self>> {
        let is_words = |node: &roxmltree::Node| node.is_text() && !node.text().is_none_or(is_blank);
        if let Some(words) = self.node.children().find(is_words) {
            let offset = words.range().start + words.text().map_or(0, space_len);
            return Err(Self { at: Place { offset, ..self.at }, ..self }.fault("cannot hold text"));
        }
        let own = self.node.children().filter(|node| node.tag_name().namespace() == Some(NAMESPACE));
        own.map(|node| self.child(node)).collect()
    }

    fn no_children(self) -> Result<()> {
        self.children()?.first().map_or(Ok(()), |child| Err(child.misplaced()))
    }

    fn misplaced(self) -> Fault {
        let parent = self.node.parent_element().map(|parent| parent.tag_name().name());
        self.fault(
            &parent.map_or("is not a pattern".into(), |name| format!("is not allowed here in <{name}>")),
        )
    }

    fn text(self) -> Result<String> {
        if self.node.first_element_child().is_some() {
            return Err(self.fault("can hold only text"));
        }
        Ok(self.node.children().filter(|node| node.is_text()).filter_map(|node| node.text()).collect())
    }

    fn attribute(self, name: &str) -> Option<&'d str> {
        let mut attributes = self.node.attributes();
        attributes
            .find(|found| found.name() == name && found.namespace().is_none())
            .map(|found| found.value())
    }

    fn required(self, name: &str) -> Result<&'d str> {
        self.attribute(name).ok_or_else(|| self.fault(&format!("needs the attribute '{name}'")))
    }

    /// The value of an attribute that must be a name without a prefix.
    fn local_name(self, attribute: &str) -> Result<&'d str> {
        self.checked(trim(self.required(attribute)?))
    }

    fn checked(self, name: &str) -> Result<&str> {
        if is_local_name(name) { Ok(name) } else { Err(self.at.fault(format!("'{name}' is not a name"))) }
    }

    /// Expands `name`, which is in `namespace` unless it has a prefix.
    fn expand(self, name: &str, namespace: &str) -> Result<NameClass> {
        let (namespace, local) = match trim(name).split_once(':') {
            None => (namespace, trim(name)),
            Some(("xml", local)) => (NS_XML_URI, local),
            Some((prefix, local)) => match self.node.lookup_namespace_uri(Some(prefix)) {
                Some(uri) => (uri, local),
                None => return Err(self.at.fault(format!("the prefix '{prefix}' is not declared"))),
            },
        };
        Ok(NameClass::Name(ExpandedName::new(namespace.into(), self.checked(local)?)))
    }

    /// The `href` attribute, under any `xml:base`.
    fn href(self) -> Result<String> {
        let bases = self.node.ancestors().filter_map(|node| node.attribute((NS_XML_URI, "base")));
        Ok(bases.fold(self.required("href")?.into(), uri::rebased))
    }
}

/// Where the scheme of an absolute URI ends.
fn scheme_end(uri: &str) -> Option<usize> {
    let end = uri.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c))?;
    (uri.starts_with(|c: char| c.is_ascii_alphabetic()) && uri[end..].starts_with(':')).then_some(end + 1)
}

fn is_library(uri: &str) -> bool {
    let is_absolute = scheme_end(uri).is_some_and(|end| end < uri.len());
    uri.is_empty() || is_absolute && !uri.contains('#') && is_uri(uri)
}

struct Parser<'l, 'r> {
    loader: &'l mut Loader<'r>,
}

impl Parser<'_, '_> {
    fn pattern(&mut self, tag: Tag) -> Result<Node> {
        self.loader.descend(tag.at)?;
        let kind = match tag.name() {
            "element" | "attribute" => self.named(tag)?,
            "group" => self.group(tag)?.kind,
            "interleave" => self.join(tag, Operator::Interleave, &tag.children()?)?.kind,
            "choice" => self.join(tag, Operator::Choice, &tag.children()?)?.kind,
            "optional" => Kind::optional(self.group(tag)?),
            "zeroOrMore" => Kind::zero_or_more(self.group(tag)?),
            "oneOrMore" => Kind::OneOrMore(self.group(tag)?.into()),
            "list" => Kind::List(self.group(tag)?.into()),
            "mixed" => Kind::mixed(self.group(tag)?),
            "value" => self.value(tag)?,
            "data" => self.data(tag)?,
            "grammar" => Kind::Grammar(self.definitions(tag, true)?),
            _ => self.leaf(tag)?,
        };
        self.loader.ascend();
        Ok(kind.at(tag.at))
    }

    fn leaf(&mut self, tag: Tag) -> Result<Kind> {
        let kind = match tag.name() {
            "empty" => Kind::Empty,
            "text" => Kind::Text,
            "notAllowed" => Kind::NotAllowed,
            name @ ("ref" | "parentRef") => {
                Kind::Reference { name: tag.local_name("name")?.into(), is_parent: name == "parentRef" }
            }
            "externalRef" => self.loader.external(tag.at, &tag.href()?, tag.namespace.into())?.kind,
            _ => return Err(tag.misplaced()),
        };
        tag.no_children().map(|()| kind)
    }

    fn group(&mut self, tag: Tag) -> Result<Node> {
        self.join(tag, Operator::Group, &tag.children()?)
    }

    fn join(&mut self, tag: Tag, operator: Operator, children: &[Tag]) -> Result<Node> {
        if children.is_empty() {
            return Err(tag.fault("needs a pattern inside it"));
        }
        let nodes = children.iter().map(|&child| self.pattern(child)).collect::<Result<_>>()?;
        Ok(Node::join(tag.at, operator, nodes))
    }

    /// `<element name="QName"> pattern+`, `<attribute name="QName"> [pattern]`, or either with a name class.
    fn named(&mut self, tag: Tag) -> Result<Kind> {
        let is_element = tag.name() == "element";
        let inherits = is_element || tag.attribute("ns").is_some();
        let children = tag.children()?;
        let (names, content) = match (tag.attribute("name"), &children[..]) {
            (Some(name), all) => (tag.expand(name, if inherits { tag.namespace } else { "" })?, all),
            (None, [first, rest @ ..]) => (self.name_class(*first)?, rest),
            (None, []) => return Err(tag.fault("needs a name")),
        };
        Ok(match content {
            _ if is_element => Kind::Element(names, self.join(tag, Operator::Group, content)?.into()),
            [] => Kind::Attribute(names, Kind::Text.at(tag.at).into()),
            [value] => Kind::Attribute(names, self.pattern(*value)?.into()),
            [_, extra, ..] => return Err(extra.misplaced()),
        })
    }

    fn name_class(&mut self, tag: Tag) -> Result<NameClass> {
        self.loader.descend(tag.at)?;
        let class = match tag.name() {
            "name" => tag.expand(&tag.text()?, tag.namespace)?,
            "choice" => NameClass::Choice(self.name_classes(tag)?),
            name @ ("anyName" | "nsName") => NameClass::Wildcard {
                namespace: (name == "nsName").then(|| tag.namespace.into()),
                except: exception(&tag.children()?)?
                    .map_or(Ok(Vec::new()), |except| self.name_classes(except))?,
            },
            _ => return Err(tag.fault("stands where a name is needed")),
        };
        self.loader.ascend();
        Ok(class)
    }

    fn name_classes(&mut self, tag: Tag) -> Result<Vec<NameClass>> {
        let children = tag.children()?;
        if children.is_empty() {
            return Err(tag.fault("needs a name inside it"));
        }
        children.into_iter().map(|child| self.name_class(child)).collect()
    }

    /// `<value [type="NCName"]> string`
    fn value(&mut self, tag: Tag) -> Result<Kind> {
        let (library, name) = if tag.attribute("type").is_some() {
            (tag.library, tag.local_name("type")?)
        } else {
            ("", "token")
        };
        Ok(Kind::Value(self.loader.datatype(tag.at, library, name, Vec::new())?, tag.text()?))
    }

    /// `<data type="NCName"> param* [except]`
    fn data(&mut self, tag: Tag) -> Result<Kind> {
        let children = tag.children()?;
        let (parameters, rest) =
            children.split_at(children.iter().take_while(|tag| tag.name() == "param").count());
        let parameter = |tag: &Tag| Ok((tag.local_name("name")?.to_owned(), tag.text()?));
        let parameters = parameters.iter().map(parameter).collect::<Result<_>>()?;
        let datatype = self.loader.datatype(tag.at, tag.library, tag.local_name("type")?, parameters)?;
        let except = exception(rest)?.map(|except| self.join(except, Operator::Choice, &except.children()?));
        Ok(Kind::Data(datatype, except.transpose()?.map(Box::new)))
    }

    /// `(start | define | div | include)*`
    fn definitions(&mut self, parent: Tag, may_include: bool) -> Result<Vec<Definition>> {
        self.loader.descend(parent.at)?;
        let mut definitions = Vec::new();
        for tag in parent.children()? {
            match tag.name() {
                "start" | "define" => definitions.push(self.definition(tag)?),
                "div" => definitions.extend(self.definitions(tag, may_include)?),
                "include" if may_include => {
                    let overrides = self.definitions(tag, false)?;
                    definitions.extend(self.loader.include(
                        tag.at,
                        &tag.href()?,
                        tag.namespace.into(),
                        overrides,
                    )?);
                }
                _ => return Err(tag.misplaced()),
            }
        }
        self.loader.ascend();
        Ok(definitions)
    }

    fn definition(&mut self, tag: Tag) -> Result<Definition> {
        let combine = match tag.attribute("combine").map(trim) {
            None => None,
            Some("choice") => Some(Operator::Choice),
            Some("interleave") => Some(Operator::Interleave),
            Some(other) => return Err(tag.fault(&format!("combines by choice or interleave, not '{other}'"))),
        };
        let children = tag.children()?;
        let name = match (tag.name(), children.get(1)) {
            ("start", Some(extra)) => return Err(extra.misplaced()),
            ("start", None) => None,
            _ => Some(tag.local_name("name")?.into()),
        };
        Ok(Definition { at: tag.at, name, combine, body: self.join(tag, Operator::Group, &children)? })
    }
}

/// The `except` that is all that `tags` may be.
fn exception<'d>(tags: &[Tag<'d>]) -> Result<Option<Tag<'d>>> {
    match tags {
        [] => Ok(None),
        [except] if except.name() == "except" => Ok(Some(*except)),
        [except, extra, ..] if except.name() == "except" => Err(extra.misplaced()),
        [extra, ..] => Err(extra.misplaced()),
    }
}

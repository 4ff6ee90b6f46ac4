//! The XML syntax (sections 3 and 4.1 to 4.15).

mod tag;
mod tree;

use dtdsim_core::Label;
use dtdsim_datatypes::trim;
use dtdsim_files::Resource;

use self::tag::Tag;
use self::tree::Tree;
use super::load::{Loader, Positions};
use super::syntax::{Definition, Fault, Kind, Node, Place, Result};
use super::{NAMESPACE, NameClass, Operator};

pub(super) use tree::Position;

/// Parses `resource`, which is the loader's file with the number `file`.
pub(super) fn parse(
    loader: &mut Loader,
    file: usize,
    resource: &Resource,
    namespace: &Label,
) -> Result<Node> {
    let mut tree = Tree::read(loader.resolver, resource)
        .map_err(|error| Fault { at: Place { file, offset: 0 }, error })?;
    loader.set_positions(file, Positions::Xml(std::mem::take(&mut tree.positions)));
    if let Some(location) = tree.schematron.take() {
        loader.note_schematron(location);
    }
    let root = Tag::root(&tree, file, namespace.as_str());
    match root.node.name.namespace.as_str() {
        NAMESPACE => Parser { loader }.pattern(root.child(root.node)?),
        _ => Err(root.fault(&format!("is not in the RELAX NG namespace, {NAMESPACE}"))),
    }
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
        let datatype = self.loader.datatype(tag.at, library, name, Vec::new())?;
        let literal = datatype.literal(tag.text()?, &tag);
        Ok(Kind::Value(datatype, literal))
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

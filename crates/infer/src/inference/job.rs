//! Making one schema: choosing the names that its language goes by, learning or pruning, and writing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use dtdsim_core::prose::counted;
use dtdsim_core::{Error, Label, Result};
use dtdsim_datatypes::is_local_name;
use dtdsim_read::Reader;
use dtdsim_schema::relaxng::XSD_NAMESPACE;

use super::{Inference, SchemaFormat, SchemaText};
use crate::evidence::{Evidence, Tag, XSI_NAMESPACE};
use crate::learn::{Purpose, WILDCARD, learn};
use crate::model::{Model, Pattern};
use crate::{subset, write};

type Written = (SchemaFormat, Vec<SchemaText>);

pub struct Job<'j> {
    pub inference: &'j Inference,
    pub reader: &'j Reader,
    pub evidence: &'j Evidence,
    /// How many documents must use something.
    pub least: u64,
}

impl Job<'_> {
    pub fn inferred(&self, format: SchemaFormat) -> Result<Written> {
        let mut model = match format {
            SchemaFormat::Dtd => {
                let evidence = self.common(self.evidence.as_written())?;
                self.note_if_standalone(&evidence);
                Model { declarations: character_entities(&evidence), ..self.learn(&evidence, format, false) }
            }
            SchemaFormat::Rnc | SchemaFormat::Rng => self.learn(&self.by_namespace()?, format, false),
            SchemaFormat::Xsd if self.inference.file_name.is_none() => self.xsd_in_one_file()?,
            SchemaFormat::Xsd => self.learn(&self.by_namespace()?, format, false),
        };
        model.heading = format!("Inferred by dtdsim from {}.", self.basis());
        self.write(model, format)
    }

    fn note_if_standalone(&self, evidence: &Evidence) {
        let usages = evidence.elements.values().map(|element| &element.overall);
        let loosened =
            usages.filter(|usage| usage.spaced_alone > 0 && !usage.children.is_empty() && !usage.has_text());
        if let count @ 1.. = loosened.count() {
            self.reader.diagnostics().note(format!(
                "in documents that say standalone=\"yes\", a DTD allows white space only in mixed content, \
                 so it gives no order to the children of {}; the other formats do",
                counted(count, "element")
            ));
        }
    }

    fn learn(&self, evidence: &Evidence, format: SchemaFormat, has_wildcards: bool) -> Model {
        let has_open_types = format == SchemaFormat::Xsd && !evidence.instance_types.is_empty();
        learn(
            evidence,
            Purpose { format, skips_elements: has_wildcards || has_open_types, is_strict: self.least > 1 },
        )
    }

    /// The elements of each further namespace become one wildcard.
    fn xsd_in_one_file(&self) -> Result<Model> {
        let whole = self.by_namespace()?;
        let mut roots = Vec::from_iter(whole.roots());
        roots.sort_by_key(|(_, usage)| Reverse(usage.count.documents));
        let main = write::main_namespace(roots.iter().map(|(tag, _)| tag.namespace.clone()));
        let is_foreign = |tag: &Tag| !["", main.as_str(), XSI_NAMESPACE].contains(&tag.namespace.as_str());
        let has_foreign = whole.tags().any(|(tag, _)| is_foreign(tag));
        if has_foreign {
            let note = "XSD needs a file for each namespace, so this one checks only the main namespace; -o FILE writes them all";
            self.reader.diagnostics().note(note);
        }
        let evidence = self.common(self.evidence.by_namespace_with(&|tag| match is_foreign(tag) {
            true => Tag { local: WILDCARD.into(), ..tag.without_prefix() },
            false => tag.without_prefix(),
        }))?;
        if evidence.roots().any(|(tag, _)| tag.namespace != main) {
            return Err(needs_a_file());
        }
        Ok(self.learn(&evidence, SchemaFormat::Xsd, has_foreign))
    }

    pub fn pruned(&self, path: &Path) -> Result<Written> {
        let models = self.reader.models_in(path)?;
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(|c: char| c.is_control() || c == '\\', "?");
        let heading = format!("{name}, pruned by dtdsim to the markup of {}.", self.basis());
        let format = self.inference.format.unwrap_or(SchemaFormat::Rnc);
        let model = if let Some(dtd) = models.clone().into_dtd() {
            let mut model = subset::prune_dtd(&dtd, &self.common(self.evidence.as_written())?)?;
            if format != SchemaFormat::Dtd {
                model.resolve_prefixes(self.evidence);
            }
            model
        } else if let Some(grammar) = models.as_grammar() {
            if !matches!(format, SchemaFormat::Rnc | SchemaFormat::Rng) {
                return Err(Error::usage(
                    "no other language can say all that RELAX NG does: use --format rnc or rng",
                ));
            }
            subset::prune_grammar(grammar, &self.by_namespace()?)
        } else {
            return self.pruned_xsd(path, &heading);
        };
        if model.start == Pattern::NotAllowed {
            return Err(Error::usage("nothing is left of this schema, since no document is valid under it"));
        }
        self.write(Model { heading, ..model }, format)
    }

    fn pruned_xsd(&self, path: &Path, heading: &str) -> Result<Written> {
        if self.inference.format.is_some_and(|format| format != SchemaFormat::Xsd) {
            return Err(Error::usage("no other language can say all that XSD does: use --format xsd"));
        }
        let (name, evidence) = (self.file_name(SchemaFormat::Xsd), self.by_namespace()?);
        let files = subset::prune_xsd(&self.reader.resolver, path, &evidence, heading, &name, stem(&name))?;
        self.check_named(&files)?;
        Ok((SchemaFormat::Xsd, files))
    }

    fn write(&self, mut model: Model, format: SchemaFormat) -> Result<Written> {
        model.prefixes = liked_prefixes(self.evidence);
        let name = self.file_name(format);
        let text = match format {
            SchemaFormat::Dtd => write::dtd(&model),
            SchemaFormat::Rnc => write::compact(&model),
            SchemaFormat::Rng => write::relaxng(&model),
            SchemaFormat::Xsd => {
                let types =
                    self.evidence.instance_types.keys().filter(|tag| tag.namespace.as_str() != XSD_NAMESPACE);
                let types = types.filter(|tag| is_local_name(tag.local.as_str())).map(Tag::expanded);
                model.instance_types = BTreeSet::from_iter(types).into_iter().collect();
                let checks_all = self.inference.file_name.is_some() || self.inference.subset.is_some();
                let files = write::xsd(&model, &name, checks_all.then(|| stem(&name)));
                return self.check_named(&files).map(|()| (format, files));
            }
        };
        Ok((format, vec![SchemaText { name, text }]))
    }

    fn check_named(&self, files: &[SchemaText]) -> Result<()> {
        if files.len() > 1 && self.inference.file_name.is_none() { Err(needs_a_file()) } else { Ok(()) }
    }

    fn file_name(&self, format: SchemaFormat) -> String {
        self.inference.file_name.clone().unwrap_or_else(|| format!("schema.{}", <&str>::from(format)))
    }

    /// The evidence for a language that knows namespaces.
    fn by_namespace(&self) -> Result<Evidence> {
        for (tag, _) in self.evidence.tags() {
            if !is_local_name(tag.local.as_str()) {
                return Err(Error::usage(format!("only a DTD can declare the name {tag}: use --format dtd")));
            }
            if tag.is_unbound() {
                let note =
                    format!("nothing binds the prefix of {tag}, so only a DTD can make its documents valid");
                self.reader.diagnostics().note_on("unbound prefix", note);
            }
        }
        self.common(self.evidence.by_namespace())
    }

    /// `evidence` without what is rare.
    fn common(&self, mut evidence: Evidence) -> Result<Evidence> {
        if self.least > 1 {
            evidence.forget_rare(self.least);
        }
        if evidence.roots().next().is_none() {
            return Err(Error::usage(format!("no root element is in {}", counted(self.least, "document"))));
        }
        Ok(evidence)
    }

    fn basis(&self) -> String {
        let documents = counted(self.evidence.documents, "document");
        if self.least > 1 {
            format!("{documents}, less what fewer than {} use", self.least)
        } else {
            documents
        }
    }
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn needs_a_file() -> Error {
    Error::usage("this XSD needs several files: name the main one with -o FILE, and the others go beside it")
}

/// For each namespace, the prefix that is written most often.
fn liked_prefixes(evidence: &Evidence) -> BTreeMap<Label, Label> {
    let mut uses = BTreeMap::<_, u64>::new();
    let types = evidence.instance_types.iter().map(|(tag, &documents)| (tag, documents));
    for (tag, occurrences) in evidence.tags().chain(types).filter(|(tag, _)| !tag.prefix.as_str().is_empty())
    {
        *uses.entry((&tag.namespace, &tag.prefix)).or_default() += occurrences;
    }
    let mut uses = Vec::from_iter(uses);
    uses.sort_by_key(|&(_, occurrences)| occurrences);
    uses.into_iter().map(|((namespace, prefix), _)| (namespace.clone(), prefix.clone())).collect()
}

/// The entities that stand for a few characters, so that the DTD can take the place of the documents' own.
fn character_entities(evidence: &Evidence) -> Vec<String> {
    let texts = evidence.entities.keys().filter_map(|(name, text)| Some((name, text.as_ref()?)));
    BTreeMap::from_iter(texts)
        .into_iter()
        .map(|(name, text)| write::entity_declaration(name.as_str(), text))
        .collect()
}

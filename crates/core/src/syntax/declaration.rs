//! The XML declaration.

use super::{Fault, is_space, leading_name, space_len, split_quoted};

/// What the `<?xml ...?>` at the start of a file says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct XmlDeclaration<'t> {
    /// The version of XML.
    pub version: Option<&'t str>,
    /// The label of the encoding.
    pub encoding: Option<&'t str>,
    /// `yes` or `no`.
    pub standalone: Option<&'t str>,
    /// Its length, which is 0 where there is none.
    pub len: usize,
}

impl<'t> XmlDeclaration<'t> {
    /// '<?xml' VersionInfo? EncodingDecl? SDDecl? S? '?>'
    pub fn parse(text: &'t str) -> Result<Self, Fault> {
        if !text.starts_with("<?") || leading_name(&text[2..]) != "xml" {
            return Ok(Self::default());
        }
        let mut at = "<?xml".len();
        let is_version = |value: &str| {
            value
                .strip_prefix("1.")
                .is_some_and(|minor| !minor.is_empty() && minor.bytes().all(|b| b.is_ascii_digit()))
        };
        let is_encoding = |value: &str| {
            value.starts_with(|c: char| c.is_ascii_alphabetic())
                && value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        };
        let version = pseudo_attribute(text, &mut at, "version", is_version)?;
        let encoding = pseudo_attribute(text, &mut at, "encoding", is_encoding)?;
        let standalone =
            pseudo_attribute(text, &mut at, "standalone", |value| matches!(value, "yes" | "no"))?;
        at += space_len(&text[at..]);
        if !text[at..].starts_with("?>") {
            return Err(Fault::new(
                at,
                "the XML declaration holds version, encoding and standalone, in that order",
            ));
        }
        Ok(Self { version, encoding, standalone, len: at + 2 })
    }

    /// XMLDecl, of a document, which must give a version.
    pub fn of_document(text: &'t str) -> Result<Self, Fault> {
        match Self::parse(text)? {
            Self { len: 1.., version: None, .. } => Err(Fault::new(0, "the XML declaration has no version")),
            declaration => Ok(declaration),
        }
    }

    /// TextDecl, of an external entity, which must give an encoding and may not say standalone.
    pub fn of_entity(text: &'t str) -> Result<Self, Fault> {
        match Self::parse(text)? {
            Self { len: 1.., encoding: None, .. } | Self { standalone: Some(_), .. } => Err(Fault::new(
                0,
                "the XML declaration of an entity or DTD needs an encoding, and no standalone",
            )),
            declaration => Ok(declaration),
        }
    }
}

/// S name S? '=' S? quoted, if that is what stands at `at`.
fn pseudo_attribute<'t>(
    text: &'t str,
    at: &mut usize,
    name: &str,
    is_valid: impl Fn(&str) -> bool,
) -> Result<Option<&'t str>, Fault> {
    let start = *at + space_len(&text[*at..]);
    let Some(rest) = text[start..].strip_prefix(name).filter(|_| start > *at) else { return Ok(None) };
    let quoted =
        rest.trim_start_matches(is_space).strip_prefix('=').map(|rest| rest.trim_start_matches(is_space));
    let (value, rest) = quoted
        .and_then(split_quoted)
        .filter(|(value, _)| is_valid(value))
        .ok_or_else(|| Fault::new(start, format!("the XML declaration has a malformed {name}")))?;
    *at = text.len() - rest.len();
    Ok(Some(value))
}

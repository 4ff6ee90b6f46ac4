//! URI references as local paths. Nothing here touches the file system.

use std::path::{Component, Path, PathBuf};

use percent_encoding::percent_decode_str;

/// The path that `reference` names when it stands in the file `base`, or `None` for a remote URI.
///
/// A `base` that ends in a separator is a folder.
pub fn local_path(reference: &str, base: &Path) -> Option<PathBuf> {
    let path = match scheme(reference) {
        None => reference,
        Some(scheme) if scheme.eq_ignore_ascii_case("file") => without_host(&reference[scheme.len() + 1..])?,
        Some(_) => return None,
    };
    // Documents made on Windows name their neighbours with backslashes.
    let path = percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
    // On Windows this would be a network share.
    if path.starts_with("//") {
        return None;
    }
    let is_folder = base.as_os_str().as_encoded_bytes().ends_with(b"/");
    Some(if is_folder { base } else { base.parent().unwrap_or(base) }.join(path))
}

/// The same for an `xml:base`, which stands for a folder if it ends in a dot segment (RFC 3986, 5.2.4).
pub fn local_base(reference: &str, base: &Path) -> Option<PathBuf> {
    match reference.rsplit('/').next() {
        _ if reference.is_empty() => Some(base.into()),
        Some("." | "..") => local_path(&format!("{reference}/"), base),
        _ => local_path(reference, base),
    }
}

/// `reference` as it reads outside an element whose `xml:base` is `base`.
pub fn rebased(reference: String, base: &str) -> String {
    if reference.starts_with('/') || scheme(&reference).is_some() {
        return reference;
    }
    match base.rsplit_once('/').map_or(base, |(_, last)| last) {
        "." | ".." => format!("{base}/{reference}"),
        file => format!("{}{reference}", &base[..base.len() - file.len()]),
    }
}

/// Whether `reference` names something on this machine.
pub fn is_local(reference: &str) -> bool {
    local_path(reference, Path::new("")).is_some()
}

/// A single letter is a drive and no scheme.
fn scheme(reference: &str) -> Option<&str> {
    let (scheme, _) = reference.split_once(':')?;
    let is_scheme_char = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    (scheme.len() > 1 && scheme.chars().all(is_scheme_char)).then_some(scheme)
}

fn without_host(path: &str) -> Option<&str> {
    let Some(hosted) = path.strip_prefix("//") else { return Some(path) };
    let path = hosted.strip_prefix("localhost").unwrap_or(hosted);
    let has_drive = cfg!(windows) && path.get(2..3) == Some(":");
    path.starts_with('/').then(|| &path[usize::from(has_drive)..])
}

/// `path` without `.`, and without each `..` that follows a name.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            _ => tidied.push(component),
        }
    }
    tidied
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_local_references_have_a_path() {
        let path = |reference| local_path(reference, Path::new("books/a.xml")).map(|path| tidy(&path));
        assert_eq!(path("../my%20dtds\\b.dtd"), Some("my dtds/b.dtd".into()));
        assert_eq!(path("file:///dtds/b.dtd"), Some("/dtds/b.dtd".into()));
        for remote in ["http://example.org/b.dtd", "file://example.org/b.dtd", r"\\example\b.dtd", "urn:b"] {
            assert_eq!(path(remote), None);
        }
    }
}

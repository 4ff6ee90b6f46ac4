//! Writing to the file that `-o` names.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{Error, ErrorKind, Result};

/// Writes to `file`, whole or not at all, or to standard output. A file named `.gz` is compressed.
pub fn write_to(file: Option<&Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let Some(path) = file.filter(|&path| !is_standard_output(path)) else {
        return buffered(io::stdout().lock(), write);
    };
    let cannot_write = |error: io::Error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".into(),
            kind => kind.to_string(),
        };
        Error::new(ErrorKind::Io(error.kind()), format!("cannot be written: {cause}")).in_file(path)
    };
    let fill = |out: &mut dyn Write| match is_gzip(path) {
        true => gzipped(out, write),
        false => buffered(out, write),
    };
    // A device, a named pipe or an open descriptor cannot be replaced, only written to.
    if links_from(path).any(|hop| is_descriptor(&hop)) || path.metadata().is_ok_and(|found| !found.is_file())
    {
        return fill(&mut File::options().append(true).open(path).map_err(cannot_write)?);
    }
    // Through a link, the file that it points to is the one to make. The draft has no name until it is whole.
    let target = links_from(path).last().unwrap_or(path.into());
    let mut draft = AtomicWriteFile::open(target).map_err(cannot_write)?;
    fill(&mut draft)?;
    draft.commit().map_err(cannot_write)
}

/// Whether `path` is `-` or another name for standard output.
pub fn is_standard_output(path: &Path) -> bool {
    let names = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new);
    path == Path::new("-") || links_from(path).any(|hop| names.contains(&hop.as_path()))
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

fn is_descriptor(path: &Path) -> bool {
    path.starts_with("/dev/fd")
        || (path.starts_with("/proc") && path.parent().is_some_and(|folder| folder.ends_with("fd")))
}

/// `path`, what it links to, and so on, whether or not the last exists.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.into()), follow).take(dtdsim_files::MOST_LINKS)
}

fn buffered(out: impl Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out)?;
    Ok(out.flush()?)
}

fn gzipped(out: impl Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut packer = GzEncoder::new(out, Compression::default());
    buffered(&mut packer, write)?;
    Ok(packer.try_finish()?)
}

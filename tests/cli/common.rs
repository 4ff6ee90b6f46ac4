//! Running the binary, and the files to run it on.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// What a run of the binary printed.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            status: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Run {
    /// Standard output, of a run that must have exited with 0.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    /// Checks the exit status and that standard error says `message`.
    #[track_caller]
    pub fn says(&self, status: i32, message: &str) -> &Self {
        assert!(
            self.status == status && self.stderr.contains(message),
            "wanted {status} and {message:?}: {self:#?}"
        );
        self
    }

    /// The cells of tab-separated output, header included.
    pub fn rows(&self) -> Vec<Vec<&str>> {
        self.stdout.lines().map(|line| line.split('\t').collect()).collect()
    }
}

/// Runs `dtdsim ARGS` in `folder`, with no catalog but those that `args` name.
pub fn run_in(folder: &Path, args: &[&str], stdin: &str) -> Run {
    let mut child = Command::new(env!("CARGO_BIN_EXE_dtdsim"))
        .args(args)
        .current_dir(folder)
        .env("XML_CATALOG_FILES", "")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command may end without reading its input.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    child.wait_with_output().unwrap().into()
}

/// Runs `dtdsim` at the top of the repository, with `line` split at spaces.
pub fn dtdsim(line: &str) -> Run {
    run_in(repository(), &words(line), "")
}

/// Runs `dtdsim` in the folder of real data, with `line` split at spaces.
pub fn dtdsim_on_data(line: &str) -> Run {
    run_in(&data(), &words(line), "")
}

/// Runs a bash `script` in `folder`, with its `bin/` and then the built binary first on the path.
#[cfg(unix)]
pub fn shell(folder: &Path, script: &str) -> Run {
    let built = Path::new(env!("CARGO_BIN_EXE_dtdsim")).parent().unwrap().display();
    let path = format!("{}/bin:{built}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-ec", script])
        .current_dir(folder)
        .env("PATH", path)
        .env("XML_CATALOG_FILES", "")
        .env("LC_ALL", "C");
    bash.output().unwrap().into()
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The unpacked real corpora, for tests marked `#[ignore = "needs DTDSIM_DATA"]`.
pub fn data() -> PathBuf {
    std::env::var_os("DTDSIM_DATA").expect("DTDSIM_DATA names the folder of unpacked corpora").into()
}

/// The collections of a real corpus, each with its name and its documents, all in order of names.
pub fn collections_of(corpus: &str) -> Vec<(String, Vec<PathBuf>)> {
    let within = |folder: &Path| walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let is_document = |path: &PathBuf| {
        path.extension()
            .is_some_and(|end| ["xml", "dita", "html", "musicxml", "svg"].iter().any(|known| end == *known))
    };
    let folders =
        within(&data().join(corpus)).max_depth(1).into_iter().flatten().filter(|entry| entry.path().is_dir());
    let documents = |folder: &Path| {
        within(folder).into_iter().flatten().map(|entry| entry.into_path()).filter(is_document).collect()
    };
    folders.map(|folder| (folder.file_name().to_string_lossy().into(), documents(folder.path()))).collect()
}

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// A temporary folder of files to run on.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        // The usual name starts with a dot, which would hide the folder.
        let folder = Self(tempfile::Builder::new().prefix("dtdsim").tempdir().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    /// A copy of these folders of the repository.
    pub fn copy_of(folders: &[&str]) -> Self {
        let copy = Self::with(&[]);
        for entry in folders.iter().flat_map(|top| walkdir::WalkDir::new(repository().join(top))) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                copy.write(
                    path.strip_prefix(repository()).unwrap().to_str().unwrap(),
                    std::fs::read(&path).unwrap(),
                );
            }
        }
        copy
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &Path) {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target.canonicalize().unwrap(), path).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// Runs `dtdsim` here, with `line` split at spaces.
    pub fn dtdsim(&self, line: &str) -> Run {
        run_in(self.path(), &words(line), "")
    }
}

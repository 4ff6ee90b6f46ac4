//! The manual's examples and links, and the help that comes from the option definitions.
#![cfg(unix)]

use std::path::PathBuf;

use regex_automata::meta::Regex;

use crate::common::{Folder, dtdsim, repository, shell};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages
        .chain([repository().join("README.md")])
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// Each command of a page's `console` blocks, with the lines shown after it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    let blocks = page.split("```console\n").skip(1).map(|block| block.split_once("```").unwrap().0);
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push((command, Vec::new())),
            None => examples.last_mut().unwrap().1.push(line),
        }
    }
    examples
}

/// A line `...` stands for any lines. The last digits of a number may differ between processors.
fn shows(shown: &[&str], printed: &[&str]) -> bool {
    let same_word = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= 1e-6 * a.abs(),
        _ => a == b,
    };
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skipped| shows(rest, &printed[skipped..])),
        ([a, shown @ ..], [b, printed @ ..]) => {
            let [a, b] = [a, b].map(|line| Vec::from_iter(line.split_whitespace()));
            a.len() == b.len() && a.into_iter().zip(b).all(same_word) && shows(shown, printed)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

#[test]
fn every_example_prints_what_its_page_shows() {
    let (mut count, mut wrong) = (0, Vec::new());
    for (path, page) in pages() {
        let folder = Folder::copy_of(&["corpora", "dtds", "fixtures"]);
        for (command, shown) in examples(&page) {
            let run = shell(folder.path(), &command.replace("cargo run --release --", "dtdsim"));
            // A page may show the notes, which come after the result, or leave them out.
            let outputs = [run.stdout.clone(), run.stdout.clone() + &run.stderr];
            if run.status > 1 || !outputs.iter().any(|output| shows(&shown, &Vec::from_iter(output.lines())))
            {
                wrong.push(format!("{}\n$ {command}\n{}", path.display(), outputs[1]));
            }
            count += 1;
        }
    }
    assert!(
        wrong.is_empty() && count > 20,
        "{} of {count} examples are wrong:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\([^):]+\)").unwrap();
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (path, page) in pages() {
        for target in link.find_iter(&page).map(|found| &page[found.start() + 2..found.end() - 1]) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line.trim_matches('#')) == heading)
            };
            assert!(file.exists(), "{path:?} links to {target}");
            assert!(
                heading.is_empty() || has_heading(std::fs::read_to_string(file).unwrap()),
                "{path:?} links to {target}"
            );
        }
    }
}

#[test]
fn every_command_has_examples_a_manual_page_and_completions() {
    let folder = Folder::with(&[]);
    folder.dtdsim("man pages").ok();
    let completions = dtdsim("completions bash").ok();
    for command in "matrix explain stats audit classify fit schema ted diff train-ed tree".split(' ') {
        assert!(
            dtdsim(&format!("{command} --help")).ok().contains(&format!("  dtdsim {command} ")),
            "{command}"
        );
        assert!(folder.read(&format!("pages/dtdsim-{command}.1")).contains(r"\-\-catalog"), "{command}");
        assert!(completions.contains(&format!("dtdsim,{command})")), "{command}");
    }
    assert!(
        shell(folder.path(), "source <(dtdsim completions bash); complete -p dtdsim")
            .ok()
            .contains("_dtdsim")
    );
}

//! The Snakemake workflow and the GNU parallel line, run on this machine.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use super::{direct, samples};
use crate::common::{repository, shell};

#[test]
#[ignore = "needs snakemake"]
fn the_workflow_finishes_after_a_job_is_killed() {
    let folder = samples();
    // The first try at shard 2 leaves half a file and is killed.
    let killer = format!(
        "#!/bin/bash\nif [[ $* == fit*' 2/3 '* ]] && mkdir killed 2>/dev/null; then echo half > \"${{@: -1}}\"; kill -9 $$; fi\nexec '{}' \"$@\"",
        env!("CARGO_BIN_EXE_dtdsim")
    );
    folder.write("bin/dtdsim", killer);
    std::fs::set_permissions(folder.path().join("bin/dtdsim"), PermissionsExt::from_mode(0o755)).unwrap();
    let snakemake =
        format!("snakemake -s '{}/workflow/Snakefile' --cores 2 --config", repository().display());

    shell(folder.path(), &format!("{snakemake} 'inputs=corpora/*' fit_shards=3 matrix_shards=2")).ok();
    assert!(folder.path().join("killed").exists());
    assert_eq!(folder.read("results/matrix.tsv"), direct(&folder, "--layout long"));

    let settings = "inputs=corpora group_by=work@genre results=genres fit_shards=2 matrix_shards=1 'matrix_options=--measure js'";
    shell(folder.path(), &format!("{snakemake} {settings}")).ok();
    let expected = folder.dtdsim("matrix corpora --group-by work@genre --measure js --layout long").ok();
    assert_eq!(folder.read("genres/matrix.tsv"), expected);
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_documented_parallel_line_gives_the_whole_profile() {
    let page = std::fs::read_to_string(repository().join("docs/scale.md")).unwrap();
    let folder = samples();
    shell(folder.path(), page.lines().find(|line| line.starts_with("parallel ")).unwrap()).ok();
    assert_eq!(
        folder.dtdsim("matrix genres.profile").ok(),
        folder.dtdsim("matrix corpora --group-by work@genre").ok()
    );
}

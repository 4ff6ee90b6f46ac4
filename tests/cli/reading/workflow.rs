//! The Snakemake workflow, as its inputs and options change.
#![cfg(unix)]

use crate::common::{Folder, repository, shell};

#[test]
#[ignore = "needs snakemake"]
fn the_workflow_never_keeps_a_stale_result() {
    let folder = Folder::with(&[
        ("year=2020/a/1.xml", "<r><p/></r>"),
        ("year=2020/b/1.xml", "<r><p/><p/><q/></r>"),
        ("year=2020/README.md", "Made-up documents"),
    ]);
    let agrees = |options: &str| {
        let snakefile = repository().join("workflow/Snakefile");
        let settings = format!(
            "'inputs=year=2020/*' results=out=1 fit_shards=1 matrix_shards=1 'matrix_options={options}'"
        );
        shell(
            folder.path(),
            &format!("snakemake -s '{}' --cores 2 --config {settings}", snakefile.display()),
        )
        .ok();
        let direct = folder.dtdsim(&format!("matrix year=2020/a year=2020/b --layout long {options}"));
        assert_eq!(folder.read("out=1/matrix.tsv"), direct.ok());
    };
    agrees("--measure js");
    folder.write("year=2020/a/2.xml", "<r><p/><p/><q/></r>");
    agrees("--measure js");
    agrees("--measure cosine");
    agrees("--measure js");
}

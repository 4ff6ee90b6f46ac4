//! Pairs files of bracket trees, which are read a block at a time.

use crate::common::Folder;

/// Enough rows for several blocks on one thread.
const ROWS: usize = 12_000;

/// Two trees, which are mostly tiny and now and then too large for that.
fn pair(row: usize) -> [String; 2] {
    [row, row * 7 + 3].map(|seed| {
        let leaves = if row % 1000 == 999 { 80 } else { seed % 5 };
        let leaves = String::from_iter((0..leaves).map(|leaf| format!("{{{}}}", (seed + leaf * leaf) % 4)));
        format!("{{{}{{a\\{{{leaves}}}{{caf\u{e9}}}}}", seed % 3)
    })
}

fn table(header: &str, row: impl Fn(usize, [String; 2]) -> String) -> String {
    header.to_owned() + &String::from_iter((0..ROWS).map(|number| row(number, pair(number))))
}

fn plain_table() -> String {
    table("", |_, [a, b]| format!("{a}\t{b}\n"))
}

#[test]
fn a_streamed_file_gives_the_rows_of_one_that_is_read_whole() {
    let folder = Folder::with(&[
        ("x.tree", "{x}"),
        ("costs", "from,to,cost\n0,1,0.25\n2,,3\ncafe\u{301},,0.5\nnone,,1"),
    ]);
    // A last row that names a file has the whole list read first.
    for (text, last_row, options) in [
        (plain_table(), "x.tree\tx.tree", "--normalise --within 0.3"),
        (plain_table(), "x.tree\tx.tree", "--ops subtree --format csv"),
        (
            table("Title\r\n\r\nto;from\r\n", |_, [a, b]| format!("{a} ; {b}\r\n\r\n")),
            "x.tree;x.tree",
            "--costs costs",
        ),
        (table(",a,b,c\n", |row, [a, b]| format!("{row},\"{a}\",{b},\"x,y\"\n")), "0,x.tree,x.tree", ""),
        (table(",0,1\n", |row, [a, b]| format!("{row},{a},{b}\n")), "0,x.tree,x.tree", ""),
    ] {
        let [streamed, whole] = ["", last_row].map(|last_row| {
            folder.write("p", &(text.clone() + last_row));
            folder.dtdsim(&format!("ted -j 1 --pairs p {options}"))
        });
        let rest = whole.stdout.strip_prefix(&streamed.stdout).expect(options);
        assert!(rest.starts_with("x.tree") && rest.lines().count() == 1, "{options}");
        assert_eq!((streamed.status, streamed.stderr), (0, whole.stderr));
    }
}

#[test]
fn its_shards_are_the_whole_for_any_number_of_threads() {
    let folder = Folder::with(&[("p", &plain_table())]);
    let rows = |options: &str| {
        folder.dtdsim(&format!("ted --pairs p {options}")).ok().replace("a\tb\tdistance\n", "")
    };
    let shards = [1, 2, 3].map(|part| rows(&format!("-j {part} --shard {part}/3")));
    assert!(shards.iter().all(|shard| shard.lines().count() > ROWS / 4));
    assert_eq!(shards.concat(), rows(""));
}

#[test]
fn a_faulty_last_row_is_named_before_any_output() {
    for (row, message) in [
        ("{a}\t{b}}", "p:12001:2: text after the end of the tree"),
        ("{a}", "p:12001: a row needs two trees"),
        ("{a}\t{b}\t{c}", "p:12001: this row has 3 cells"),
        ("{a}\t\"{b}", "p:12001:5: this quote never closes"),
        ("gone.xml\t{b}", "p:12001:1: there is no file gone.xml"),
    ] {
        let folder = Folder::with(&[("p", &(plain_table() + row))]);
        assert_eq!(folder.dtdsim("ted -j 1 --pairs p").says(2, message).stdout, "");
        folder.dtdsim("ted -j 1 --pairs p -o out.tsv").says(2, message);
        assert!(!folder.path().join("out.tsv").exists());
    }
}

#[test]
fn a_pair_that_does_not_fit_is_named_by_its_line() {
    let [a, b] = [3, 5].map(|seed| super::unlike_tree(seed, 700));
    let folder = Folder::with(&[("p", &format!("{{a}}\t{{b}}\n{a}\t{b}\n"))]);
    let run = folder.dtdsim("ted --pairs p --memory 50k");
    run.says(1, "p:2:1 and p:2:2: this pair needs about");
    assert_eq!(super::distances(&run.stdout), ["1", ""]);
}

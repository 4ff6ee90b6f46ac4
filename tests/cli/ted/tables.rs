//! Cost tables and pairs files as other programs write them, and limits on memory.

use crate::common::Folder;

fn distance(folder: &Folder, line: &str) -> String {
    let run = folder.dtdsim(line);
    assert!(run.stderr.is_empty(), "{run:?}");
    run.rows()[1][2].into()
}

#[test]
fn a_cost_table_may_have_a_row_index_any_separator_and_either_unicode_form() {
    let folder = Folder::with(&[("a.tree", "{r{caf\u{e9}}}"), ("b.tree", "{r{x}{y}}")]);
    for table in [
        ",from,to,cost\n0,caf\u{e9},x,0.5\n1,,y,0.25\n",
        "\"\",\"from\",\"to\",\"cost\"\n\"1\",\"caf\u{e9}\",\"x\",0.5\n\"2\",\"\",\"y\",0.25\n",
        "\"from\" \"to\" \"cost\"\n\"1\" \"caf\u{e9}\" \"x\" 0.5\n\"2\" \"\" \"y\" 0.25\n",
        "from|to|cost\ncaf\u{e9}|x|0.5\n|y|0.25\n",
        "from,to,cost\ncafe\u{301},x,0.5\n,y,0.25\n",
    ] {
        folder.write("costs", table);
        assert_eq!(distance(&folder, "ted a.tree b.tree --costs costs"), "0.75", "{table}");
    }
}

#[test]
fn a_pairs_file_may_too() {
    let folder = Folder::with(&[("cafe\u{301}.xml", "<r><a/></r>"), ("b.xml", "<r/>")]);
    for table in [
        ",a,b\n0,caf\u{e9}.xml,b.xml\n",
        ",0,1\n0,caf\u{e9}.xml,b.xml\n",
        "\"a\" \"b\"\n\"1\" \"caf\u{e9}.xml\" \"b.xml\"\n",
        "a|b\ncaf\u{e9}.xml|b.xml\n",
    ] {
        folder.write("pairs", table);
        assert_eq!(distance(&folder, "ted --pairs pairs"), "1", "{table}");
    }
}

#[test]
fn a_header_may_name_the_second_tree_first() {
    let folder =
        Folder::with(&[("x.tree", "{x}"), ("y.tree", "{y}"), ("pairs", "Output,Input\ny.tree,x.tree")]);
    assert_eq!(folder.dtdsim("ted --pairs pairs").rows()[1], ["x.tree", "y.tree", "1"]);
}

#[test]
fn an_open_quote_or_an_extra_cell_stops_the_run_at_its_line() {
    let folder = Folder::with(&[("a.tree", "{a}"), ("b.tree", "{b}")]);
    for (option, table, message) in [
        ("a.tree b.tree --costs", "from,to,cost\n\"a,b,1\nc,d,2\n", "t:2:1: this quote never closes"),
        ("a.tree b.tree --costs", "from,to,cost\na,b,1\na,c,1,5\n", "t:3: this row has 4 cells"),
        ("--pairs", "a.tree,b.tree\n\"a.tree,b.tree\n", "t:2:1: this quote never closes"),
        ("--pairs", "a.tree,b.tree\na.tree,b.tree,a.tree\n", "t:2: this row has 3 cells"),
    ] {
        folder.write("t", table);
        folder.dtdsim(&format!("ted {option} t")).says(2, message);
    }
}

#[test]
fn the_names_that_ted_prints_are_cells() {
    let folder = Folder::with(&[("m.xml", "<m><r><a/></r><r/></m>"), ("inline.tsv", "{r}\t{r{b}{c}}\n")]);
    for arguments in ["m.xml --root r", "--pairs inline.tsv"] {
        let printed = folder.dtdsim(&format!("ted {arguments}")).ok();
        folder.write("again.tsv", &printed);
        let again = folder.dtdsim("ted --pairs again.tsv --root r");
        assert!(printed.ends_with(&format!("\t{}\n", again.rows()[1][2])), "{again:?}");
    }
}

#[test]
fn a_text_is_no_tag_in_trees_that_are_read_apart() {
    let folder =
        Folder::with(&[("a.xml", "<p>note</p>"), ("b.xml", "<p><note/></p>"), ("p.tsv", "a.xml\tb.xml")]);
    for pairs in ["a.xml --against b.xml", "--pairs p.tsv"] {
        assert_eq!(distance(&folder, &format!("ted {pairs} --text=content")), "1");
    }
    assert_eq!(folder.dtdsim("diff a.xml b.xml --text=content").status, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_pair_that_exceeds_the_limit_of_the_process_is_refused() {
    let flat = |step: usize| {
        format!("{{r{}}}", String::from_iter((0..30_000).map(|leaf| format!("{{{}}}", leaf * step % 997))))
    };
    let folder = Folder::with(&[("a.tree", &flat(1)), ("b.tree", &flat(7)), ("p.tsv", "a.tree\tb.tree")]);
    for command in ["diff a.tree b.tree", "train-ed --pairs p.tsv --full"] {
        let run = crate::common::shell(folder.path(), &format!("ulimit -v 600000; dtdsim -j 1 {command}"));
        run.says(2, "of memory and there is");
    }
    folder.dtdsim("train-ed --pairs p.tsv --memory 2M").says(2, "and there is 2.00 MB");
}

//! Values on real corpora, from a separate implementation.

use super::{assert_close, cell};
use crate::common::{data, dtdsim_on_data};

/// Checks the coemission, cosine and js of each pair.
fn check(corpus: &str, collections: &[&str], expected: &[(&str, &str, [f64; 3])]) {
    let paths: Vec<_> = collections.iter().map(|name| format!("{corpus}/{name}")).collect();
    for (column, measure) in ["coemission", "cosine", "js"].into_iter().enumerate() {
        let run = dtdsim_on_data(&format!("matrix {} --all --measure {measure}", paths.join(" ")));
        expected.iter().for_each(|(a, b, values)| assert_close(cell(&run, a, b), values[column], 1e-8));
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn shakespeare() {
    let expected = [
        ("comedies", "comedies", [1.090828037e-07, 1.0, 1.0]),
        ("comedies", "histories", [4.536118519e-08, 0.916304458, 0.995939529]),
        ("comedies", "tragedies", [8.824208307e-08, 0.998943167, 0.999044805]),
        ("histories", "tragedies", [3.660968440e-08, 0.913214318, 0.996835752]),
        ("histories", "All", [3.493358124e-08, 0.962655072, 0.998161127]),
    ];
    check("shakespeare", &["comedies", "histories", "tragedies"], &expected);
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn spanish_novels() {
    let expected = [
        ("Clarin", "Valera", [2.266676435e-18, 0.00740001051, 0.947670780]),
        ("Clarin", "Unamuno", [8.672842698e-20, 8.49381393e-05, 0.816816377]),
        ("Valera", "PerezGaldos", [6.579952816e-20, 0.0535403095, 0.939258214]),
        ("Clarin", "All", [2.237400370e-17, 0.0537460446, 0.986479252]),
    ];
    check("tei-eltec-spa", &["Clarin", "Valera", "Unamuno", "PerezGaldos"], &expected);
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn every_measure_converges_on_real_corpora() {
    for corpus in ["shakespeare", "tei-eltec-spa", "jats-elife", "jats-plos", "tei-dracor"] {
        let entries = data().join(corpus).read_dir().unwrap().map(Result::unwrap);
        let folders = entries.filter(|entry| entry.path().is_dir());
        let paths: Vec<_> =
            folders.map(|folder| format!("{corpus}/{}", folder.file_name().display())).collect();
        for options in ["", "--smooth 1", "--measure js", "--measure quadratic"] {
            let run = dtdsim_on_data(&format!(
                "matrix {} --all --catalog schemas/catalog.xml {options}",
                paths.join(" ")
            ));
            let values: Vec<_> =
                run.rows()[0][1..=paths.len()].iter().map(|name| cell(&run, name, "All")).collect();
            assert!(values.iter().all(|&value| 0.0 < value && value < 1.0), "{corpus} {options}: {values:?}");
        }
    }
}

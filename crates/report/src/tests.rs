use nalgebra::DMatrix;

use super::scale::{SHADES, Scale};
use super::*;

fn square<'a, V>(rows: &'a [&'a str], sense: Sense, value: impl Fn(usize, usize) -> V) -> Matrix<'a, V> {
    let values = (0..rows.len()).map(|a| (0..rows.len()).map(|b| value(a, b)).collect()).collect();
    Matrix { rows: rows.into(), against: None, measure: "test", sense, values }
}

fn on_a_line<'a>(rows: &'a [&'a str], places: &[f64]) -> Matrix<'a, f64> {
    square(rows, Sense::Distance, |a, b| (places[a] - places[b]).abs())
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> String {
    let mut out = Vec::new();
    write(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn newick_is_the_average_linkage_tree() {
    let matrix = on_a_line(&["a", "it's (b)", "c_d", "e"], &[0.0, 10.0, 2.0, 14.0]);
    assert_eq!(Dendrogram::new(&matrix).unwrap().order(), [0, 2, 1, 3]);
    assert_eq!(written(|out| write_newick(out, &matrix)), "((a:1,c_d:1):4.5,('it''s (b)':2,e:2):3.5);\n");
    assert_eq!(written(|out| write_newick(out, &on_a_line(&["a"], &[0.0]))), "a;\n");
}

#[test]
fn newick_quotes_only_names_with_its_own_punctuation() {
    for (name, expected) in
        [("a_b+c#2", "a_b+c#2;\n"), ("a b", "'a b';\n"), ("a:b", "'a:b';\n"), ("", "'';\n")]
    {
        assert_eq!(written(|out| write_newick(out, &on_a_line(&[name], &[0.0]))), expected);
    }
}

#[test]
fn clusters_are_numbered_by_their_first_rows() {
    let clusters = |places: &[f64], count: &str| {
        let names = vec!["x"; places.len()];
        let found = on_a_line(&names, places).clusters(count.parse().unwrap()).unwrap();
        Vec::from_iter(found.rows.into_iter().map(|(_, cluster)| cluster))
    };
    let three_groups = [50.0, 0.0, 20.0, 1.0, 51.0, 22.0, 2.0];
    assert_eq!(clusters(&three_groups, "auto"), [1, 2, 3, 2, 1, 3, 2]);
    assert_eq!(clusters(&three_groups, "2"), [1, 2, 2, 2, 1, 2, 2]);
    assert_eq!(clusters(&three_groups, "1"), [1; 7]);
    assert_eq!(clusters(&[0.0, 1.0], "9"), [1, 2]);
    assert_eq!(clusters(&[0.0, 1.0], "auto"), [1, 2]);
    assert_eq!(clusters(&[3.0, 3.0, 3.0], "auto"), [1, 1, 1]);
    assert_eq!(clusters(&[3.0, 9.0, 3.0], "auto"), [1, 2, 1]);
    assert_eq!(clusters(&[3.0], "auto"), [1]);
}

#[test]
fn distances_below_f64_still_cluster() {
    let places = [0.0_f64, 10.0, 2.0];
    let tiny = Wide::from(1e-300) * Wide::from(1e-300);
    let matrix =
        square(&["a", "b", "c"], Sense::Distance, |a, b| tiny * (places[a] - places[b]).abs().into());
    assert_eq!(Dendrogram::new(&matrix).unwrap().order(), [0, 2, 1]);
    assert!(written(|out| write_newick(out, &matrix)).contains("e-600"));
}

#[test]
fn phylip_has_distances_and_distinct_one_word_names() {
    let matrix = square(&["a b", "a_b"], Sense::Similarity, |a, b| [[1.0, 0.125], [0.125, 0.25]][a][b]);
    assert_eq!(
        written(|out| write_phylip(out, &matrix, &[0, 1])),
        "2\na_b_       0 0.75\na_b        0.75 0\n"
    );
}

#[test]
fn a_missing_value_cannot_be_clustered() {
    let error = Dendrogram::new(&on_a_line(&["a", "b"], &[0.0, f64::NAN])).err().unwrap();
    assert!(error.to_string().contains("a and b have no finite test"));
}

#[test]
fn names_stay_text_in_svg() {
    let names = ["</text><script>alert(1)</script>", "\"&'\u{1}\u{ffff}"];
    let svg = written(|out| write_svg(out, &on_a_line(&names, &[0.0, 1.0])));
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(document.descendants().any(|node| node.text() == Some(names[0])));
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
}

#[test]
fn values_over_many_powers_of_ten_get_a_logarithmic_scale() {
    let value = |a: usize, b: usize| if a == b { 1.0 } else { [1e-4, 1e-5, 1e-8][(a + b) % 3] };
    let scale = Scale::new(&square(&["a", "b", "c"], Sense::Similarity, value));
    let shades = [1.0, 1e-2, 1e-8, 0.0].map(|value| scale.shade(value.into()));
    assert_eq!(shades, [Some(SHADES - 1), Some(SHADES * 3 / 4 - 1), Some(0), None]);
}

#[test]
fn the_map_recovers_points_that_lie_in_a_plane() {
    let places = [[0.0, 0.0], [3.0, 0.0], [0.0, 4.0], [1.0, 1.0]];
    let apart = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    let distances = DMatrix::from_fn(4, 4, |a, b| apart(places[a], places[b]));
    let (found, faithfulness) = map::scale_to_plane(distances.clone());
    assert!((DMatrix::from_fn(4, 4, |a, b| 5.0 * apart(found[a], found[b])) - distances).amax() < 1e-9);
    assert!((faithfulness - 1.0).abs() < 1e-9);
}

#[test]
fn the_map_finds_the_two_long_axes_among_many() {
    // Each row also lies 1 along an axis of its own.
    let place = |row: usize| [(row % 10) as f64 * 3.0, (row / 10) as f64 * 2.0];
    let apart = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    let distance = |a, b| if a == b { 0.0 } else { apart(place(a), place(b)).hypot(2.0_f64.sqrt()) };
    let (found, faithfulness) = map::scale_to_plane(DMatrix::from_fn(80, 80, distance));
    let error = |a, b| distance(0, 79) * apart(found[a], found[b]) - apart(place(a), place(b));
    assert!(DMatrix::from_fn(80, 80, error).amax() < 0.01);
    assert!((0.98..0.995).contains(&faithfulness), "{faithfulness}");
}

#[test]
fn rows_that_are_all_equally_far_apart_each_get_room_on_the_map() {
    for far in [0.0, 1.0] {
        let names = ["a name"; 90];
        let map =
            map::Map::new(&square(&names, Sense::Distance, |a, b| if a == b { 0.0 } else { far })).unwrap();
        let room = text_width(names[0], 12) as f64;
        for (row, point) in map.points.iter().enumerate() {
            let [x, y] = point.at;
            assert!(x >= 0.0 && x + room < map.size[0] && y < map.size[1]);
            assert!(map.points[..row].iter().all(|other| other.at[1] != y || (other.at[0] - x).abs() > room));
        }
    }
}

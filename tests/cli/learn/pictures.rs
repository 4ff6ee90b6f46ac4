//! Pictures as trees.

use png::ColorType;

use super::distances;
use crate::common::{Folder, dtdsim_on_data};

const SIDE: usize = 28;

/// Grey levels of a ring, of a bar, or of a cross, at `zoom` times MNIST's size.
fn drawing(shape: u8, zoom: usize) -> Vec<u8> {
    let level = |pixel: usize| {
        let [x, y] = [pixel % (SIDE * zoom), pixel / (SIDE * zoom)].map(|at| (at / zoom) as f64 - 13.5);
        let is_ink = match shape {
            0 => (6.0..10.0).contains(&x.hypot(y)),
            1 => x.abs() < 2.0 && y.abs() < 10.0,
            _ => x.abs().min(y.abs()) < 2.0 && x.abs().max(y.abs()) < 10.0,
        };
        255 * u8::from(is_ink)
    };
    (0..(SIDE * zoom).pow(2)).map(level).collect()
}

fn png<const N: usize>(grey: &[u8], colour: ColorType, pixel: impl Fn(u8) -> [u8; N]) -> Vec<u8> {
    let (mut bytes, side) = (Vec::new(), grey.len().isqrt() as u32);
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(colour);
    let samples = Vec::from_iter(grey.iter().flat_map(|&level| pixel(level)));
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    bytes
}

fn idx(sizes: &[u32], values: &[u8]) -> Vec<u8> {
    let sizes_as_bytes = sizes.iter().flat_map(|size| size.to_be_bytes());
    [0, 0, 8, sizes.len() as u8].into_iter().chain(sizes_as_bytes).chain(values.iter().copied()).collect()
}

/// A folder with each shape twice in `a-images-idx3-ubyte`, and once as a PNG in `new`.
fn shapes() -> Folder {
    let (folder, classes) = (Folder::with(&[]), [0, 1, 2, 0, 1, 2]);
    folder.write("a-images-idx3-ubyte", idx(&[6, 28, 28], &classes.map(|shape| drawing(shape, 1)).concat()));
    folder.write("a-labels-idx1-ubyte", idx(&[6], &classes));
    for shape in 0..3 {
        folder.write(
            &format!("new/{shape}.png"),
            png(&drawing(shape, 1), ColorType::Grayscale, |level| [level]),
        );
    }
    folder
}

#[test]
fn a_drawing_has_one_tree_however_it_was_saved() {
    let (folder, ring) = (shapes(), drawing(0, 1));
    folder.write("on-paper.png", png(&ring, ColorType::Rgb, |ink| [250 - ink / 2; 3]));
    folder.write("black-on-clear.png", png(&ring, ColorType::Rgba, |ink| [0, 0, 0, ink]));
    folder.write("white-on-clear.png", png(&ring, ColorType::GrayscaleAlpha, |ink| [255, ink]));
    for form in ["scan", "string", "quadtree", "quadrants"] {
        let inputs = "new/0.png on-paper.png black-on-clear.png white-on-clear.png a-images-idx3-ubyte";
        let trees = folder.dtdsim(&format!("tree --image {form} {inputs}")).ok();
        let lines = Vec::from_iter(trees.lines());
        assert!(
            lines[0].matches('{').count() > 10 && lines[..4].iter().all(|line| *line == lines[0]),
            "{trees}"
        );
        assert_eq!(lines[4], format!("0\t{}", lines[0]));
    }
    folder.write("large.png", png(&drawing(0, 5), ColorType::Grayscale, |level| [level]));
    assert_eq!(distances(&folder.dtdsim("ted new/0.png large.png")), [0.0]);
}

#[test]
fn a_bar_has_two_edges_in_each_row() {
    let tree = shapes().dtdsim("tree new/1.png").ok();
    assert!((7..=21).step_by(2).all(|y| tree.contains(&format!("{{row{y}{{x2:0}}{{x4:8}}}}"))), "{tree}");
}

#[test]
fn the_papers_forms_order_the_same_points_in_three_ways() {
    // Two dots: a faint one in the top left quarter, and a strong one in the bottom right.
    let mut grey = vec![0; SIDE * SIDE];
    (grey[5 * SIDE + 5], grey[5 * SIDE + 6], grey[20 * SIDE + 20]) = (200, 180, 255);
    let folder = Folder::with(&[]);
    folder.write("dots.png", png(&grey, ColorType::Grayscale, |level| [level]));
    let tree = |options: &str| folder.dtdsim(&format!("tree dots.png --image {options}")).ok();
    assert_eq!(tree("string"), "{image{16}{48}{24}}\n");
    assert_eq!(tree("quadtree"), "{image{16}{48{24}}}\n");
    assert_eq!(tree("quadrants"), "{image{48{24}}{16}}\n");
    assert_eq!(tree("quadtree --masks 16,24"), "{image{16}{24}}\n");
}

#[test]
fn a_model_keeps_the_form_and_masks_of_its_training_set() {
    let folder = shapes();
    let table = folder.dtdsim("train-ed --classes a-images-idx3-ubyte --image quadrants -o model");
    let masks = table.rows()[1][5].strip_prefix("--image=quadrants --masks=").unwrap();
    assert_eq!(masks.split(',').count(), 15);
    let run = folder.dtdsim("classify --model model --train a-images-idx3-ubyte -- new");
    let found = Vec::from_iter(run.rows()[1..].iter().map(|row| row[..3].join(" ")));
    assert_eq!(found, ["new/0.png 0 0", "new/1.png 1 0", "new/2.png 2 0"]);
}

#[test]
fn a_damaged_file_is_named_with_the_cause() {
    let whole = png(&drawing(0, 1), ColorType::Grayscale, |level| [level]);
    for (name, bytes, message) in [
        ("new/cut.png", whole[..60].to_vec(), "cut.png: the PNG is damaged"),
        ("a-images-idx3-ubyte", idx(&[9, 28, 28], &[0; 784]), "promises 7056 bytes, and 784 follow"),
        ("a-images-idx3-ubyte", idx(&[9, 0, 28], &[]), "not 28 by 0"),
        ("a-labels-idx1-ubyte", idx(&[2], &[0, 1]), "a-labels-idx1-ubyte: there are 2 labels for 6 pictures"),
    ] {
        let folder = shapes();
        folder.write(name, bytes);
        folder.dtdsim("tree new a-images-idx3-ubyte").says(1, message);
    }
}

#[test]
#[ignore = "needs DTDSIM_DATA"]
fn mnist_is_read_with_its_labels() {
    let run = dtdsim_on_data("tree digits/t10k-images-idx3-ubyte.gz");
    let classes = String::from_iter(run.rows().iter().map(|row| row[0]));
    assert!(classes.len() == 10_000 && classes.starts_with("7210414959"));
}

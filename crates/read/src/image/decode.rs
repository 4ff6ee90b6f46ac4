//! Reading PNG and IDX files.

use std::io::Cursor;

use dtdsim_core::{Error, Label, Result};
use png::{BitDepth, ColorType, Transformations};

use super::Picture;

/// The most pixels in one picture.
const MOST_PIXELS: usize = 25_000_000;

/// A kind of file that holds pictures, or goes with one that does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One picture.
    Png,
    /// MNIST's format: grey pictures of one size.
    IdxPictures,
    /// Their classes.
    IdxClasses,
}

impl Format {
    /// The format of the file that starts with `head`.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0, 0, 8, 3, ..] => Some(Self::IdxPictures),
            [0, 0, 8, 1, ..] => Some(Self::IdxClasses),
            _ => None,
        }
    }

    /// The pictures in a whole file.
    pub fn pictures(self, bytes: &[u8]) -> Result<Vec<Picture>> {
        match self {
            Self::Png => Ok(vec![png(bytes)?]),
            Self::IdxPictures => {
                let ([_, height, width], pixels) = idx(bytes)?;
                check_size(width, height)?;
                Ok(pixels.chunks(width * height).map(|grey| Picture::new(width, grey)).collect())
            }
            Self::IdxClasses => Ok(Vec::new()),
        }
    }
}

/// The classes in a whole IDX file of labels.
pub fn idx_classes(bytes: &[u8]) -> Result<Vec<Label>> {
    let ([_], classes) = idx(bytes)?;
    Ok(classes.iter().map(|class| Label::new(&class.to_string())).collect())
}

/// The sizes and the values of an IDX array of bytes.
fn idx<const DIMENSIONS: usize>(bytes: &[u8]) -> Result<([usize; DIMENSIONS], &[u8])> {
    let (header, values) = (bytes.strip_prefix(&[0, 0, 8, DIMENSIONS as u8]))
        .and_then(|rest| rest.split_at_checked(4 * DIMENSIONS))
        .ok_or_else(|| Error::malformed("the IDX header is damaged"))?;
    let sizes = std::array::from_fn(|axis| u32::from_be_bytes(header.as_chunks().0[axis]) as usize);
    let promised: u128 = sizes.iter().map(|&size| size as u128).product();
    if promised != values.len() as u128 {
        let found = values.len();
        return Err(Error::malformed(format!(
            "the IDX header promises {promised} bytes, and {found} follow"
        )));
    }
    Ok((sizes, values))
}

fn check_size(width: usize, height: usize) -> Result<()> {
    let fault = || Error::limit(format!("a picture has 1 to {MOST_PIXELS} pixels, not {width} by {height}"));
    (1..=MOST_PIXELS).contains(&width.saturating_mul(height)).then_some(()).ok_or_else(fault)
}

fn png(bytes: &[u8]) -> Result<Picture> {
    let damaged = |error| Error::malformed(format!("the PNG is damaged: {error}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    check_size(reader.info().width as usize, reader.info().height as usize)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    let bytes = &samples[..frame.buffer_size()];
    // Instruments fill only the low bits of 16, so the high byte alone would be blank.
    let (levels, full): (Vec<u16>, usize) = match frame.bit_depth {
        BitDepth::Sixteen => {
            (bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect(), 0xFFFF)
        }
        _ => (bytes.iter().map(|&level| level.into()).collect(), 0xFF),
    };
    let pixels = levels.chunks(frame.color_type.samples());
    let has_alpha = matches!(frame.color_type, ColorType::GrayscaleAlpha | ColorType::Rgba);
    let grey_and_alpha = pixels.map(|pixel| {
        let (colour, alpha) = pixel.split_at(pixel.len() - usize::from(has_alpha));
        let grey = colour.iter().map(|&level| usize::from(level)).sum::<usize>() / colour.len();
        (grey, alpha.first().map_or(full, |&alpha| usize::from(alpha)))
    });
    // What is transparent lies on white, unless the rest is so light that it would vanish there.
    let is_light = grey_and_alpha.clone().all(|(grey, alpha)| alpha == 0 || grey > full / 2);
    let ground = if is_light { 0 } else { full };
    let grey = grey_and_alpha.map(|(grey, alpha)| ((grey * alpha + ground * (full - alpha)) / full) as u16);
    Ok(Picture::new(frame.width as usize, &Vec::from_iter(grey)))
}

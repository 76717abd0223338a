//! The screenshot's half of completion: are the words really painted where the DOM says, and in which colour?

use std::collections::BTreeMap;
use std::io::Cursor;

use serde::{Deserialize, Serialize};

use crate::page::{Rect, Tone};
use crate::task::Color;

/// An 8K screen has 33 million.
pub const MAX_PIXELS: usize = 40_000_000;
/// How far apart, in their most different channel, two colours must be for a person to read one on the other.
const CONTRAST: i32 = 32;
/// The least share of a word's box that its strokes take.
const LEAST_INK: f32 = 0.015;
/// Thin strokes are blended with the paper, so their darkest pixels get only part of the way to the ink.
const LEAST_STRENGTH: f32 = 0.4;
const LEAST_COLOR: f32 = 0.03;
/// Around a box with no words, so that a plain one differs from what it lies on.
const MARGIN: f32 = 3.0;

type Rgb = [u8; 3];

/// The DOM's claim, in CSS pixels of the viewport.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Witness {
    pub viewport: Rect,
    /// Empty for evidence with no place on the page.
    pub marks: Vec<Mark>,
    pub color: Option<Color>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    pub rect: Rect,
    pub is_word: bool,
    /// The colour of its text, where that is one plain colour.
    pub ink: Option<Rgb>,
}

/// What was measured in the screenshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Visual {
    pub width: u32,
    pub height: u32,
    /// Why the pixels do not bear the evidence out; null when they do.
    pub mismatch: Option<String>,
    /// The commonest colour where the evidence is, as CSS hex.
    pub background: Option<String>,
    /// The share of the evidence's pixels that stand out from that background.
    pub ink: Option<f32>,
    /// The share that has the colour of `expect.color`.
    pub color: Option<f32>,
}

#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("the image is not a valid PNG: {0}")]
    Invalid(#[from] png::DecodingError),
    #[error("the image is {0} by {1} pixels; the limit is {MAX_PIXELS} pixels")]
    TooLarge(u32, u32),
}

pub struct Image {
    width: usize,
    height: usize,
    pixels: Vec<Rgb>,
}

/// Decides from the pixels alone whether a screenshot bears the witness out.
pub fn inspect_png(png: &[u8], witness: &Witness) -> Result<Visual, ImageError> {
    let image = Image::decode(png)?;
    let (width, height) = (image.width as u32, image.height as u32);
    let mut visual = Visual { width, height, mismatch: None, background: None, ink: None, color: None };
    let crop = |mark: &Mark| {
        let Rect { x, y, width, height } = mark.rect;
        let margin = if mark.is_word { 0.0 } else { MARGIN };
        image.crop(Rect::new(x - margin, y - margin, width + 2.0 * margin, height + 2.0 * margin), witness.viewport)
    };
    let crops: Vec<Vec<Rgb>> = witness.marks.iter().map(crop).collect();
    let all = crops.concat();
    let Some(paper) = commonest(all.iter()) else {
        visual.mismatch = (!witness.marks.is_empty()).then(|| "the evidence lies outside the screenshot".into());
        return Ok(visual);
    };
    visual.background = Some(format!("#{:02x}{:02x}{:02x}", paper[0], paper[1], paper[2]));
    visual.ink = Some(share(&all, |pixel| distance(pixel, paper) >= CONTRAST));
    if !witness.marks.iter().zip(&crops).all(|(mark, pixels)| is_painted(mark, pixels)) {
        visual.mismatch = Some("the evidence is not painted where the page puts it".into());
    }
    if let Some(color) = witness.color {
        let is_ink =
            |mark: &Mark| matches!((color, mark.ink), (Color::Exact(wanted), Some(ink)) if distance(wanted, ink) <= 12);
        let found = share(&all, |pixel| has_color(pixel, color, paper));
        let opposite = match color {
            Color::Green => share(&all, |pixel| has_color(pixel, Color::Red, paper)),
            Color::Red => share(&all, |pixel| has_color(pixel, Color::Green, paper)),
            Color::Exact(_) => 0.0,
        };
        visual.color = Some(found);
        if (found < LEAST_COLOR || found < opposite) && !witness.marks.iter().all(is_ink) {
            visual.mismatch.get_or_insert_with(|| "the evidence does not have the expected colour".into());
        }
    }
    Ok(visual)
}

fn is_painted(mark: &Mark, pixels: &[Rgb]) -> bool {
    let Some(ink) = mark.ink else {
        let contrast = if mark.is_word { CONTRAST } else { 8 };
        return commonest(pixels.iter())
            .is_some_and(|paper| share(pixels, |pixel| distance(pixel, paper) >= contrast) >= LEAST_INK);
    };
    let Some(paper) = commonest(pixels.iter().filter(|pixel| distance(**pixel, ink) >= CONTRAST)) else { return false };
    let towards = |pixel: Rgb| {
        (0..3)
            .map(|at| (f32::from(pixel[at]) - f32::from(paper[at])) * (f32::from(ink[at]) - f32::from(paper[at])))
            .sum::<f32>()
    };
    // Strokes are the smaller part of a word. Where the ink's colour is nearly all there is, the rest is something else.
    (LEAST_INK..0.75).contains(&share(pixels, |pixel| towards(pixel) >= LEAST_STRENGTH * towards(ink)))
}

fn has_color(pixel: Rgb, color: Color, paper: Rgb) -> bool {
    // A pale tint is a colour when it fills the background; in a stroke it is only the fringe of anti-aliasing.
    let least = if distance(pixel, paper) <= 4 { 8 } else { 36 };
    match color {
        Color::Green => Tone::of(pixel, least) == Tone::Green,
        Color::Red => Tone::of(pixel, least) == Tone::Red,
        Color::Exact(wanted) => distance(pixel, wanted) <= 12,
    }
}

fn distance(one: Rgb, other: Rgb) -> i32 {
    (0..3).map(|at| i32::from(one[at].abs_diff(other[at]))).max().unwrap_or_default()
}

fn share(pixels: &[Rgb], test: impl Fn(Rgb) -> bool) -> f32 {
    pixels.iter().filter(|pixel| test(**pixel)).count() as f32 / pixels.len().max(1) as f32
}

fn commonest<'a>(pixels: impl Iterator<Item = &'a Rgb>) -> Option<Rgb> {
    let mut counts: BTreeMap<Rgb, (usize, Rgb)> = BTreeMap::new();
    for pixel in pixels {
        counts.entry(pixel.map(|channel| channel >> 3)).or_insert((0, *pixel)).0 += 1;
    }
    counts.into_values().max().map(|(_, pixel)| pixel)
}

impl Image {
    pub fn filled(width: usize, height: usize, color: Rgb) -> Self {
        Self { width, height, pixels: vec![color; width * height] }
    }

    pub fn decode(png: &[u8]) -> Result<Self, ImageError> {
        let mut decoder = png::Decoder::new(Cursor::new(png));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info()?.size();
        if u64::from(width) * u64::from(height) > MAX_PIXELS as u64 {
            return Err(ImageError::TooLarge(width, height));
        }
        let mut reader = decoder.read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().ok_or(ImageError::TooLarge(width, height))?];
        let frame = reader.next_frame(&mut bytes)?;
        let rgb = |sample: &[u8]| if sample.len() < 3 { [sample[0]; 3] } else { [sample[0], sample[1], sample[2]] };
        let pixels = bytes[..frame.buffer_size()].chunks_exact(frame.color_type.samples()).map(rgb).collect();
        Ok(Self { width: frame.width as usize, height: frame.height as usize, pixels })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    #[cfg(feature = "services")]
    pub fn resized(self, width: usize, height: usize) -> Self {
        let pixels: Vec<_> = self.pixels.iter().map(|pixel| (*pixel).into()).collect();
        let mut scaled = vec![Default::default(); width * height];
        let resizer = resize::new(self.width, self.height, width, height, resize::Pixel::RGB8, resize::Type::Triangle);
        match resizer.and_then(|mut resizer| resizer.resize(&pixels, &mut scaled)) {
            Ok(()) => Self { width, height, pixels: scaled.into_iter().map(Into::into).collect() },
            // One of the two has no pixels.
            Err(_) => self,
        }
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(self.pixels.as_flattened()));
        written.expect("the pixels fit the image's size");
        png
    }

    /// The indices of the pixels in a rectangle of the viewport, row by row.
    fn rows(&self, rect: Rect, viewport: Rect) -> impl Iterator<Item = std::ops::Range<usize>> + use<> {
        let whole = Rect::new(0.0, 0.0, self.width as f32, self.height as f32);
        let area = rect.mapped(viewport, whole);
        let clamp = |value: f32, limit: usize| (value.max(0.0) as usize).min(limit);
        let (left, right, width) = (clamp(area.x, self.width), clamp(area.right().ceil(), self.width), self.width);
        (clamp(area.y, self.height)..clamp(area.bottom().ceil(), self.height))
            .map(move |row| row * width + left..row * width + right.max(left))
    }

    fn crop(&self, rect: Rect, viewport: Rect) -> Vec<Rgb> {
        self.rows(rect, viewport).flat_map(|row| self.pixels[row].iter().copied()).collect()
    }

    pub fn paint(&mut self, rect: Rect, viewport: Rect, color: Rgb) {
        for row in self.rows(rect, viewport) {
            self.pixels[row].fill(color);
        }
    }
}

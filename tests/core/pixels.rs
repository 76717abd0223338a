//! `inspect_png`, called directly.

use surefoot::page::Rect;
use surefoot::proof::{Image, ImageError, Mark, Visual, Witness, inspect_png};
use surefoot::task::Color;

type Rgb = [u8; 3];

const VIEWPORT: Rect = Rect::new(0.0, 0.0, 200.0, 100.0);
const WORD: Rect = Rect::new(20.0, 20.0, 60.0, 16.0);
const ELSEWHERE: Rect = Rect::new(120.0, 60.0, 60.0, 16.0);
const WHITE: Rgb = [255, 255, 255];
const BLACK: Rgb = [0, 0, 0];
const GREEN: Rgb = [21, 128, 61];
const RED: Rgb = [185, 28, 28];

fn blank(paper: Rgb) -> Image {
    Image::filled(200, 100, paper)
}

fn written(mut image: Image, word: Rect, ink: Rgb) -> Image {
    for x in (0..word.width as u32).step_by(6) {
        image.paint(Rect::new(word.x + x as f32, word.y + 3.0, 2.0, 10.0), VIEWPORT, ink);
    }
    image
}

fn claim(rect: Rect, ink: Rgb, color: Option<Color>) -> Witness {
    Witness { viewport: VIEWPORT, marks: vec![Mark { rect, is_word: true, ink: Some(ink) }], color }
}

fn inspect(image: &Image, witness: &Witness) -> Visual {
    inspect_png(&image.encode(), witness).unwrap()
}

#[test]
fn what_is_no_png_is_an_error() {
    let png = blank(WHITE).encode();
    let mut corrupt = png.clone();
    corrupt[png.len() / 2] ^= 0xff;
    for bytes in [&[][..], b"<html>", &png[..20], &png[..png.len() / 2], &corrupt] {
        assert!(matches!(inspect_png(bytes, &Witness::default()), Err(ImageError::Invalid(_))));
    }
}

#[test]
fn an_oversized_image_is_refused_on_its_header_alone() {
    // With no pixels behind it, any attempt to decode would fail in another way.
    for (width, height) in [(8000, 5001), (65_536, 65_536), (1, 2_000_000_000)] {
        let mut header = Vec::new();
        drop(png::Encoder::new(&mut header, width, height).write_header().unwrap());

        let error = inspect_png(&header, &Witness::default()).unwrap_err();

        assert!(matches!(error, ImageError::TooLarge(across, down) if (across, down) == (width, height)), "{error}");
    }
}

#[test]
fn a_painted_word_is_measured() {
    let visual = inspect(&written(blank(WHITE), WORD, BLACK), &claim(WORD, BLACK, None));

    assert_eq!((visual.width, visual.height, visual.mismatch, visual.color), (200, 100, None, None));
    assert_eq!(visual.background.as_deref(), Some("#ffffff"));
    assert_eq!(visual.ink, Some(200.0 / 960.0));
}

#[test]
fn a_word_is_found_on_a_dark_page_and_on_a_dense_screen() {
    assert_eq!(inspect(&written(blank(BLACK), WORD, WHITE), &claim(WORD, WHITE, None)).mismatch, None);
    let dense = written(Image::filled(400, 200, WHITE), WORD, BLACK);
    assert_eq!(inspect(&dense, &claim(WORD, BLACK, None)).mismatch, None);
}

#[test]
fn a_word_that_nobody_could_read_is_not_painted() {
    let faint = [245, 245, 245];
    let cases = [
        ("blank", blank(WHITE), BLACK),
        ("under a cover of its own colour", blank(BLACK), BLACK),
        ("somewhere else", written(blank(WHITE), ELSEWHERE, BLACK), BLACK),
        ("nearly white on white", written(blank(WHITE), WORD, faint), faint),
    ];
    for (name, image, ink) in cases {
        let mismatch = inspect(&image, &claim(WORD, ink, None)).mismatch;
        assert!(mismatch.is_some_and(|why| why.contains("not painted")), "{name}");
    }
}

#[test]
fn every_word_must_be_painted() {
    let mut witness = claim(WORD, BLACK, None);
    witness.marks.extend(claim(ELSEWHERE, BLACK, None).marks);

    assert!(inspect(&written(blank(WHITE), WORD, BLACK), &witness).mismatch.is_some());
}

#[test]
fn evidence_outside_the_image_is_a_mismatch_and_evidence_with_no_place_is_none() {
    for rect in [Rect { x: 500.0, ..WORD }, Rect { y: -500.0, ..WORD }] {
        assert!(inspect(&blank(WHITE), &claim(rect, BLACK, None)).mismatch.unwrap().contains("outside"));
    }
    assert_eq!(inspect(&blank(WHITE), &Witness::default()).mismatch, None);
}

#[test]
fn the_colour_may_be_in_the_ink_or_the_paper() {
    let (pale_green, blue) = ([220, 252, 231], [26, 79, 208]);
    let cases = [
        (WHITE, GREEN, Color::Green, true),
        (pale_green, BLACK, Color::Green, true),
        (WHITE, RED, Color::Red, true),
        (WHITE, blue, Color::Exact(blue), true),
        (WHITE, RED, Color::Green, false),
        (WHITE, BLACK, Color::Green, false),
        (WHITE, blue, Color::Green, false),
        (WHITE, GREEN, Color::Exact(blue), false),
    ];
    for (paper, ink, color, holds) in cases {
        let visual = inspect(&written(blank(paper), WORD, ink), &claim(WORD, ink, Some(color)));
        assert_eq!(visual.mismatch.is_none(), holds, "{ink:?} on {paper:?} as {color:?}");
    }
}

#[test]
fn a_green_logo_elsewhere_proves_nothing() {
    let mut image = written(blank(WHITE), WORD, BLACK);
    image.paint(ELSEWHERE, VIEWPORT, GREEN);

    let visual = inspect(&image, &claim(WORD, BLACK, Some(Color::Green)));

    assert_eq!((visual.color, visual.mismatch.is_some()), (Some(0.0), true));
}

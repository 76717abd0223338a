//! Numbers drawn on a screenshot, for a model that must point at what has no name.

use crate::page::Rect;
use crate::proof::Image;

const COLOR: [u8; 3] = [200, 0, 120];
const DOT: f32 = 3.0;
/// Three dots by five, row by row.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

pub fn draw_marks(image: &mut Image, marks: &[(u32, Rect)], viewport: Rect) {
    for (number, rect) in marks {
        let Rect { x, y, width, height } = *rect;
        for edge in [
            Rect::new(x, y, width, 1.0),
            Rect::new(x, y + height, width, 1.0),
            Rect::new(x, y, 1.0, height),
            Rect::new(x + width, y, 1.0, height),
        ] {
            image.paint(edge, viewport, COLOR);
        }
        // Above the box where there is room, so that a small icon stays visible.
        let (digits, top) = (number.to_string(), (y - 7.0 * DOT).max(0.0));
        image.paint(Rect::new(x, top, (4 * digits.len() + 1) as f32 * DOT, 7.0 * DOT), viewport, COLOR);
        for (place, digit) in digits.bytes().enumerate() {
            for dot in (0..15).filter(|dot| DIGITS[usize::from(digit - b'0')] >> (14 - dot) & 1 == 1) {
                let (column, row) = (4 * place + 1 + dot % 3, 1 + dot / 3);
                image.paint(
                    Rect::new(x.floor() + column as f32 * DOT, top.floor() + row as f32 * DOT, DOT, DOT),
                    viewport,
                    [255; 3],
                );
            }
        }
    }
}

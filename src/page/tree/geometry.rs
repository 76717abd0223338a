//! Points and rectangles, in CSS pixels of a viewport.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Rect {
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { x, y, width, height }
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn area(self) -> f32 {
        self.width * self.height
    }

    /// Text for screen readers alone is commonly put in a box of one pixel.
    pub fn is_big_enough_to_see(self) -> bool {
        self.width > 1.0 && self.height > 1.0
    }

    /// The point at these fractions of the width and the height.
    pub fn at(self, across: f32, down: f32) -> Point {
        Point { x: self.x + self.width * across, y: self.y + self.height * down }
    }

    pub fn centre(self) -> Point {
        self.at(0.5, 0.5)
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..=self.right()).contains(&point.x) && (self.y..=self.bottom()).contains(&point.y)
    }

    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        Self::new(x, y, (right - x).max(0.0), (bottom - y).max(0.0))
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(x, y, self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        // Most boxes of a large page are above or below the window, and this is asked of each.
        self.y < other.y + other.height
            && other.y < self.y + self.height
            && self.intersection(other).is_big_enough_to_see()
    }

    /// How much of the width they have in common, wherever they are vertically.
    pub fn shared_width(self, other: Self) -> f32 {
        (self.right().min(other.right()) - self.x.max(other.x)).max(0.0)
    }

    pub fn shares_line_with(self, other: Self) -> bool {
        self.bottom().min(other.bottom()) - self.y.max(other.y) > self.height.min(other.height) / 3.0
    }

    /// The gap between the nearest edges; 0 when they touch.
    pub fn distance(self, other: Self) -> f32 {
        let across = (other.x - self.right()).max(self.x - other.right()).max(0.0);
        let down = (other.y - self.bottom()).max(self.y - other.bottom()).max(0.0);
        across.hypot(down)
    }

    /// From the coordinates of a frame whose viewport is `viewport` to those in which it is drawn at `drawn`.
    pub fn mapped(self, viewport: Self, drawn: Self) -> Self {
        let scale = if viewport.width > 0.0 { drawn.width / viewport.width } else { 1.0 };
        Self::new(drawn.x + self.x * scale, drawn.y + self.y * scale, self.width * scale, self.height * scale)
    }
}

/// Providers shrink a larger picture without saying so, and a model's points would then be off.
const LONGEST_SIDE: f32 = 1568.0;
const MOST_PIXELS: f32 = 1_150_000.0;

/// How many pixels of a planner's picture a CSS pixel takes, whatever the screen's density and zoom.
pub fn picture_scale(viewport: Rect) -> f32 {
    (LONGEST_SIDE / viewport.width.max(viewport.height)).min((MOST_PIXELS / viewport.area()).sqrt()).min(1.0)
}

//! Points in a planner's picture, and what lies at them.

use super::naming::{aimed_at, own_words};
use crate::guard::risk_of;
use crate::page::{NodeRef, Observation, Point, Rect, picture_scale, quote};
use crate::state::{Cue, Run};
use crate::task::{Action, Step};

const MOST_POINTS: usize = 50;

/// The points of the viewport that "x,y x,y" means. Any other text has none.
pub fn points_in(text: &str, viewport: Rect) -> Result<Vec<Point>, String> {
    let parts = text.split([',', ' ', ';', '(', ')']).filter(|part| !part.is_empty());
    let numbers: Vec<f32> = parts.map(str::parse).collect::<Result<_, _>>().unwrap_or_default();
    if !text.contains(',') || !numbers.len().is_multiple_of(2) {
        return Ok(Vec::new());
    }
    let scale = picture_scale(viewport);
    let points: Vec<_> = numbers.chunks(2).map(|pair| Point { x: pair[0] / scale, y: pair[1] / scale }).collect();
    match () {
        () if points.len() > MOST_POINTS => Err(format!("a path may have {MOST_POINTS} points")),
        () if !points.iter().all(|point| viewport.contains(*point)) => Err("a point lies outside the picture".into()),
        () => Ok(points),
    }
}

/// The innermost thing there, so that the guard judges what will be pressed and not what holds it.
pub fn node_at<'a>(page: &'a Observation, within: Option<NodeRef<'a>>, point: Point) -> Result<NodeRef<'a>, String> {
    let is_there = |node: &NodeRef| !node.is_text() && node.is_on_screen() && node.rect.contains(point);
    let there = within.unwrap_or(page.root()).subtree().filter(is_there);
    let node = there.max_by_key(|node| (node.layer().is_some(), -(node.rect.area() as i64)));
    let node = node.ok_or("the point lies outside that target; give the point alone")?;
    if node.window.is_some() || node.is_foreign() {
        return Err("the point lies on a frame whose origin the task does not list".into());
    }
    // The boxes of drawn shapes overlap where the shapes do not.
    let is_named = node.control().is_some() || !node.display_name().is_empty();
    Ok(node.ancestors().find(|up| up.tag == "svg" && !is_named).unwrap_or(node))
}

/// From a node, or a point on it, along `path` if there is one, to `to`.
pub fn drag(
    run: &Run,
    (node, spot): (NodeRef, Option<Point>),
    to: NodeRef,
    mut path: Vec<Point>,
) -> Result<(Step, Cue), String> {
    // A place with no name is known only by where it is.
    if path.is_empty() && (spot.is_some() || to.display_name().is_empty()) {
        path.push(to.rect.centre());
    }
    // A press and a release on one thing are a click, which the guard would not know for one.
    let both = to.common_ancestor(node);
    let is_makeshift = risk_of(both).is_some() && !both.subtree().skip(1).any(NodeRef::is_control);
    if !path.is_empty() && (both.control().is_some_and(|it| !it.role().is_field()) || is_makeshift) {
        return Err(format!("that drag would click {}; click it, or end elsewhere", quote(&both.display_name())));
    }
    let spot = spot.or((!path.is_empty()).then(|| node.rect.centre()));
    let own_name = Some(to.display_name()).filter(|name| path.is_empty() || (to != node && name.len() < 80));
    let places = path.iter().map(|point| format!("{},{}", point.x.round(), point.y.round()));
    let words: Vec<_> = own_name.into_iter().chain(places).collect();
    let action = Action::Drag { name: String::new(), to: own_words(run, words.join(" ").trim()) };
    let (step, cue) = aimed_at(run, action, node, spot)?;
    let offset = |point: &Point| spot.map(|start| Point { x: point.x - start.x, y: point.y - start.y });
    Ok((step, Cue { path: path.iter().filter_map(offset).collect(), ..cue }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Rect = Rect::new(0.0, 0.0, 1280.0, 800.0);

    #[test]
    fn a_large_window_gives_a_smaller_picture_whose_points_are_mapped_back() {
        let large = Rect::new(0.0, 0.0, 3136.0, 1000.0);
        assert_eq!([picture_scale(SMALL), picture_scale(large)], [1.0, 0.5]);
        assert_eq!(points_in("100, 40", large), Ok(vec![Point { x: 200.0, y: 80.0 }]));
    }

    #[test]
    fn only_pairs_of_numbers_in_the_picture_are_points() {
        assert_eq!(points_in("(1,2) (3.5,4)", SMALL).map(|points| points.len()), Ok(2));
        for text in ["12", "12 14", "double", "Row 1, 2", "1,2,3", ""] {
            assert_eq!(points_in(text, SMALL), Ok(Vec::new()), "{text}");
        }
        for text in ["1300,5", "-1,5", "NaN,5"] {
            assert!(points_in(text, SMALL).is_err(), "{text}");
        }
    }
}

//! Sliders: by the arrow keys, whose step is measured, and failing that by the pointer.

use std::cmp::Ordering;

use super::filler::{Done, Filler, REACTION_MS, Trouble};
use crate::browser::{Browser, Gesture, Grip};
use crate::page::{Field, NodeRef, Point, Shape, numbers_in};

/// More presses than this are worth a try of the page keys.
const MANY_STEPS: f64 = 30.0;
const MOST_STEPS: f64 = 400.0;
const MOST_DRAGS: usize = 11;

/// With no role, a slider is a long thin track with one small handle placed along it.
pub fn bare_thumb(widget: NodeRef) -> Option<NodeRef> {
    let parts = widget.subtree().take(20).filter(|part| part.is_visible());
    let is_thumb = |part: &NodeRef| {
        let is_on_track = |track: NodeRef| {
            track.rect.width > 80.0 && track.rect.height <= 32.0 && track.rect.shares_line_with(part.rect)
        };
        part.floats() && (8.0..=48.0).contains(&part.rect.width) && parts.clone().any(is_on_track)
    };
    let mut thumbs: Vec<_> =
        parts.clone().filter(is_thumb).filter(|part| part.has("style") || part.has("tabindex")).collect();
    // The value may ride above the handle, and the filled part of the track may be as short as a handle.
    if thumbs.len() > 1 {
        thumbs.retain(|thumb| thumb.text().is_empty() && thumb.rect.width < 2.0 * thumb.rect.height);
    }
    let mut thumbs = thumbs.into_iter();
    thumbs.next().filter(|_| thumbs.next().is_none() && !widget.text().chars().any(char::is_alphabetic))
}

/// A handle that takes the keys may keep its value in a read-only input.
pub fn handle_around(input: NodeRef) -> Option<NodeRef> {
    input.parent().filter(|handle| input.is_input(&["range"]) && input.has("readonly") && handle.is("tabindex", "0"))
}

fn thumb_of<'a>(field: &Field<'a>) -> NodeRef<'a> {
    bare_thumb(field.node).filter(|_| field.shape == Shape::Custom).or(handle_around(field.node)).unwrap_or(field.node)
}

pub fn value_of(field: &Field) -> Option<f64> {
    let node = field.node;
    let number_in = |text: &str| match numbers_in(&text.replace([',', ' '], ""))[..] {
        [only] => Some(only as f64),
        _ => None,
    };
    // A bare slider shows its value in a caption just above it, or beside it.
    let in_caption = || {
        let texts = node.ancestors().nth(1)?.texts().filter(|text| text.bounds().distance(node.bounds()) < 60.0);
        // Of those on the slider itself, the ones at its ends are its limits.
        let distance = |text: NodeRef| [node, thumb_of(field)].map(|it| text.bounds().distance(it.bounds()) as u32);
        let numbers = texts.filter_map(|text| Some((distance(text), number_in(text.text())?)));
        numbers.min_by_key(|(distance, _)| *distance).map(|(_, number)| number)
    };
    let lone_number = || number_in(&node.held_text()).or_else(|| in_caption().filter(|_| thumb_of(field) != node));
    node.value
        .as_deref()
        .and_then(|value| value.trim().parse().ok())
        .or(node.number("aria-valuenow"))
        .or_else(lone_number)
}

pub fn wanted_number(filler: &Filler<'_, impl Browser>, control: NodeRef) -> Done<f64> {
    let wanted: f64 = filler.job.want.to_string().parse().map_err(|_| Trouble::Refused("takes a number".into()))?;
    let (least, most) = (
        control.number("aria-valuemin").or(control.number("min")),
        control.number("aria-valuemax").or(control.number("max")),
    );
    match (least, most) {
        (Some(least), Some(most)) if !(least..=most).contains(&wanted) => {
            Err(Trouble::Refused(format!("goes from {least} to {most} only")))
        }
        _ => Ok(wanted),
    }
}

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let page = filler.page.clone();
    let thumb = thumb_of(&filler.require(&page)?);
    let wanted = wanted_number(filler, thumb)?;
    if !by_keys(filler, wanted, ["ArrowLeft", "ArrowRight"]).await?
        && !by_keys(filler, wanted, ["ArrowDown", "ArrowUp"]).await?
    {
        by_pointer(filler, wanted).await?;
    }
    filler.confirm().await
}

/// Steps towards the value with a pair of keys, down and up. Says whether they move it at all.
pub async fn by_keys(filler: &mut Filler<'_, impl Browser>, wanted: f64, arrows: [&str; 2]) -> Done<bool> {
    let control = thumb_of(&filler.require(&filler.page)?).id;
    filler.perform(Gesture::Focus(control)).await?;
    if !filler.look().await?.get(control).is_some_and(|node| node.focused) {
        return Ok(false);
    }
    let Some(step) = nudge(filler, wanted, arrows, 1).await? else { return Ok(false) };
    let steps_left = |filler: &Filler<'_, _>, step: f64| (wanted - current(filler).unwrap_or(wanted)).abs() / step;
    if steps_left(filler, step) > MANY_STEPS
        && let Some(leap) = nudge(filler, wanted, ["PageDown", "PageUp"], 1).await?
    {
        nudge(filler, wanted, ["PageDown", "PageUp"], steps_left(filler, leap).min(MOST_STEPS) as u32).await?;
    }
    if steps_left(filler, step) > MOST_STEPS {
        by_pointer(filler, wanted).await?;
    }
    nudge(filler, wanted, arrows, steps_left(filler, step).round().min(MOST_STEPS) as u32).await?;
    // Steps may be uneven, so the rest are taken one by one, until the value is reached or passed.
    let side = current(filler).partial_cmp(&Some(wanted));
    for _ in 0..MOST_STEPS as u32 {
        if current(filler).partial_cmp(&Some(wanted)) != side
            || side == Some(Ordering::Equal)
            || nudge(filler, wanted, arrows, 1).await?.is_none()
        {
            break;
        }
    }
    Ok(true)
}

fn current(filler: &Filler<'_, impl Browser>) -> Option<f64> {
    value_of(&filler.field(&filler.page)?)
}

/// Presses the key that leads towards the value, and returns how far it came nearer.
async fn nudge(filler: &mut Filler<'_, impl Browser>, wanted: f64, keys: [&str; 2], times: u32) -> Done<Option<f64>> {
    let from = current(filler);
    if times == 0 || from == Some(wanted) {
        return Ok(Some(1.0));
    }
    let is_up = from.is_none_or(|from| from < wanted);
    let control = thumb_of(&filler.require(&filler.page)?).id;
    filler.press(keys[usize::from(is_up)], times, control).await?;
    filler.until_field(REACTION_MS / 2, |field| value_of(field) != from).await?;
    let moved = current(filler).map(|to| (to - from.unwrap_or(to - 1.0)) * if is_up { 1.0 } else { -1.0 });
    Ok(moved.filter(|moved| *moved > 0.0))
}

/// Drags to where the value should be, then halves the stretch that is left, for tracks that state no range.
async fn by_pointer(filler: &mut Filler<'_, impl Browser>, wanted: f64) -> Done {
    let (mut low, mut high) = (0.0, 1.0);
    for attempt in 0..MOST_DRAGS {
        let page = filler.page.clone();
        let thumb = thumb_of(&filler.require(&page)?);
        let is_upright = thumb.is("aria-orientation", "vertical");
        let length = |node: &NodeRef| if is_upright { node.rect.height } else { node.rect.width };
        let Some(track) = thumb.lineage().take(5).find(|node| length(node) > 64.0) else { return Ok(()) };
        let stated = thumb.number("aria-valuemin").zip(thumb.number("aria-valuemax")).filter(|_| attempt == 0);
        let along = stated.map_or((low + high) / 2.0, |(least, most)| ((wanted - least) / (most - least)) as f32);
        let at = Some(if is_upright { Point { x: 0.5, y: 1.0 - along } } else { Point { x: along, y: 0.5 } });
        filler.perform(Gesture::Drag { from: Grip::on(thumb), to: Grip { at, ..Grip::on(track) } }).await?;
        if filler.until_field(REACTION_MS / 4, |field| value_of(field) == Some(wanted)).await? {
            break;
        }
        if current(filler) < Some(wanted) { low = along } else { high = along }
    }
    Ok(())
}

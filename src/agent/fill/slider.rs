//! Sliders: by the arrow keys, whose step is measured, and failing that by the pointer.

use super::hand::{Done, Hand, REACTION_MS, Trouble};
use crate::agent::{Driver, Gesture, Grip};
use crate::observation::{Field, NodeRef, Point, numbers_in};

/// More presses than this are worth a try of the page keys.
const MANY_STEPS: f64 = 30.0;
const MOST_STEPS: f64 = 400.0;

pub fn value_of(field: &Field) -> Option<f64> {
    let node = field.node;
    let lone_number = || match numbers_in(&node.held_text())[..] {
        [only] => Some(only as f64),
        _ => None,
    };
    node.value
        .as_deref()
        .and_then(|value| value.trim().parse().ok())
        .or(node.number("aria-valuenow"))
        .or_else(lone_number)
}

pub fn wanted_number(hand: &Hand<'_, impl Driver>, control: NodeRef) -> Done<f64> {
    let wanted: f64 = hand.job.want.to_string().parse().map_err(|_| Trouble::Refused("takes a number".into()))?;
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

pub async fn fill(hand: &mut Hand<'_, impl Driver>) -> Done {
    let page = hand.page.clone();
    let thumb = hand.require(&page)?.node;
    let wanted = wanted_number(hand, thumb)?;
    if !by_keys(hand, wanted, ["ArrowLeft", "ArrowRight"]).await?
        && !by_keys(hand, wanted, ["ArrowDown", "ArrowUp"]).await?
    {
        by_pointer(hand, wanted).await?;
    }
    hand.confirm().await
}

/// Steps towards the value with a pair of keys, down and up. Says whether they move it at all.
pub async fn by_keys(hand: &mut Hand<'_, impl Driver>, wanted: f64, arrows: [&str; 2]) -> Done<bool> {
    let control = hand.require(&hand.page)?.node.id;
    hand.perform(Gesture::Focus(control)).await?;
    if !hand.look().await?.get(control).is_some_and(|node| node.focused) {
        return Ok(false);
    }
    let Some(step) = nudge(hand, wanted, arrows, 1).await? else { return Ok(false) };
    let steps_left = |hand: &Hand<'_, _>, step: f64| (wanted - current(hand).unwrap_or(wanted)).abs() / step;
    if steps_left(hand, step) > MANY_STEPS
        && let Some(leap) = nudge(hand, wanted, ["PageDown", "PageUp"], 1).await?
    {
        nudge(hand, wanted, ["PageDown", "PageUp"], steps_left(hand, leap).min(MOST_STEPS) as u32).await?;
    }
    if steps_left(hand, step) > MOST_STEPS {
        by_pointer(hand, wanted).await?;
    }
    for _ in 0..4 {
        nudge(hand, wanted, arrows, steps_left(hand, step).round().min(MOST_STEPS) as u32).await?;
    }
    Ok(true)
}

fn current(hand: &Hand<'_, impl Driver>) -> Option<f64> {
    value_of(&hand.field(&hand.page)?)
}

/// Presses the key that leads towards the value, and returns how far it came nearer.
async fn nudge(hand: &mut Hand<'_, impl Driver>, wanted: f64, keys: [&str; 2], times: u32) -> Done<Option<f64>> {
    let from = current(hand);
    if times == 0 || from == Some(wanted) {
        return Ok(Some(1.0));
    }
    let is_up = from.is_none_or(|from| from < wanted);
    let control = hand.require(&hand.page)?.node.id;
    hand.press(keys[usize::from(is_up)], times, control).await?;
    hand.until_field(REACTION_MS / 2, |field| value_of(field) != from).await?;
    let moved = current(hand).map(|to| (to - from.unwrap_or(to - 1.0)) * if is_up { 1.0 } else { -1.0 });
    Ok(moved.filter(|moved| *moved > 0.0))
}

async fn by_pointer(hand: &mut Hand<'_, impl Driver>, wanted: f64) -> Done {
    let mut correction = 0.0;
    for _ in 0..4 {
        let page = hand.page.clone();
        let thumb = hand.require(&page)?.node;
        let (least, most) =
            (thumb.number("aria-valuemin").unwrap_or(0.0), thumb.number("aria-valuemax").unwrap_or(100.0));
        let is_upright = thumb.is("aria-orientation", "vertical");
        let is_track = |node: &NodeRef| if is_upright { node.rect.height } else { node.rect.width } > 64.0 && node.rect.contains(thumb.rect.centre());
        let Some(track) = thumb.lineage().take(5).find(is_track).or(thumb.parent()) else { return Ok(()) };
        let along = ((wanted + correction - least) / (most - least)).clamp(0.0, 1.0) as f32;
        let at = Some(if is_upright { Point { x: 0.5, y: 1.0 - along } } else { Point { x: along, y: 0.5 } });
        hand.perform(Gesture::Drag { from: Grip::on(thumb), to: Grip { at, ..Grip::on(track) } }).await?;
        if hand.until_field(REACTION_MS / 2, |field| value_of(field) == Some(wanted)).await? {
            break;
        }
        correction += wanted - current(hand).unwrap_or(wanted);
    }
    Ok(())
}

//! Step: presses a key or a button, and goes on while the distance shrinks. What each does is learned by pressing it.

use crate::browser::{Browser, Gesture, Grip};
use crate::fill::filler::{Filler, REACTION_MS};
use crate::fill::read::Gap;
use crate::fill::read::number::{button, thumb_of, value_of};
use crate::fill::view::{Done, Trouble, View};
use crate::page::{Map, NodeRef, Point, Role, Words};

/// More presses than this are worth a try of another lever.
const MANY_PRESSES: f64 = 10.0;
/// Enough for any birthday, a month at a time.
const MOST_PRESSES: usize = 1500;
const MOST_KEYS: f64 = 400.0;
/// Presses that bring the value no nearer than it has been.
const MOST_IDLE: usize = 8;
const MOST_DRAGS: usize = 11;

/// A node to click, or to give a key to, and whether that is likely to raise the value.
pub struct Lever<'a> {
    pub node: NodeRef<'a>,
    pub key: Option<&'static str>,
    pub raises: bool,
}

/// Brings `distance` as near to 0 as the levers can. They are known by their place in the list, the likeliest first.
pub async fn approach(
    filler: &mut Filler<'_, impl Browser>,
    distance: impl Fn(&View) -> Option<f64>,
    levers: impl for<'v> Fn(&'v View) -> Vec<Lever<'v>>,
) -> Done {
    let (mut strides, mut nearest, mut idle) = (Map::<usize, f64>::default(), f64::MAX, 0);
    for _ in 0..MOST_PRESSES {
        let view = filler.view.clone();
        let Some(left) = distance(&view).filter(|left| *left != 0.0) else { break };
        (nearest, idle) = if left.abs() < nearest { (left.abs(), 0) } else { (nearest, idle + 1) };
        let levers = levers(&view);
        let usable = (0..levers.len()).filter(|index| idle < MOST_IDLE && !levers[*index].node.is_disabled());
        let untried = usable.clone().find(|at| !strides.contains_key(at) && levers[*at].raises == (left > 0.0));
        // A lever helps if one press leaves less than there is to go.
        let known = usable.filter_map(|at| Some((at, left / *strides.get(&at).filter(|it| **it != 0.0)?)));
        let quickest = known.filter(|(_, presses)| *presses > 0.51).min_by(|one, other| one.1.total_cmp(&other.1));
        let (index, presses) = match (quickest, untried) {
            (Some(known), _) if known.1 <= MANY_PRESSES => known,
            (_, Some(index)) => (index, 1.0),
            (Some(known), None) if known.1 <= MOST_KEYS || levers[known.0].key.is_none() => known,
            _ => break,
        };
        let Lever { node, key, .. } = levers[index];
        let times = key.map_or(1.0, |_| (presses + 0.01).floor().max(1.0));
        if let Some(key) = key {
            if !node.focused {
                filler.perform(Gesture::Focus(node.id)).await?;
            }
            if node.focused || filler.look().await?.page.get(node.id).is_some_and(|node| node.focused) {
                filler.press(key, times as u32, node.id).await?;
            }
        } else if !filler.try_click(node).await? {
            filler.look().await?;
            continue;
        }
        let ms = if key.is_some() { REACTION_MS / 2 } else { 2 * REACTION_MS };
        filler.until(ms, |now| distance(now).is_some_and(|now| now != left)).await?;
        strides.insert(index, (left - distance(filler).unwrap_or(left)) / times);
    }
    Ok(())
}

pub fn wanted_number(view: &View) -> Done<f64> {
    let (control, wanted) = (thumb_of(&view.require()?), view.job.want.number());
    let wanted = wanted.ok_or(Trouble::Unmet("takes a number".into()))?;
    let limit = |aria, native| control.number(aria).or(control.number(native));
    match limit("aria-valuemin", "min").zip(limit("aria-valuemax", "max")) {
        Some((least, most)) if !(least..=most).contains(&wanted) => {
            Err(Trouble::Refused(format!("goes from {least} to {most} only")))
        }
        _ => Ok(wanted),
    }
}

pub async fn attempt(filler: &mut Filler<'_, impl Browser>) -> Done {
    let wanted = wanted_number(&filler.look().await?)?;
    let distance = |view: &View| Some(wanted - value_of(&view.field()?).unwrap_or_default());
    approach(filler, distance, number_levers).await?;
    if filler.gap() != Gap::None && drag(filler, wanted).await? {
        approach(filler, distance, number_levers).await?;
    }
    filler.confirm(Gap::None).await
}

fn number_levers<'v>(view: &'v View) -> Vec<Lever<'v>> {
    let Some(field) = view.field() else { return Vec::new() };
    let thumb = thumb_of(&field);
    let is_slider = thumb != field.node || thumb.role() == Role::Slider;
    let mut keys = [["ArrowUp", "ArrowDown"], ["PageUp", "PageDown"], ["ArrowRight", "ArrowLeft"]];
    if is_slider && thumb.tag != "input" {
        keys.swap(0, 2);
    }
    let buttons = [(Words::Increase, true), (Words::Decrease, false)].into_iter().filter(|_| !is_slider);
    let buttons = buttons.filter_map(|(words, raises)| Some(Lever { node: button(&field, words)?, key: None, raises }));
    // In a list or a line of text, the arrows would choose something else.
    let keys = keys.into_iter().filter(|_| is_slider || thumb.role() == Role::Spinbutton);
    let keys = keys.flat_map(|pair| pair.map(|key| Lever { node: thumb, key: Some(key), raises: key == pair[0] }));
    buttons.chain(keys).collect()
}

/// Drags a thumb to where the value should be, then halves the stretch that is left. Says whether there is a thumb.
async fn drag(filler: &mut Filler<'_, impl Browser>, wanted: f64) -> Done<bool> {
    let (mut low, mut high) = (0.0, 1.0);
    for attempt in 0..MOST_DRAGS {
        let view = filler.view.clone();
        let field = view.require()?;
        let thumb = thumb_of(&field);
        let is_upright = thumb.is("aria-orientation", "vertical");
        let length = |node: &NodeRef| if is_upright { node.rect.height } else { node.rect.width };
        let is_slider = thumb != field.node || (thumb.role() == Role::Slider && thumb.tag != "input");
        let Some(track) = thumb.lineage().take(5).find(|it| is_slider && length(it) > 64.0) else { return Ok(false) };
        let stated = thumb.number("aria-valuemin").zip(thumb.number("aria-valuemax")).filter(|_| attempt == 0);
        let along = stated.map_or((low + high) / 2.0, |(least, most)| ((wanted - least) / (most - least)) as f32);
        let at = Some(if is_upright { Point { x: 0.5, y: 1.0 - along } } else { Point { x: along, y: 0.5 } });
        filler.perform(Gesture::Drag { from: Grip::on(thumb), to: Grip { at, ..Grip::on(track) } }).await?;
        if filler.until(REACTION_MS / 4, |view| view.gap() == Gap::None).await? {
            break;
        }
        if value_of(&filler.require()?) < Some(wanted) { low = along } else { high = along }
    }
    Ok(true)
}

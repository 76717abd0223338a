//! Tick boxes and switches.

use super::filler::{Done, Filler, REACTION_MS, Trouble};
use crate::browser::Browser;
use crate::page::{NodeRef, Role, Words};

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let page = filler.page.clone();
    let toggle = filler.require(&page)?.node;
    if toggle.role() == Role::Radio && is_on(toggle) {
        return Err(Trouble::Refused("is a radio button, which only choosing another can turn off".into()));
    }
    let was_mixed = is_mixed(toggle);
    let want = filler.job.want.as_flag();
    // It looks right, and the page has not heard of it.
    if filler.job.contradictions > 0 && Some(is_on(toggle)) == want {
        filler.click(toggle).await?;
        filler.until_field(REACTION_MS, |field| Some(is_on(field.node)) != want).await?;
    }
    filler.click(toggle).await?;
    // One click takes a half-ticked box to either state. Any other is clicked once only: it may save each click.
    if was_mixed
        && filler.until_field(REACTION_MS, |field| !is_mixed(field.node)).await?
        && Some(is_on(filler.require(&filler.page)?.node)) != want
    {
        filler.click(toggle).await?;
    }
    filler.confirm().await
}

pub fn is_mixed(toggle: NodeRef) -> bool {
    toggle.is("aria-checked", "mixed")
}

/// With no role, a switch is on when its knob is at the right, whatever its classes say: they may be mere styling.
/// A box goes by its classes, or else by showing a tick.
pub fn is_on(toggle: NodeRef) -> bool {
    let parts = || toggle.subtree().take(12).filter(|part| part.is_visible());
    let is_knob_at_right = |track: NodeRef| {
        let is_track = track.rect.height <= 44.0
            && (1.5..3.0).contains(&(track.rect.width / track.rect.height))
            && track.text().len() < 4;
        let is_knob = |knob: &NodeRef| {
            !knob.is_text()
                && (knob.rect.width - knob.rect.height).abs() < 4.0
                && knob.rect.height > track.rect.height / 2.0
        };
        let mut knobs = track.children().filter(|_| is_track).filter(is_knob);
        let offset = knobs.next().filter(|_| knobs.next().is_none())?.rect.centre().x - track.rect.centre().x;
        (offset.abs() > 2.0).then_some(offset > 0.0)
    };
    if let Some(is_on) =
        toggle.subtree().take(12).find_map(NodeRef::declared_tick).or_else(|| parts().find_map(is_knob_at_right))
    {
        return is_on;
    }
    if toggle.is_ticked() || toggle.subtree().take(12).any(|part| part.is_marked(Words::Off)) {
        return toggle.is_ticked();
    }
    let shows_tick = |part: NodeRef| {
        let generated = &part.style.generated;
        [&part.text, &generated.0, &generated.1].iter().any(|text| text.contains(['✓', '✔', '☑', '✅']))
    };
    parts().any(shows_tick)
}

//! Tick boxes and switches.

use super::hand::{Done, Hand, REACTION_MS, Trouble};
use crate::agent::Driver;
use crate::observation::{NodeRef, Role, Words};

pub async fn fill(hand: &mut Hand<'_, impl Driver>) -> Done {
    let page = hand.page.clone();
    let toggle = hand.require(&page)?.node;
    if toggle.role() == Role::Radio && is_on(toggle) {
        return Err(Trouble::Refused("is a radio button, which only choosing another can turn off".into()));
    }
    let was_mixed = is_mixed(toggle);
    hand.click(toggle).await?;
    let want = hand.job.want.as_flag();
    // One click takes a half-ticked box to either state. Any other is clicked once only: it may save each click.
    if was_mixed
        && hand.until_field(REACTION_MS, |field| !is_mixed(field.node)).await?
        && Some(is_on(hand.require(&hand.page)?.node)) != want
    {
        hand.click(toggle).await?;
    }
    hand.confirm().await
}

pub fn is_mixed(toggle: NodeRef) -> bool {
    toggle.is("aria-checked", "mixed")
}

/// With no role and no telling class, a switch is on when its knob is at the right, and a box when it shows a tick.
pub fn is_on(toggle: NodeRef) -> bool {
    let parts = || toggle.subtree().take(12).filter(|part| part.is_visible());
    if toggle.is_ticked()
        || toggle.subtree().take(12).any(|part| part.declared_tick().is_some() || part.is_marked(Words::Off))
    {
        return toggle.is_ticked();
    }
    let is_knob_at_right = |track: NodeRef| {
        let is_track = track.rect.height <= 44.0
            && (1.5..3.0).contains(&(track.rect.width / track.rect.height))
            && track.text().len() < 4;
        let is_knob = |knob: &NodeRef| {
            !knob.is_text()
                && (knob.rect.width - knob.rect.height).abs() < 4.0
                && knob.rect.height > track.rect.height / 2.0
        };
        is_track
            && track.children().find(is_knob).is_some_and(|knob| knob.rect.centre().x > track.rect.centre().x + 2.0)
    };
    let shows_tick = |part: NodeRef| {
        let generated = &part.style.generated;
        [&part.text, &generated.0, &generated.1].iter().any(|text| text.contains(['✓', '✔', '☑', '✅']))
    };
    parts().any(|part| is_knob_at_right(part) || shows_tick(part))
}

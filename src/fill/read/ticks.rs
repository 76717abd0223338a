//! Whether a box, a switch or a member of a group is on.

use crate::page::{NodeRef, Words, hash};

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

/// Which members are chosen. Where none says so, it is those whose look sets them apart from the last or the most.
pub fn ticks(members: &[NodeRef]) -> Vec<bool> {
    let is_worded = members.iter().any(|member| member.text().chars().any(char::is_alphanumeric));
    let is_lit = |member: &NodeRef| {
        !is_worded
            && member.subtree().take(12).all(|part| part.declared_tick().is_none())
            && member.is_shown_as(Words::Lit)
    };
    let stated: Vec<bool> = members.iter().map(|member| is_on(*member) || is_lit(member)).collect();
    // On a custom element, `checked` may be only how it began; then what it draws is the truth.
    let drawn: Vec<bool> = members.iter().map(|member| member.children().any(NodeRef::is_ticked)).collect();
    if members.iter().all(|member| member.tag.contains('-') && member.declared_tick().is_none())
        && drawn.contains(&true)
    {
        return drawn;
    }
    if stated.contains(&true)
        || members.iter().any(|member| member.subtree().take(12).any(|part| part.declared_tick().is_some()))
    {
        return stated;
    }
    let look = |member: &NodeRef| {
        let parts =
            member.subtree().take(6).map(|part| ["class", "style", "fill"].map(|name| part.facts().attribute(name)));
        hash((parts.collect::<Vec<_>>(), (!is_worded).then(|| member.text())))
    };
    let looks: Vec<u64> = members.iter().map(look).collect();
    let commonest = looks.iter().max_by_key(|look| looks.iter().filter(|other| other == look).count());
    let plain = if is_worded { commonest.filter(|_| looks.len() > 2) } else { looks.last() };
    looks.iter().map(|look| plain.is_some_and(|plain| look != plain)).collect()
}

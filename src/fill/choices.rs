//! Groups whose choices are all in view: radio buttons, tick boxes, segments, list boxes and ratings.

use super::Want;
use super::filler::{Done, Filler, REACTION_MS, Trouble};
use super::options::{best_index, names_of};
use super::toggle::is_on;
use crate::browser::Browser;
use crate::page::{Field, NodeRef, Role, Words, hash, quote};

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let want = &filler.job.want;
    let mut clicked = Vec::new();
    loop {
        let page = filler.page.clone();
        let field = filler.require(&page)?;
        let Some(choice) = next_to_click(&field, want).map_err(Trouble::Refused)? else { return Ok(()) };
        if clicked.contains(&choice.id) || clicked.len() > members(&field).len() {
            return filler.confirm().await;
        }
        if choice.is_disabled() {
            return Err(Trouble::Refused(format!("has {} disabled", quote(&choice.display_name()))));
        }
        filler.click(choice).await?;
        clicked.push(choice.id);
        let before = ticks(&members(&field));
        filler.until_field(REACTION_MS, |field| ticks(&members(field)) != before).await?;
    }
}

pub fn holds(field: &Field, want: &Want) -> bool {
    matches!(next_to_click(field, want), Ok(None))
}

pub fn offers(field: &Field, want: &Want) -> bool {
    best_index(&labels(&members(field)), &want.to_string()).is_ok()
}

/// The group's members, and which of them the value names.
pub fn wanted_members<'a>(field: &Field<'a>, want: &Want) -> (Vec<NodeRef<'a>>, Vec<usize>) {
    let members = members(field);
    let labels = labels(&members);
    let wanted = want.items().iter().filter_map(|item| best_index(&labels, item).ok()).collect();
    (members, wanted)
}

/// The names of those that are chosen; on a scale with no names, how many.
pub fn shown(field: &Field) -> String {
    let members = members(field);
    let chosen = members.iter().zip(ticks(&members)).filter(|(_, is_ticked)| *is_ticked);
    let names: Vec<String> = chosen.map(|(member, _)| member.display_name()).collect();
    let is_nameless = !names.is_empty() && !names.concat().contains(char::is_alphanumeric);
    if is_nameless { names.len().to_string() } else { names.join(", ") }
}

/// A lone radio button stands for all of its name.
fn members<'a>(field: &Field<'a>) -> Vec<NodeRef<'a>> {
    let node = field.node;
    if !field.members.is_empty() {
        return field.members.clone();
    }
    let is_peer = |other: &NodeRef| {
        other.role() == node.role() && other.attribute("name") == node.attribute("name") && other.form() == node.form()
    };
    if node.has("name") { node.page.nodes().filter(is_peer).collect() } else { vec![node] }
}

fn labels(members: &[NodeRef]) -> Vec<Vec<String>> {
    let names = |member: &NodeRef| [names_of(*member), vec![member.display_name()], member.nicknames()].concat();
    members.iter().map(names).collect()
}

/// Which members are chosen. Where none says so, it is those whose look sets them apart from the last or the most.
fn ticks(members: &[NodeRef]) -> Vec<bool> {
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

/// The next member whose state is wrong, or why the value cannot be chosen.
pub fn next_to_click<'a>(field: &Field<'a>, want: &Want) -> Result<Option<NodeRef<'a>>, String> {
    let mut members = members(field);
    let items = want.items();
    let named: Result<Vec<usize>, String> = items.iter().map(|item| best_index(&labels(&members), item)).collect();
    let is_scale = members.iter().all(|member| !member.text().chars().any(char::is_alphabetic));
    let wanted = match (named, want.to_string().parse::<usize>()) {
        (Ok(wanted), _) => wanted,
        // Stars with no names are counted from the left.
        (Err(_), Ok(stars))
            if (1..=members.len()).contains(&stars)
                && is_scale
                && labels(&members)
                    .concat()
                    .iter()
                    .all(|name| !name.contains(|letter: char| letter.is_ascii_digit())) =>
        {
            members.sort_by_key(|member| member.surface().unwrap_or(*member).bounds().x as i32);
            vec![stars - 1]
        }
        (Err(why), _) => return Err(why),
    };
    let ticks = ticks(&members);
    let takes_several = matches!(want, Want::List(_))
        || members.iter().all(|member| matches!(member.role(), Role::Checkbox | Role::Switch));
    if let ([only], false) = (&wanted[..], takes_several) {
        // A rating lights every star up to its value.
        let is_right = ticks[*only]
            && !ticks[only + 1..].contains(&true)
            && (is_scale || ticks.iter().filter(|tick| **tick).count() == 1);
        return Ok((!is_right).then_some(members[*only]));
    }
    let missing = wanted.iter().copied().find(|index| !ticks[*index]);
    let extra = || (0..members.len()).find(|index| ticks[*index] && !wanted.contains(index));
    Ok(missing.or_else(extra).map(|index| members[index]))
}

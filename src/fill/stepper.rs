//! Numbers that cannot be typed, only stepped: by a plus and a minus button, or by the arrow keys.

use super::filler::{Done, Filler, REACTION_MS};
use super::slider::{by_keys, value_of, wanted_number};
use crate::browser::Browser;
use crate::page::{Field, NodeRef, Role, Words, fold};

const MOST_CLICKS: usize = 200;

pub fn suits(field: &Field) -> bool {
    let is_stepped = field.node.role() == Role::Spinbutton || has_buttons(field);
    !field.node.accepts_typing()
        && !matches!(field.node.role(), Role::Slider | Role::Combobox)
        && value_of(field).is_some()
        && is_stepped
}

pub fn has_buttons(field: &Field) -> bool {
    value_of(field).is_some() && button(field, Words::Increase).is_some() && button(field, Words::Decrease).is_some()
}

fn button<'a>(field: &Field<'a>, direction: Words) -> Option<NodeRef<'a>> {
    let says_so = |node: &NodeRef| {
        let is_sign = direction.include(&fold(node.text()));
        let words: String = node.clues().chars().filter(|letter| !"+-".contains(*letter)).collect();
        node.is_visible()
            && node.invites_click()
            && *node != field.node
            && (is_sign || (node.text().len() < 4 && direction.occur_in(&words)))
    };
    let is_alone = |around: &NodeRef| around.subtree().filter(|node| node.is_usable_field()).count() <= 1;
    let is_near = |node: &NodeRef, around: NodeRef| {
        around.rect.height < 120.0 || node.bounds().distance(field.node.bounds()) < 48.0
    };
    let mut around = field.node.lineage().take(4).take_while(is_alone);
    around.find_map(|around| around.subtree().find(|node| says_so(node) && is_near(node, around)))
}

pub async fn fill(filler: &mut Filler<'_, impl Browser>) -> Done {
    let page = filler.page.clone();
    let wanted = wanted_number(filler, filler.require(&page)?.node)?;
    let mut direction = None;
    for _ in 0..MOST_CLICKS {
        let page = filler.page.clone();
        let field = filler.require(&page)?;
        let Some(value) = value_of(&field).filter(|value| *value != wanted) else { break };
        let towards = if value < wanted { Words::Increase } else { Words::Decrease };
        let Some(button) = button(&field, towards) else {
            by_keys(filler, wanted, ["ArrowDown", "ArrowUp"]).await?;
            break;
        };
        // Its step does not land on the value.
        if *direction.get_or_insert(towards) != towards || button.is_disabled() {
            break;
        }
        filler.click(button).await?;
        if !filler.until_field(REACTION_MS, |field| value_of(field) != Some(value)).await? {
            break;
        }
    }
    filler.confirm().await
}

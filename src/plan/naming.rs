//! A planner's numbers become names, so that each target is found and checked afresh, and can be learned.

use crate::guard::risk_of;
use crate::page::{Description, NodeRef, Observation, Point, Rect, References, Role, Wanted, label_key, quote};
use crate::state::{Cue, Run};
use crate::task::{Action, Step, Value};

const MOST_MARKS: usize = 120;
const LONGEST_NAME: usize = 200;

/// The numbered targets that are on the screen.
pub fn marks(page: &Observation, references: &References) -> Vec<(u32, Rect)> {
    let on_screen = page.nodes().filter(|node| node.surface().is_some_and(NodeRef::is_on_screen));
    let mark = |node: NodeRef| Some((references.of(node.id)?, node.surface()?.bounds()));
    on_screen.filter_map(mark).take(MOST_MARKS).collect()
}

/// The action as a step that names `node`. `spot` is a point of the viewport.
pub fn aimed_at(run: &Run, action: Action, node: NodeRef, spot: Option<Point>) -> Result<(Step, Cue), String> {
    let wanted = match &action {
        Action::Fill { .. }
            if matches!(node.role(), Role::Link | Role::Button)
                && !node.has("aria-haspopup")
                && !node.has("aria-pressed")
                && !stands_for_field(node) =>
        {
            return Err(format!("{} is a {}, and holds no value", quote(&node.display_name()), node.role().name()));
        }
        Action::Fill { value, .. } if node.role().is_toggle() || matches!(value, Value::Flag(_)) => Wanted::Toggle,
        Action::Fill { .. } | Action::Read { .. } => Wanted::Field,
        Action::Upload { .. } => Wanted::File,
        _ => Wanted::Pointable,
    };
    let described = node.describe(wanted, &run.task.param_values()).filter(|_| spot.is_none());
    let Rect { x, y, width, height } = node.rect;
    let fractions = spot.map(|spot| Point { x: (spot.x - x) / width, y: (spot.y - y) / height });
    let pin = described.is_none().then_some((node.id, fractions));
    let Description { name, within } = described.unwrap_or_else(|| {
        let name = Some(node.display_name()).filter(|name| !name.is_empty() && name.len() < LONGEST_NAME);
        let place = spot.map(|spot| format!(" at {},{}", spot.x.round(), spot.y.round())).unwrap_or_default();
        Description { name: name.unwrap_or(format!("a nameless {}", node.tag)) + &place, within: None }
    });
    let mut step = Step { within: within.map(|text| run.task.parameterise(&text)), ..action.into() };
    *step.templates_mut()[0] = own_words(run, &name);
    Ok((step, Cue { pin, is_control: node.is_control(), ..Cue::default() }))
}

/// Some dropdowns are links that show their value, and are named by a label.
fn stands_for_field(node: NodeRef) -> bool {
    let is_labelled = |it: Description| label_key(&it.name) != label_key(&node.display_name());
    risk_of(node).is_none() && !node.submits_form() && node.describe(Wanted::Field, &[]).is_some_and(is_labelled)
}

/// A page's or a model's words are a name, never a selector.
pub fn own_words(run: &Run, name: &str) -> String {
    let name = run.task.parameterise(name);
    if name.starts_with("css=") { format!(" {name}") } else { name }
}

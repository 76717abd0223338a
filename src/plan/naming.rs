//! A planner's numbers become names, so that each target is found and checked afresh, and can be learned.

use crate::page::{Description, NodeRef, Observation, Point, Rect, References, Role, Wanted, quote};
use crate::state::{Cue, Run};
use crate::task::{Action, Step, Value};

const MOST_MARKS: usize = 120;

/// The numbered targets that are on the screen.
pub fn marks(page: &Observation, references: &References) -> Vec<(u32, Rect)> {
    let on_screen = page.nodes().filter(|node| node.surface().is_some_and(NodeRef::is_on_screen));
    let mark = |node: NodeRef| Some((references.of(node.id)?, node.surface()?.bounds()));
    on_screen.filter_map(mark).take(MOST_MARKS).collect()
}

/// The action as a step that names `node`. `spot` is a point of the viewport, on a canvas.
pub fn aimed_at(run: &Run, action: Action, node: NodeRef, spot: Option<Point>) -> Result<(Step, Cue), String> {
    let wanted = match &action {
        Action::Fill { .. }
            if matches!(node.role(), Role::Link | Role::Button)
                && !node.has("aria-haspopup")
                && !node.has("aria-pressed") =>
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
        let name = Some(node.display_name()).filter(|name| !name.is_empty());
        let place = spot.map(|spot| format!(" at {},{}", spot.x as i32, spot.y as i32)).unwrap_or_default();
        Description { name: name.unwrap_or(format!("a {} with no name", node.tag)) + &place, within: None }
    });
    let mut step = Step { action, within: within.map(|text| run.task.parameterise(&text)) };
    *step.templates_mut()[0] = own_words(run, &name);
    Ok((step, Cue { pin, ..Cue::default() }))
}

/// A page's or a model's words are a name, never a selector.
pub fn own_words(run: &Run, name: &str) -> String {
    let name = run.task.parameterise(name);
    if name.starts_with("css=") { format!(" {name}") } else { name }
}

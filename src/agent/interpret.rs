//! A model's actions as steps. Its numbers become names, so that each is found and checked afresh, and can be learned.

use super::Run;
use crate::observation::{
    Description, NodeRef, Observation, Point, Query, Rect, Role, Wanted, fold, numbers_in, quote,
};
use crate::plan::{Cue, Move, Verb};
use crate::task::{Action, Click, Key, Step, Value};

impl Run {
    pub(super) fn step_from(&self, proposed: &Move, page: &Observation) -> Result<(Step, Cue), String> {
        let Move { action, target, value } = proposed;
        let either = if target.trim().is_empty() { value } else { target };
        let confirm = value.trim() == "confirm";
        let action = match action {
            Verb::Press => {
                let key = [target, value].into_iter().find(|key| key.len() > 1 && Key::parse(key).is_some());
                Action::Press { key: key.ok_or(format!("{} is not a named key", quote(either)))?.clone(), confirm }
            }
            Verb::Goto => Action::Goto { url: self.task.parameterise(either) },
            Verb::Read => return Ok((self.reading(target, value, page), Cue::default())),
            _ => return self.step_on_node(proposed, page),
        };
        Ok((action.into(), Cue::default()))
    }

    /// "Total in Blue mug" is a label and its row, unless the page shows those very words.
    fn reading(&self, target: &str, key: &str, page: &Observation) -> Step {
        let parts = target.split_once(" in ").filter(|_| page.occurrences(&fold(target)).next().is_none());
        let (label, within) = parts.map_or((target, None), |(label, row)| (label, Some(self.task.parameterise(row))));
        let key = if key.is_empty() { label } else { key };
        Step { action: Action::Read { label: self.own_words(label), key: key.into() }, within }
    }

    fn step_on_node(&self, Move { action, target, value }: &Move, page: &Observation) -> Result<(Step, Cue), String> {
        let flag = value.trim().to_ascii_lowercase().parse::<bool>().ok();
        let wanted = |is_toggle: bool| match action {
            Verb::Fill if is_toggle => Wanted::Toggle,
            Verb::Fill => Wanted::Field,
            Verb::Upload => Wanted::File,
            _ => Wanted::Pointable,
        };
        let node = self
            .node_meant(target, wanted(flag.is_some()), page)
            .or_else(|_| self.node_meant(target, wanted(false), page))?;
        let spot = match numbers_in(value)[..] {
            [x, y] if node.tag == "canvas" => Some(Point { x: x as f32, y: y as f32 }),
            _ => None,
        };
        let name = String::new();
        let action = match action {
            Verb::Fill => {
                let is_toggle = node.role().is_toggle() || (flag.is_some() && !node.role().is_field());
                Action::Fill { label: name, value: self.value_from(value, is_toggle, flag) }
            }
            Verb::Hover => Action::Hover { name },
            Verb::Upload => Action::Upload { label: name, file: self.task.parameterise(value) },
            Verb::Drag => {
                let to = self.node_meant(value, Wanted::Pointable, page)?;
                Action::Drag { name, to: self.own_words(&to.display_name()) }
            }
            _ => Action::Click(Click {
                name,
                count: if value.trim() == "double" { 2 } else { 1 },
                confirm: value.trim() == "confirm",
                ..Click::default()
            }),
        };
        self.aimed_at(action, node, spot)
    }

    /// The action as a step that names `node`. `spot` is a point of the viewport, on a canvas.
    pub(super) fn aimed_at(&self, action: Action, node: NodeRef, spot: Option<Point>) -> Result<(Step, Cue), String> {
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
        let described = node.describe(wanted, &self.task.param_values()).filter(|_| spot.is_none());
        let Rect { x, y, width, height } = node.rect;
        let fractions = spot.map(|spot| Point { x: (spot.x - x) / width, y: (spot.y - y) / height });
        let pin = described.is_none().then_some((node.id, fractions));
        let Description { name, within } = described.unwrap_or_else(|| {
            let name = Some(node.display_name()).filter(|name| !name.is_empty());
            let place = spot.map(|spot| format!(" at {},{}", spot.x as i32, spot.y as i32)).unwrap_or_default();
            Description { name: name.unwrap_or(format!("a {} with no name", node.tag)) + &place, within: None }
        });
        let mut step = Step { action, within: within.map(|text| self.task.parameterise(&text)) };
        *step.templates_mut()[0] = self.own_words(&name);
        Ok((step, Cue { pin, ..Cue::default() }))
    }

    /// A page's or a model's words are a name, never a selector.
    pub(super) fn own_words(&self, name: &str) -> String {
        let name = self.task.parameterise(name);
        if name.starts_with("css=") { format!(" {name}") } else { name }
    }

    fn value_from(&self, value: &str, is_toggle: bool, flag: Option<bool>) -> Value {
        match value.trim().strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
            _ if is_toggle => Value::Flag(flag.unwrap_or(true)),
            Some(items) if items.contains('"') || items.is_empty() => {
                Value::List(items.split('"').skip(1).step_by(2).map(|item| self.task.parameterise(item)).collect())
            }
            _ => Value::Text(self.task.parameterise(value)),
        }
    }

    fn node_meant<'a>(&self, target: &str, wanted: Wanted, page: &'a Observation) -> Result<NodeRef<'a>, String> {
        let target = target.trim();
        let bracketed = target.strip_prefix('[').and_then(|rest| rest.split(']').next());
        if let Ok(number) = bracketed.unwrap_or(target).parse() {
            return self.visit.references.node(number, page).ok_or(format!("there is no [{number}] on this page"));
        }
        match page.find(&Query::Name(target.into()), wanted, None).map(|found| self.narrow(found.nodes)).as_deref() {
            Some([only]) => Ok(*only),
            Some([_, _, ..]) => Err(format!("several things match {}; give its number", quote(target))),
            _ => Err(format!("nothing on the page matches {}; give a number from the page", quote(target))),
        }
    }
}

//! A goal's value that the page had chosen already needs no step today, and will need one for another value.

use crate::page::{Description, Field, NodeRef, Role, Wanted, fit, fold};
use crate::state::{Landmark, Run, Taken};
use crate::task::{Step, Value, Verb, placeholders};

/// Before a press: a fill for each field of its form that holds such a value. The route gets them if the press writes.
pub fn note(run: &mut Run, step: &Step, target: Option<NodeRef>) {
    let is_press = (step.verb() == Verb::Click || step.activates()) && !run.script.is_nested();
    let Some((button, taken)) = target.filter(|_| is_press).zip(run.attempt.taken.as_ref()) else { return };
    let is_used = |name: &&str| {
        let steps = run.route.steps.iter().map(|taken| &taken.step).chain([step]).chain(run.script.later());
        steps.flat_map(Step::walk).flat_map(Step::templates).flat_map(placeholders).any(|used| used == *name)
    };
    let fill = |name: &str| {
        let (step, name) = fill_for(button, name, &run.task.params.get(name)?.to_string())?;
        Some(Taken {
            step,
            seen: Landmark {
                path: taken.seen.path.clone(),
                name: name.map(|it| run.task.parameterise(&it)),
                ..Landmark::default()
            },
            by_person: taken.by_person,
            signs_in: false,
            from: None,
        })
    };
    let named = run.task.goal.iter().flat_map(|goal| placeholders(goal));
    run.attempt.presets = named.filter(|name| !is_used(name)).filter_map(fill).collect();
}

/// Also gives the name of a radio button that says more than the value, such as its price.
fn fill_for(button: NodeRef, name: &str, value: &str) -> Option<(Step, Option<String>)> {
    let (value, placeholder) = (Some(fold(value)).filter(|value| !value.is_empty())?, format!("{{{{{name}}}}}"));
    let holds_it = |node: &NodeRef| match node.role() {
        Role::Radio => node.is_ticked() && fit(&node.display_name(), &value).is_some(),
        role => !role.is_toggle() && Field::of(*node).is_some_and(|field| fold(&field.shown()) == value),
    };
    let is_sent = |node: &NodeRef| node.is_usable_field() && !node.is_disabled() && node.form() == button.form();
    let mut fields = button.page.nodes().filter(is_sent).filter(holds_it);
    let field = fields.next().filter(|_| fields.next().is_none())?;
    let is_radio = field.role() == Role::Radio;
    let Description { name, within } = field.describe(if is_radio { Wanted::Toggle } else { Wanted::Field }, &[])?;
    let fill = if is_radio {
        Step::fill(&placeholder, Value::Flag(true))
    } else {
        Step::fill(&name, Value::Text(placeholder))
    };
    // A page's words must not be read as a placeholder.
    let is_text = !name.contains("{{") && !within.as_ref().is_some_and(|text| text.contains("{{"));
    let glossed = Some(field.display_name()).filter(|name| is_radio && fold(name) != value);
    is_text.then_some((Step { within, ..fill }, glossed))
}

//! What a task must be beyond its syntax: within the limits, and with a value for every name that it uses.

use std::collections::BTreeMap;

use super::refusal::{TaskError, nearest, refuse};
use super::{Action, Color, Expect, Risk, Step, Task, Value, Verb, placeholders};

/// A run's checkpoint holds its steps, and the browser has 10 MiB for it.
pub const MAX_STEPS: usize = 10_000;
/// Of all of a run's loops together.
pub const MAX_ROUNDS: usize = 2000;
/// Of `if` and `for_each` within each other.
const MAX_DEPTH: usize = 5;
const MAX_SECRETS: usize = 100;
/// A long parameter that is used many times makes a small file a huge task.
const MAX_FILLED_BYTES: usize = 16 << 20;

/// The names that earlier steps have given values to, each with the verb that did.
pub(super) type Names<'a> = BTreeMap<&'a str, Verb>;

fn depth(step: &Step) -> usize {
    step.blocks().into_iter().map(|(_, steps)| 1 + steps.iter().map(depth).max().unwrap_or(0)).max().unwrap_or(0)
}

/// The limits that hold for a macro's steps too.
pub fn check_shape<'a>(steps: impl Iterator<Item = &'a Step> + Clone) -> Result<(), TaskError> {
    if steps.clone().flat_map(Step::walk).count() > MAX_STEPS {
        return refuse("steps", format!("there may be {MAX_STEPS} at most; `surefoot batch` runs a task many times"));
    }
    match steps.map(depth).max() {
        Some(depth) if depth > MAX_DEPTH => {
            refuse("steps", format!("\"if\" and \"for_each\" may be nested {MAX_DEPTH} deep at most"))
        }
        _ => Ok(()),
    }
}

impl Task {
    pub(super) fn check_size(&self) -> Result<(), TaskError> {
        check_shape(self.sign_in.iter().chain(&self.steps))?;
        if self.secrets.len() > MAX_SECRETS {
            return refuse("secrets", format!("a task may have {MAX_SECRETS} at most"));
        }
        let own = [&self.url].into_iter().chain(&self.goal).chain(&self.files).map(String::as_str);
        let steps = self.all_steps().flat_map(Step::templates);
        self.check_filled_size("params", own.chain(steps).chain(self.expect.iter().flat_map(Expect::templates)))
    }

    fn check_filled_size<'a>(&self, place: &str, templates: impl Iterator<Item = &'a str>) -> Result<(), TaskError> {
        let mut values = templates.flat_map(placeholders).filter_map(|name| self.params.get(name));
        match values.try_fold(MAX_FILLED_BYTES, |room, value| room.checked_sub(value.to_string().len())) {
            Some(_) => Ok(()),
            None => refuse(place, format!("what fills the placeholders may be {} MiB in all", MAX_FILLED_BYTES >> 20)),
        }
    }

    pub(super) fn check(&self) -> Result<(), TaskError> {
        if self.budget == Some(0) {
            return refuse("budget", "must be 1 or more");
        }
        if self.payments == 0 || (self.payments > 1 && !self.allow.contains(&Risk::Pay)) {
            return refuse("payments", "must be 1 or more, and goes with \"allow\": [\"pay\"]");
        }
        if let Some(name) = self.secrets.keys().find(|name| self.params.contains_key(*name)) {
            return refuse(format!("secrets.{name}"), "is also the name of a parameter");
        }
        let mut names = Names::new();
        self.check_placeholders("goal", self.goal.as_deref(), &names)?;
        let credentials = self.http_auth.iter().flat_map(|it| [&*it.user, &it.password]);
        self.check_placeholders("http_auth", credentials, &names)?;
        if self.sign_in.first().is_some_and(|first| !matches!(first.verb(), Verb::Fill | Verb::Click)) {
            return refuse("sign_in[0]", "must be a fill or a click, since its target is the sign that the page asks");
        }
        if let Some(index) = self.sign_in.iter().position(|step| step.binds().is_some() || step.verb() == Verb::If) {
            return refuse(format!("sign_in[{index}]"), "a sign-in has no read, extract, if or for_each");
        }
        self.check_steps("sign_in", &self.sign_in, &mut names)?;
        self.check_steps("steps", &self.steps, &mut names)?;
        match &self.expect {
            _ if self.steps.is_empty() && self.goal.is_none() => refuse("the task", "needs steps, fields or a goal"),
            None => Ok(()),
            Some(expect) => {
                self.check_placeholders("expect", expect.templates(), &names)?;
                self.check_expect("expect", expect)
            }
        }
    }

    fn check_steps<'a>(&self, key: &str, steps: &'a [Step], names: &mut Names<'a>) -> Result<(), TaskError> {
        for (index, step) in steps.iter().enumerate() {
            let place = format!("{key}[{index}]");
            let is_loop = step.verb() == Verb::ForEach;
            if is_loop {
                self.check_list(&place, step.subject(), names)?;
            }
            self.check_placeholders(&place, step.templates().into_iter().skip(is_loop.into()), names)?;
            if let Some(condition) = step.condition() {
                self.check_expect(&place, condition)?;
                if condition.color.is_some() {
                    return refuse(
                        place,
                        "only the task's own \"expect\" takes a screenshot, so only it has \"color\"",
                    );
                }
            }
            if let Some(name) = step.binds() {
                let is_taken = names.get(name).is_some_and(|verb| is_loop || *verb != step.verb());
                if self.params.contains_key(name) || self.secrets.contains_key(name) || is_taken {
                    return refuse(place, format!("\"{name}\" is the name of a parameter, a secret or another value"));
                }
                names.insert(name, step.verb());
            }
            for (key, steps) in step.blocks() {
                self.check_steps(&format!("{place}.{key}"), steps, names)?;
            }
            if let Action::ForEach(each) = &step.action {
                names.remove(each.item.as_str());
            }
        }
        Ok(())
    }

    fn check_list(&self, place: &str, template: &str, names: &Names) -> Result<(), TaskError> {
        let name = placeholders(template).next().unwrap_or_default();
        match self.whole_param(template).map(|list| list.rows().len()) {
            Some(count) if count > MAX_ROUNDS => refuse(place, format!("a loop may have {MAX_ROUNDS} rounds at most")),
            Some(_) => Ok(()),
            None if names.get(name) == Some(&Verb::Extract) => Ok(()),
            None => refuse(place, "\"for_each\" takes {{NAME}}, of a list parameter or of an earlier \"extract\""),
        }
    }

    fn check_expect(&self, place: &str, expect: &Expect) -> Result<(), TaskError> {
        self.check_filled_size(place, expect.templates())?;
        if expect.templates().next().is_none() {
            return refuse(place, "needs one of text, url, selector, gone and download");
        }
        if expect.within.is_some() && expect.text.is_none() && expect.gone.is_none() {
            return refuse(format!("{place}.in"), "needs text or gone");
        }
        if expect.templates().any(|template| self.render(template).to_string().trim().is_empty()) {
            return refuse(place, "an empty text would be true of any page");
        }
        match &expect.color {
            Some(color) if Color::parse(color).is_none() => {
                refuse("expect.color", "must be green, red or a hex colour such as #1a9340")
            }
            Some(_) if expect.text.is_none() && expect.selector.is_none() => {
                refuse("expect.color", "needs text or selector, to say where the colour is")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_placeholders<'a>(
        &self,
        place: &str,
        templates: impl IntoIterator<Item = &'a str>,
        names: &Names,
    ) -> Result<(), TaskError> {
        for name in templates.into_iter().flat_map(placeholders) {
            if names.get(name) == Some(&Verb::Extract) || matches!(self.params.get(name), Some(Value::Rows(_))) {
                return refuse(place, format!("{{{{{name}}}}} is a list of rows, which only \"for_each\" can use"));
            }
            if !self.knows(name) && !names.contains_key(name) {
                let known = self.params.keys().chain(self.secrets.keys()).map(String::as_str);
                let hint = nearest(name, known.chain(names.keys().copied()));
                let hint = hint.map(|near| format!("; did you mean {{{{{near}}}}}?")).unwrap_or_default();
                let cause = "is in neither params nor secrets, and no earlier step reads it";
                return refuse(place, format!("{{{{{name}}}}} {cause}{hint}"));
            }
        }
        Ok(())
    }
}

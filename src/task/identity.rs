//! What makes two tasks the same job: what they do, and not how they are checked, limited or written down.

use serde_json::{Value as Json, json};

use super::{Action, Step, Task, Value, Verb, placeholders};

impl Task {
    /// With the parameters filled in.
    pub fn identity(&self) -> Json {
        let goal = || json!([self.goal.as_ref().map(|goal| self.render(goal).to_string()), self.params]);
        let step = |step: &Step| describe(step, &|template| self.render(template).to_string());
        json!([self.url, if self.steps.is_empty() { goal() } else { self.steps.iter().filter_map(step).collect() }])
    }

    /// The identity less the lists that parameters give to loops, if there are any.
    pub fn identity_without_lists(&self) -> Option<Json> {
        let lists =
            self.all_steps().filter(|step| step.verb() == Verb::ForEach).flat_map(|it| placeholders(it.subject()));
        let names = Vec::from_iter(lists.filter(|name| self.params.contains_key(*name)));
        (!names.is_empty()).then(|| {
            let mut task = self.clone();
            task.params.retain(|name, _| !names.contains(&name.as_str()));
            task.identity()
        })
    }

    /// The same for any values of the parameters, and without the address.
    pub fn pattern(&self) -> Json {
        let step = |step: &Step| describe(step, &str::to_owned);
        if self.steps.is_empty() { json!(self.goal) } else { self.steps.iter().filter_map(step).collect() }
    }
}

/// Stores keep digests of this, so it must stay as it is.
fn describe(step: &Step, render: &dyn Fn(&str) -> String) -> Option<Json> {
    let flag = match &step.action {
        Action::Read { .. } | Action::Hover { .. } | Action::Extract { .. } => return None,
        Action::Expect(_) | Action::Pause { .. } => return None,
        Action::Fill { value: Value::Flag(flag), .. } => Some(flag.to_string()),
        _ => None,
    };
    let manner = Some(step.manner()).filter(|manner| !manner.is_empty());
    let own = [step.verb().to_string()].into_iter().chain(step.templates().into_iter().map(render)).chain(flag);
    let block = |(_, steps): (_, &[Step])| steps.iter().filter_map(|step| describe(step, render)).collect();
    Some(own.chain(manner).map(Json::from).chain(step.blocks().into_iter().map(block)).collect())
}

#[test]
fn a_job_is_known_by_what_it_does() {
    let identity = |rest: &str| {
        let json = format!(r#"{{"url": "https://a.test/", {rest}}}"#);
        Task::parse(&json, None).unwrap().identity().to_string()
    };
    let form = identity(r#""fields": {"Name": "Ada", "News": true}, "submit": "Invite", "expect": {"text": "Sent"}"#);
    let steps = r#""params": {"who": "Ada"}, "patience": 1, "expect": {"url": "/sent"}, "steps": [
        {"fill": "Name", "value": "{{who}}"}, {"fill": "News", "value": true}, {"click": "Invite"},
        {"read": "Receipt", "as": "receipt"}]"#;
    assert_eq!(form, r#"["https://a.test/",[["fill","Name","Ada"],["fill","News","true"],["click","Invite"]]]"#);
    assert_eq!(identity(steps), form);
    for (old, new) in [("Ada", "Bo"), ("true", "false"), ("Invite", "Revoke")] {
        assert_ne!(identity(&steps.replace(old, new)), form);
    }
}

//! When a macro is used, and how values become its parameters.

use serde_json::json;
use surefoot::learn::{Choice, Macro};
use surefoot::plan::Lesson;
use surefoot::state::Taken;
use surefoot::task::Step;

use crate::story::parse;

#[test]
fn a_macro_is_used_only_above_seventy_percent() {
    let task = parse(&json!({ "url": "https://library.test/", "goal": "Renew" }));
    let recall = |successes: u32, failures: u32| {
        let known = json!({
            "version": 1, "site": "https://library.test", "goal": "Renew", "taught_by": "model",
            "steps": [{ "do": { "click": "Renew" } }], "expect": { "text": "Renewed" },
            "successes": successes, "failures": failures, "succeeded_at": 0,
        });
        serde_json::from_value::<Macro>(known).unwrap().recall(&task, Choice::Goal)
    };

    for (successes, failures) in [(1, 0), (3, 1), (71, 29), (u32::MAX, 1)] {
        assert!(recall(successes, failures).is_ok(), "{successes} to {failures}");
    }
    for (successes, failures) in [(0, 0), (1, 1), (2, 1), (u32::MAX, u32::MAX)] {
        assert!(recall(successes, failures).is_err(), "{successes} to {failures}");
    }
    assert!(recall(7, 3).unwrap_err().contains("only 7 of 10 runs"));
}

#[test]
fn values_become_placeholders_only_as_whole_words() {
    let params = json!({ "item": "Blue mug", "color": "Blue", "count": "2", "city": "Zürich", "key": "item" });
    let task = parse(&json!({ "url": "https://library.test/", "goal": "Buy {{item}}", "params": params }));

    for (text, template) in [
        ("Blue mug", "{{item}}"),
        ("Add blue mug, or a Blue cup", "Add {{item}}, or a {{color}} cup"),
        ("Bluebell and SkyBlue", "Bluebell and SkyBlue"),
        ("2", "{{count}}"),
        ("Page 2", "Page 2"),
        ("→ Zürich ←", "→ {{city}} ←"),
        ("{{item}}", "{{item}}"),
        // A whole value in another case must be typed as it was given.
        ("BLUE", "BLUE"),
        ("", ""),
    ] {
        assert_eq!(task.parameterise(text), template);
    }
}

#[test]
fn a_parameter_that_no_step_sets_keeps_the_value_that_it_was_taught_with() {
    let recall = |fixed: serde_json::Value, url: &str, delivery: &str| {
        let known = json!({
            "version": 1, "site": "https://shop.test", "goal": "Order by {{delivery}}", "taught_by": "task", "fixed": fixed,
            "steps": [{ "do": { "click": "Order" } }], "expect": { "text": "Sent by {{delivery}}" },
            "successes": 1, "failures": 0, "succeeded_at": 0,
        });
        let task = parse(&json!({ "url": url, "goal": "Order by {{delivery}}", "params": { "delivery": delivery } }));
        serde_json::from_value::<Macro>(known).unwrap().recall(&task, Choice::Goal).map(drop)
    };
    let (standard, home) = (json!({ "delivery": "Standard" }), "https://shop.test/");

    assert_eq!(recall(standard.clone(), home, "standard"), Ok(()));
    assert!(recall(standard.clone(), home, "Express").unwrap_err().contains("works only for \"Standard\""));
    assert_eq!(recall(standard, "https://shop.test/?by=Next%20day", "Next day"), Ok(()));
    assert!(recall(json!({}), home, "Standard").unwrap_err().contains("taught again"));
}

fn learned(goal: &str, steps: serde_json::Value, sign_ins: &[usize]) -> Macro {
    let task = json!({
        "url": "https://club.test/login?next=%2F#/list", "goal": goal, "params": { "user": "clerk" }, "steps": steps,
        "expect": { "text": "Done" },
    });
    let task = parse(&task);
    let taken = |(index, step): (usize, &Step)| {
        let (step, signs_in) = (step.clone(), sign_ins.contains(&index));
        Taken { step, seen: Default::default(), by_person: true, signs_in, from: None }
    };
    let lesson = Lesson {
        goal: goal.into(),
        start: Some(task.url.clone()),
        is_complete: true,
        replayed: None,
        why_not: None,
        examples: Default::default(),
        route: task.steps.iter().enumerate().map(taken).collect(),
        sign_in: Vec::new(),
        http_auth: None,
        expect: task.expect.clone().unwrap(),
        has_used_model: false,
        needed_screenshots: false,
    };
    Macro::from_lesson(&lesson, &task, 0).unwrap()
}

#[test]
fn a_sign_in_is_set_apart_unless_it_matters_who_is_signed_in() {
    let click = |name: &str| json!({ "click": name });
    let (user, enter) = (json!({ "fill": "User", "value": "{{user}}" }), click("Enter"));
    for (goal, steps, sign_ins, apart) in [
        ("Renew", json!([click("Log in"), user, enter, click("Renew")]), &[2][..], 3),
        ("Renew", json!([click("Basket"), user, enter, click("Renew")]), &[2], 2),
        ("Renew as {{user}}", json!([user, enter, click("Renew")]), &[1], 0),
        ("Sign in", json!([user, enter]), &[1], 0),
        ("Renew", json!([click("Log out"), user, enter, click("Renew")]), &[2], 0),
        ("Renew", json!([user, enter, click("Switch"), user, enter, click("Renew")]), &[1, 4], 0),
    ] {
        let known = learned(goal, steps.clone(), sign_ins);
        assert_eq!(known.sign_in.len(), apart, "{steps}");
        assert_eq!(known.sign_in.len() + known.steps.len(), steps.as_array().unwrap().len());
        assert_eq!(known.url(), "https://club.test/login?next=%2F#/list");
    }
}

#[test]
fn an_edit_approves_nothing_and_starts_the_counts_afresh() {
    let mut known = Macro { failures: 5, ..learned("Renew", json!([{ "click": "Renew" }]), &[]) };
    known.steps[0].by_person = false;
    let mut edit = known.as_edit();
    edit.goal = "Prolong".into();
    assert_eq!(known.edited(edit.clone(), 0).unwrap().failures, 5);

    edit.steps.push(serde_json::from_value(json!({ "step": { "click": "Pay" }, "was": null, "path": null })).unwrap());
    let edited = known.edited(edit.clone(), 0).unwrap();
    assert!(edited.is_reliable() && edited.steps.iter().all(|step| !step.by_person));

    edit.url = "https://other.test/".into();
    assert!(known.edited(edit, 0).unwrap_err().contains("keeps to its site"));
}

//! Task files: what is accepted, and how the rest is refused.

use serde_json::{Value, json};
use surefoot::task::{Key, Task};

use crate::story::parse;

/// A valid task, with these keys added or replaced.
fn task_with(changes: Value) -> Value {
    let mut task =
        json!({ "url": "https://shop.test/", "steps": [{ "click": "Save" }], "expect": { "text": "Saved" } });
    task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    task
}

#[track_caller]
fn assert_refused(changes: Value, place: &str, cause: &str) {
    let error = Task::parse(&task_with(changes).to_string(), None).unwrap_err();
    assert!(error.place.starts_with(place) && error.cause.contains(cause), "{error}");
}

#[test]
fn fields_keep_the_files_order_and_the_defaults_are_the_contracts() {
    let json = r#"{"url": "https://a.test/x", "fields": {"Zip": 1, "Age": 2}, "submit": "Go", "expect": {"url": "y"}}"#;

    let task = Task::parse(json, None).unwrap();

    assert_eq!(task.steps.iter().map(|step| step.subject()).collect::<Vec<_>>(), ["Zip", "Age", "Go"]);
    assert_eq!((task.budget, task.patience_ms, task.recover, task.repeatable), (None, 10_000, true, false));
    assert_eq!(task.origins, ["https://a.test"]);
}

#[test]
fn a_byte_order_mark_is_skipped() {
    let task = task_with(json!({}));

    assert_eq!(Task::parse(&format!("\u{feff}{task}"), None), Ok(parse(&task)));
}

#[test]
fn an_unknown_key_is_refused_with_the_nearest_named() {
    assert_refused(json!({ "bugdet": 3 }), "bugdet", r#"unknown key "bugdet"; did you mean "budget"?"#);
    assert_refused(json!({ "expect": { "colour": "green" } }), "expect.colour", r#"did you mean "color"?"#);
    assert_refused(json!({ "steps": [{ "Click": "Save" }] }), "steps[0].Click", r#"did you mean "click"?"#);
}

#[test]
fn broken_json_is_refused_by_line_and_column() {
    assert!(Task::parse("{\n  \"url\": ,\n}", None).unwrap_err().place.contains("line 2 column 10"));
    assert!(Task::parse(&format!("{} {{}}", task_with(json!({}))), None).unwrap_err().cause.contains("trailing"));
}

#[test]
fn what_an_editor_or_a_script_leaves_is_named() {
    for (json, cause) in [
        ("", "it is empty"),
        ("{\"url\": \"ht", "cut short"),
        ("{\"budget\": 20.0}", "a whole number, with no quotes or point"),
        ("{\"patience\": \"5\"}", "a number, with no quotes"),
        ("{\"patience\": NaN}", "no NaN"),
        ("{“url”: 1}", "straight double quotes"),
        ("{ // mine\n}", "no comments"),
    ] {
        let error = Task::parse(json, None).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn a_label_given_twice_is_refused() {
    let json = r#"{"url": "https://a.test/", "fields": {"Name": "A", "Name": "B"}, "expect": {"text": "x"}}"#;

    assert!(Task::parse(json, None).unwrap_err().cause.contains("given twice"));
}

#[test]
fn a_bad_step_is_refused_by_its_place() {
    for (step, cause) in [
        (json!({}), "a step needs one of"),
        (json!("Save"), "a step, such as"),
        (json!({ "fill": "Name" }), r#""fill" needs "value""#),
        (json!({ "fill": "Name", "value": {} }), "a value is text"),
        (json!({ "fill": "Parcel", "value": 9.4001e21 }), "put it in quotes"),
        (json!({ "drag": "Card" }), r#""drag" needs "to""#),
        (json!({ "click": "Save", "value": 1 }), r#""value" does not go with "click""#),
        (json!({ "click": "Save", "hover": "Menu" }), r#""hover" does not go with "click""#),
        (json!({ "click": "Save", "count": 9 }), "repeat the step"),
        (json!({ "click": "" }), "empty name"),
        (json!({ "press": "Entre" }), "is not a key"),
    ] {
        assert_refused(json!({ "steps": [{ "click": "Open" }, step] }), "steps[1]", cause);
    }
}

#[test]
fn a_task_that_could_not_be_run_or_judged_is_refused() {
    assert_refused(json!({ "url": "file:///notes.html" }), "url", "not an http");
    assert_refused(json!({ "budget": 0 }), "budget", "1 or more");
    assert_refused(json!({ "patience": -1 }), "patience", "from 0");
    assert_refused(json!({ "submit": "Go" }), "steps", "cannot be combined");
    assert_refused(json!({ "expect": null }), "expect", "missing");
    assert_refused(json!({ "expect": { "text": " " } }), "expect", "true of any page");
    assert_refused(json!({ "expect": { "text": "x", "color": "mauve" } }), "expect.color", "must be green, red");
    assert_refused(json!({ "expect": { "url": "x", "color": "red" } }), "expect.color", "needs text or selector");
}

#[test]
fn a_placeholder_needs_a_value_and_a_secret_stays_out_of_the_url() {
    let misspelt = json!({ "params": { "item": "Mug" }, "steps": [{ "click": "{{itme}}" }] });
    assert_refused(misspelt, "steps[0]", "did you mean {{item}}?");
    assert_refused(json!({ "secrets": { "key": {} }, "url": "https://shop.test/?k={{key}}" }), "url", "a secret");
}

fn with_param(value: &str) -> Task {
    parse(&task_with(json!({ "params": { "it": value }, "secrets": { "pin": {} } })))
}

#[test]
fn a_parameter_is_never_read_as_a_placeholder() {
    let text = with_param("{{pin}}").render("Say {{it}}");

    assert_eq!((text.to_string().as_str(), text.has_secret()), ("Say {{pin}}", false));
}

#[test]
fn a_parameter_stays_text_in_a_selector() {
    assert_eq!(with_param("a\"], b").render_selector("[title=\"{{it}}\"]"), r#"[title="a\22 \5d \2c \20 b"]"#);
}

#[test]
fn a_parameter_stays_one_part_of_a_url_unless_it_is_the_url() {
    let url = |value, template| with_param(value).render_url(template).to_string();

    assert_eq!(url("a/b?c&d=é#", "/find?q={{it}}"), "/find?q=a%2Fb%3Fc%26d%3D%C3%A9%23");
    assert_eq!(url("https://shop.test/a?b", "{{it}}"), "https://shop.test/a?b");
}

#[test]
fn keys_are_read_as_people_write_them() {
    assert_eq!(Key::parse("return"), Some(Key::named("Enter")));
    assert_eq!(Key::parse("Space"), Some(Key::named(" ")));
    assert_eq!(Key::parse("Ctrl+Shift+f5"), Some(Key { control: true, shift: true, ..Key::named("F5") }));
    assert_eq!(Key::parse("Control++"), Some(Key { control: true, ..Key::named("+") }));
    assert_eq!(Key::parse("Ctrl + a"), Some(Key { control: true, ..Key::named("a") }));
    for text in ["", "F13", "F05", "Hyper+a", "Control+"] {
        assert_eq!(Key::parse(text), None, "{text}");
    }
}

#[test]
fn keys_are_sent_as_a_us_keyboard_sends_them() {
    assert_eq!((Key::typing('@').shift, Key::typing('@').codes()), (true, ("Digit2".into(), 50)));
    assert_eq!(Key::typing('é').codes(), (String::new(), 0));
    assert_eq!(Key::parse("Control+a").unwrap().text(), None);
}

#[test]
fn a_chore_that_could_not_work_is_refused_before_it_starts() {
    let each = |list: &str, steps: Value| json!({ "for_each": list, "as": "one", "steps": steps });
    let (save, read) = (json!({ "click": "Save" }), json!({ "read": "Total", "as": "total" }));
    let nested = (0..6).fold(save.clone(), |inner, _| json!({ "if": { "text": "Due" }, "then": [inner] }));
    for (changes, place, cause) in [
        (json!({ "steps": [{ "click": "{{total}}" }, read] }), "steps[0]", "{{total}}"),
        (json!({ "params": { "total": "1" }, "steps": [read] }), "steps[0]", "is the name of a parameter"),
        (json!({ "steps": [each("{{rows}}", json!([save]))] }), "steps[0]", "an earlier \"extract\""),
        (
            json!({ "params": { "all": vec!["a"; 2001] }, "steps": [each("{{all}}", json!([save]))] }),
            "steps[0]",
            "2000 rounds at most",
        ),
        (
            json!({ "steps": [{ "extract": "Orders", "as": "rows" }, { "click": "{{rows}}" }] }),
            "steps[1]",
            "only \"for_each\" can use",
        ),
        (json!({ "steps": [nested] }), "steps", "nested 5 deep at most"),
        (json!({ "sign_in": [{ "press": "Enter" }] }), "sign_in[0]", "must be a fill or a click"),
        (json!({ "sign_in": [save, read] }), "sign_in[1]", "a sign-in has no read"),
        (json!({ "expect": { "url": "done", "in": "Ada" } }), "expect.in", "needs text or gone"),
    ] {
        assert_refused(changes, place, cause);
    }
}

//! The sites that the simulator makes from tasks.

use serde_json::json;
use surefoot::fixture::{CannotSimulate, Fault, Site};

use crate::story::{form, parse, play, steps};

#[test]
fn the_same_faults_give_the_same_run() {
    let once = || play(form("Continue"), [Fault::DeadClicks(2), Fault::Carousel(700), Fault::Polling(900)]);
    let (first, second) = (once(), once());

    assert_eq!(first.report, second.report);
    assert_eq!(first.driver.screenshot(), second.driver.screenshot());
}

#[test]
fn each_kind_of_value_gets_a_control_and_a_secret_stays_a_name() {
    let task = parse(&json!({
        "url": "https://library.test/",
        "params": { "topics": ["Maps", "Poetry"] },
        "secrets": { "pin": { "env": "PIN" } },
        "steps": [
            { "fill": "Born", "value": "1815-12-10" },
            { "fill": "Notes", "value": "One\nTwo" },
            { "fill": "Topics", "value": "{{topics}}" },
            { "fill": "Reminders", "value": false },
            { "fill": "css=#copies", "value": 2 },
            { "fill": "PIN", "value": "{{pin}}" },
            { "press": "Enter" },
        ],
        "expect": { "text": "Saved" },
    }));

    let story = play(task, []);

    story.completes();
    let sent: Vec<_> = story.driver.commits()[0].iter().map(|(_, value)| value).collect();
    assert_eq!(sent, ["1815-12-10", "One\nTwo", "Maps\nPoetry", "false", "2", "{{pin}}"]);
}

#[test]
fn clicks_may_be_scoped_repeated_and_confirmed() {
    let clicks = json!([
        { "click": "Add", "in": "Blue mug" },
        { "click": "Add", "in": "Red mug" },
        { "click": "More", "until": "Teapot" },
        { "click": "Next" },
        { "click": "Next", "confirm": true },
    ]);

    play(steps(clicks, "Ordered"), []).completes();
}

#[test]
fn each_kind_of_expectation_can_be_met() {
    let expectations = [
        json!({ "text": "A long sentence, with punctuation, that is wider than the window. ".repeat(4) }),
        json!({ "text": "Grüße 👋", "color": "#1a4fd0" }),
        json!({ "selector": ".done", "color": "red" }),
        json!({ "url": "/thanks" }),
        json!({ "gone": "Draft" }),
        json!({ "download": "receipt.pdf" }),
    ];
    for expect in expectations {
        play(parse(&json!({ "url": "https://library.test/", "submit": "Save", "expect": expect })), []).completes();
    }
}

#[test]
fn what_cannot_be_simulated_is_refused_by_its_place() {
    let refusal = |list| Site::for_task(&steps(list, "Saved")).unwrap_err();

    let hover = refusal(json!([{ "click": "Menu" }, { "hover": "Account" }]));
    assert_eq!(hover, CannotSimulate::Step(1, "hover \"Account\"".into()));
    assert_eq!(refusal(json!([{ "fill": "Name", "value": "Ada" }])), CannotSimulate::NoSubmit(0));
}

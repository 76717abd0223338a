//! The search for a way to fill a field, on fields that misbehave, and the model's help with a step that is stuck.

use std::cell::RefCell;
use std::rc::Rc;

use serde_json::{Value, json};
use surefoot::fixture::{FixtureDriver, Input, Quirk, Site, Then};
use surefoot::plan::{Command, Decision, Move};
use surefoot::state::{Source, Status};
use surefoot::task::{Color, Risk, Task};

use crate::story::{Story, play_on, steps};

fn site(input: Input, first: &str, button: &str) -> Site {
    let site = Site::new("https://library.test/", "Order").field("Amount", input, first);
    site.button(button, &[], Then::Submit).confirming("Thank you", Color::Green)
}

fn order(value: &str, button: &str) -> Value {
    json!([{ "fill": "Amount", "value": value }, { "click": button }])
}

fn fill(quirk: Quirk, first: &str, value: &str) -> Story {
    play_on(site(Input::Odd(quirk), first, "Save"), steps(order(value, "Save"), "Thank you"), [])
}

fn sizes() -> Quirk {
    Quirk::ListOnly(["Large box", "Large", "Small"].map(String::from).into())
}

#[test]
fn another_way_takes_over_where_the_likeliest_does_not_work() {
    for (quirk, first, value, stored) in [
        (Quirk::DeafToKeys, "", "Two dozen", "Two dozen"),
        (Quirk::Till, "", "1250", "1250.00"),
        (Quirk::Counter(1), "2", "5", "5"),
        (Quirk::Counter(5), "20", "5", "5"),
        (sizes(), "", "Large", "Large"),
        (Quirk::Slider(vec![("ArrowUp", 2), ("ArrowDown", -2)]), "10", "4", "4"),
        (Quirk::Slider(vec![("ArrowRight", -1), ("ArrowLeft", 1), ("ArrowUp", 1)]), "10", "14", "14"),
    ] {
        let story = fill(quirk.clone(), first, value);

        story.completes();
        assert_eq!(story.driver.commits()[0], [("Amount".into(), stored.into())], "{quirk:?}");
    }
}

#[test]
fn a_far_value_is_reached_by_the_longest_stride() {
    let keys = vec![("ArrowRight", 1), ("ArrowLeft", -1), ("PageUp", 1000), ("PageDown", -1000)];
    let story = fill(Quirk::Slider(keys), "0", "90007");

    story.completes();
    assert_eq!(story.driver.commits()[0][0].1, "90007");
    assert!(story.driver.deliveries().len() < 10);
}

#[test]
fn nothing_is_sent_when_no_way_reaches_the_value() {
    for (quirk, value, reason) in [
        (Quirk::Counter(2), "5", "will not hold \"5\""),
        (Quirk::Slider(vec![]), "5", "will not hold \"5\""),
        (sizes(), "Medium", "has no option \"Medium\""),
    ] {
        let story = fill(quirk, "2", value);

        story.ends(Status::Blocked, reason);
        assert_eq!(story.driver.writes(), 0);
        assert!(story.driver.deliveries().len() < 20);
    }
}

/// The model gives these replies in turn, and then gives up. Also returns the goals that it was shown.
fn helped(site: Site, written: Value, replies: &[(Command, &str, &str)]) -> (Story, Vec<String>) {
    let (mut driver, goals) = (FixtureDriver::new(site, []), Rc::new(RefCell::new(Vec::new())));
    let moves =
        replies.iter().map(|&(action, target, value)| Move { action, target: target.into(), value: value.into() });
    let (mut moves, shown) = (moves.collect::<Vec<_>>().into_iter(), goals.clone());
    driver.model = Some(Box::new(move |briefing| {
        shown.borrow_mut().push(briefing.goal.clone());
        let give_up = Move { action: Command::GiveUp, target: String::new(), value: String::new() };
        Decision { actions: vec![moves.next().unwrap_or(give_up)], ..Decision::default() }
    }));
    let report = driver.run(Task { allow: [Risk::Send].into(), ..steps(written, "Thank you") });
    (Story { report, driver }, goals.take())
}

const DONE: (Command, &str, &str) = (Command::Done, "", "");

#[test]
fn a_model_makes_the_one_step_that_is_stuck_and_the_result_says_so() {
    let written = json!([{ "fill": "Quantity", "value": "3" }, { "click": "Save" }]);
    let (story, goals) = helped(site(Input::Line, "", "Save"), written, &[(Command::Fill, "Amount", "3"), DONE]);

    story.completes();
    assert_eq!(story.driver.commits()[0][0].1, "3");
    assert!(goals.iter().all(|goal| goal.contains("fill \"Quantity\" with \"3\"")), "{goals:?}");
    let sources: Vec<_> = story.report.trace.iter().map(|entry| entry.source).collect();
    assert_eq!(sources, [Source::Model, Source::Model, Source::Task]);
    assert!(story.report.trace[0].evidence.as_ref().unwrap().ends_with("the model was asked for this step"));
}

#[test]
fn a_helping_model_can_neither_change_the_value_nor_skip_the_step() {
    for replies in [&[(Command::Fill, "Amount", "4"), DONE][..], &[DONE], &[]] {
        let written = json!([{ "fill": "Quantity", "value": "3" }, { "click": "Save" }]);
        let (story, _) = helped(site(Input::Line, "", "Save"), written, replies);

        story.ends(Status::Blocked, "nothing on the page matches \"Quantity\"");
        assert!(story.driver.deliveries().is_empty());
    }
}

#[test]
fn a_helping_model_cannot_type_another_value() {
    let written = json!([{ "fill": "Quantity", "value": "3" }, { "click": "Save" }]);
    let replies = [(Command::Fill, "Amount", "3"), (Command::Type, "", "4"), DONE];
    let (story, _) = helped(site(Input::Line, "", "Save"), written, &replies);

    story.completes();
    assert_eq!(story.driver.commits()[0][0].1, "3");
    assert!(story.report.trace.iter().all(|entry| entry.action.to_string() != "type"));
}

#[test]
fn a_payment_needs_approval_once_a_model_has_had_a_hand_in_it() {
    let renamed_field = json!([{ "fill": "Quantity", "value": "3" }, { "click": "Pay now" }]);
    for (written, reply) in
        [(renamed_field, (Command::Fill, "Amount", "3")), (order("3", "Check out"), (Command::Click, "Pay now", ""))]
    {
        let (story, _) = helped(site(Input::Line, "", "Pay now"), written, &[reply, DONE]);

        story.ends(Status::Blocked, "may pay");
        assert_eq!(story.driver.writes(), 0);
    }
}

#[test]
fn no_model_is_asked_for_a_record_that_is_missing_or_shown_a_password() {
    for step in [json!({ "click": "Save", "in": "Ann Lee" }), json!({ "fill": "New password", "value": "hunter2" })] {
        let (story, goals) = helped(site(Input::Line, "", "Save"), json!([step]), &[]);

        story.ends(Status::Blocked, "nothing on the page matches");
        assert_eq!(goals, [""; 0]);
    }
}

//! Each way that a run can end.

use serde_json::json;
use surefoot::fixture::{Fault, Interruption, Site, Stage, Then, Widget};
use surefoot::guard::{Server, Verdict};
use surefoot::run::DriverKind;
use surefoot::state::{Source, Status};
use surefoot::task::{Color, Task};

use crate::story::{Story, form, parse, play, play_on, steps, the_form_as_asked};

fn sample(json: &str) -> Task {
    Task::parse(json, None).unwrap()
}

fn contact() -> Task {
    sample(include_str!("../../samples/contact.json"))
}

#[test]
fn two_empty_fields_take_four_observations() {
    let story = play(contact(), []);

    story.completes();
    assert_eq!(story.actions(), ["fill Name", "fill Email", "click Request a call"]);
    let report = story.report;
    assert_eq!((report.observations, report.driver), (4, DriverKind::Fixture));
    assert_eq!((report.server, report.verified_by), (Server::Accepted, Some(Source::Task)));
    assert!(report.trace.iter().all(|entry| entry.result == Some(Verdict::StateChanged) && entry.evidence.is_some()));
    assert!(report.in_doubt.is_empty() && report.screenshot.is_some());
    assert_eq!(report.visual.unwrap().mismatch, None);
}

#[test]
fn a_value_that_is_already_right_costs_nothing() {
    let story = play(sample(include_str!("../../samples/accessibility.json")), []);

    story.completes();
    assert_eq!(story.actions(), ["fill What do you need?", "click Send request"]);
    assert_eq!(story.report.observations, 3);
}

#[test]
fn a_budget_of_three_submits_and_cannot_verify() {
    let story = play(Task { budget: Some(3), ..contact() }, []);

    story.ends(Status::BudgetExhausted, "all 3 observations");
    assert_eq!((story.report.observations, story.driver.commits().len()), (3, 1));
    assert_eq!((story.report.server, story.report.visual), (Server::Accepted, None));
}

#[test]
fn a_budget_of_two_is_refused_before_any_action() {
    let story = play(Task { budget: Some(2), ..contact() }, []);

    story.ends(Status::BudgetExhausted, "the steps need 3 observations or more, and the budget is 2");
    assert_eq!((story.driver.deliveries().len(), story.driver.writes()), (0, 0));
}

#[test]
fn a_refused_write_is_unverified() {
    let story = play(form("Send"), [Fault::Refusal(422)]);

    story.ends(Status::Unverified, "the server refused POST /api/form with status 422");
    assert_eq!((story.report.server, story.report.in_doubt), (Server::Refused, vec![]));
}

#[test]
fn evidence_that_is_not_painted_is_a_visual_mismatch() {
    let story = play(form("Send"), [Fault::UnpaintedEvidence]);

    story.ends(Status::VisualMismatch, "not painted");
    assert!(story.report.screenshot.is_some() && story.report.visual.unwrap().mismatch.is_some());
}

#[test]
fn a_mismatch_ends_the_run_however_slow_the_screenshots_are() {
    play(form("Send"), [Fault::UnpaintedEvidence, Fault::Lag(400)]).ends(Status::VisualMismatch, "not painted");
}

#[test]
fn evidence_in_the_wrong_colour_is_a_visual_mismatch() {
    let site = Site::for_task(&form("Send")).unwrap().confirming("Thank you", Color::Red);

    play_on(site, form("Send"), []).ends(Status::VisualMismatch, "expected colour");
}

#[track_caller]
fn assert_keeps_the_trace_and_has_no_visual(story: &Story) {
    assert_eq!(story.actions(), ["fill Email", "fill Name", "click Send"]);
    assert_eq!(story.driver.commits(), [the_form_as_asked()]);
    assert_eq!(json!(story.report).get("visual"), None);
}

#[test]
fn a_failed_capture_is_a_screenshot_error_with_no_path() {
    let story = play(form("Send"), [Fault::FailedCaptures(u32::MAX)]);

    story.ends(Status::ScreenshotError, "could not be taken");
    assert_eq!(json!(story.report).get("screenshot"), Some(&json!(null)));
    assert_keeps_the_trace_and_has_no_visual(&story);
}

#[test]
fn an_invalid_image_is_a_screenshot_error_with_its_path() {
    let story = play(form("Send"), [Fault::InvalidCaptures(u32::MAX)]);

    story.ends(Status::ScreenshotError, "not a valid PNG");
    assert_eq!(story.report.screenshot.as_deref(), Some("screenshot.png"));
    assert_keeps_the_trace_and_has_no_visual(&story);
}

#[test]
fn a_capture_that_fails_once_is_taken_again() {
    play(form("Send"), [Fault::FailedCaptures(1), Fault::InvalidCaptures(1)]).completes();
}

#[test]
fn a_dead_button_is_stalled() {
    play(form("Continue"), [Fault::DeadClicks(u32::MAX)]).ends(Status::Stalled, "changed nothing in 3 attempts");
}

#[test]
fn a_missing_target_is_blocked_and_the_nearest_is_named() {
    let site = Site::new("https://library.test/", "Account").button("Delete account", &[], Then::Submit);

    let story = play_on(site, steps(json!([{ "click": "Delete" }]), "Deleted"), []);

    story.ends(Status::Blocked, "nothing on the page matches \"Delete\"; the nearest is \"Delete account\"");
    assert!(story.driver.deliveries().is_empty());
}

#[test]
fn two_equal_targets_are_blocked() {
    let site = Site::new("https://library.test/", "Loans");
    let site = site.button("Renew", &[], Then::Submit).button("Renew", &[], Then::Submit);

    let story = play_on(site, steps(json!([{ "click": "Renew" }]), "Renewed"), []);

    story.ends(Status::Blocked, "matches 2 things equally well");
    assert!(story.driver.deliveries().is_empty());
}

#[test]
fn a_question_is_declined_unless_the_step_approves_it() {
    let mut site = Site::for_task(&steps(json!([{ "click": "Delete" }]), "Deleted")).unwrap();
    let Widget::Button(button) = &mut site.controls[0].widget else { unreachable!() };
    button.question = Some("Delete for good?".into());

    let unapproved = play_on(site.clone(), steps(json!([{ "click": "Delete" }]), "Deleted"), []);
    unapproved.ends(Status::Blocked, "the page asked \"Delete for good?\"");
    assert_eq!(unapproved.driver.writes(), 0);

    play_on(site, steps(json!([{ "click": "Delete", "confirm": true }]), "Deleted"), []).completes();
}

#[test]
fn a_goal_that_nobody_can_plan_is_blocked() {
    let task = parse(&json!({ "url": "https://library.test/", "goal": "Renew my loans" }));

    play_on(Site::new(&task.url, "Loans"), task, []).ends(Status::Blocked, "no model");
}

#[test]
fn a_user_who_stops_the_run_gets_cancelled() {
    let story = play(form("Send"), [Fault::Interrupt { call: 8, stage: Stage::Before, with: Interruption::Cancel }]);

    story.ends(Status::Cancelled, "stopped");
    assert_eq!(story.driver.writes(), 0);
}

#[test]
fn a_crash_is_an_error_with_the_trace_so_far() {
    let story = play(form("Send"), [Fault::Interrupt { call: 8, stage: Stage::Before, with: Interruption::Crash }]);

    story.ends(Status::Error, "the browser has gone");
    assert_eq!(story.actions(), ["fill Email"]);
    assert_eq!(story.report.trace[0].result, Some(Verdict::Error));
}

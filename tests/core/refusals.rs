//! A refusal is a refusal however it comes, and words that deny the evidence are none.

use serde_json::json;
use surefoot::fixture::{Element, Excuse, Fault};
use surefoot::guard::{Fate, Server};
use surefoot::page::{Observation, Tone};
use surefoot::proof::{Aftermath, Answer, Expectation, complaints, failure_in};
use surefoot::state::Status;

use crate::story::{form, play, steps};

fn page(children: impl IntoIterator<Item = Element>) -> Observation {
    Observation::new(Element::new("body").children(children).into_snapshot("https://shop.test/", 40), vec![])
}

fn alert(words: &str, tone: Tone) -> Element {
    let mut alert = Element::new("div").attribute("role", "alert").text(words);
    alert.node.style.paper = tone;
    alert
}

fn shows(page: &Observation, expected: &str) -> bool {
    let task = steps(json!([{ "click": "Go" }]), expected);
    Expectation::new(task.expect.as_ref().unwrap(), &task, vec![expected.into()]).find(page, &[]).is_ok()
}

#[test]
fn a_refusal_with_a_good_status_ends_the_run_at_once() {
    for (excuse, words) in [
        (Excuse::InBody, "The list is full"),
        (Excuse::RedirectToSignIn, "sign-in"),
        (Excuse::Complaint, "could not be saved"),
    ] {
        let story = play(form("Save"), [Fault::QuietRefusal(excuse)]);

        story.ends(Status::Unverified, words);
        let report = story.report;
        assert_eq!(
            (report.server, report.writes[0].answer, report.failed_step),
            (Server::Refused, Fate::Refused, Some(3))
        );
        assert!(report.in_doubt.is_empty() && report.screenshot.is_some() && report.elapsed_ms < 2000, "{report:#?}");
    }
}

#[test]
fn a_body_reports_failure_in_the_common_conventions() {
    for (body, words) in [
        (json!({ "success": false, "data": { "message": "No room" } }), "No room"),
        (json!({ "ok": false, "error": "No room" }), "No room"),
        (json!({ "status": "error", "message": "<b>No room</b>" }), "No room"),
        (json!({ "code": 403, "msg": "No room" }), "No room"),
        (json!({ "errors": { "name": ["No room"] } }), "No room"),
        (json!([{ "data": {} }, { "errors": [{ "message": "No room" }] }]), "No room"),
        (json!({ "data": { "book": { "userErrors": [{ "message": "No room" }] } } }), "No room"),
        (json!({ "jsonrpc": "2.0", "id": 1, "error": { "code": -32000, "message": "No room" } }), "No room"),
        (json!({ "d": { "Success": false } }), ""),
    ] {
        assert_eq!(failure_in(&body.to_string()).as_deref(), Some(words), "{body}");
    }
    assert_eq!(failure_in(r#"431[{"error": "No room"}]"#).as_deref(), Some("No room"));
    assert!(
        Answer::of(422, r#"{"message": {"slug": ["Must be unique"]}}"#).failure().unwrap().contains("Must be unique")
    );
}

#[test]
fn a_good_answer_may_use_the_same_keys() {
    for body in [
        json!({ "error": null, "errors": [], "team": { "failed_jobs": 2, "is_public": false } }),
        json!({ "error": 0, "errors": { "name": [] } }),
        json!({ "error": { "code": 0, "message": "OK" } }),
        json!({ "success": true, "errors": ["One row was skipped"] }),
        json!({ "id": 5, "status": "failed" }),
        json!({ "id": 5, "name": "Backup", "error": "Disk full", "tries": 2, "owner": "ada" }),
        json!({ "status": false }),
        json!("error"),
    ] {
        assert_eq!(failure_in(&body.to_string()), None, "{body}");
    }
}

#[test]
fn evidence_is_whole_and_not_negated() {
    for (expected, shown, counts) in [
        ("Saved", "Unsaved changes", false),
        ("Saved", "Not saved", false),
        ("Saved", "No changes saved", false),
        ("0 items", "10 items", false),
        ("12", "Total 12.50", false),
        ("published", "The post has not yet been published.", false),
        ("Upload", "Upload failed", false),
        ("gespeichert", "Der Eintrag wurde nicht gespeichert", false),
        ("Saved", "No errors found. Saved", true),
        ("saved", "Invoice no 5 saved", true),
        ("Message sent", "Message sent - do not reply", true),
        ("not found", "Page not found", true),
        ("保存", "設定を保存しました", true),
    ] {
        assert_eq!(shows(&page([Element::new("p").text(shown)]), expected), counts, "{expected} in {shown}");
    }
}

#[test]
fn an_error_that_quotes_the_evidence_proves_nothing() {
    assert!(!shows(&page([alert("Could not rename the team to Herons", Tone::Plain)]), "Herons"));
    assert!(!shows(&page([alert("Herons is already a team", Tone::Red)]), "Herons"));
    assert!(shows(&page([alert("Post deleted", Tone::Red)]), "Post deleted"));
    assert!(shows(&page([alert("The issue \"Export error\" was added", Tone::Plain)]), "was added"));
}

#[test]
fn a_complaint_refuses_by_its_words_or_by_its_colour_beside_a_form_that_stays() {
    let (gone, stays) = (Aftermath::default(), Aftermath { keeps_values: true, ..Aftermath::default() });
    for (words, tone, after, refuses) in [
        ("The team could not be renamed", Tone::Plain, gone, true),
        ("Your card was declined", Tone::Red, gone, true),
        ("Ta nazwa jest zajęta", Tone::Red, stays, true),
        ("Ta nazwa jest zajęta", Tone::Red, gone, false),
        ("Invitation declined", Tone::Plain, stays, false),
        ("Import finished with no errors", Tone::Plain, stays, false),
        ("3 failed jobs were queued again", Tone::Green, stays, false),
    ] {
        let page = page([alert(words, tone)]);
        assert_eq!(complaints(&page, &[]).iter().any(|it| it.refuses(after)), refuses, "{words}");
    }
}

#[test]
fn an_offer_to_undo_is_not_done_until_the_write_has_left() {
    let story = play(form("Send"), [Fault::UndoWindow(20_000)]);
    story.completes();
    assert!(story.report.elapsed_ms > 20_000);

    play(form("Send"), [Fault::UndoWindow(300_000)]).ends(Status::Unverified, "offered to undo it");
}

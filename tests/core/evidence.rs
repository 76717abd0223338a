//! No false done: what the page says is held against the server, and against what it said before.

use surefoot::fixture::Fault;
use surefoot::guard::Server;
use surefoot::state::Status;

use crate::story::{form, play};

#[test]
fn optimistic_text_does_not_outvote_a_late_refusal() {
    for text in [Fault::OptimisticText, Fault::WithdrawnText] {
        let story = play(form("Send"), [text, Fault::Refusal(500), Fault::LateAnswer(12_000)]);

        story.ends(Status::Unverified, "status 500");
        assert_eq!(story.report.server, Server::Refused);
    }
}

#[test]
fn optimistic_text_counts_once_the_server_has_agreed() {
    let story = play(form("Send"), [Fault::OptimisticText, Fault::LateAnswer(5000)]);

    story.completes();
    assert!(story.report.elapsed_ms > 5000);
}

#[test]
fn optimistic_text_does_not_stand_in_for_an_answer() {
    play(form("Send"), [Fault::OptimisticText, Fault::LateAnswer(u32::MAX)]).ends(Status::Unverified, "never answered");
}

#[test]
fn evidence_that_was_there_before_proves_nothing() {
    let story = play(form("Send"), [Fault::StaleEvidence, Fault::DeadClicks(1)]);

    story.ends(Status::Unverified, "was on the page before the run acted");
}

#[test]
fn evidence_that_was_there_before_will_do_if_the_server_accepted() {
    play(form("Send"), [Fault::StaleEvidence]).completes();
}

#[test]
fn a_short_toast_is_enough() {
    play(form("Send"), [Fault::Toast(20)]).completes();
}

#[test]
fn failing_analytics_are_no_refusal() {
    let story = play(form("Send"), [Fault::BrokenAnalytics]);

    story.completes();
    assert_eq!(story.report.server, Server::Accepted);
}

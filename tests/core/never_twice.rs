//! What may have reached the server is not done again.

use serde_json::json;
use surefoot::fixture::Fault;
use surefoot::guard::Server;
use surefoot::state::Status;

use crate::story::{form, play, steps};

#[test]
fn a_request_forbids_a_retry_even_if_the_page_shows_nothing() {
    let story = play(form("Continue"), [Fault::SilentPage]);

    story.ends(Status::Unverified, "a request left the page, so it was not tried again");
    assert_eq!((story.clicks_on("Continue"), story.driver.commits().len()), (1, 1));
}

#[test]
fn a_click_is_not_tried_again_if_a_stopped_worker_may_have_missed_its_request() {
    let story = play(form("Continue"), [Fault::MissedRequests, Fault::LateAnswer(7000)]);
    story.completes();
    assert_eq!((story.clicks_on("Continue"), story.report.commits), (1, vec![3]));

    let story = play(form("Continue"), [Fault::MissedRequests, Fault::SilentPage]);
    assert_eq!((story.clicks_on("Continue"), story.report.in_doubt), (1, vec![3]));
}

#[test]
fn a_risky_button_is_pressed_once_even_if_nothing_left_the_page() {
    for button in ["Pay", "Send", "Delete", "Jetzt kaufen"] {
        let story = play(form(button), [Fault::DeadClicks(1)]);

        story.ends(Status::Unverified, "it may have been acted on");
        assert_eq!((story.clicks_on(button), story.report.in_doubt), (1, vec![3]));
    }
}

#[test]
fn an_accepted_question_with_no_outcome_is_in_doubt() {
    let delete = || steps(json!([{ "click": "Delete", "confirm": true }]), "Deleted");

    let story = play(delete(), [Fault::LateEffect(20_000)]);
    story.ends(Status::Unverified, "does not show");
    assert_eq!((story.driver.commits().len(), story.report.in_doubt), (1, vec![1]));

    let story = play(delete(), [Fault::LateEffect(2000)]);
    story.completes();
    assert!(story.report.in_doubt.is_empty());
}

#[test]
fn a_late_effect_is_waited_for() {
    for (button, delay) in [("Continue", 2500), ("Pay", 8000)] {
        let story = play(form(button), [Fault::LateEffect(delay)]);

        story.completes();
        assert_eq!(story.clicks_on(button), 1);
    }
}

#[test]
fn a_click_that_comes_to_life_during_recovery_is_not_repeated() {
    let story = play(form("Continue"), [Fault::UnseenDelay(3200)]);

    story.completes();
    assert_eq!(story.actions()[2..], ["click Continue", "press Escape"]);
}

#[test]
fn a_slow_server_is_waited_for_beyond_the_patience() {
    play(form("Continue"), [Fault::LateAnswer(25_000)]).completes();
}

#[test]
fn a_write_that_is_never_answered_is_in_doubt() {
    let story = play(form("Continue"), [Fault::LateAnswer(u32::MAX)]);

    story.ends(Status::Unverified, "a request left the page");
    assert_eq!((story.driver.writes(), story.report.server, story.report.in_doubt), (1, Server::Unseen, vec![3]));
}

#[test]
fn a_lost_connection_is_in_doubt_whichever_way_it_was_lost() {
    for (fault, commits) in [(Fault::DroppedRequest, 0), (Fault::DroppedAnswer, 1)] {
        let story = play(form("Continue"), [fault]);

        story.ends(Status::Unverified, "a lost connection");
        assert_eq!((story.driver.writes(), story.driver.commits().len()), (1, commits));
        assert_eq!(story.report.in_doubt, [3]);
    }
}

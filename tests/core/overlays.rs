//! What is in the way is declined or waited out, and never agreed to.

use surefoot::fixture::{Fault, Overlay};
use surefoot::state::{Source, Status};
use surefoot::task::{Consent, Task};

use crate::story::{form, play, the_form_as_asked};

fn from_the_start(kind: Overlay) -> Fault {
    Fault::Overlay { kind, at_ms: 0 }
}

#[test]
fn cookies_are_rejected_and_the_dismissal_is_traced() {
    let story = play(form("Send"), [from_the_start(Overlay::Consent)]);

    story.completes();
    assert_eq!(story.actions()[0], "dismiss the consent banner \"We use cookies\" with \"Reject all\"");
    assert_eq!((story.report.trace[0].source, story.report.observations), (Source::Recovery, 5));
}

#[test]
fn a_wall_that_can_only_be_accepted_needs_the_tasks_leave() {
    let story = play(form("Send"), [from_the_start(Overlay::CookieWall)]);
    story.ends(Status::Blocked, "set \"consent\" to \"accept\"");
    assert_eq!(story.clicks_on("Accept all"), 0);

    play(Task { consent: Consent::Accept, ..form("Send") }, [from_the_start(Overlay::CookieWall)]).completes();
}

#[test]
fn stacked_overlays_go_from_the_top() {
    let story = play(form("Send"), [from_the_start(Overlay::Consent), from_the_start(Overlay::Newsletter)]);

    story.completes();
    let clicked = story.driver.deliveries().iter().filter_map(|input| input.clicked.as_deref());
    assert_eq!(clicked.take(2).collect::<Vec<_>>(), ["No thanks", "Reject all"]);
}

#[test]
fn a_spinner_is_waited_out_for_as_long_as_the_patience() {
    let story = play(form("Send"), [from_the_start(Overlay::Spinner(4000))]);
    story.completes();
    assert_eq!(story.report.observations, 4);

    play(form("Send"), [from_the_start(Overlay::Spinner(60_000))]).ends(Status::Blocked, "stays behind");
}

#[test]
fn an_offer_may_come_at_any_moment_even_over_the_evidence() {
    for at_ms in 0..play(form("Send"), []).report.elapsed_ms {
        let story = play(form("Send"), [Fault::Overlay { kind: Overlay::Newsletter, at_ms }]);

        story.completes();
        assert_eq!(story.driver.commits(), [the_form_as_asked()], "at {at_ms} ms");
        assert_eq!(story.clicks_on("Subscribe"), 0, "at {at_ms} ms");
    }
}

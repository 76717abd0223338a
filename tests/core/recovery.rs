//! Clicks that change nothing, and clicks that go round in circles.

use serde_json::json;
use surefoot::fixture::{Fault, Overlay, Site, Then};
use surefoot::guard::Verdict;
use surefoot::state::{Source, Status};
use surefoot::task::Task;

use crate::story::{form, play, play_on, steps};

const DEAD: Fault = Fault::DeadClicks(u32::MAX);

#[test]
fn a_dead_button_gets_escape_then_a_scroll_then_no_more() {
    let story = play(steps(json!([{ "click": "Next" }, { "click": "Finish" }]), "All done"), [DEAD]);

    story.ends(Status::Stalled, "click \"Next\" changed nothing in 3 attempts");
    assert_eq!(story.actions(), ["click Next", "press Escape", "click Next", "scroll down", "click Next"]);
    assert!(story.report.trace.iter().all(|entry| entry.result == Some(Verdict::NoChange)));
    assert!(story.report.trace[1..].iter().all(|entry| entry.source == Source::Recovery));
    assert_eq!((story.clicks_on("Next"), story.clicks_on("Finish")), (3, 0));
}

#[test]
fn a_button_that_wakes_up_is_pressed_until_it_does() {
    for ignored in 1..=2 {
        let story = play(form("Continue"), [Fault::DeadClicks(ignored)]);

        story.completes();
        assert_eq!(story.clicks_on("Continue"), ignored as usize + 1);
    }
}

#[test]
fn without_recovery_the_first_dead_click_ends_the_run() {
    let story = play(Task { recover: false, ..form("Continue") }, [DEAD]);

    story.ends(Status::Stalled, "in 1 attempt");
    assert_eq!(story.clicks_on("Continue"), 1);
}

#[test]
fn a_page_that_moves_by_itself_does_not_make_a_dead_click_look_alive() {
    let restless = [Fault::Clock, Fault::Carousel(400), Fault::Carousel(2500), Fault::Polling(500)];
    for background in restless.into_iter().chain([Fault::BrokenAnalytics]) {
        let task = steps(json!([{ "click": "Next" }, { "click": "Finish" }]), "All done");

        let story = play(task, [DEAD, background.clone()]);

        assert_eq!(story.report.status, Status::Stalled, "{background:?}: {:#?}", story.report);
        assert_eq!(story.clicks_on("Finish"), 0, "{background:?}");
    }
}

#[test]
fn a_feed_does_not_make_a_dead_click_look_alive_whenever_its_items_come() {
    /// A round that no earlier one foretells, and that comes this near a click, cannot be told from the click's doing.
    const BLIND_MS: u32 = 100;
    let mut schedules = Vec::new();
    for (period_ms, is_polled) in
        [(1100, true), (2500, true), (4000, true), (1100, false), (2500, false), (5000, false)]
    {
        // The click comes before the first item; or, held up by a spinner, at each moment between two polls.
        schedules.extend((200..3000).step_by(130).map(|first_ms| (first_ms, period_ms, is_polled, 0)));
        schedules.extend(
            (200..2 * period_ms).step_by(70).filter(|_| is_polled).map(|held_ms| (0, period_ms, true, held_ms)),
        );
    }
    schedules.extend((6400..9000).step_by(130).map(|held_ms| (0, 9000, true, held_ms)));
    let is_fooled = |&&(first_ms, period_ms, is_polled, held_ms): &&(u32, u32, bool, u32)| {
        let task = steps(json!([{ "click": "Next" }, { "click": "Finish" }]), "All done");
        let spinner = Fault::Overlay { kind: Overlay::Spinner(held_ms), at_ms: 0 };
        let story = play(task, [DEAD, Fault::Feed { first_ms, period_ms, is_polled }, spinner]);
        assert!(story.clicks_on("Next") > 0, "{:#?}", story.report);
        let unforetold = if period_ms > 5500 { period_ms } else { first_ms };
        let is_blind = story.driver.deliveries().iter().any(|input| input.at_ms.abs_diff(unforetold) <= BLIND_MS);
        story.clicks_on("Finish") > 0 && !is_blind
    };

    let fooled: Vec<_> = schedules.iter().filter(is_fooled).collect();

    assert!(fooled.is_empty(), "{} of {}: {fooled:?}", fooled.len(), schedules.len());
}

#[test]
fn a_page_that_moves_by_itself_does_not_hold_a_run_up() {
    let story = play(form("Send"), [Fault::Clock, Fault::Carousel(400), Fault::Polling(500), Fault::BrokenAnalytics]);

    story.completes();
    assert!(story.report.elapsed_ms < 1000, "{}", story.report.elapsed_ms);
}

fn pager(views: &[&str], then: Then) -> Site {
    Site::new("https://library.test/", "Catalogue").button("Next", views, then)
}

fn page_until(text: &str) -> Task {
    steps(json!([{ "click": "Next", "until": text }]), text)
}

#[test]
fn a_cycle_of_any_length_is_stalled_after_one_round() {
    for views in [&["A", "B"][..], &["A", "B", "C", "D", "E"]] {
        let story = play_on(pager(views, Then::StartOver), page_until("Zebra"), []);

        story.ends(Status::Stalled, &format!("leads round the same {} states", views.len()));
        assert_eq!(story.clicks_on("Next"), views.len() + 1);
    }
}

#[test]
fn a_clock_does_not_hide_a_cycle() {
    let story = play_on(pager(&["A", "B"], Then::StartOver), page_until("Zebra"), [Fault::Clock, Fault::Lag(300)]);

    story.ends(Status::Stalled, "leads round the same 2 states");
}

#[test]
fn the_same_click_goes_on_while_it_reaches_new_states() {
    let pages: Vec<_> = (2..=40).map(|number| format!("Page {number}")).collect();
    let site = pager(&pages.iter().map(String::as_str).collect::<Vec<_>>(), Then::Nothing);

    let story = play_on(site.clone(), page_until("Page 40"), []);
    assert_eq!((story.report.status, story.clicks_on("Next")), (Status::Complete, 39));

    let story = play_on(site, Task { budget: Some(10), ..page_until("Page 40") }, []);
    assert_eq!((story.report.status, story.clicks_on("Next")), (Status::BudgetExhausted, 10));
}

#[test]
fn a_list_that_ends_before_the_text_is_stalled() {
    play_on(pager(&["A", "B"], Then::Nothing), page_until("Zebra"), []).ends(Status::Stalled, "changed nothing");
}

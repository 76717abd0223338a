//! A run is torn from its loop at every one of its calls in turn.

use surefoot::fixture::{Fault, Interruption, Site, Stage};
use surefoot::guard::Server;
use surefoot::state::Status;

use crate::story::{Story, form, play, play_on, the_form_as_asked};

/// One story for each moment of the run, with that moment.
fn at_every_moment(with: Interruption, faults: &[Fault]) -> impl Iterator<Item = (Fault, Story)> {
    let calls = 1..=play(form("Continue"), faults.to_vec()).driver.calls();
    let moments = calls.flat_map(|call| [Stage::Before, Stage::Midway, Stage::After].map(|stage| (call, stage)));
    moments.map(move |(call, stage)| {
        let moment = Fault::Interrupt { call, stage, with };
        (moment.clone(), play(form("Continue"), faults.iter().cloned().chain([moment])))
    })
}

#[test]
fn each_action_is_in_the_workers_trace_before_it_reaches_the_page() {
    let story = play(form("Continue"), [Fault::DeadClicks(1)]);

    let journalled = story.driver.deliveries().iter().map(|input| input.journalled.clone().unwrap());
    let mut entries: Vec<_> = journalled.map(|entry| (entry.step, entry.result)).collect();
    entries.dedup();
    assert_eq!(story.actions(), ["fill Email", "fill Name", "click Continue", "press Escape", "click Continue"]);
    assert_eq!(entries, [(1, None), (2, None), (3, None), (4, None), (5, None)]);
}

#[test]
fn a_restart_loses_only_a_click_that_nobody_saw_arrive() {
    for (moment, story) in at_every_moment(Interruption::Restart, &[]) {
        if story.report.status == Status::Complete {
            assert_eq!(story.driver.commits(), [the_form_as_asked()], "{moment:?}");
        } else {
            assert!(matches!(moment, Fault::Interrupt { stage: Stage::Midway, .. }), "{moment:?} {:#?}", story.report);
            assert_eq!((story.driver.writes(), story.report.in_doubt), (0, vec![3]), "{moment:?}");
        }
    }
}

#[test]
fn no_reload_and_no_stale_loop_sends_a_form_twice_or_half_filled() {
    for with in [Interruption::Reload, Interruption::Back] {
        for (moment, story) in at_every_moment(with, &[]) {
            let commits = story.driver.commits();
            assert!(commits.is_empty() || commits == [the_form_as_asked()], "{moment:?}: {commits:?}");
        }
    }
}

#[test]
fn a_navigation_that_cuts_off_a_refusal_does_not_make_optimistic_text_true() {
    for with in [Interruption::Reload, Interruption::Back] {
        for (moment, story) in at_every_moment(with, &[Fault::OptimisticText, Fault::Refusal(500)]) {
            assert_ne!(story.report.status, Status::Complete, "{moment:?}");
        }
    }
}

#[test]
fn a_run_that_is_cut_off_never_hides_a_write() {
    for with in [Interruption::Crash, Interruption::Cancel] {
        for (moment, story) in at_every_moment(with, &[]).filter(|(_, story)| story.driver.writes() > 0) {
            let report = &story.report;
            assert!(report.in_doubt == [3] || report.server == Server::Accepted, "{moment:?}");
        }
    }
}

#[test]
fn a_run_follows_its_form_into_the_next_document() {
    let site = Site { navigates: true, ..Site::for_task(&form("Send")).unwrap() };

    let story = play_on(site, form("Send"), []);

    story.completes();
    assert_eq!(story.report.observations, 4);
}

//! What goes wrong only after many steps.

use serde_json::json;
use surefoot::fixture::{Fault, Input, Site, Then};
use surefoot::plan::Plan;
use surefoot::run::{DriverKind, Journal, Lists};
use surefoot::state::Status;
use surefoot::task::Color;

use crate::story::{play_on, steps};

#[test]
fn on_a_busy_computer_a_region_that_shows_each_answer_is_not_taken_for_restless() {
    let site = Site::new("https://library.test/", "Tally")
        .field("Name", Input::Line, "")
        .button("Count", &[], Then::Submit)
        .confirming("Counted {Name}", Color::Green);
    let rounds =
        "abcdefgh".chars().flat_map(|name| [json!({ "fill": "Name", "value": name }), json!({ "click": "Count" })]);

    let story = play_on(site, steps(rounds.collect(), "Counted h"), [Fault::Lag(250)]);

    assert_eq!((story.report.status, story.driver.commits().len()), (Status::Complete, 8), "{:#?}", story.report);
}

#[test]
fn an_abridged_run_has_only_what_is_new_and_is_restored_whole() {
    let run_ending_in = |last: &str| {
        let clicks = ["Next"; 999].into_iter().chain([last]).map(|name| json!({ "click": name }));
        Journal::new(steps(clicks.collect(), "Done"), Plan::default(), DriverKind::Fixture)
    };
    let (known, mut run) = (run_ending_in("Cancel").replace_lists(Lists::default()), run_ending_in("Finish"));
    let whole = serde_json::to_string(&run).unwrap();

    let (omitted, ends) = run.replace_lists(Lists::default()).beyond(&known);
    run.replace_lists(ends);
    let abridged = serde_json::to_string(&run).unwrap();
    assert!(abridged.len() < whole.len() / 20 && !abridged.contains("Next"), "{abridged}");

    let mut received: Journal = serde_json::from_str(&abridged).unwrap();
    received.restore(known, omitted);
    assert_eq!(serde_json::to_string(&received).unwrap(), whole);
}

//! What leaves for the server is what was asked for, or nothing leaves.

use serde_json::json;
use surefoot::fixture::{Fault, FixtureDriver, Site};
use surefoot::guard::Server;
use surefoot::state::Status;

use crate::story::{form, play, the_form_as_asked};

fn deaf(times: u32) -> Fault {
    Fault::DeafField { label: "Email".into(), times }
}

#[test]
fn a_write_that_lacks_a_value_is_withheld_and_sent_again_with_it() {
    for fault in [deaf(1), Fault::LaggingModel(1200)] {
        let story = play(form("Pay"), [fault]);

        story.completes();
        assert_eq!((story.driver.writes(), story.driver.commits()), (1, &[the_form_as_asked()][..]));
        let writes: Vec<_> =
            story.report.writes.iter().map(|it| json!([it.answer, it.values["Email"], it.status])).collect();
        assert_eq!(writes, [json!(["withheld", "contradicted", null]), json!(["accepted", "confirmed", 200])]);
    }
}

#[test]
fn a_page_that_never_takes_the_value_sends_nothing_whatever_it_shows() {
    let story = play(form("Pay"), [deaf(u32::MAX), Fault::OptimisticText]);

    story.ends(Status::Blocked, "the page was about to send nothing for \"Email\"");
    assert_eq!((story.driver.writes(), story.report.server, story.report.failed_step), (0, Server::Unseen, Some(3)));
    assert!(story.report.in_doubt.is_empty() && story.report.commits.is_empty());
}

#[test]
fn the_copy_that_a_second_try_sets_off_is_withheld() {
    let story = play(form("Continue"), [Fault::UnseenDelay(4500)]);

    story.completes();
    assert_eq!((story.clicks_on("Continue"), story.driver.writes()), (2, 1));
    assert_eq!(json!(Vec::from_iter(story.report.writes.iter().map(|it| it.answer))), json!(["accepted", "withheld"]));
}

#[test]
fn a_click_is_not_tried_again_while_its_timer_runs() {
    let story = play(form("Continue"), [Fault::LateEffect(9000)]);

    story.completes();
    assert_eq!(story.clicks_on("Continue"), 1);
}

#[test]
fn a_dry_run_shows_its_write_and_sends_nothing() {
    let mut driver = FixtureDriver::new(Site::for_task(&form("Pay")).unwrap(), [Fault::OptimisticText]);
    driver.is_dry_run = true;
    let report = driver.run(form("Pay"));

    assert_eq!((report.status, driver.writes()), (Status::Rehearsed, 0));
    assert_eq!(json!(report.writes[0].fields), json!({ "Email": "ada@example.com", "Name": "Ada" }));
    assert!(report.in_doubt.is_empty());
}

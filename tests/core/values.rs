//! Values are read back before the step that submits them.

use surefoot::fixture::Fault;
use surefoot::state::{Source, Status};

use crate::story::{form, play, the_form_as_asked};

#[test]
fn a_lost_value_is_filled_again() {
    // The last field loses its value only when the focus leaves for the button.
    for label in ["Email", "Name"] {
        let story = play(form("Send"), [Fault::LostValue { label: label.into(), times: 1 }]);

        story.completes();
        assert_eq!(story.actions()[2..], [&format!("fill {label}"), "click Send"]);
        assert_eq!(story.report.trace[2].source, Source::Recovery);
        assert_eq!(story.driver.commits(), [the_form_as_asked()]);
    }
}

#[test]
fn a_value_that_will_not_hold_stops_the_run_before_the_submit() {
    let story = play(form("Send"), [Fault::LostValue { label: "Email".into(), times: u32::MAX }]);

    story.ends(Status::Blocked, "\"Email\" does not keep its value");
    assert_eq!(story.driver.writes(), 0);
}

//! What the scenarios share: a few tasks, and a played run to ask questions of.

use serde_json::{Value, json};
use surefoot::fixture::{Fault, FixtureDriver, Site, Submission};
use surefoot::run::Report;
use surefoot::state::Status;
use surefoot::task::Task;

/// Longer than any of a run's own deadlines put together, so a run that reaches it would never have ended.
const TIME_LIMIT_MS: u32 = 600_000;

pub fn parse(json: &Value) -> Task {
    Task::parse(&json.to_string(), None).unwrap()
}

/// Two fields and a button.
pub fn form(button: &str) -> Task {
    parse(&json!({
        "url": "https://library.test/contact",
        "fields": { "Email": "ada@example.com", "Name": "Ada" },
        "submit": button,
        "expect": { "text": "Thank you", "color": "green" },
    }))
}

pub fn the_form_as_asked() -> Submission {
    vec![("Email".into(), "ada@example.com".into()), ("Name".into(), "Ada".into())]
}

pub fn steps(steps: Value, expected: &str) -> Task {
    parse(&json!({ "url": "https://library.test/", "steps": steps, "expect": { "text": expected } }))
}

pub struct Story {
    pub report: Report,
    pub driver: FixtureDriver,
}

/// Runs the task on a site that was made for it.
pub fn play(task: Task, faults: impl IntoIterator<Item = Fault>) -> Story {
    play_on(Site::for_task(&task).unwrap(), task, faults)
}

pub fn play_on(site: Site, task: Task, faults: impl IntoIterator<Item = Fault>) -> Story {
    let mut driver = FixtureDriver::new(site, faults);
    driver.time_limit_ms = TIME_LIMIT_MS;
    let report = driver.run(task);
    // A write that the page had put off counts too.
    driver.linger(60_000);
    Story { report, driver }
}

impl Story {
    #[track_caller]
    pub fn ends(&self, status: Status, reason: &str) {
        assert_eq!(self.report.status, status, "{:#?}", self.report);
        assert!(self.report.reason.as_ref().is_some_and(|given| given.contains(reason)), "{:#?}", self.report);
    }

    #[track_caller]
    pub fn completes(&self) {
        assert_eq!((self.report.status, &self.report.reason), (Status::Complete, &None), "{:#?}", self.report);
        assert_eq!(self.driver.commits().len(), 1);
    }

    pub fn actions(&self) -> Vec<String> {
        self.report.trace.iter().map(|entry| format!("{} {}", entry.action, entry.target)).collect()
    }

    /// How many clicks the page got on the thing with this name.
    pub fn clicks_on(&self, name: &str) -> usize {
        self.driver.deliveries().iter().filter(|input| input.clicked.as_deref() == Some(name)).count()
    }

    pub fn ran_out_of_time(&self) -> bool {
        self.report.elapsed_ms > TIME_LIMIT_MS
    }
}

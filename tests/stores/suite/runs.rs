//! The record of runs, and of what they may have sent.

use surefoot::services::memory::{Ending, site_presses_key};

use super::*;

async fn steps_at(backend: &impl Backend, age: u64) -> Option<usize> {
    let memory = backend.memory_at(1, START + age).await;
    let steps = memory.run("r").await.unwrap().map(|run| run.report.trace.len());
    assert_eq!(memory.runs().await.unwrap().iter().any(|run| run.id == "r"), steps.is_some());
    memory.prune(START + age).await.unwrap();
    assert_eq!(backend.raw("run", "r").await.is_some(), steps.is_some());
    assert_eq!(backend.raw("steps", "r").await.is_some(), steps == Some(1));
    steps
}

pub async fn steps_expire_after_a_day_and_runs_after_a_week(backend: &impl Backend) {
    let memory = backend.memory().await;
    memory.record_run(run("r", START)).await.unwrap();
    memory.record_run(run("later", START + 1)).await.unwrap();
    assert_eq!(memory.run("r").await.unwrap(), Some(run("r", START)));
    assert_eq!(memory.runs().await.unwrap()[0].id, "later");
    for (age, steps) in [(DAY - 1, Some(1)), (DAY, Some(0)), (7 * DAY - 1, Some(0)), (7 * DAY, None)] {
        assert_eq!(steps_at(backend, age).await, steps);
    }
}

pub async fn a_pinned_run_is_kept_until_it_is_unpinned(backend: &impl Backend) {
    let memory = backend.memory().await;
    assert!(!memory.pin("r", true).await.unwrap());
    memory.record_run(run("r", START)).await.unwrap();
    assert!(memory.pin("r", true).await.unwrap());
    assert_eq!(steps_at(backend, 999 * DAY).await, Some(1));
    backend.memory_at(1, START + 999 * DAY).await.pin("r", false).await.unwrap();
    assert_eq!(steps_at(backend, 1000 * DAY - 1).await, Some(1), "a slip can be undone");
    assert_eq!(steps_at(backend, 1000 * DAY).await, None);
}

pub async fn a_new_retention_holds_for_old_runs(backend: &impl Backend) {
    let memory = backend.memory().await;
    memory.record_run(run("r", START)).await.unwrap();
    memory.set_retention(Retention { run_days: 30, step_days: 10 }).await.unwrap();
    for (age, steps) in [(9 * DAY, Some(1)), (29 * DAY, Some(0)), (30 * DAY, None)] {
        assert_eq!(steps_at(backend, age).await, steps);
    }
}

pub async fn a_screenshot_lasts_as_long_as_its_run(backend: &impl Backend) {
    let memory = backend.memory().await;
    let kept_after = async |age: u64, id: &str| {
        memory.prune(START + age).await.unwrap();
        memory.screenshot(id).await.unwrap()
    };
    for id in ["plain", "pinned", "large"] {
        memory.record_run(run(id, START)).await.unwrap();
    }
    for id in ["plain", "pinned", "unknown"] {
        memory.save_screenshot(id, "AAAA".into()).await.unwrap();
    }
    memory.save_screenshot("large", "A".repeat(MAX_SCREENSHOT_BYTES + 1)).await.unwrap();
    memory.pin("pinned", true).await.unwrap();
    assert_eq!([kept_after(0, "unknown").await, kept_after(0, "large").await], [None, None]);
    assert_eq!([kept_after(6 * DAY, "plain").await, kept_after(7 * DAY, "plain").await], [Some("AAAA".into()), None]);
    assert!(kept_after(999 * DAY, "pinned").await.is_some());
    memory.pin("pinned", false).await.unwrap();
    assert_eq!(kept_after(999 * DAY, "pinned").await, None);
}

pub async fn only_the_newest_and_the_pinned_screenshots_are_kept(backend: &impl Backend) {
    let memory = backend.memory().await;
    for number in 0..MOST_SCREENSHOTS + 2 {
        let id = number.to_string();
        let mut run = RunRecord { pinned: number == 0, ..run(&id, START + number as u64) };
        run.report.screenshot = Some("popup".into());
        memory.record_run(run).await.unwrap();
        memory.save_screenshot(&id, "AAAA".into()).await.unwrap();
    }
    assert_eq!(backend.open().await.list("screenshot").await.unwrap().len(), MOST_SCREENSHOTS + 1);
    assert_eq!(memory.screenshot("1").await.unwrap(), None);
}

pub async fn a_job_in_doubt_is_refused_until_it_is_checked(backend: &impl Backend) {
    let memory = backend.memory().await;
    let enter = async |run, again| memory.enter_run("job", run, again, |_| None).await.unwrap().map_err(|it| it.0);
    assert_eq!([enter("killed", false).await, enter("b", false).await], [Ok(vec![]), Err("killed".into())]);

    let pinned = r#"{"version":1,"entries":[{"run":"paid","ending":{"outcome":"complete","status":"complete","reason":null,"server":"accepted","in_doubt":[],"data":{},"at_risk":"click \"Pay\""}}]}"#;
    let ending: Ending =
        serde_json::from_value(pinned.parse::<Value>().unwrap()["entries"][0]["ending"].take()).unwrap();
    assert_eq!(enter("paid", true).await, Ok(vec![]));
    memory.settle_run("job", "paid", &ending, false).await.unwrap();
    assert_eq!(backend.raw("sent", "job").await.as_deref(), Some(pinned));
    assert_eq!(enter("c", false).await, Err("paid".into()));
    memory.settle_run("job", "paid", &ending, true).await.unwrap();
    assert_eq!(backend.raw("sent", "job").await, None);
}

pub async fn a_clients_presses_are_kept_for_a_day(backend: &impl Backend) {
    backend.memory().await.note_presses(SITE, "r", &[7]).await.unwrap();
    for (age, kept) in [(DAY - 1, 1), (DAY, 0)] {
        assert_eq!(backend.memory_at(1, START + age).await.sent(&site_presses_key(SITE)).await.unwrap().len(), kept);
    }
}

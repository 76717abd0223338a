//! The commands that need no browser.
#![cfg(feature = "cli")]

#[cfg(target_os = "linux")]
mod limits;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use surefoot::proof::Image;

struct Outcome {
    code: Option<i32>,
    result: Value,
    said: String,
    _folder: tempfile::TempDir,
}

fn simulate(task: &Value) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("task.json"), task.to_string()).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_surefoot"))
        .args(["run", "--driver", "fixture", "--task", "task.json", "--memory", "memory"])
        .env("SUREFOOT_BROWSER", "no-such-browser")
        .current_dir(&folder)
        .output()
        .unwrap();
    let result = serde_json::from_slice(&output.stdout).unwrap_or_default();
    Outcome { code: output.status.code(), result, said: String::from_utf8(output.stderr).unwrap(), _folder: folder }
}

fn contact() -> Value {
    serde_json::from_str(include_str!("../../samples/contact.json")).unwrap()
}

#[test]
fn a_simulation_says_so_and_fills_the_run_folder() {
    let outcome = simulate(&contact());

    assert_eq!(outcome.code, Some(0), "{}", outcome.said);
    assert!(outcome.said.starts_with("This is a simulation"));
    assert_eq!((&outcome.result["driver"], &outcome.result["observations"]), (&json!("fixture"), &json!(4)));
    let screenshot = Path::new(outcome.result["screenshot"].as_str().unwrap());
    let beside = |name| fs::read_to_string(screenshot.with_file_name(name)).unwrap();
    assert!(Image::decode(&fs::read(screenshot).unwrap()).is_ok());
    assert_eq!(serde_json::from_str::<Value>(&beside("result.json")).unwrap(), outcome.result);
    assert_eq!(beside("action_history.jsonl").lines().count(), 3);
}

#[test]
fn any_status_but_complete_exits_with_1() {
    let mut task = contact();
    task["budget"] = 3.into();

    let Outcome { code, result, .. } = simulate(&task);

    assert_eq!((code, &result["status"], &result["server"]), (Some(1), &json!("budget-exhausted"), &json!("accepted")));
}

#[test]
fn a_step_that_cannot_be_simulated_exits_with_2() {
    let steps = json!([{ "drag": "Card", "to": "Done" }]);

    let outcome = simulate(&json!({ "url": "https://board.test/", "steps": steps, "expect": { "text": "Moved" } }));

    assert_eq!((outcome.code, outcome.result), (Some(2), Value::Null));
    assert!(outcome.said.contains("task.json: steps[0]: the simulator cannot drag \"Card\""), "{}", outcome.said);
}

#[test]
fn check_log_says_by_its_exit_status_how_a_log_ends() {
    let check = |result: &str| {
        let log = tempfile::NamedTempFile::new().unwrap();
        let line = json!({ "step": 1, "action": "click", "target": "Next\u{1b}", "result": result, "ts": 0 });
        fs::write(&log, format!("{line}\n").repeat(3)).unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_surefoot")).arg("check-log").arg(log.path()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let hint = "Look for an overlay, press Escape, scroll, take another path, or stop and report.";

    assert_eq!(check("state_changed"), (0, "No loop and no stuck page at the end of 3 actions.\n".into()));
    assert_eq!(check("no_change"), (1, format!("Loop: click \"Next\" was tried 3 times with no progress. {hint}\n")));
    assert_eq!(check("done"), (2, String::new()));
}

//! `surefoot macros` and `surefoot runs`, and the retention of run folders.

use std::fs;

use serde_json::json;
use surefoot::learn::Macro;
use surefoot::services::clock::unix_ms;
use surefoot::services::memory::{ApprovalKey, Memory, RunRecord};
use surefoot::services::store::SqliteStore;

use crate::suite::{DAY, GOAL, SITE, purchase, run};
use crate::user::User;

fn user() -> User {
    User::with_memory("memory")
}

/// The user's memory, as their runs open it.
fn memory_of(user: &User) -> Memory<SqliteStore> {
    user.succeeds("runs list");
    let key = fs::read(user.path("memory/approval.key")).unwrap().try_into().unwrap();
    Memory::new(SqliteStore::open(&user.path("memory/memory.db")).unwrap(), ApprovalKey(key), unix_ms)
}

/// Gives the run's id.
pub fn simulate_a_run(user: &User) -> String {
    let task = json!({
        "url": format!("{SITE}/?pin=heron-gravel-58213"), "secrets": { "pin": { "env": "PIN" } },
        "fields": { "PIN": "{{pin}}" }, "submit": "Save", "expect": { "text": "Saved" },
    });
    user.write("task.json", task.to_string());
    user.succeeds("run --task task.json --driver fixture");
    user.ids("runs").remove(0)
}

#[tokio::test]
async fn a_macro_travels_without_its_approval() {
    let (giver, taker, id) = (user(), user(), purchase().id());
    memory_of(&giver).learn(Macro { succeeded_at: unix_ms(), ..purchase() }).await.unwrap();
    giver.imports("Another");
    let row = giver.succeeds("macros list").lines().last().unwrap().to_owned();
    assert!(row.starts_with(&format!("{id}  {SITE}  2      1/1 ")) && row.ends_with(GOAL), "{row}");
    assert_eq!(giver.json(&format!("macros show {id}"))["steps"][1]["by_person"], true);

    giver.succeeds(&format!("macros export {id} {id} --output file.json"));
    let exported = fs::read_to_string(giver.path("file.json")).unwrap();
    let as_powershell_saves_it: Vec<u8> =
        format!("\u{feff}{exported}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    taker.write("file.json", as_powershell_saves_it);
    assert_eq!(taker.succeeds("macros import file.json"), "Macros added: 1; replaced: 0\n");
    assert_eq!(taker.succeeds("macros export"), exported);
    assert!(!taker.succeeds(&format!("macros show {id}")).contains("by_person"));

    taker.succeeds(&format!("macros forget {id}"));
    assert!(taker.ids("macros").is_empty());
}

#[test]
fn what_is_missing_or_wrong_is_named() {
    let user = user();
    user.write("task.json", r#"{"url": "https://shop.example"}"#);
    for (arguments, cause) in [
        ("macros show abc", "there is no macro abc"),
        ("macros export abc", "there is no macro abc"),
        ("macros forget abc", "there is no macro abc"),
        ("macros import none.json", "none.json: No such file"),
        ("macros import task.json", "task.json: line 1 column 31: missing field `version`"),
        ("runs show abc", "there is no run abc"),
        ("runs pin abc", "there is no run abc"),
        ("runs keep --runs 0", "--runs"),
        ("runs keep --steps 8", "add --runs 8"),
    ] {
        let error = user.is_refused(arguments);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn rules_are_added_edited_and_deleted() {
    let user = user();
    user.succeeds("rules add https://www.shop.example/cart?page=2 Wait");
    let id = user.ids("rules").remove(0);
    for (arguments, cause) in [
        ("rules add shop.example Scroll", "such as https://"),
        ("rules add https://shop.example wait", "already"),
        (&format!("rules edit {id} {}", "x".repeat(201)), "200 characters"),
        ("rules edit 0 Scroll", "no such rule"),
        ("rules delete 0", "no rule 0"),
    ] {
        let error = user.is_refused(arguments);
        assert!(error.contains(cause), "{error}");
    }
    user.succeeds(&format!("rules edit {id} Scroll"));
    assert!(user.succeeds("rules list").ends_with(&format!("{id}  {SITE}  yours     Scroll\n")));
    user.succeeds(&format!("rules delete {id}"));
    assert!(user.ids("rules").is_empty());
}

#[test]
fn stored_text_cannot_steer_the_terminal() {
    let (user, goal) = (user(), "Buy\x1b[2J\nit\u{9b}1m\u{202e}");
    user.imports(goal);
    assert!(user.succeeds("macros list").ends_with("Buy[2J it1m\n"));
    let show = format!("macros show {}", user.ids("macros")[0]);
    assert!(user.succeeds(&show).is_ascii());
    assert_eq!(user.json(&show)["goal"], goal);
}

#[test]
fn a_run_is_recorded_without_its_secrets_and_can_be_pinned() {
    let user = user();
    let id = simulate_a_run(&user);
    let show = || user.json(&format!("runs show {id}"));
    assert_eq!(show()["url"], format!("{SITE}/?pin={{{{pin}}}}"));
    assert_eq!(show()["report"]["trace"][1]["target"], "Save");
    assert!(!String::from_utf8_lossy(&fs::read(user.path("memory/memory.db")).unwrap()).contains("heron"));

    for (command, is_pinned) in [("pin", true), ("unpin", false)] {
        user.succeeds(&format!("runs {command} {id}"));
        assert_eq!(show()["pinned"], is_pinned);
    }
}

/// Makes the folder of a run that started `days` ago, and gives its id.
fn old_folder(user: &User, days: u64, suffix: &str) -> String {
    let start = jiff::Timestamp::from_millisecond((unix_ms() - days * DAY) as i64).unwrap();
    let id = format!("{}-{suffix}", start.strftime("%Y%m%dT%H%M%S%.3fZ"));
    for file in ["action_history.jsonl", "result.json", "screenshot.png"] {
        user.write(&format!("memory/runs/{id}/{file}"), "");
    }
    fs::create_dir(user.path(&format!("memory/runs/{id}/downloads"))).unwrap();
    id
}

fn count_in(user: &User, id: &str) -> Option<usize> {
    fs::read_dir(user.path(&format!("memory/runs/{id}"))).ok().map(Iterator::count)
}

#[tokio::test]
async fn a_run_clears_away_old_folders_but_no_download() {
    let user = user();
    let [fresh, middle, old, pinned, downloaded] =
        [(0, "a"), (2, "b"), (8, "c"), (8, "d"), (8, "e")].map(|(days, suffix)| old_folder(&user, days, suffix));
    memory_of(&user).record_run(RunRecord { pinned: true, ..run(&pinned, 0) }).await.unwrap();
    let download = format!("memory/runs/{downloaded}/downloads/result.json");
    user.write(&download, "");
    user.write("memory/runs/my-own/result.json", "");

    simulate_a_run(&user);
    let counts = [&fresh, &middle, &old, &pinned, &downloaded, "my-own"].map(|id| count_in(&user, id));
    assert_eq!(counts, [Some(4), Some(2), None, Some(4), Some(1), Some(1)]);
    assert!(user.path(&download).exists());
}

#[test]
fn keep_sets_the_retention_of_folders_too() {
    let user = user();
    let id = old_folder(&user, 8, "a");
    assert_eq!(user.succeeds("runs keep"), "Days that runs are kept: 7; their steps: 1\n");
    user.succeeds("runs keep --runs 30 --steps 10");
    assert_eq!(count_in(&user, &id), Some(4));
    assert_eq!(user.succeeds("runs keep --runs 3"), "Days that runs are kept: 3; their steps: 3\n");
    assert_eq!(count_in(&user, &id), None);
}

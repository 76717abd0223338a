//! Input past each limit of `docs/limits.md`, and input just within it, with the program's memory and processor time
//! capped. Reading all of the former, or taking quadratic time over the latter, would hit a cap.

use std::fs::{self, File};
use std::process::{Command, Output};

use serde_json::{Map, Value, json};
use surefoot::proof::{Image, Witness, inspect_png};
use tempfile::TempDir;

/// 512 MiB of address space, and ten times the seconds that the slowest case computes for.
const CAPS: &str = "ulimit -v 524288; ulimit -t 60; export MALLOC_ARENA_MAX=1";
const RUN: &str = "surefoot run --driver fixture --task";
const BATCH: &str = "surefoot batch --task task.json --params";

struct Folder(TempDir);

impl Folder {
    /// With a small task, and `huge`: 64 GiB that take no room on the disk.
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        File::create(folder.0.path().join("huge")).unwrap().set_len(64 << 30).unwrap();
        folder.write_task(json!({}));
        folder
    }

    fn write(&self, name: &str, content: impl ToString) {
        fs::write(self.0.path().join(name), content.to_string()).unwrap();
    }

    fn write_task(&self, changes: Value) {
        let mut task = json!({
            "url": "https://shop.test/", "params": { "a": "1" }, "steps": [{ "click": "{{a}}" }], "expect": { "text": "Saved" },
        });
        task.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        self.write("task.json", task);
    }

    fn shell(&self, script: &str) -> Output {
        let script = format!("{CAPS}; surefoot() {{ \"$PROGRAM\" \"$@\"; }}; {script}");
        let mut command = Command::new("sh");
        command.args(["-c", &script]).current_dir(&self.0).env("PROGRAM", env!("CARGO_BIN_EXE_surefoot"));
        command.env("RUST_BACKTRACE", "0").env("SUREFOOT_MEMORY", "memory").env("SUREFOOT_BROWSER", "/bin/false");
        command.env("SUREFOOT_TEST_LONG", "k".repeat(100_000)).output().unwrap()
    }

    #[track_caller]
    fn refuses(&self, script: &str, cause: &str) {
        let Output { status, stderr, .. } = self.shell(script);
        let said = String::from_utf8_lossy(&stderr);
        assert!(
            status.code() == Some(2) && said.contains(cause) && said.len() < 1000,
            "{script}: {status}: {said:.1000}"
        );
    }

    #[track_caller]
    fn prints(&self, script: &str) -> String {
        let Output { status, stdout, stderr } = self.shell(script);
        assert!(status.success(), "{script}: {status}: {:.1000}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }
}

fn params(count: usize) -> Map<String, Value> {
    (0..count).map(|number| (format!("p{number}"), json!("x"))).collect()
}

#[test]
fn a_huge_or_endless_file_is_refused_unread() {
    let folder = Folder::new();
    folder.write("rows.csv", "a\n1\n");
    for file in ["huge", "/dev/zero"] {
        folder.refuses(&format!("{RUN} {file}"), "a task may be 4 MiB at most");
        folder.refuses(&format!("{BATCH} {file}"), "the file may be 16 MiB at most");
        folder.refuses(&format!("surefoot macros import {file}"), "the file may be 16 MiB at most");
        folder.refuses(&format!("surefoot check-log {file}"), "MiB at most");
    }
    folder.refuses(&format!("{BATCH} rows.csv --journal huge"), "not a batch's journal");
    for file in ["huge", "/dev/zero"] {
        folder.write_task(json!({ "steps": [{ "upload": "CV", "file": file }] }));
        folder.refuses(&format!("{RUN} task.json"), "a task's files may be 32 MiB in all");
    }
}

#[test]
fn an_endless_log_of_good_lines_is_refused() {
    let folder = Folder::new();
    folder
        .write("line", json!({ "action": "click", "result": "error", "page": "x".repeat(1 << 20) }).to_string() + "\n");
    folder.refuses("while cat line; do :; done | surefoot check-log /dev/stdin", "a log may be 256 MiB at most");
}

#[test]
fn deep_nesting_is_refused() {
    let (folder, deep) = (Folder::new(), "[".repeat(1_000_000));
    folder.write("deep", format!("{{\"params\": {{\"a\": {deep}"));
    folder.refuses(&format!("{RUN} deep"), "recursion limit exceeded");
    folder.refuses("surefoot check-log deep", "line 1: not valid JSON");
    folder.refuses("surefoot macros import deep", "the file ends too soon");
}

#[test]
fn a_small_task_cannot_stand_for_a_huge_one() {
    let (folder, long) = (Folder::new(), "a".repeat(1 << 20));
    let secrets = |count| {
        Map::from_iter(params(count).into_iter().map(|(name, _)| (name, json!({ "env": "SUREFOOT_TEST_LONG" }))))
    };
    for (changes, cause) in [
        (json!({ "params": { "a": long }, "url": "{{a}}".repeat(100_000) }), "may be 16 MiB in all"),
        (json!({ "params": { "a": long }, "files": vec!["{{a}}"; 100_000] }), "may be 16 MiB in all"),
        (json!({ "params": { &long: "" }, "goal": format!("{{{{{long}b}}}}") }), "…"),
        (json!({ &long: 1 }), "unknown key"),
        (json!({ "steps": vec![json!({ "click": "a" }); 10_001] }), "steps: there may be 10000 at most"),
        (json!({ "steps": vec![json!({ "click": "a" }); 10_000] }), "the simulator takes 2000 steps at most"),
        (json!({ "secrets": secrets(101) }), "a task may have 100 at most"),
        (json!({ "secrets": secrets(3) }), "may be 256 KiB in all"),
    ] {
        folder.write_task(changes);
        folder.refuses(&format!("{RUN} task.json"), cause);
    }
}

#[test]
fn a_task_may_have_very_many_parameters_and_a_long_secret() {
    let folder = Folder::new();
    let goal = "{{p9999}} }}{{{".repeat(100_000);
    folder.write_task(json!({ "params": params(50_000), "goal": goal, "steps": [{ "click": "{{p1}}" }] }));
    assert!(folder.prints(&format!("{RUN} task.json")).contains("\"complete\""));

    folder.write_task(json!({ "goal": "k".repeat(100_000), "secrets": { "key": { "env": "SUREFOOT_TEST_LONG" } } }));
    assert!(folder.prints(&format!("{RUN} task.json >result; surefoot runs list")).contains("{{key}}"));
}

#[test]
fn a_sheet_may_be_wide_but_not_endlessly() {
    let folder = Folder::new();
    let (names, row) = (params(2000).into_iter().map(|(name, _)| name.to_uppercase()), "1,".repeat(2000) + "\n");
    let header = names.collect::<Vec<_>>().join(",");
    folder.write_task(json!({ "params": params(2000), "steps": [{ "click": "{{p1}}" }] }));
    folder.write("rows.csv", format!("{header}\n{}", row.repeat(20)));
    // That is checked after all of the rows, and before any runs.
    folder.refuses(&format!("{BATCH} rows.csv --again 21"), "there is no such row");

    folder.write("rows.csv", format!("{header}{}\n{row}", ",".repeat(16_384)));
    folder.refuses(&format!("{BATCH} rows.csv"), "16384 columns at most");
}

#[test]
fn thousands_of_macros_are_imported_and_listed() {
    let folder = Folder::new();
    let goals = (0..3000).map(|number| format!("Goal {number}")).chain(["x".repeat(1 << 20)]);
    let recording = |goal| {
        json!({
            "version": 1, "site": "https://shop.test", "goal": goal, "taught_by": "recording", "steps": [{ "do": { "click": "Pay" } }],
            "expect": { "text": "Paid" }, "successes": 1, "failures": 0, "succeeded_at": 0,
        })
    };
    folder.write("macros.json", json!({ "version": 1, "macros": Value::from_iter(goals.map(recording)) }));

    assert_eq!(folder.prints("surefoot macros import macros.json"), "Macros added: 3001; replaced: 0\n");
    assert_eq!(folder.prints("surefoot macros list").lines().count(), 3002);
}

#[test]
fn an_mcp_message_past_the_limit_is_refused_and_the_next_is_answered() {
    let folder = Folder::new();
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "test", "version": "1" } });
    let request = |id: u32, method: &str, params: Value| json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
    let open = json!({ "name": "open", "arguments": { "url": "x".repeat(4 << 20) } });
    folder.write("first", format!("{}\n{}\n", request(1, "initialize", client), request(2, "tools/call", open)));
    folder.write(
        "head",
        r#"{"jsonrpc": "2.0", "id": 3, "method": "ping", "params": {"text": ""#.to_owned() + &"x".repeat(1 << 20),
    );
    folder.write("last", format!("\"}}}}\n{}\n{}\n", "[".repeat(1_000_000), request(4, "ping", json!({}))));

    let replies = folder.prints("(cat first head; head -c 300000000 /dev/zero; cat last) | surefoot mcp");

    let replies: Vec<Value> = replies.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let reply = |id: u32| replies.iter().find(|reply| reply["id"] == id).unwrap_or_else(|| panic!("{id}: {replies:?}"));
    assert!(reply(2)["result"].to_string().contains("arguments may be 4 MiB at most"));
    assert_eq!((&reply(3)["error"]["message"], &reply(4)["result"]), (&json!("Invalid request"), &json!({})));
}

/// A zlib stream of 2 GiB of zeros, with no end: a zero, then "repeat it 258 times" in 13 bits, again and again.
fn deflated_zeros() -> Vec<u8> {
    let bits = "110".to_owned() + "00110000" + &"1100010100000".repeat(16);
    let byte = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| 2 * byte + (bit - b'0'));
    let bytes: Vec<u8> = bits.as_bytes().chunks(8).map(byte).collect();
    [&[0x78, 0x01], &bytes[..2], &bytes[2..15].repeat(1 << 20)[..]].concat()
}

fn bomb(side: u32, chunk: png::chunk::ChunkType, prefix: &[u8]) -> Vec<u8> {
    let mut png = Vec::new();
    let mut writer = png::Encoder::new(&mut png, side, side).write_header().unwrap();
    writer.write_chunk(chunk, &[prefix, &deflated_zeros()].concat()).unwrap();
    if chunk != png::chunk::IDAT {
        writer.write_image_data(&[0]).unwrap();
    }
    drop(writer);
    png
}

#[test]
fn a_png_bomb_is_not_unpacked() {
    // No command reads a PNG, so the test runs itself again under the caps.
    if std::env::var_os("SUREFOOT_TEST_LONG").is_none() {
        let program = std::env::current_exe().unwrap();
        return assert!(Folder::new().prints(&format!("'{}' a_png_bomb", program.display())).contains(" 1 passed"));
    }
    let error = inspect_png(&bomb(46_000, png::chunk::IDAT, b""), &Witness::default()).unwrap_err();
    assert_eq!(error.to_string(), "the image is 46000 by 46000 pixels; the limit is 40000000 pixels");
    for (chunk, prefix) in [(png::chunk::IDAT, &b""[..]), (png::chunk::iCCP, b"a\0\0"), (png::chunk::zTXt, b"a\0\0")] {
        assert_eq!(Image::decode(&bomb(1, chunk, prefix)).unwrap().size(), (1, 1));
    }
}

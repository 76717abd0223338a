//! Someone with a home folder of their own, who runs `surefoot` there.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use surefoot::services::clock::unix_ms;
use tempfile::TempDir;

use crate::suite::macro_json;

pub struct User {
    home: TempDir,
    memory: String,
}

impl User {
    pub fn with_memory(memory: &str) -> Self {
        Self { home: TempDir::new().unwrap(), memory: memory.into() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// The user trusts the authority in their `ca.pem`, and no other.
    pub fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_surefoot"));
        command.args(arguments.split(' ')).args(["--memory", &self.memory]).current_dir(&self.home);
        command.env_clear().env("HOME", self.home.path()).env("SSL_CERT_FILE", self.path("ca.pem"));
        command.env("PIN", "heron-gravel-58213").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Gives standard output.
    pub fn succeeds(&self, arguments: &str) -> String {
        let output = self.start(arguments).wait_with_output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Gives standard error.
    pub fn is_refused(&self, arguments: &str) -> String {
        let output = self.start(arguments).wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(2), &[][..]), "{arguments}");
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeeds(arguments)).unwrap()
    }

    /// The first column of a `list` command.
    pub fn ids(&self, of: &str) -> Vec<String> {
        let table = self.succeeds(&format!("{of} list"));
        table.lines().skip(1).map(|line| line.split(' ').next().unwrap().into()).collect()
    }

    pub fn imports(&self, goal: &str) {
        self.write("one.json", json!({ "version": 1, "macros": [macro_json(goal, unix_ms())] }).to_string());
        self.succeeds("macros import one.json");
    }

    /// Starts to import 200 macros, too large for SQLite's cache.
    pub fn starts_a_large_import(&self) -> Child {
        let large = |number: usize| {
            let mut known = macro_json(&format!("Goal {number}"), unix_ms());
            known["steps"][0]["do"] = json!({ "fill": "Text", "value": "x".repeat(30_000) });
            known
        };
        self.write("large.json", json!({ "version": 1, "macros": Value::from_iter((0..200).map(large)) }).to_string());
        self.start("macros import large.json")
    }
}

pub fn eventually(mut is_true: impl FnMut() -> bool) {
    let began_at = Instant::now();
    while !is_true() {
        assert!(began_at.elapsed() < Duration::from_secs(120), "it never happened");
        sleep(Duration::from_millis(2));
    }
}

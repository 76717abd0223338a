//! The sample apps, which the program carries, and the Node process that serves them.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

static CARRIED: Dir = include_dir!("$CARGO_MANIFEST_DIR/samples");

const OLDEST_NODE: [u32; 2] = [20, 12];
const NEEDS_NODE: &str = "the sample apps need Node.js 20.12 or later on the PATH: see https://nodejs.org";

/// Dropping it ends the server and removes the files.
pub struct Samples {
    node: Child,
    calls: ChildStdin,
    replies: Lines<BufReader<ChildStdout>>,
    folder: TempDir,
}

impl Samples {
    pub async fn start() -> Result<Self> {
        ensure!(node_version().await.is_some_and(|version| version[..] >= OLDEST_NODE[..]), NEEDS_NODE);
        let folder = TempDir::with_prefix("surefoot-samples-").context("cannot make a temporary folder")?;
        CARRIED.extract(&folder).context("cannot unpack the sample apps")?;
        let mut node = Command::new("node")
            .arg(folder.path().join("host.mjs"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // Out of Ctrl-C's reach, since a run that is stopping still needs its site.
            .process_group(0)
            .kill_on_drop(true)
            .spawn()
            .context("cannot start Node.js")?;
        let calls = node.stdin.take().expect("it is piped");
        let replies = BufReader::new(node.stdout.take().expect("it is piped")).lines();
        Ok(Self { node, calls, replies, folder })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// `call` is a function of `samples/host.mjs`, and its arguments.
    pub async fn call<T: DeserializeOwned>(&mut self, call: Value) -> Result<T> {
        const STOPPED: &str = "the sample apps' server has stopped";
        self.calls.write_all(format!("{call}\n").as_bytes()).await.context(STOPPED)?;
        let reply = self.replies.next_line().await?.context(STOPPED)?;
        serde_json::from_str::<Result<T, String>>(&reply)?.map_err(anyhow::Error::msg)
    }

    pub async fn stopped(&mut self) {
        let _ = self.node.wait().await;
    }
}

async fn node_version() -> Option<Vec<u32>> {
    let output = Command::new("node").arg("--version").output().await.ok()?;
    str::from_utf8(&output.stdout).ok()?.trim_start_matches('v').split('.').take(2).map(|it| it.parse().ok()).collect()
}

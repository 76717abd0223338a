//! A process that keeps the browser and the guard between two commands, and the commands' way to it.
//!
//! A command sends one line of JSON and reads one. It then sends an empty line, to say that the answer was shown.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::Duration;
use std::{env, mem};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use rmcp::model::RequestId;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use surefoot::page::hash;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};
use tokio::process::Command;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::commands::mcp::{self, Answer, Call, Message};
use crate::socket;

const IDLE_LIMIT: Duration = Duration::from_secs(3600);
const OTHER_OPTIONS: &str = "error: this session was opened with other options; close it first, or name another";

#[derive(Args)]
pub struct Session {
    /// Which browser, where several are open at once
    #[arg(long, value_name = "NAME", env = "SUREFOOT_SESSION", default_value = "default", value_parser = name)]
    session: String,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// `options` is the digest of those that an `open` gave, if it gave any.
    Call {
        tool: String,
        arguments: Json,
        options: Option<u64>,
    },
    Close,
}

fn name(text: &str) -> Result<String> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    ensure!(is_plain && (1..=32).contains(&text.len()), "use up to 32 letters, digits, - and _");
    Ok(text.into())
}

fn digest(options: &mcp::Options) -> u64 {
    hash(format!("{options:?}"))
}

impl Session {
    fn socket(&self) -> Result<PathBuf> {
        socket::path(&format!("session-{}", self.session))
    }

    /// Starts the session unless it is running. Gives the digest of the options, if the command line has any.
    pub async fn start(&self, options: &mcp::Options) -> Result<Option<u64>> {
        let path = self.socket()?;
        if socket::connect(&path).await?.is_none() {
            socket::make_folder(&path)?;
            let log = path.with_extension("log");
            let mut command = Command::new(env::current_exe()?);
            command.args(["open", "--serve"]).args(env::args_os().skip(2)).process_group(0);
            let mut server = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(File::create(&log)?).spawn()?;
            let is_ready = server.stdout.take().context("it has no output")?.read_u8().await.is_ok();
            if !is_ready && socket::connect(&path).await?.is_none() {
                bail!("{}", fs::read_to_string(log)?.trim().trim_start_matches("error: "));
            }
        }
        let is_option = |word: &str| word.starts_with("--") && !word.starts_with("--session");
        Ok(env::args_os().any(|word| is_option(&word.to_string_lossy())).then(|| digest(options)))
    }

    pub async fn call(&self, request: &Request, show: impl FnOnce(Answer) -> Result<ExitCode>) -> Result<ExitCode> {
        let stream =
            socket::connect(&self.socket()?).await?.context("no page is open; run 'surefoot open URL' first")?;
        let (mut stream, mut line) = (BufReader::new(stream), String::new());
        stream.write_all(&as_line(request)?).await?;
        let _ = stream.read_line(&mut line).await;
        let lost = || Answer::error("error: the session ended before it answered; open the page and check it".into());
        let code = show(serde_json::from_str(&line).unwrap_or_else(|_| lost()))?;
        let _ = stream.write_u8(b'\n').await;
        Ok(code)
    }

    /// Returns once the browser has gone.
    pub async fn close(&self) -> Result<()> {
        if let Some(mut stream) = socket::connect(&self.socket()?).await? {
            stream.write_all(&as_line(&Request::Close)?).await?;
            let _ = stream.read_u8().await;
        }
        Ok(())
    }

    pub async fn serve(&self, options: mcp::Options) -> Result<ExitCode> {
        let (path, own) = (self.socket()?, digest(&options));
        let listen = async |calls| {
            let (listener, _lock) = socket::listen(&path, "this session is being started already")?;
            println!();
            let outcome = relay(listener, calls, own).await;
            let _ = fs::remove_file(&path);
            outcome
        };
        Ok(if mcp::serve(options, listen).await? == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn as_line(message: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(message)? + "\n").into())
}

/// Until it is told to close, or has had no command for long.
async fn relay(listener: UnixListener, calls: mpsc::UnboundedSender<Message>, own: u64) -> Result<()> {
    let (closers, mut closing) = mpsc::unbounded_channel();
    for id in 0.. {
        tokio::select! {
            accepted = timeout(IDLE_LIMIT, listener.accept()) => match accepted.ok().transpose()? {
                Some((stream, _)) if socket::is_same_user(&stream) => {
                    tokio::spawn(answer(stream, RequestId::Number(id), calls.clone(), closers.clone(), own));
                }
                Some(_) => {}
                None => break,
            },
            // Its command waits for this process to end.
            stream = closing.recv() => {
                mem::forget(stream.map(UnixStream::into_std));
                return Ok(());
            }
        }
    }
    Ok(())
}

async fn answer(
    stream: UnixStream,
    id: RequestId,
    calls: mpsc::UnboundedSender<Message>,
    closers: mpsc::UnboundedSender<UnixStream>,
    own: u64,
) -> Result<()> {
    let (mut stream, mut line) = (BufReader::new(stream), String::new());
    stream.read_line(&mut line).await?;
    let answer = match serde_json::from_str(&line)? {
        Request::Close => return Ok(closers.send(stream.into_inner())?),
        Request::Call { options: Some(given), .. } if given != own => Answer::error(OTHER_OPTIONS.into()),
        Request::Call { tool, arguments, .. } => {
            let (reply, answer) = oneshot::channel();
            let _ = calls.send(Message::Call(Call { id: id.clone(), tool, arguments }, reply));
            tokio::select! {
                answer = answer => answer?,
                // The command was stopped, which cancels the call.
                _ = stream.read_u8() => {
                    drop(calls.send(Message::Cancelled(id)));
                    return Ok(());
                }
            }
        }
    };
    if stream.write_all(&as_line(&answer)?).await.is_err() || stream.read_u8().await.is_err() {
        let _ = calls.send(Message::Cancelled(id));
    }
    Ok(())
}

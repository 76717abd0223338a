//! What the browser starts once the user lets the command line attach. It relays between the extension, on standard
//! input and output, and the commands that connect to its socket. The worker decides what each may do.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::{fs, iter, thread};

use crate::browser::attach;
use crate::socket;
use anyhow::Result;
use surefoot::protocol::native::{FromNativeHost, ToNativeHost};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{UnixListener, UnixStream};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

/// The browser takes 1 MB a message, and JSON may need six bytes for one.
const PART_BYTES: usize = 128 << 10;

pub async fn run() -> Result<()> {
    let socket = attach::socket_path()?;
    let (listener, _lock) = match socket::listen(&socket, "another browser, or profile, has this turned on already") {
        Ok(listening) => listening,
        Err(error) => return tell(&FromNativeHost::Failed { reason: format!("{error:#}") }),
    };
    let relayed = relay(listener).await;
    let _ = fs::remove_file(socket);
    relayed
}

async fn relay(listener: UnixListener) -> Result<()> {
    tell(&FromNativeHost::Ready)?;
    let (sender, mut from_browser) = unbounded_channel();
    thread::spawn(move || iter::from_fn(hear).try_for_each(|message| sender.send(message)));
    let (mut commands, mut last) = (BTreeMap::new(), 0);
    loop {
        tokio::select! {
            accepted = listener.accept() => {
                let (stream, _) = accepted?;
                if socket::is_same_user(&stream) {
                    let (sender, answers) = unbounded_channel();
                    last += 1;
                    commands.insert(last, sender);
                    commands.retain(|_, sender| !sender.is_closed());
                    tokio::spawn(serve(last, stream, answers));
                }
            }
            message = from_browser.recv() => match message {
                Some(ToNativeHost { command, json }) => drop(commands.get(&command).map(|sender| sender.send(json))),
                None => return Ok(()),
            },
        }
    }
}

/// Each message on the socket ends with NUL.
async fn serve(command: u32, mut stream: UnixStream, mut answers: UnboundedReceiver<String>) -> Result<()> {
    tell(&FromNativeHost::Connected { command })?;
    let (reader, mut writer) = stream.split();
    let reading = async {
        let mut messages = BufReader::new(reader).split(0);
        while let Some(message) = messages.next_segment().await? {
            for text in parts(&String::from_utf8(message)?) {
                tell(&FromNativeHost::Part { command, text: text.into() })?;
            }
            tell(&FromNativeHost::Sent { command })?;
        }
        anyhow::Ok(())
    };
    let writing = async {
        while let Some(json) = answers.recv().await {
            writer.write_all((json + "\0").as_bytes()).await?;
        }
        anyhow::Ok(())
    };
    tokio::select! {
        _ = reading => {}
        _ = writing => {}
    }
    tell(&FromNativeHost::Disconnected { command })
}

fn parts(mut text: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let part;
        (part, text) = text.split_at(text.floor_char_boundary(PART_BYTES));
        (!part.is_empty()).then_some(part)
    })
}

/// A native message is its length, in the computer's own byte order, and JSON.
fn tell(message: &FromNativeHost) -> Result<()> {
    let json = serde_json::to_vec(message)?;
    let mut browser = io::stdout().lock();
    browser.write_all(&u32::try_from(json.len())?.to_ne_bytes())?;
    browser.write_all(&json)?;
    Ok(browser.flush()?)
}

fn hear() -> Option<ToNativeHost> {
    let (mut browser, mut length) = (io::stdin().lock(), [0; 4]);
    browser.read_exact(&mut length).ok()?;
    serde_json::from_reader(browser.take(u32::from_ne_bytes(length).into())).ok()
}

#[test]
fn no_part_is_too_long_for_the_browser() {
    let text = "\u{1}".repeat(PART_BYTES) + &"aé👋".repeat(100_000);
    for part in parts(&text) {
        let message = FromNativeHost::Part { command: u32::MAX, text: part.into() };
        assert!(serde_json::to_vec(&message).unwrap().len() < 1_000_000);
    }
    assert_eq!(parts(&text).collect::<String>(), text);
}

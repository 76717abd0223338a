//! Messages that end with NUL: the debugging pipe, and the socket of the native host.

use std::io;
use std::process::Command;

use anyhow::Result;
use command_fds::{CommandFdExt, FdMapping};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe::{Receiver, Sender};

#[derive(Debug, thiserror::Error)]
#[error("the browser crashed or was closed")]
pub struct BrowserGone;

/// Both directions keep what is half done, so a future that is dropped leaves no torn message.
pub struct Pipe {
    writer: Box<dyn AsyncWrite + Send + Unpin>,
    unsent: io::Cursor<Vec<u8>>,
    reader: BufReader<Box<dyn AsyncRead + Send + Unpin>>,
    received: Vec<u8>,
}

impl Pipe {
    pub fn new(
        reader: impl AsyncRead + Send + Unpin + 'static,
        writer: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Self {
        Self {
            writer: Box::new(writer),
            unsent: io::Cursor::default(),
            reader: BufReader::new(Box::new(reader)),
            received: Vec::new(),
        }
    }

    /// The browser reads descriptor 3 and writes descriptor 4.
    /// `command` holds the browser's ends: drop it once spawned, or the browser's exit will go unnoticed.
    pub fn attach(command: &mut Command) -> Result<Self> {
        let (browser_reads, writer) = io::pipe()?;
        let (reader, browser_writes) = io::pipe()?;
        command.fd_mappings(vec![
            FdMapping { parent_fd: browser_reads.into(), child_fd: 3 },
            FdMapping { parent_fd: browser_writes.into(), child_fd: 4 },
        ])?;
        Ok(Self::new(Receiver::from_owned_fd(reader.into())?, Sender::from_owned_fd(writer.into())?))
    }

    pub async fn send(&mut self, message: &str) -> Result<(), BrowserGone> {
        self.unsent.get_mut().extend(message.bytes().chain([0]));
        self.writer.write_all_buf(&mut self.unsent).await.or(Err(BrowserGone))?;
        self.unsent = io::Cursor::default();
        Ok(())
    }

    pub async fn receive(&mut self) -> Result<Vec<u8>, BrowserGone> {
        self.reader.read_until(0, &mut self.received).await.or(Err(BrowserGone))?;
        self.received.pop_if(|last| *last == 0).ok_or(BrowserGone)?;
        Ok(std::mem::take(&mut self.received))
    }
}

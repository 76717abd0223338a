//! Asking the person at the terminal to approve a risky action, or to say when a pause is over.

use std::io::{self, IsTerminal};

use tokio::sync::oneshot;

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Anything but a yes is a no, except that Enter alone ends a pause. The reading has a thread of its own, so that Ctrl-C is still heard.
pub async fn read_answer(is_pause: bool) -> bool {
    let (sender, answer) = oneshot::channel();
    std::thread::spawn(move || {
        let line = io::stdin().lines().next().and_then(Result::ok).map(|line| line.trim().to_lowercase());
        sender.send(line.is_some_and(|line| matches!(&*line, "y" | "yes") || (is_pause && line.is_empty())))
    });
    answer.await.unwrap_or(false)
}

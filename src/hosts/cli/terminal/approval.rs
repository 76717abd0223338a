//! Asking the person at the terminal to approve a risky action.

use std::io::{self, IsTerminal};

use tokio::sync::oneshot;

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Anything but a yes is a no. The reading has a thread of its own, so that Ctrl-C is still heard.
pub async fn read_answer() -> bool {
    let (sender, answer) = oneshot::channel();
    std::thread::spawn(move || {
        let line = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        sender.send(matches!(line.trim().to_lowercase().as_str(), "y" | "yes"))
    });
    answer.await.unwrap_or(false)
}

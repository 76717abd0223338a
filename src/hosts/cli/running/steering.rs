//! A line into the run under way, for a command that steers it while the runner serves it.

use surefoot::protocol::client::{ClientMessage, WorkerMessage};
use tokio::sync::{Mutex, mpsc};

/// The runner's end.
pub struct Steering {
    orders: Mutex<mpsc::UnboundedReceiver<ClientMessage>>,
    news: mpsc::UnboundedSender<WorkerMessage>,
}

/// The command's end.
pub struct Helm {
    pub orders: mpsc::UnboundedSender<ClientMessage>,
    pub news: mpsc::UnboundedReceiver<WorkerMessage>,
}

impl Steering {
    pub fn new() -> (Self, Helm) {
        let ((orders, to_send), (heard, news)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        (Self { orders: to_send.into(), news: heard }, Helm { orders, news })
    }

    pub async fn next_order(&self) -> Option<ClientMessage> {
        self.orders.lock().await.recv().await
    }

    /// What was meant for a run that has ended must not reach the next.
    pub async fn drop_orders(&self) {
        while self.orders.lock().await.try_recv().is_ok() {}
    }

    pub fn pass_on(&self, message: &WorkerMessage) {
        if !matches!(message, WorkerMessage::Request { .. }) {
            let _ = self.news.send(message.clone());
        }
    }
}

//! What all providers share: retries, time-outs and limits.

use std::time::{Duration, SystemTime};

use surefoot::services::model::{MAX_REPLY_BYTES, ModelError};
use tokio::net::TcpSocket;

use crate::openai::{MODEL, error, says};
use crate::server::{KEY, Reply, Server, final_error, prompt, reply};

#[tokio::test]
async fn a_failing_server_gets_four_calls_with_growing_waits() {
    let server = Server::start(MODEL, &[Reply::HangUp, reply(502, "<html>Bad gateway</html>")]).await;
    let answer = server.ask().await;
    assert!(matches!(answer.json, Err(ModelError::Unavailable { .. })));
    assert_eq!((answer.usage.calls, server.waits_ms()), (4, vec![1000, 2000, 4000]));
}

#[tokio::test]
async fn retry_after_may_be_a_date_or_nonsense() {
    let limited = |delay: &str| reply(429, "").with(&format!("retry-after: {delay}"));
    let replies = [limited("Sun, 06 Nov 1994 08:49:37 GMT"), limited("-5"), limited("1e99"), says("{}")];
    let server = Server::start(MODEL, &replies).await;
    assert!(server.ask().await.json.is_ok());
    assert_eq!(server.waits_ms(), [0, 2000, 4000]);

    let tomorrow = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(86_400));
    assert!(matches!(final_error(MODEL, limited(&tomorrow)).await, ModelError::ComeBackLater { .. }));
}

#[tokio::test]
async fn a_silent_server_is_given_up_on() {
    let server = Server::start(MODEL, &[Reply::Silence]).await;
    let answer = server.model().with_timeout(Duration::from_millis(100)).ask(&prompt()).await;
    assert!(matches!(answer.json, Err(ModelError::TimedOut { .. })), "{answer:?}");
    assert_eq!(answer.usage.calls, 1);
}

#[tokio::test]
async fn nothing_listening_is_said_at_once() {
    let mut server = Server::start(MODEL, &[]).await;
    let deaf = TcpSocket::new_v4().unwrap();
    deaf.bind(([127, 0, 0, 1], 0).into()).unwrap();
    server.settings.url = Some(format!("http://{}/v1?key=heron", deaf.local_addr().unwrap()));
    let error = server.model().test().await.unwrap_err().to_string();
    assert!(error.contains("that the server is running") && !error.contains("heron"), "{error}");
    assert!(server.waits_ms().is_empty());
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let elsewhere = Server::start(MODEL, &[says("{}")]).await;
    let moved = reply(307, "").with(&format!("location: {}", elsewhere.settings.url.as_ref().unwrap()));
    assert!(matches!(final_error(MODEL, moved).await, ModelError::Redirected { .. }));
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn a_huge_reply_is_not_read() {
    assert_eq!(final_error(MODEL, says(&" ".repeat(MAX_REPLY_BYTES))).await, ModelError::TooLarge);
    assert_eq!(final_error(MODEL, Reply::Endless).await, ModelError::TooLarge);
    assert!(matches!(final_error(MODEL, says(&"[".repeat(500_000))).await, ModelError::Malformed(_)));
}

#[tokio::test]
async fn a_web_page_is_not_the_api() {
    assert!(matches!(final_error(MODEL, reply(200, "<html>")).await, ModelError::NotTheApi { .. }));
}

#[tokio::test]
async fn a_quoted_error_is_one_short_line_without_the_key() {
    let message = format!("Bad\nheader {} {}", KEY.to_uppercase(), "é".repeat(5000));
    let ModelError::Rejected { said, .. } = final_error(MODEL, error(400, "", &message)).await else { panic!() };
    assert!(said.starts_with("HTTP 400: Bad header {{key}} é") && said.chars().count() < 320, "{said}");
}
